//! Tabs, cards, expanders, forms and rows.

use diorama_tree::{Node, NodeId};
use egui::accesskit::Role;
use egui::{Align, Button, Layout, Sense, Stroke, Ui, WidgetInfo, vec2};

use super::{id, problem_ui, titled_card_ui};
use crate::WorldView;
use crate::card::Card;
use crate::icons::Icon;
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
                palette.link
            } else {
                palette.muted
            });
            let response = ui.add(Button::new(text).frame_when_inactive(false));
            response.widget_info(|| {
                WidgetInfo::selected(Role::Tab, ui.is_enabled(), is_open, &tab.label)
            });
            theme::focus_ring(ui, &response, response.rect.shrink(4.0), 5.0);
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

/// Like the open tab, whether it is folded is no part of the world's state.
pub fn expander_ui(view: &mut WorldView, ui: &mut Ui, node: &Node) {
    let is_open = ui
        .data(|data| data.get_temp(id(node)))
        .unwrap_or(node.property("open").is_true());
    Card::ui(ui, egui::Margin::symmetric(16, 12), |ui| {
        let heading = ui.horizontal(|ui| {
            if is_open { Icon::Down } else { Icon::Right }.ui(ui, theme::palette(ui).muted);
            ui.add(
                egui::Label::new(theme::strong(&node.label, 15.0))
                    .selectable(false)
                    .truncate(),
            );
        });
        let rect = heading.response.rect.with_max_x(ui.max_rect().right());
        let response = ui.interact(rect.expand(8.0), id(node), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, ui.is_enabled(), &node.label));
        ui.ctx()
            .accesskit_node_builder(response.id, |it| it.set_expanded(is_open));
        theme::focus_ring(ui, &response, rect.expand(2.0), 5.0);
        if response.clicked() {
            ui.data_mut(|data| data.insert_temp(id(node), !is_open));
            ui.ctx().request_repaint();
        }
        if is_open {
            ui.add_space(4.0);
            view.nodes_ui(ui, &node.children);
            ui.add_space(4.0);
        }
    });
}

/// A form says what is missing only once someone has tried to submit it.
pub fn form_ui(view: &mut WorldView, ui: &mut Ui, node: &Node) {
    let submit = node.walk().find(|it| it.property("submits").is_true());
    let around = std::mem::replace(&mut view.submit, submit.cloned());
    let contents_ui = |ui: &mut Ui| {
        view.nodes_ui(ui, &node.children);
        if submit.is_some_and(|it| view.refused.contains(&it.id)) {
            node.property("problems")
                .items()
                .iter()
                .for_each(|it| problem_ui(ui, &it.to_string()));
        }
    };
    let builder = egui::UiBuilder::new()
        .accessibility_role(Role::Form)
        .accessibility_label(&node.label);
    ui.scope_builder(builder, |ui| titled_card_ui(ui, node, contents_ui));
    view.submit = around;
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
