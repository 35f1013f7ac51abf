//! Headings and text.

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
    let text = match node.property("caption").is_true() {
        true => theme::caption(ui, node.value.to_string()),
        false => RichText::new(node.value.to_string()),
    };
    ui.add(egui::Label::new(text).wrap());
}
