//! One tab: the start screen or a world, with its panels and its prompt bar.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use diorama_display::{Interaction, WorldView, theme};
use diorama_session::data::{Options, is_table_file};
use diorama_session::{Gesture, Host, Input, Move, Restyle, is_picture};
use diorama_tree::{Action, Role};
use egui::{CentralPanel, Context, Frame, Key, Modifiers, Panel, ScrollArea, Ui};

use super::command::Command;
use super::file_dialog::{Asking, Purpose};
use super::import_dialog::{self, Choice};
use super::model_picker::Picker;
use super::prompt_bar::PromptBar;
use super::side::design::Design;
use super::side::editor::{self, Editor};
use super::side::history::HistoryPanel;
use super::side::inspector::Inspector;
use super::side::{Side, comparison, past};
use super::status::{Shown, Status, Wanted};
use super::worker::ModelRequest;
use super::{Request, Worker, outgoing_dialog, start};
use crate::export::{Export, Overwriting, Picture, has_ending};

/// In a narrower window a side panel takes the place of the world.
const ROOM_FOR_BOTH: f32 = 700.0;

pub struct Tab {
    /// Keeps the widgets of different tabs apart.
    pub number: u64,
    pub worker: Worker,
    pub status: Status,
    /// Set once the user has closed it, until all of it is saved.
    pub is_closing: bool,
    pub view: WorldView,
    prompt_bar: PromptBar,
    picker: Option<Picker>,
    history: HistoryPanel,
    editor: Editor,
    inspector: Inspector,
    design: Design,
    /// What the user wants to see, and what the worker was last told.
    wanted: [Wanted; 2],
    asking: Option<Asking>,
    import_view: WorldView,
    /// Whether the file that has been read goes with the next request.
    is_describing: bool,
}

impl Tab {
    pub fn new(number: u64, context: &Context, host: &Arc<Host>) -> Self {
        Self {
            number,
            worker: Worker::start(context.clone(), host),
            status: Status::default(),
            is_closing: false,
            view: WorldView::new(host.clone()),
            prompt_bar: PromptBar::default(),
            picker: None,
            history: HistoryPanel::default(),
            editor: Editor::default(),
            inspector: Inspector::default(),
            design: Design::default(),
            wanted: Default::default(),
            asking: None,
            import_view: WorldView::default(),
            is_describing: false,
        }
    }

    pub fn name(&self) -> String {
        self.status
            .world
            .as_ref()
            .map_or("Start".to_owned(), Shown::name)
    }

    fn is_current(&self) -> bool {
        self.worker.has_caught_up(&self.status)
    }

    pub fn is_blank(&self) -> bool {
        self.status.world.is_none() && self.status.importing.is_none() && self.is_current()
    }

    /// Whether the worker had done and saved all that it was asked when this frame began.
    pub fn is_settled(&self) -> bool {
        self.is_current()
            && !self.editor.is_waiting()
            && self
                .status
                .world
                .as_ref()
                .is_none_or(|world| world.is_saved)
    }

    /// Whether the keyboard is in a box with an undo of its own.
    pub fn is_writing(&self, ui: &Ui) -> bool {
        self.picker.is_some()
            || self.prompt_bar.is_being_written(ui)
            || ui.memory(|memory| memory.has_focus(editor::id()))
    }

    /// Stops the model, and saves at once.
    pub fn wind_up(&mut self) {
        self.worker.send(Request::Cancel);
        self.worker.send(Request::Refresh);
    }

    /// Takes in what the worker and the file dialog have to say. Returns a file to open.
    pub fn update(&mut self, context: &Context, is_ending: bool) -> Option<PathBuf> {
        self.status = self.worker.status();
        let is_ending = is_ending || self.is_closing;
        self.editor.apply(context, &mut self.worker, is_ending);
        for interaction in if is_ending {
            self.view.flush()
        } else {
            Vec::new()
        } {
            if let Interaction::Act(action) = interaction {
                self.act(action, None);
            }
        }
        let asking = self.asking.take_if(|it| it.is_answered())?;
        let purpose = asking.purpose.clone();
        let path = asking
            .answer()
            .map_err(|error| self.worker.send(Request::Tell(Some(error))))
            .ok()??;
        self.use_file(context, purpose, path)
    }

    /// Does with a chosen file what it was chosen for. Returns it if it is to be opened.
    pub fn use_file(
        &mut self,
        context: &Context,
        purpose: Purpose,
        path: PathBuf,
    ) -> Option<PathBuf> {
        let export = Export {
            at: self.wanted[0].step,
            overwrites: Overwriting::Chosen,
            ..Export::to(path.clone())
        };
        self.worker.send(match purpose {
            Purpose::Open => return Some(path),
            Purpose::Import(list) => Request::ReadFile(path, Options::default(), list),
            Purpose::Input(input, _) => {
                Request::Act(Input::set(&input.0, path.to_string_lossy().as_ref()))
            }
            Purpose::Logo => Request::Restyle(Restyle {
                logo: Some(path),
                ..Restyle::default()
            }),
            Purpose::ExportRows(table) => Request::Export(Export {
                table: Some(table.0),
                ..export
            }),
            Purpose::Share { with_data } => Request::Export(Export {
                with_data,
                path: path.with_extension("world"),
                ..export
            }),
            Purpose::Pictures => Request::Export(Export {
                picture: Picture {
                    width: None,
                    dark: context.theme() == egui::Theme::Dark,
                    plain: self.view.is_plain,
                },
                ..export
            }),
        });
        None
    }

