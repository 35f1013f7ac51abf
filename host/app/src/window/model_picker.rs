//! The dialog in which models are added, tested and chosen.

use diorama_display::icons::Icon;
use diorama_display::theme::{self, CONTROL_HEIGHT};
use diorama_session::{Server, default_model};
use egui::{Label, Margin, Sides, TextEdit, Ui};
use indicatif::DecimalBytes;

use super::dialog::{dialog_ui, scroll_area};
use super::prompt_bar::{line_ui, message_ui, progress_ui};
use super::status::{Message, Status};
use super::worker::ModelRequest;
use super::{Request, Worker};

#[derive(Default)]
pub struct Picker {
    pub is_closed: bool,
    adding: Option<Adding>,
    /// Whether the form waits for the worker's verdict.
    is_submitted: bool,
    /// The model whose removal is to be confirmed.
    removing: Option<String>,
}

enum Adding {
    Local(String),
    Server(Server),
}

impl Picker {
    /// Returns a model to use from now on.
    pub fn ui(
        &mut self,
        ui: &Ui,
        status: &Status,
        in_use: &str,
        worker: &mut Worker,
    ) -> Option<String> {
        let is_idle = worker.has_caught_up(status);
        if is_idle
            && std::mem::take(&mut self.is_submitted)
            && matches!(status.message, Some(Message::Note(_)))
        {
            self.adding = None;
        }
        let mut chosen = None;
        let is_dismissed = dialog_ui(ui, "Models", |ui| {
            scroll_area(ui, 240.0).content_margin(3).show(ui, |ui| {
                if status.request.is_some() {
                    ui.disable();
                }
                match self.adding.is_some() {
                    true => self.form_ui(ui),
                    false => chosen = self.list_ui(ui, status, in_use, worker),
                }
            });
            ui.add_space(8.0);
            if let Some(message) = &status.message {
                message_ui(ui, message, worker);
                ui.add_space(6.0);
            }
            match status.request {
                Some(_) => line_ui(ui, |ui| {
                    if theme::button_ui(ui, "Stop").clicked() {
                        worker.send(Request::Cancel);
                    }
                    progress_ui(ui, status.progress.as_ref());
                }),
                None => drop(ui.horizontal_wrapped(|ui| self.buttons_ui(ui, worker))),
            }
        });
        self.is_closed |= is_dismissed;
        chosen
    }

    fn list_ui(
        &mut self,
        ui: &mut Ui,
        status: &Status,
        in_use: &str,
        worker: &mut Worker,
    ) -> Option<String> {
        let local = status.models.local.iter().map(|(name, bytes)| match bytes {
            Some(bytes) => (
                name,
                format!("On this computer · {}", DecimalBytes(*bytes)),
                true,
            ),
            None => (
                name,
                "On this computer · downloaded on first use".to_owned(),
                false,
            ),
        });
        let servers = status.models.servers.iter().map(|it| {
            let sees = if it.sees_data {
                "may see your data"
            } else {
                "sees requests and programs, but no data"
            };
            (&it.name, format!("On {} · {sees}", it.place()), true)
        });
        let plugins = status
            .models
            .plugins
            .iter()
            .map(|name| (name, "A plugin".to_owned(), false));
        let can_retry = status
            .world
            .as_ref()
            .is_some_and(|it| it.history.written_at().is_some());
        let mut chosen = None;
        for (name, about, is_removable) in local.chain(servers).chain(plugins) {
            let mut is_picked = false;
            let name_ui = |ui: &mut Ui| {
                let radio = ui.radio(name == in_use, "");
                theme::name(&radio, format!("Use {name}"));
                theme::focus_ring(ui, &radio, radio.rect, 5.0);
                is_picked = radio.clicked();
                ui.vertical(|ui| {
                    ui.spacing_mut().item_spacing.y = 1.0;
                    ui.add(
                        Label::new(theme::strong(name.rsplit('/').next().unwrap_or(name), 14.0))
                            .truncate(),
                    )
                    .on_hover_text(name);
                    ui.add(Label::new(theme::caption(ui, about)).truncate());
                });
            };
            let actions_ui = |ui: &mut Ui| {
                let button_ui = |ui: &mut Ui, label: &str, says: &str| {
                    let button = theme::small_button_ui(ui, label);
                    theme::name(&button, format!("{says} {name}"));
                    button.clicked()
                };
                if self.removing.as_ref() == Some(name) {
                    self.removing.take_if(|_| button_ui(ui, "Keep", "Keep"));
                    if button_ui(ui, "Remove", "Really remove") {
                        worker.send(Request::Models(ModelRequest::Remove(name.clone())));
                        self.removing = None;
                        chosen = (name == in_use).then(|| default_model().to_owned());
                    }
                    return;
                }
                if ui
                    .add_enabled_ui(is_removable, |ui| {
                        Icon::Bin.button_ui(ui, &format!("Remove {name}"), 26.0, false)
                    })
                    .inner
                    .clicked()
                {
                    self.removing = Some(name.clone());
                }
                if button_ui(ui, "Test", "Test") {
                    worker.send(Request::Models(ModelRequest::Test(name.clone())));
                }
                if can_retry && button_ui(ui, "Try again", "Try again with") {
                    worker.send(Request::TryAgain {
                        model: name.clone(),
                        is_seen: false,
                    });
                    self.is_closed = true;
                }
            };
            Sides::new()
                .height(CONTROL_HEIGHT + 4.0)
                .shrink_left()
                .show(ui, name_ui, actions_ui);
            ui.separator();
            if is_picked {
                worker.send(Request::Models(ModelRequest::Choose(name.clone())));
                chosen = Some(name.clone());
            }
        }
        chosen
    }

