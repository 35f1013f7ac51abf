//! The bar along the bottom: requests in words, the model's progress, and messages.

use std::path::Path;

use diorama_display::format;
use diorama_display::icons::Icon;
use diorama_display::theme::{self, CONTROL_HEIGHT};
use diorama_session::{Origin, Progress, Restyle, restyle_in};
use diorama_tree::{Node, style};
use egui::accesskit::Role;
use egui::{
    Align, Context, Frame, Id, Key, Label, Layout, Margin, Panel, ProgressBar, RichText, TextEdit,
    Ui, vec2,
};
use indicatif::DecimalBytes;

use super::command::Command;
use super::status::{Message, Status};
use super::{Request, Worker};

/// Seconds without a key after which the model reads what has been typed.
const TYPING_PAUSE: f64 = 0.4;

#[derive(Default)]
pub struct PromptBar {
    /// The node that the request is about.
    pub subject: Option<Node>,
    pub model: String,
    /// Whether a dialog is showing the messages in its place.
    pub is_covered: bool,
    words: String,
    /// When the model is to read the words ahead, in egui's seconds.
    read_at: Option<f64>,
    has_started: bool,
    /// Frames for which the field still asks for the keyboard. A closing dialog takes it back once.
    focusing: u8,
}

fn field_id() -> Id {
    Id::unique("request")
}

impl PromptBar {
    pub fn is_being_written(&self, ui: &Ui) -> bool {
        !self.words.is_empty() && ui.memory(|memory| memory.has_focus(field_id()))
    }

    /// The model is loaded at the first key, and reads the words at each pause.
    fn have_read_ahead(&mut self, ui: &Ui, is_changed: bool, was_empty: bool, worker: &mut Worker) {
        let now = ui.input(|input| input.time);
        let mut prepare = |words: &str| {
            worker.send(Request::Prepare {
                model: self.model.clone(),
                words: words.to_owned(),
            });
        };
        if self.words.is_empty() {
            self.read_at = None;
        } else if is_changed {
            self.read_at = Some(now + TYPING_PAUSE);
            if was_empty {
                prepare("");
            }
        }
        match self.read_at {
            Some(at) if at <= now => {
                self.read_at = None;
                prepare(&self.words);
            }
            Some(at) => ui.ctx().request_repaint_after_secs((at - now) as f32),
            None => {}
        }
    }

    pub fn focus(&mut self, context: &Context) {
        self.focusing = 2;
        context.request_repaint();
    }

