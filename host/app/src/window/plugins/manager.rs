//! The dialog in which plugins are added, watched and given grants.

use diorama_display::theme;
use egui::{Align, Key, Layout, Margin, TextEdit, Ui, vec2};

use super::card::Card;
use super::steward::{Order, Steward};
use crate::window::command::Command;
use crate::window::dialog::{dialog_ui, scroll_area};
use crate::window::prompt_bar::dismissable_ui;
use crate::window::status::Status;

#[derive(Default)]
pub struct Manager {
    pub is_closed: bool,
    is_announced: bool,
    source: String,
    /// The plugin whose removal is to be confirmed.
    removing: Option<String>,
}

impl Manager {
    /// `status` is that of the tab behind it.
    pub fn ui(&mut self, ui: &Ui, steward: &Steward, status: &Status) -> Option<Command> {
        let overview = steward.overview();
        let needs = status.world.as_ref().map_or(&[][..], |world| &world.needs);
        let mut command = None;
        let is_dismissed = dialog_ui(ui, "Plugins", |ui| {
            scroll_area(ui, 250.0).content_margin(3).show(ui, |ui| {
                let missing = needs.iter().filter(|need| {
                    overview
                        .plugins
                        .iter()
                        .all(|it| it.entry.row.name != need.name)
                });
                for problem in overview
                    .problems
                    .iter()
                    .chain(missing.filter_map(|it| it.problem.as_ref()))
                {
                    super::card::warning_ui(ui, problem);
                    ui.add_space(6.0);
                }
                for plugin in &overview.plugins {
                    let is_outdated = needs
                        .iter()
                        .any(|it| it.name == plugin.entry.row.name && it.other.is_some());
                    let card = Card {
                        plugin,
                        steward,
                        is_outdated,
                        removing: &mut self.removing,
                    };
                    if let Some(chosen) = ui.push_id(&plugin.entry.row.name, |ui| card.ui(ui)).inner
                    {
                        (command, self.is_closed) = (Some(chosen), true);
                    }
                    ui.separator();
                }
            });
            ui.add_space(8.0);
            if let Some(message) = steward.message() {
                dismissable_ui(ui, &message, || steward.dismiss());
                ui.add_space(6.0);
            }
            let size = vec2(ui.available_width(), theme::CONTROL_HEIGHT);
            ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
                self.footer_ui(ui, steward)
            });
        });
        self.is_closed |= is_dismissed;
        if self.is_closed || !std::mem::replace(&mut self.is_announced, true) {
            steward.dismiss();
            steward.send(Order::Watch(!self.is_closed));
        }
        command
    }

    fn footer_ui(&mut self, ui: &mut Ui, steward: &Steward) {
        self.is_closed |= theme::primary_button_ui(ui, "Done").clicked();
        let is_ready = !self.source.trim().is_empty();
        let is_clicked = ui
            .add_enabled_ui(is_ready, |ui| theme::button_ui(ui, "Add"))
            .inner
            .clicked();
        let field = TextEdit::singleline(&mut self.source)
            .hint_text("A .wasm file, or ghcr.io/owner/name:1.0");
        let field = ui.add(
            field
                .margin(Margin::symmetric(10, 8))
                .desired_width(f32::INFINITY),
        );
        theme::name(&field, "A plugin to add");
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if is_ready && (is_clicked || is_entered) {
            steward.send(Order::Add(
                std::mem::take(&mut self.source).trim().to_owned(),
            ));
        }
    }
}