    fn form_ui(&mut self, ui: &mut Ui) {
        let field_ui = |ui: &mut Ui, label: &str, hint: &str, text: &mut String, is_secret| {
            let label = ui.label(theme::caption(ui, label));
            let field = TextEdit::singleline(text)
                .hint_text(hint)
                .password(is_secret)
                .margin(Margin::symmetric(10, 8));
            ui.add(field.desired_width(f32::INFINITY))
                .labelled_by(label.id);
            ui.add_space(4.0);
        };
        match &mut self.adding {
            Some(Adding::Local(name)) => {
                field_ui(
                    ui,
                    "Name on the Hugging Face hub, or a folder",
                    "owner/model",
                    name,
                    false,
                );
                ui.label(theme::caption(
                    ui,
                    "A Llama, Mistral or SmolLM model in safetensors, or any chat model exported to ONNX.",
                ));
            }
            Some(Adding::Server(server)) => {
                field_ui(
                    ui,
                    "Address of an OpenAI-compatible server",
                    "http://localhost:11434/v1",
                    &mut server.url,
                    false,
                );
                field_ui(ui, "Its name for the model", "", &mut server.model, false);
                field_ui(
                    ui,
                    "Key, if it needs one",
                    "",
                    server.key.get_or_insert_default(),
                    true,
                );
                ui.checkbox(
                    &mut server.sees_data,
                    "Let it see my worlds' data, such as sample rows",
                );
            }
            None => {}
        }
    }

    fn buttons_ui(&mut self, ui: &mut Ui, worker: &mut Worker) {
        let Some(adding) = &self.adding else {
            self.is_closed |= theme::primary_button_ui(ui, "Done").clicked();
            for (label, empty) in [
                ("Add a server…", Adding::Server(Server::default())),
                ("Add a local model…", Adding::Local(String::new())),
            ] {
                if theme::button_ui(ui, label).clicked() {
                    self.adding = Some(empty);
                    worker.send(Request::Tell(None));
                }
            }
            return;
        };
        if theme::primary_button_ui(ui, "Test and add").clicked() {
            self.is_submitted = true;
            worker.send(Request::Models(match adding {
                Adding::Local(name) => ModelRequest::Test(name.trim().to_owned()),
                Adding::Server(server) => ModelRequest::AddServer(server.clone()),
            }));
        }
        self.adding
            .take_if(|_| theme::button_ui(ui, "Back").clicked());
    }
}
