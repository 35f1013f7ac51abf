//! A menu of options.

use diorama_tree::Node;
use egui::{ComboBox, RichText, Ui, vec2};

use super::{id, label_ui};
use crate::paint::{Body, Part};
use crate::{WorldView, theme};

pub fn select_ui(view: &mut WorldView, ui: &mut Ui, node: &Node) {
    let chosen = view.shown(node, |_| false);
    let label = label_ui(ui, node);
    ui.spacing_mut().button_padding.x = 10.0;
    let menu = ComboBox::from_id_salt(id(node))
        .selected_text(RichText::new(chosen.to_string()).size(15.0))
        .width(ui.available_width())
        .truncate()
        .icon(theme::chevron);
    let shown = menu.show_ui(ui, |ui| {
        ui.spacing_mut().button_padding = vec2(8.0, 6.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        for option in node.property("options").items() {
            if ui
                .selectable_label(*option == chosen, option.to_string())
                .clicked()
                && *option != chosen
            {
                view.set(node, option.clone(), false);
            }
        }
    });
    Body::of(&shown.response.labelled_by(label.id), Part::Field).mark(ui);
}