    /// `attached` is a file that a new world is to be built over.
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        status: &Status,
        attached: Option<&Path>,
        is_picking: &mut bool,
        worker: &mut Worker,
    ) -> Option<Command> {
        let mut command = None;
        if let Some(words) = worker.take_unfinished() {
            self.words = words;
        }
        if worker.has_caught_up(status)
            && !std::mem::replace(&mut self.has_started, true)
            && status.world.is_none()
        {
            self.focus(ui.ctx());
        }
        let frame = Frame::new()
            .fill(theme::palette(ui).surface)
            .inner_margin(Margin::symmetric(0, 12));
        Panel::bottom("prompt bar")
            .frame(frame)
            .resizable(false)
            .show(ui, |ui| {
                theme::column_ui(ui, theme::COLUMN_WIDTH, |ui| {
                    if let Some(message) = status.message.as_ref().filter(|_| !self.is_covered) {
                        message_ui(ui, message, worker);
                        ui.add_space(6.0);
                    }
                    if let Some(file) = attached
                        && tag_ui(
                            ui,
                            &format!(
                                "With the rows of {}",
                                file.file_name().unwrap_or_default().display()
                            ),
                        )
                    {
                        worker.send(Request::Import(None));
                    }
                    if let Some(node) = &self.subject
                        && tag_ui(
                            ui,
                            &format!(
                                "About the {} “{}”",
                                node.role_name.replace('-', " "),
                                node.name()
                            ),
                        )
                    {
                        self.subject = None;
                    }
                    command = self.model_ui(ui, status);
                    line_ui(ui, |ui| match (&status.request, &status.progress) {
                        (None, None) => {
                            if self.request_ui(
                                ui,
                                status.world.is_some().then_some(is_picking),
                                worker,
                            ) {
                                command = Some(Command::Models);
                            }
                        }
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
        command
    }

    /// Offers another try at what a model has just written, and says if requests leave the machine.
    fn model_ui(&self, ui: &mut Ui, status: &Status) -> Option<Command> {
        let history = status.world.as_ref().map(|world| &world.history);
        let is_fresh = status.request.is_none()
            && history.is_some_and(|it| it.written_at() == Some(it.head.event));
        let server = status
            .models
            .servers
            .iter()
            .find(|it| it.name == self.model);
        if !is_fresh && server.is_none() {
            return None;
        }
        let line = ui.horizontal(|ui| {
            let mut command = None;
            if is_fresh {
                ui.label(theme::caption(ui, "Not what you meant?"));
                for (label, chosen) in [
                    ("Try again", Command::TryAgain),
                    ("Try another model…", Command::Models),
                ] {
                    command = theme::small_button_ui(ui, label)
                        .clicked()
                        .then_some(chosen)
                        .or(command);
                }
            }
            if let Some(server) = server {
                ui.add(
                    Label::new(theme::caption(
                        ui,
                        format!("Requests go to {} on {}", server.name, server.place()),
                    ))
                    .truncate(),
                );
            }
            command
        });
        ui.add_space(2.0);
        line.inner
    }

    /// The button says what the words will do. `is_picking` is there if a world is. Returns whether
    /// the user wants to see the models.
    fn request_ui(
        &mut self,
        ui: &mut Ui,
        is_picking: Option<&mut bool>,
        worker: &mut Worker,
    ) -> bool {
        let has_world = is_picking.is_some();
        let may_restyle = has_world && self.subject.is_none();
        let mut restyle = may_restyle.then(|| restyle_in(&self.words, true)).flatten();
        let (verb, hint) = match (&is_picking, &self.subject) {
            _ if restyle.is_some() => ("Restyle", ""),
            (None, _) => (
                "Create",
                "A tip calculator that splits the bill between people",
            ),
            (Some(true), _) => (
                "Edit",
                "Click the part of the world that you want to change",
            ),
            (_, Some(_)) => ("Edit", "Say what to change about it"),
            _ => (
                "Edit",
                "Describe a change, such as “add a chart”, or a look",
            ),
        };
        let mut is_pressed = theme::primary_button_ui(ui, verb).clicked();
        // Words can be taken the wrong way, so the other way is at hand.
        let as_look = style::read("look", &self.words)
            .ok()
            .filter(|_| may_restyle);
        if let Some(look) = as_look
            && theme::button_ui(ui, if restyle.is_some() { "Edit" } else { "Paint" }).clicked()
        {
            let painted = Restyle {
                settings: vec![("look", look)],
                ..Restyle::default()
            };
            (is_pressed, restyle) = (true, restyle.is_none().then_some(painted));
        }
        let wants_models = Icon::Chip
            .button_ui(ui, "Models", CONTROL_HEIGHT, false)
            .clicked();
        let was_empty = self.words.is_empty();
        if let Some(is_picking) = is_picking {
            *is_picking ^= Icon::Target
                .button_ui(
                    ui,
                    "Select a control to change",
                    CONTROL_HEIGHT,
                    *is_picking,
                )
                .clicked();
        }
        let field = TextEdit::singleline(&mut self.words)
            .id(field_id())
            .hint_text(hint);
        let field = ui.add(
            field
                .margin(Margin::symmetric(12, 8))
                .desired_width(ui.available_width()),
        );
        theme::name(&field, "Request");
        self.have_read_ahead(ui, field.changed(), was_empty, worker);
        if self.focusing > 0 {
            self.focusing -= 1;
            field.request_focus();
            ui.ctx().request_repaint();
        }
        if is_pressed || (field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))) {
            let words = std::mem::take(&mut self.words);

            let origin = Origin::Request {
                words,
                model: self.model.clone(),
                about: self.subject.take().map(Box::new),
            };
            worker.send(match restyle {
                Some(restyle) => Request::Restyle(restyle),
                None if has_world => Request::Edit(origin),
                None => Request::Create(origin),
            });
        }
        wants_models
    }
}

/// What goes with the request. Returns whether it was taken off.
fn tag_ui(ui: &mut Ui, text: &str) -> bool {
    let line = ui.horizontal(|ui| {
        let is_removed = Icon::Cross
            .button_ui(ui, "Leave this out", 22.0, true)
            .clicked();
        ui.add(
            Label::new(
                RichText::new(text)
                    .size(13.0)
                    .color(theme::palette(ui).link),
            )
            .truncate(),
        );
        is_removed
    });
    line.inner
}

/// One line, filled from the right.
pub fn line_ui(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ui.allocate_ui_with_layout(
        vec2(ui.available_width(), CONTROL_HEIGHT),
        Layout::right_to_left(Align::Center),
        contents,
    );
}

pub fn progress_ui(ui: &mut Ui, progress: Option<&Progress>) {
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

pub fn message_ui(ui: &mut Ui, message: &Message, worker: &mut Worker) {
    dismissable_ui(ui, message, || worker.send(Request::Tell(None)));
}

pub fn dismissable_ui(ui: &mut Ui, message: &Message, dismiss: impl FnOnce()) {
    let (text, color, role) = match message {
        Message::Error(text) => (text, theme::palette(ui).danger, Role::Alert),
        Message::Note(text) => (text, theme::palette(ui).link, Role::Note),
    };
    let sentence = format::capitalised(text);
    theme::alert(ui, color).show(ui, |ui| {
        ui.allocate_ui_with_layout(
            vec2(ui.available_width(), 0.0),
            Layout::right_to_left(Align::Min),
            |ui| {
                if Icon::Cross.button_ui(ui, "Dismiss", 20.0, false).clicked() {
                    dismiss();
                }
                ui.vertical(|ui| {
                    let label = ui.label(RichText::new(&sentence).size(14.0).color(color));
                    ui.ctx().accesskit_node_builder(label.id, |node| {
                        node.set_role(role);
                        node.set_label(sentence);
                        node.set_live(egui::accesskit::Live::Polite);
                    });
                });
            },
        );
    });
}
