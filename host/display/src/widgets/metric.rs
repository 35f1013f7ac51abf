//! A result, shown large.

use diorama_tree::{Node, Value};
use egui::Ui;

use super::label_ui;
use crate::card::Card;
use crate::icons::Icon;
use crate::{format, theme};

/// About how wide a character is, as a share of its font's size.
const CHARACTER_WIDTH: f32 = 0.62;

/// About how wide the card must be to show its whole label.
pub fn natural_width(node: &Node) -> f32 {
    node.label.chars().count() as f32 * 7.0 + 34.0
}

pub fn metric_ui(ui: &mut Ui, node: &Node) {
    let unit = node.property("unit").to_string();
    let text = match (node.property("text"), &node.value) {
        (_, Value::None) => "–".to_owned(),
        (_, Value::Text(text)) if text.is_empty() => "–".to_owned(),
        (Value::None, value) | (value, _) => format::with_unit(&node.label, value, &unit),
    };
    Card::single_ui(ui, 16.into(), |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        let label = label_ui(ui, node);
        let fitting = ui.available_width() / (text.chars().count() as f32 * CHARACTER_WIDTH);
        let layout = egui::Layout::left_to_right(egui::Align::Center).with_main_wrap(true);
        ui.allocate_ui_with_layout(egui::vec2(ui.available_width(), 32.0), layout, |ui| {
            let figure = ui
                .label(theme::strong(&text, fitting.floor().clamp(15.0, 26.0)))
                .labelled_by(label.id);
            ui.ctx().accesskit_node_builder(figure.id, |it| {
                it.set_role(egui::accesskit::Role::Status);
                // AT-SPI passes on no text value for this role.
                it.set_description(text);
            });
        });
        change_ui(ui, node, &unit);
    });
}

fn change_ui(ui: &mut Ui, node: &Node, unit: &str) {
    let change = node.property("change");
    let text = match (node.property("change_text"), change) {
        (_, Value::None) => return,
        (Value::None, Value::Text(text)) => text.clone(),
        (Value::None, value) | (value, _) => format::with_unit(&node.label, value, unit),
    };
    let is_fall = change
        .as_number()
        .map_or(text.starts_with(['-', '−']), |it| it < 0.0);
    let is_rise = change
        .as_number()
        .map_or(text.starts_with('+'), |it| it > 0.0);
    let palette = theme::palette(ui);
    let color = match (
        is_rise || is_fall,
        is_fall == node.property("lower_is_better").is_true(),
    ) {
        (false, _) => palette.muted,
        (true, true) => palette.success,
        (true, false) => palette.danger,
    };
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 1.0;
        if is_rise || is_fall {
            if is_fall { Icon::Fall } else { Icon::Rise }.ui(ui, color);
        }
        let sign = if is_rise && !text.starts_with('+') {
            "+"
        } else {
            ""
        };
        ui.add(
            egui::Label::new(theme::caption(ui, format!("{sign}{text}")).color(color)).truncate(),
        );
    });
}
