//! Headings, text and errors.

use diorama_tree::{Node, Value};
use egui::accesskit::Role;
use egui::{RichText, Ui};

use crate::theme;

pub fn heading_ui(ui: &mut Ui, node: &Node) {
    let is_title = *node.property("level") == Value::Int(1);
    ui.add_space(if is_title { 0.0 } else { 6.0 });
    let response = ui.label(theme::strong(
        &node.label,
        if is_title { 28.0 } else { 18.0 },
    ));
    ui.ctx().accesskit_node_builder(response.id, |it| {
        it.set_role(Role::Heading);
        it.set_label(node.label.as_str());
        it.set_level(if is_title { 1 } else { 2 });
    });
}

pub fn text_ui(ui: &mut Ui, node: &Node) {
    ui.add(egui::Label::new(node.value.to_string()).wrap());
}

pub fn error_ui(ui: &mut Ui, node: &Node) {
    let text = node
        .first_error()
        .map(|fault| fault.to_string())
        .unwrap_or_default();
    theme::alert(ui).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.label(
            RichText::new(text)
                .size(14.0)
                .color(theme::palette(ui).danger),
        );
    });
}
