//! Buttons.

use diorama_tree::{Node, Value};
use egui::{Response, Ui};

use crate::{WorldView, theme};

/// A button on its own is the thing to do, and so is one that submits a form.
pub fn row_ui(view: &mut WorldView, ui: &mut Ui, buttons: &[&Node]) {
    ui.horizontal_wrapped(|ui| {
        for node in buttons {
            let is_primary = match node.property("primary") {
                Value::Bool(is_primary) => *is_primary,
                _ => buttons.len() == 1 || node.property("submits").is_true(),
            };
            sized_ui(view, ui, node, is_primary);
        }
    });
}

/// A button that fills its cell of a grid.
pub fn wide_ui(view: &mut WorldView, ui: &mut Ui, node: &Node) {
    ui.spacing_mut().button_padding.y = 12.0;
    ui.vertical_centered_justified(|ui| {
        sized_ui(view, ui, node, node.property("primary").is_true())
    });
}

fn sized_ui(view: &mut WorldView, ui: &mut Ui, node: &Node, is_primary: bool) {
    // A scope of its own would keep the button from wrapping with its neighbours.
    let response = match (node.is_disabled(), is_primary) {
        (true, _) => ui.add_enabled(
            false,
            egui::Button::new(&node.label).min_size(egui::vec2(44.0, theme::CONTROL_HEIGHT)),
        ),
        (false, true) => theme::primary_button_ui(ui, &node.label),
        (false, false) => theme::button_ui(ui, &node.label),
    };
    view.place(node, response.rect);
    respond(view, ui, node, response, is_primary);
}

/// The small button at the end of a row.
pub fn button_ui(view: &mut WorldView, ui: &mut Ui, node: &Node) {
    let response = theme::small_button_ui(ui, &node.label);
    respond(view, ui, node, response, false);
}

fn respond(view: &mut WorldView, ui: &Ui, node: &Node, mut response: Response, is_primary: bool) {
    if let Some(help) = node.property("help").as_text() {
        response = response.on_hover_text(help).on_disabled_hover_text(help);
    }
    if response.clicked() {
        view.click(ui, node, is_primary || node.property("submits").is_true());
    }
}
