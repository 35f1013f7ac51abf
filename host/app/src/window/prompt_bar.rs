//! The bar along the bottom: requests in words, the model's progress, and errors.

use diorama_display::theme::{self, CONTROL_HEIGHT};
use diorama_session::{Origin, Progress};
use egui::accesskit::Role;
use egui::{
    Align, Frame, Id, Key, Label, Layout, Margin, Panel, ProgressBar, RichText, TextEdit, Ui, vec2,
};
use indicatif::DecimalBytes;

use super::status::Status;
use super::{Request, Worker};

pub struct PromptBar {
    model: String,
    words: String,
    had_world: Option<bool>,
}

fn field_id() -> Id {
    Id::unique("request")
}

impl PromptBar {
    pub fn new(model: String) -> Self {
        Self {
            model,
            words: String::new(),
            had_world: None,
        }
    }

    pub fn is_being_written(&self, ui: &Ui) -> bool {
        !self.words.is_empty() && ui.memory(|memory| memory.has_focus(field_id()))
    }

    pub fn ui(&mut self, ui: &mut Ui, status: &Status, worker: &mut Worker) {
        if let Some(words) = worker.take_unfinished() {
            self.words = words;
        }
        let frame = Frame::new()
            .fill(theme::palette(ui).surface)
            .inner_margin(Margin::symmetric(0, 14));
        Panel::bottom("prompt bar")
            .frame(frame)
            .resizable(false)
            .show(ui, |ui| {
                theme::column_ui(ui, |ui| {
                    if let Some(error) = &status.error {
                        error_ui(ui, error, worker);
                        ui.add_space(6.0);
                    }
                    line_ui(ui, |ui| match (&status.request, &status.progress) {
                        (None, None) => self.request_ui(ui, status.world.is_some(), worker),
                        (request, progress) => {
                            if request.is_some()
                                && ui.button("Cancel").on_hover_text("Esc").clicked()
                            {
                                worker.send(Request::Cancel);
                            }
                            progress_ui(ui, progress.as_ref());
                        }
                    });
                });
            });
    }

    fn request_ui(&mut self, ui: &mut Ui, has_world: bool, worker: &mut Worker) {
        let (verb, hint) = match has_world {
            true => ("Change", "Describe a change, such as “add a chart”"),
            false => (
                "Create",
                "A tip calculator that splits the bill between people",
            ),
        };
        let is_pressed = theme::primary_button_ui(ui, verb).clicked();
        let field = TextEdit::singleline(&mut self.words)
            .id(field_id())
            .hint_text(hint);
        let field = ui.add(
            field
                .margin(Margin::symmetric(12, 8))
                .desired_width(ui.available_width()),
        );
        ui.ctx()
            .accesskit_node_builder(field.id, |node| node.set_label("Request"));
        if self.had_world.replace(has_world) != Some(has_world) && !has_world {
            field.request_focus();
        }
        if is_pressed || (field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))) {
            let origin = Origin::Request {
                words: std::mem::take(&mut self.words),
                model: self.model.clone(),
            };
            worker.send(if has_world {
                Request::Edit(origin)
            } else {
                Request::Create(origin)
            });
        }
    }
}

/// One line, filled from the right.
fn line_ui(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ui.allocate_ui_with_layout(
        vec2(ui.available_width(), CONTROL_HEIGHT),
        Layout::right_to_left(Align::Center),
        contents,
    );
}

fn progress_ui(ui: &mut Ui, progress: Option<&Progress>) {
    let starting = Progress::stage("Starting");
    let Progress {
        stage,
        done,
        total,
        counts_bytes,
    } = progress.unwrap_or(&starting);
    ui.add_space(8.0);
    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
        let text = match counts_bytes {
            true => format!(
                "{stage}: {} of {}",
                DecimalBytes(*done),
                DecimalBytes(*total)
            ),
            false => format!("{stage}…"),
        };
        let label = ui.add(Label::new(RichText::new(text).size(14.0)).truncate());
        if *total > 0 {
            let palette = theme::palette(ui);
            ui.visuals_mut().extreme_bg_color = palette.wash;
            let bar = ProgressBar::new(*done as f32 / *total as f32)
                .desired_height(8.0)
                .fill(palette.accent);
            ui.add(bar.desired_width(ui.available_width()))
                .labelled_by(label.id);
        }
    });
}

fn error_ui(ui: &mut Ui, error: &str, worker: &mut Worker) {
    let mut characters = error.chars();
    let sentence: String = characters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(characters)
        .collect();
    theme::alert(ui).show(ui, |ui| {
        ui.spacing_mut().button_padding = vec2(8.0, 2.0);
        ui.allocate_ui_with_layout(
            vec2(ui.available_width(), 0.0),
            Layout::right_to_left(Align::Min),
            |ui| {
                if ui.button(RichText::new("Dismiss").size(13.0)).clicked() {
                    worker.send(Request::DismissError);
                }
                ui.vertical(|ui| {
                    let label = ui.label(
                        RichText::new(&sentence)
                            .size(14.0)
                            .color(theme::palette(ui).danger),
                    );
                    ui.ctx().accesskit_node_builder(label.id, |node| {
                        node.set_role(Role::Alert);
                        node.set_label(sentence);
                    });
                });
            },
        );
    });
}
