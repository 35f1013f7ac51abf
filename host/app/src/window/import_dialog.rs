//! Asks what a table file leaves open, shows how it fits a list, and offers ways to bring it in.

use diorama_display::{WorldView, theme};
use diorama_session::{Origin, Placement};
use egui::{RichText, Ui};

use super::dialog::{dialog_ui, scroll_area};
use super::status::{Offer, Stage};
use super::{Request, Worker};

/// What the user chose that the worker cannot do.
pub enum Choice {
    /// Keep the file, and describe a tool for it.
    Describe,
    OpenApart,
}

pub fn import_ui(
    ui: &Ui,
    offer: &Offer,
    has_world: bool,
    view: &mut WorldView,
    worker: &mut Worker,
) -> Option<Choice> {
    let mut choice = None;
    let name = offer.path.file_name().unwrap_or_default().display();
    let is_dismissed = dialog_ui(ui, &format!("Import {name}"), |ui| {
        let again = |options, list| Request::ReadFile(offer.path.clone(), options, list);
        scroll_area(ui, 200.0).show(ui, |ui| match &offer.stage {
            Stage::Question(question, _) => drop(ui.label(question)),
            Stage::Read { rows, notes, .. } => {
                if offer.lists.len() > 1 {
                    ui.horizontal_wrapped(|ui| {
                        ui.label(theme::caption(ui, "Into the list"));
                        for list in &offer.lists {
                            if ui
                                .selectable_label(offer.list.as_ref() == Some(list), list)
                                .clicked()
                            {
                                worker.send(again(offer.options.clone(), Some(list.clone())));
                            }
                        }
                    });
                }
                view.panel_ui(ui, std::slice::from_ref(rows), true);
                ui.add_space(4.0);
                notes
                    .iter()
                    .for_each(|note| drop(ui.label(RichText::new(note).size(14.0))));
                if has_world && offer.lists.is_empty() {
                    ui.label(RichText::new("This world has no list to put them in.").size(14.0));
                }
            }
        });
        ui.add_space(10.0);
        ui.horizontal_wrapped(|ui| {
            let requests = match &offer.stage {
                Stage::Question(_, answers) => answers.iter().map(|(name, options)| (name.as_str(), again(options.clone(), offer.list.clone()))).collect(),
                Stage::Read { list_name, .. } if !has_world => {
                    choice = theme::primary_button_ui(ui, "Describe a tool for it").clicked().then_some(Choice::Describe);
                    let title = format!("{:?}", offer.path.file_stem().unwrap_or_default().to_string_lossy().replace(|it: char| !it.is_alphanumeric(), " "));
                    let program = format!("title({title})\nstyle(size=\"desktop\")\n{list_name} = state([])\ntable({list_name})\n");
                    vec![("Open as a table", Request::Create(Origin::Example(program)))]
                }
                Stage::Read { .. } if offer.list.is_none() => {
                    choice = theme::primary_button_ui(ui, "Open in a new tab").clicked().then_some(Choice::OpenApart);
                    Vec::new()
                }
                Stage::Read { existing, duplicates, .. } => {
                    let ways = match (existing, duplicates) {
                        (0, _) => &[("Import", Placement::Append)][..],
                        (_, 0) => &[("Append", Placement::Append), ("Replace", Placement::Replace)],
                        _ => &[("Append new rows", Placement::AppendNew), ("Append all", Placement::Append), ("Replace", Placement::Replace)],
                    };
                    ways.iter().map(|(name, placement)| (*name, Request::Import(Some(*placement)))).collect()
                }
            };
            let mut is_first = matches!(offer.stage, Stage::Read { .. }) && offer.list.is_some();
            for (label, request) in requests.into_iter().chain([("Cancel", Request::Import(None))]) {
                let button = if std::mem::take(&mut is_first) { theme::primary_button_ui } else { theme::button_ui };
                if button(ui, label).clicked() {
                    worker.send(request);
                }
            }
        });
    });
    if is_dismissed {
        worker.send(Request::Import(None));
    }
    choice
}
