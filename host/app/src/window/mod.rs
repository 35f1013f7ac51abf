//! The window. It only draws what the worker last published, and sends it requests.

mod gallery;
mod history;
mod prompt_bar;
mod start;
mod status;
mod top_bar;
mod worker;

use diorama_display::{WorldView, theme};
use diorama_session::{Error, Gesture, Home, Input, Move};
use egui::{
    CentralPanel, Context, Frame, Key, KeyboardShortcut, Modifiers, ScrollArea, Ui, ViewportCommand,
};

use self::prompt_bar::PromptBar;
use self::status::Status;
pub use self::worker::Request;
use self::worker::Worker;

const UNDO: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::Z);
const REDO: KeyboardShortcut =
    KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::Z);
const OTHER_REDO: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::Y);
const NEW: KeyboardShortcut = KeyboardShortcut::new(Modifiers::COMMAND, Key::N);

/// In a narrower window the side panel is closed until it is asked for.
const WIDE: f32 = 860.0;

#[derive(Clone, Copy, PartialEq, Eq)]
enum SidePanel {
    Closed,
    History,
    Program,
}

pub struct Window {
    worker: Worker,
    view: WorldView,
    prompt_bar: PromptBar,
    /// `None` until the user chooses.
    side_panel: Option<SidePanel>,
    title: String,
}

impl Window {
    /// `model` writes the programs that are asked for in the prompt bar.
    pub fn new(
        context: &Context,
        home: Home,
        model: String,
        first: Option<Request>,
    ) -> Result<Self, Error> {
        theme::install(context);
        let mut worker = Worker::start(context.clone(), home)?;
        worker.send(first.unwrap_or(Request::Close));
        Ok(Self {
            worker,
            view: WorldView::default(),
            prompt_bar: PromptBar::new(model),
            side_panel: None,
            title: String::new(),
        })
    }

    /// Whether the worker has done and saved all that it was asked.
    pub fn is_settled(&self) -> bool {
        let status = self.worker.status();
        self.worker.has_caught_up(&status) && status.world.is_none_or(|world| world.is_saved)
    }

    pub fn window_ui(&mut self, ui: &mut Ui) {
        let status = self.worker.status();
        self.keys(ui, &status);
        let is_wide = ui.available_width() >= WIDE;
        let shown = self.side_panel.unwrap_or(if is_wide {
            SidePanel::History
        } else {
            SidePanel::Closed
        });
        if let Some(chosen) = top_bar::top_bar_ui(ui, &status, shown, &mut self.worker) {
            self.side_panel = Some(chosen);
        }
        if let Some(world) = status.world.as_ref().filter(|_| shown != SidePanel::Closed) {
            history::side_panel_ui(ui, world, shown, status.request.is_none(), &mut self.worker);
        }
        self.prompt_bar.ui(ui, &status, &mut self.worker);
        let canvas = Frame::new().fill(theme::palette(ui).canvas);
        CentralPanel::no_frame().frame(canvas).show(ui, |ui| {
            let scroll = ScrollArea::vertical()
                .auto_shrink(false)
                .id_salt(status.world.as_ref().map(|it| &it.path));
            scroll.show(ui, |ui| self.centre_ui(ui, &status));
        });

        let title = status.world.as_ref().map_or("Diorama".to_owned(), |world| {
            format!("{} – Diorama", world.name())
        });
        if title != self.title {
            ui.ctx()
                .send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    fn centre_ui(&mut self, ui: &mut Ui, status: &Status) {
        let tree = status
            .preview
            .as_ref()
            .or(status.world.as_ref().map(|world| &world.tree));
        match (tree, &status.request) {
            (Some(tree), Some(_)) => {
                ui.visuals_mut().disabled_alpha = 0.8;
                ui.disable();
                self.view.ui(ui, tree, true);
            }
            (Some(tree), None) => {
                for interaction in self.view.ui(ui, tree, self.worker.has_caught_up(status)) {
                    self.worker.send(Request::Act(Input {
                        target: interaction.action.target.0,
                        value: interaction.action.value,
                        gesture: interaction.gesture.map(Gesture),
                    }));
                }
            }
            (None, Some(request)) => start::waiting_ui(ui, request, status.progress.as_ref()),
            (None, None) => start::start_ui(ui, &status.recent, &mut self.worker),
        }
    }

    /// Runs before any widget, so that undo in a world's text box is the world's undo.
    fn keys(&mut self, ui: &mut Ui, status: &Status) {
        let is_writing_request = self.prompt_bar.is_being_written(ui);
        let request = ui.input_mut(|input| {
            if status.request.is_some() {
                input
                    .consume_key(Modifiers::NONE, Key::Escape)
                    .then_some(Request::Cancel)
            } else if input.consume_shortcut(&NEW) {
                Some(Request::Close)
            } else if status.world.is_none() || is_writing_request {
                None
            } else if input.consume_shortcut(&REDO) || input.consume_shortcut(&OTHER_REDO) {
                Some(Request::Move(Move::Redo))
            } else if input.consume_shortcut(&UNDO) {
                Some(Request::Move(Move::Undo))
            } else {
                input
                    .events
                    .contains(&egui::Event::WindowFocused(true))
                    .then_some(Request::Refresh)
            }
        });
        request
            .into_iter()
            .for_each(|request| self.worker.send(request));
    }
}

impl eframe::App for Window {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.window_ui(ui);
    }
}
