//! The line at the foot of the window: the world's look, and where each model runs.

use std::collections::BTreeMap;

use diorama_display::{format, theme};
use diorama_session::Place;
use diorama_tree::style::Look;
use egui::{Button, Frame, Label, Margin, Panel, RichText, Sides, Ui};

use super::command::Command;
use super::tab::Tab;

pub fn status_bar_ui(ui: &mut Ui, tab: &Tab, places: &BTreeMap<String, Place>) -> Option<Command> {
    let look = tab
        .status
        .world
        .as_ref()
        .and_then(|it| Look::of(it.tree.property("style")));
    let palette = theme::palette(ui);
    let small = |text: String, color| RichText::new(text).size(12.0).color(color);
    let look_ui = |ui: &mut Ui| {
        let words = format!("{:.40}", look?.words);
        let label = if tab.view.is_plain {
            "Paint again (F8)"
        } else {
            "Show plain (F8)"
        };
        ui.spacing_mut().button_padding = egui::Vec2::ZERO;
        let is_clicked = ui
            .add(Button::new(small(label.to_owned(), palette.link)).frame(false))
            .clicked();
        ui.label(small(format::capitalised(&words), palette.muted));
        is_clicked.then_some(Command::Plain)
    };
    let models_ui = |ui: &mut Ui| {
        let text = match tab.view.unpainted() {
            Some(why) => small(format!("Not painted: {why}"), palette.danger),
            None if tab.view.is_preparing() => {
                small("Preparing the painter…".to_owned(), palette.muted)
            }
            None => small(format::capitalised(&described(places)), palette.muted),
        };
        ui.add(Label::new(text).truncate());
    };
    let frame = Frame::new()
        .fill(palette.surface)
        .inner_margin(Margin::symmetric(14, 1));
    let bar_ui = |ui: &mut Ui| {
        Sides::new()
            .height(22.0)
            .shrink_left()
            .show(ui, models_ui, look_ui)
            .1
    };
    Panel::bottom("status bar")
        .frame(frame)
        .resizable(false)
        .show(ui, bar_ui)
        .inner
}

/// Models in the same place are named together.
fn described(places: &BTreeMap<String, Place>) -> String {
    let mut groups = BTreeMap::<String, Vec<&str>>::new();
    for (name, place) in places {
        groups.entry(place.to_string()).or_default().push(name);
    }
    let groups = groups.iter().map(|(place, names)| {
        format!(
            "{} on {place}",
            names
                .join(" and ")
                .replacen(" and ", ", ", names.len().saturating_sub(2))
        )
    });
    groups
        .reduce(|all, next| format!("{all} · {next}"))
        .unwrap_or("No model is loaded".to_owned())
}
