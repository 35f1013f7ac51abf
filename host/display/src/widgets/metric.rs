//! A result, shown large.

use diorama_tree::{Node, Value};
use egui::Ui;

use super::label_ui;
use crate::{format, theme};

/// About how wide a character is, as a share of its font's size.
const CHARACTER_WIDTH: f32 = 0.62;

pub fn metric_ui(ui: &mut Ui, node: &Node) {
    let text = match &node.value {
        Value::None => "–".to_owned(),
        value => format!(
            "{} {}",
            format::named(&format!("{} {}", node.label, node.property("unit")), value),
            node.property("unit")
        )
        .trim_end()
        .to_owned(),
    };
    theme::card(ui).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.spacing_mut().item_spacing.y = 2.0;
        let label = label_ui(ui, node);
        let fitting = ui.available_width() / (text.chars().count() as f32 * CHARACTER_WIDTH);
        let layout = egui::Layout::left_to_right(egui::Align::Center).with_main_wrap(true);
        ui.allocate_ui_with_layout(egui::vec2(ui.available_width(), 32.0), layout, |ui| {
            let figure = ui
                .label(theme::strong(text, fitting.floor().clamp(15.0, 26.0)))
                .labelled_by(label.id);
            ui.ctx()
                .accesskit_node_builder(figure.id, |it| it.set_role(egui::accesskit::Role::Status));
        });
    });
}
