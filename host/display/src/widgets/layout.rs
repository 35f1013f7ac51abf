//! Tabs, cards and rows.

use diorama_tree::{Node, NodeId};
use egui::accesskit::Role;
use egui::{Align, Button, Layout, Stroke, Ui, WidgetInfo, vec2};

use super::{id, titled_card_ui};
use crate::WorldView;
use crate::theme::{self, GAP};

/// Which tab is open is no part of the world's state: the tree always holds them all.
pub fn tabs_ui(view: &mut WorldView, ui: &mut Ui, node: &Node) {
    let remembered = ui.data(|data| data.get_temp::<NodeId>(id(node)));
    let mut tabs = node.children.iter();
    let Some(open) = tabs
        .find(|tab| Some(&tab.id) == remembered.as_ref())
        .or(node.children.first())
    else {
        return;
    };
    let palette = theme::palette(ui);
    let mut underline = egui::Rect::NOTHING;
    let strip = ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        for tab in &node.children {
            let is_open = tab.id == open.id;
            let text = theme::strong(&tab.label, 14.0).color(if is_open {
                palette.accent
            } else {
                palette.muted
            });
            let response = ui.add(Button::new(text).frame_when_inactive(false));
            response.widget_info(|| {
                WidgetInfo::selected(Role::Tab, ui.is_enabled(), is_open, &tab.label)
            });
            if is_open {
                underline = response.rect;
            }
            if response.clicked() {
                ui.data_mut(|data| data.insert_temp(id(node), tab.id.clone()));
                ui.ctx().request_repaint();
            }
        }
    });
    ui.painter().hline(
        ui.max_rect().x_range(),
        strip.response.rect.bottom() + 1.0,
        Stroke::new(1.0, palette.border),
    );
    ui.painter().hline(
        underline.x_range(),
        underline.bottom() + 1.0,
        Stroke::new(2.0, palette.accent),
    );
    ui.add_space(GAP - 4.0);
    view.node_ui(ui, open);
}

pub fn card_ui(view: &mut WorldView, ui: &mut Ui, node: &Node) {
    titled_card_ui(ui, node, |ui| view.nodes_ui(ui, &node.children));
}

/// An item of a list on the left, and its buttons on the right.
pub fn row_ui(view: &mut WorldView, ui: &mut Ui, node: &Node) {
    let Some((item, buttons)) = node.children.split_first() else {
        return;
    };
    ui.allocate_ui_with_layout(
        vec2(ui.available_width(), 26.0),
        Layout::right_to_left(Align::Min),
        |ui| {
            buttons
                .iter()
                .rev()
                .for_each(|button| view.node_ui(ui, button));
            ui.vertical(|ui| view.node_ui(ui, item));
        },
    );
}