    /// What a file that is dropped on this tab is for.
    pub fn purpose_of(&self, path: &Path) -> Purpose {
        let Some(world) = self
            .status
            .world
            .as_ref()
            .filter(|_| !has_ending(path, "world"))
        else {
            return Purpose::Open;
        };
        let takes = |types: &diorama_tree::Value| {
            types
                .items()
                .iter()
                .any(|it| has_ending(path, &it.to_string()))
                || (types.items().is_empty() && !is_table_file(path))
        };
        match world
            .tree
            .controls()
            .find(|it| it.is(Role::FileInput) && !it.is_disabled() && takes(it.property("types")))
        {
            Some(input) => Purpose::Input(input.id.clone(), Vec::new()),
            None if is_table_file(path) => Purpose::Import(None),
            None if is_picture(path) => Purpose::Logo,
            None => Purpose::Open,
        }
    }

    pub fn run(&mut self, context: &Context, command: Command, model: &str) {
        let mut go = |to| {
            (self.wanted[0].step, self.wanted[0].compared) = (None, None);
            self.worker.send(Request::Move(to));
        };
        match command {
            Command::Plain => self.view.is_plain ^= true,
            Command::Ask(purpose) if self.asking.is_none() => {
                self.asking = Some(Asking::start(purpose, self.name(), context.clone()))
            }
            _ if self.status.request.is_some() => {}
            Command::Undo => go(Move::Undo),
            Command::Redo => go(Move::Redo),
            Command::Switch(branch) => go(Move::Switch(branch)),
            Command::TryAgain => self.worker.send(Request::TryAgain {
                model: model.to_owned(),
                is_seen: false,
            }),
            Command::Models => {
                self.worker.send(Request::Models(ModelRequest::List));
                self.picker = Some(Picker::default());
            }
            Command::OfPlugin(command) => self.worker.send(Request::Command(command)),
            Command::Upgrade(plugin) => self.worker.send(Request::Upgrade(plugin)),
            Command::Pick => self.view.is_picking ^= true,
            Command::Request => self.prompt_bar.focus(context),
            _ => {}
        }
    }

    /// Returns what is for the window to do.
    pub fn ui(&mut self, ui: &mut Ui, side: Option<Side>, model: &str) -> Vec<Command> {
        let status = self.status.clone();
        let mut commands = Vec::new();
        self.escape(ui);
        self.view.marked = self.prompt_bar.subject.as_ref().map(|node| node.id.clone());
        self.wanted[0].values = side == Some(Side::Inspector);
        let is_covered =
            ui.available_width() < ROOM_FOR_BOTH && side.is_some() && status.world.is_some();
        if let (Some(world), Some(side)) = (&status.world, side) {
            let frame = Frame::new()
                .fill(theme::palette(ui).surface)
                .inner_margin(12);
            let contents = |ui: &mut Ui| {
                commands.extend(self.side_ui(ui, side, world, &status).map(Command::Ask))
            };
            match is_covered {
                true => Panel::bottom("under")
                    .frame(frame)
                    .exact_size(ui.available_height() * 0.5)
                    .resizable(false)
                    .show(ui, contents),
                false => Panel::right(side.name())
                    .frame(frame)
                    .default_size(side.width())
                    .size_range(280.0..=ui.available_width() * 0.55)
                    .show(ui, contents),
            };
        }
        let attached = status
            .importing
            .as_ref()
            .filter(|_| self.is_describing)
            .map(|it| it.path.as_path());
        self.is_describing = attached.is_some();
        self.prompt_bar.model = model.to_owned();
        self.prompt_bar.is_covered = self.picker.is_some();
        commands.extend(self.prompt_bar.ui(
            ui,
            &status,
            attached,
            &mut self.view.is_picking,
            &mut self.worker,
        ));
        if let Some(picker) = &mut self.picker {
            commands.extend(
                picker
                    .ui(ui, &status, model, &mut self.worker)
                    .map(Command::UseModel),
            );
            self.picker.take_if(|picker| picker.is_closed);
        } else if let Some(outgoing) = &status.outgoing {
            outgoing_dialog::outgoing_ui(ui, outgoing, &mut self.worker);
        }
        if let Some(world) = &status.world {
            past::bar_ui(ui, &world.history, &mut self.wanted[0], &mut self.worker);
        }
        CentralPanel::no_frame()
            .frame(Frame::new().fill(theme::palette(ui).canvas))
            .show(ui, |ui| {
                let scroll = ScrollArea::vertical().auto_shrink(false).id_salt((
                    self.number,
                    status.world.is_some(),
                    self.wanted[0].compared.is_some(),
                ));
                scroll.show(ui, |ui| commands.extend(self.centre_ui(ui, &status)));
            });
        if let Some(offer) = status.importing.as_ref().filter(|_| !self.is_describing) {
            match import_dialog::import_ui(
                ui,
                offer,
                status.world.is_some(),
                &mut self.import_view,
                &mut self.worker,
            ) {
                Some(Choice::Describe) => {
                    self.is_describing = true;
                    self.prompt_bar.focus(ui.ctx());
                }
                Some(Choice::OpenApart) => {
                    self.worker.send(Request::Import(None));
                    commands.push(Command::OpenFile(offer.path.clone()));
                }
                None => {}
            }
        }
        if self.wanted[0] != self.wanted[1] {
            self.wanted[1] = self.wanted[0].clone();
            self.worker.send(Request::Look(self.wanted[0].clone()));
        }
        commands
    }

