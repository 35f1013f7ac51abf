//! Options that are all in view: radio buttons for one, and chips for several.

use diorama_tree::{Node, Value};
use egui::accesskit::Role;
use egui::{Sense, Stroke, StrokeKind, Ui, UiBuilder, WidgetInfo, vec2};

use super::checkbox::mark_ui;
use super::label_ui;
use crate::icons::Icon;
use crate::paint::{Body, Part};
use crate::{WorldView, theme};

/// About how much room an option takes: for each character, and besides.
const OPTION_WIDTH: (f32, f32) = (8.0, 46.0);

pub fn radio_ui(view: &mut WorldView, ui: &mut Ui, node: &Node) {
    let chosen = view.shown(node, |_| false);
    let options = node.property("options").items();
    label_ui(ui, node);
    let needed: f32 = options
        .iter()
        .map(|it| it.to_string().chars().count() as f32 * OPTION_WIDTH.0 + OPTION_WIDTH.1)
        .sum();
    let options_ui = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing = vec2(18.0, 4.0);
        for option in options {
            if mark_ui(
                ui,
                Role::RadioButton,
                &option.to_string(),
                *option == chosen,
            )
            .clicked()
                && *option != chosen
            {
                view.set(node, option.clone(), false);
            }
        }
    };
    let group = UiBuilder::new()
        .accessibility_role(Role::RadioGroup)
        .accessibility_label(&node.label);
    ui.scope_builder(group, |ui| match needed <= ui.available_width() {
        true => ui.horizontal_wrapped(options_ui),
        false => ui.vertical(options_ui),
    });
}

pub fn chips_ui(view: &mut WorldView, ui: &mut Ui, node: &Node) {
    let chosen = view.shown(node, |_| false);
    let options = node.property("options").items();
    label_ui(ui, node);
    let group = UiBuilder::new()
        .accessibility_role(Role::Group)
        .accessibility_label(&node.label);
    ui.scope_builder(group, |ui| {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(6.0, 6.0);
            for option in options {
                if chip_ui(ui, &option.to_string(), chosen.items().contains(option)) {
                    let flipped = options
                        .iter()
                        .filter(|it| chosen.items().contains(it) != (*it == option));
                    view.set(node, Value::List(flipped.cloned().collect()), false);
                }
            }
        })
    });
}

/// Returns whether the chip was clicked.
fn chip_ui(ui: &mut Ui, label: &str, is_on: bool) -> bool {
    let palette = theme::palette(ui);
    let color = if is_on { palette.link } else { palette.text };
    let text = ui.painter().layout(
        label.to_owned(),
        theme::font(ui, 14.0, false),
        color,
        ui.max_rect().width() - 44.0,
    );
    let (rect, response) = ui.allocate_exact_size(text.size() + vec2(42.0, 12.0), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::CheckBox, ui.is_enabled(), is_on, label));
    let fill = if is_on {
        palette.accent_wash
    } else if response.hovered() {
        palette.wash
    } else {
        palette.surface
    };
    ui.painter().rect(
        rect,
        15,
        fill,
        Stroke::new(
            1.0,
            if is_on {
                palette.accent
            } else {
                palette.outline
            },
        ),
        StrokeKind::Inside,
    );
    if !is_on {
        Body::of(&response, Part::Button).mark(ui);
    }
    let (icon, icon_color) = if is_on {
        (Icon::Tick, color)
    } else {
        (Icon::Plus, palette.muted)
    };
    icon.paint(ui, rect.left_center() + vec2(16.0, 0.0), icon_color);
    ui.painter().galley(rect.min + vec2(28.0, 6.0), text, color);
    theme::focus_ring(ui, &response, rect, 15.0);
    response.clicked()
}
