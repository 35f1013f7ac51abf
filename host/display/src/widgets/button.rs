//! Buttons.

use diorama_tree::Node;
use egui::{Button, Ui, vec2};

use crate::WorldView;
use crate::theme::{self, CONTROL_HEIGHT};

/// A button on its own is the thing to do. Of several, none is favoured.
pub fn row_ui(view: &mut WorldView, ui: &mut Ui, buttons: &[Node]) {
    ui.horizontal_wrapped(|ui| {
        for node in buttons {
            let response = match buttons {
                [_] => theme::primary_button_ui(ui, &node.label),
                _ => ui.add(Button::new(&node.label).min_size(vec2(44.0, CONTROL_HEIGHT))),
            };
            if response.clicked() {
                view.click(node);
            }
        }
    });
}

/// The small button at the end of a row.
pub fn button_ui(view: &mut WorldView, ui: &mut Ui, node: &Node) {
    ui.spacing_mut().button_padding = vec2(10.0, 4.0);
    if ui
        .button(egui::RichText::new(&node.label).size(13.0))
        .clicked()
    {
        view.click(node);
    }
}