    fn act(&mut self, Action { target, value }: Action, gesture: Option<Gesture>) {
        self.worker.send(Request::Act(Input {
            target: target.0,
            value,
            gesture,
            is_by_plugin: false,
        }));
    }

    fn escape(&mut self, ui: &mut Ui) {
        let [wanted, _] = &mut self.wanted;
        let is_wanted = self.status.request.is_some()
            || self.view.is_picking
            || self.prompt_bar.subject.is_some()
            || wanted.step.or(wanted.compared).is_some();
        let is_free = !egui::Popup::is_any_open(ui.ctx())
            && ui.memory(|memory| memory.top_modal_layer().is_none());
        if is_wanted
            && is_free
            && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape))
        {
            (
                self.view.is_picking,
                self.prompt_bar.subject,
                wanted.step,
                wanted.compared,
            ) = (false, None, None, None);
            self.worker.send(Request::Cancel);
        }
    }

    fn side_ui(
        &mut self,
        ui: &mut Ui,
        side: Side,
        world: &Shown,
        status: &Status,
    ) -> Option<Purpose> {
        if status.request.is_some() {
            ui.disable();
        }
        let is_current = self.is_current();
        match side {
            Side::History => self
                .history
                .ui(ui, world, &mut self.wanted[0], &mut self.worker),
            Side::Program => self
                .editor
                .ui(ui, &world.history.program, status, is_current),
            Side::Inspector => {
                let (tree, step) = (
                    world.past.as_ref().unwrap_or(&world.tree),
                    self.wanted[0].step.unwrap_or(world.history.head.event),
                );
                let marked =
                    self.inspector
                        .ui(ui, tree, world.values.as_deref(), step, &mut self.worker);
                self.view.marked = marked.or(self.view.marked.take());
            }
            Side::Design => {
                return self
                    .design
                    .ui(ui, &world.tree, is_current, &mut self.worker);
            }
        }
        None
    }

    fn centre_ui(&mut self, ui: &mut Ui, status: &Status) -> Option<Command> {
        let world = status.world.as_ref();
        if let Some(comparison) = world.and_then(|it| it.comparison.as_ref()) {
            comparison::comparison_ui(ui, comparison, &mut self.worker);
            return None;
        }
        let past = world.and_then(|it| it.past.as_ref());
        let Some(tree) = status
            .preview
            .as_ref()
            .or(past)
            .or(world.map(|it| &it.tree))
        else {
            return match &status.request {
                Some(request) => {
                    start::waiting_ui(ui, request, status.progress.as_ref());
                    None
                }
                None => start::start_ui(ui, &status.recent),
            };
        };
        if status.request.is_some() {
            ui.visuals_mut().disabled_alpha = 0.8;
            ui.disable();
        }
        // The past can be scrolled and its tabs opened, but nothing done in it counts.
        let is_present =
            past.is_none() && self.wanted[0].step.is_none() && status.request.is_none();
        let mut command = None;
        for interaction in self.view.ui(ui, tree, self.is_current() || !is_present) {
            match interaction {
                Interaction::Export(table) => {
                    command = Some(Command::Ask(Purpose::ExportRows(table)))
                }
                _ if !is_present => self.worker.send(Request::Tell(Some(
                    "this is the past; choose “Back to now” or “Go on from here” first".to_owned(),
                ))),
                Interaction::Act(action) => self.act(action, None),
                Interaction::Adjust(action, gesture) => {
                    self.act(action, Some(Gesture::Replacing(gesture)))
                }
                Interaction::Stroke(action, gesture) => {
                    self.act(action, Some(Gesture::Stroke(gesture)))
                }
                Interaction::ChooseFile(input, endings) => {
                    command = Some(Command::Ask(Purpose::Input(input, endings)))
                }
                Interaction::Import(list) => {
                    command = Some(Command::Ask(Purpose::Import(Some(list))))
                }
                Interaction::Pick(id) => {
                    self.view.is_picking = false;
                    self.prompt_bar.subject = tree.walk().find(|node| node.id == id).cloned();
                    self.prompt_bar.focus(ui.ctx());
                }
            }
        }
        command
    }
}
