//! A file picker. The window around the world opens the dialog.

use diorama_tree::{Node, Value};
use egui::{Label, RichText, Ui};

use super::label_ui;
use crate::icons::Icon;
use crate::{Interaction, WorldView, theme};

pub fn file_ui(view: &mut WorldView, ui: &mut Ui, node: &Node) {
    label_ui(ui, node);
    ui.horizontal(|ui| {
        let button = theme::button_ui(ui, "Choose a file…");
        theme::name(&button, format!("{}: choose a file", node.label));
        if button.clicked() {
            let endings = node
                .property("types")
                .items()
                .iter()
                .map(Value::to_string)
                .collect();
            view.ask(Interaction::ChooseFile(node.id.clone(), endings));
        }
        let Some(name) = node.value.as_text() else {
            return drop(ui.add(Label::new(theme::caption(ui, "No file yet")).truncate()));
        };
        if Icon::Cross
            .button_ui(ui, &format!("Remove {name}"), 26.0, false)
            .clicked()
        {
            view.act(node, "", false);
        }
        ui.add(Label::new(RichText::new(name).size(14.0)).truncate());
    });
}
