//! The window. It only draws what each tab's worker last published, and sends it requests.

mod command;
mod dialog;
mod file_dialog;
mod gallery;
mod graph;
mod import_dialog;
mod model_picker;
mod outgoing_dialog;
mod palette;
mod plugins;
mod prompt_bar;
mod settings;
mod side;
mod start;
mod status;
mod status_bar;
mod tab;
mod top_bar;
mod worker;

use std::path::PathBuf;
use std::sync::Arc;
use std::thread::JoinHandle;

use diorama_display::theme;
use diorama_session::data::{Options, is_table_file};
use diorama_session::{Error, Home, Host, Origin};
use diorama_tree::Role;
use egui::{Context, Ui, UiBuilder, ViewportCommand};
use jiff::{Timestamp, ZonedDateTime};

use self::command::{Command, Entry};
use self::file_dialog::Purpose;
use self::palette::{Outcome, Palette};
use self::plugins::{Alerts, Manager, Steward};
use self::side::Side;
use self::tab::Tab;
pub use self::worker::Request;
use self::worker::Worker;
use crate::export::has_ending;

/// In a narrower window the side panel is closed until it is asked for.
const WIDE: f32 = 1000.0;

pub struct Window {
    context: Context,
    host: Arc<Host>,
    model: String,
    /// Never empty.
    tabs: Vec<Tab>,
    current: usize,
    opened: u64,
    /// The threads on which closed tabs end.
    ending: Vec<JoinHandle<()>>,
    /// The outer `None` stands until the user chooses.
    side: Option<Option<Side>>,
    palette: Option<Palette>,
    steward: Steward,
    alerts: Arc<Alerts>,
    manager: Option<Manager>,
    title: String,
    /// Set once the user has closed the window, until all its worlds are saved.
    is_closing: bool,
}

impl Window {
    /// `model` writes the programs that are asked for, in place of the chosen one.
    pub fn new(
        context: &Context,
        home: Home,
        model: Option<String>,
        first: Vec<Request>,
    ) -> Result<Self, Error> {
        theme::install(context);
        context.options_mut(|options| options.zoom_with_keyboard = false);
        settings::load(context, &home.data);
        let alerts = Arc::new(Alerts::new(context.clone()));
        let host = Host::new(home, alerts.clone())?;
        // A file of models that cannot be read is reported by the picker and by any request.
        let chosen = || host.choices().unwrap_or_default().chosen().to_owned();
        let mut window = Self {
            context: context.clone(),
            model: model.unwrap_or_else(chosen),
            steward: Steward::start(context.clone(), Arc::clone(&host)),
            alerts,
            manager: None,
            host,
            tabs: Vec::new(),
            current: 0,
            opened: 0,
            ending: Vec::new(),
            side: None,
            palette: None,
            title: String::new(),
            is_closing: false,
        };
        let worker = &mut window.new_tab().worker;
        if first.is_empty() {
            worker.send(Request::Refresh);
        }
        first.into_iter().for_each(|request| worker.send(request));
        Ok(window)
    }

    /// Whether the workers have done and saved all that they were asked.
    pub fn is_settled(&self) -> bool {
        self.tabs.iter().all(Tab::is_settled)
    }

    /// Whether the painter and the scenes of the tab in view have nothing left to do.
    pub fn is_at_rest(&self) -> bool {
        self.tabs[self.current].view.is_at_rest()
    }

    fn new_tab(&mut self) -> &mut Tab {
        self.opened += 1;
        self.current = self.tabs.len();
        self.tabs
            .push(Tab::new(self.opened, &self.context, &self.host));
        &mut self.tabs[self.current]
    }

    /// Opens something in the start screen that is showing, or else in a new tab.
    fn open(&mut self, request: Request) {
        let tab = if self.tabs[self.current].is_blank() {
            &mut self.tabs[self.current]
        } else {
            self.new_tab()
        };
        tab.worker.send(request);
    }

    fn open_file(&mut self, path: PathBuf) {
        match self
            .tabs
            .iter()
            .position(|tab| tab.status.world.as_ref().is_some_and(|it| it.path == path))
        {
            Some(open) => self.current = open,
            None if has_ending(&path, "py") => self.open(Request::Run(path)),
            None if is_table_file(&path) => {
                self.open(Request::ReadFile(path, Options::default(), None))
            }
            None => self.open(Request::Open(path)),
        }
    }

    fn run(&mut self, command: Command, side: Option<Side>) {
        match command {
            Command::Palette => self.palette = self.palette.is_none().then(Palette::default),
            Command::NewTab => self.new_tab().worker.send(Request::Refresh),
            Command::CloseTab => {
                let tab = &mut self.tabs[self.current];
                tab.is_closing = true;
                tab.wind_up();
            }
            Command::TurnTab(by) => {
                self.current =
                    (self.current as isize + by).rem_euclid(self.tabs.len() as isize) as usize
            }
            Command::ShowTab(at) => self.current = at,
            Command::OpenFile(path) => self.open_file(path),
            Command::OpenExample(program) => {
                self.open(Request::Create(Origin::Example(program.to_owned())))
            }
            Command::Theme(theme) => self.context.set_theme(theme),
            Command::Zoom(by) => {
                let zoom = by.map_or(1.0, |by| self.context.zoom_factor() * by);
                self.context
                    .set_zoom_factor(zoom.clamp(settings::ZOOM_RANGE.0, settings::ZOOM_RANGE.1));
            }
            Command::Side(chosen) => self.side = Some((side != Some(chosen)).then_some(chosen)),
            Command::Plugins => self.manager = Some(Manager::default()),
            Command::UseModel(name) => self.model = name,
            for_tab => self.tabs[self.current].run(&self.context, for_tab, &self.model),
        }
        self.context.request_repaint();
    }

    /// A tab goes only once its world is saved, so that a full disk loses nothing.
    fn update_tabs(&mut self) {
        let chosen: Vec<_> = self
            .tabs
            .iter_mut()
            .filter_map(|tab| tab.update(&self.context, self.is_closing))
            .collect();
        chosen.into_iter().for_each(|path| self.open_file(path));
        while let Some(at) = self
            .tabs
            .iter()
            .position(|tab| tab.is_closing && tab.is_settled())
        {
            let worker = self.tabs.remove(at).worker;
            self.ending.push(std::thread::spawn(|| drop(worker)));
            self.current = self.current.saturating_sub(usize::from(self.current >= at));
            if self.tabs.is_empty() {
                self.run(Command::NewTab, None);
            }
        }
    }

    /// The window stays, with its error, while a world cannot be saved. Closing it again gives up.
    fn close(&mut self, is_new: bool) {
        if self.is_settled() {
            return self.context.send_viewport_cmd(ViewportCommand::Close);
        }
        if is_new {
            self.context.send_viewport_cmd(ViewportCommand::CancelClose);
            self.tabs.iter_mut().for_each(Tab::wind_up);
        }
    }

    pub fn window_ui(&mut self, ui: &mut Ui) {
        let is_asked_to_close = ui.input(|input| input.viewport().close_requested());
        let is_asked_again = is_asked_to_close && self.is_closing;
        self.is_closing |= is_asked_to_close;
        if self.steward.has_remounted() {
            for tab in &mut self.tabs {
                tab.worker.send(Request::Refresh);
                tab.view.repaint();
            }
        }
        self.update_tabs();
        if self.is_closing && !is_asked_again {
            self.close(is_asked_to_close);
        }
        let is_wide = ui.available_width() >= WIDE;
        let side = |window: &Self| window.side.unwrap_or(is_wide.then_some(Side::History));
        for command in self.input(ui) {
            self.run(command, side(self));
        }
        let shown = side(self);
        let mut commands = top_bar::top_bar_ui(ui, &self.tabs, self.current, shown);
        let tab = &mut self.tabs[self.current];
        commands.extend(status_bar::status_bar_ui(ui, tab, &self.host.places()));
        match &mut self.manager {
            Some(manager) => {
                self.alerts.dismiss();
                commands.extend(manager.ui(ui, &self.steward, &tab.status));
                self.manager.take_if(|it| it.is_closed);
            }
            None => commands.extend(self.alerts.ui(ui)),
        }
        let scope = UiBuilder::new().scope_id(egui::Id::unique(("tab", tab.number)));
        commands.extend(
            ui.scope_builder(scope, |ui| tab.ui(ui, shown, &self.model))
                .inner,
        );
        if let Some(mut palette) = self.palette.take() {
            match palette.ui(ui, self.entries()) {
                Outcome::Open => self.palette = Some(palette),
                Outcome::Closed => {}
                Outcome::Chosen(command) => commands.push(command),
            }
        }
        commands
            .into_iter()
            .for_each(|command| self.run(command, shown));
        if ui.input(|input| !input.raw.hovered_files.is_empty()) {
            start::drop_ui(ui);
        }

        let world = self.tabs[self.current].status.world.as_ref();
        let title = world.map_or("Diorama".to_owned(), |world| {
            format!("{} – Diorama", world.name())
        });
        ui.ctx()
            .accesskit_node_builder(egui::accesskit_root_id(), |root| {
                root.set_label(title.as_str())
            });
        if title != self.title {
            ui.ctx()
                .send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    /// Runs before any widget, so that undo in a world's text box is the world's undo.
    fn input(&mut self, ui: &mut Ui) -> Vec<Command> {
        let tab = &mut self.tabs[self.current];
        if ui.input(|input| input.events.contains(&egui::Event::WindowFocused(true)))
            && tab.status.request.is_none()
        {
            tab.worker.send(Request::Refresh);
        }
        let is_writing = tab.is_writing(ui) || self.palette.is_some() || self.manager.is_some();
        let mut entries = command::entries(tab.status.world.is_some());
        entries.retain(|entry| {
            !(is_writing && matches!(entry.command, Command::Undo | Command::Redo))
        });
        entries.retain(|entry| {
            entry
                .keys
                .iter()
                .any(|keys| ui.input_mut(|input| input.consume_shortcut(keys)))
        });
        let dropped = ui.input(|input| {
            input
                .raw
                .dropped_files
                .iter()
                .map(|file| file.path().to_owned())
                .collect::<Vec<_>>()
        });
        let opened = dropped
            .into_iter()
            .filter_map(|path| tab.use_file(ui.ctx(), tab.purpose_of(&path), path));
        opened
            .map(Command::OpenFile)
            .chain(entries.into_iter().map(|entry| entry.command))
            .collect()
    }

    /// What the palette offers.
    fn entries(&self) -> Vec<Entry> {
        let status = &self.tabs[self.current].status;
        let mut entries = command::entries(status.world.is_some());
        if let Some(world) = &status.world {
            let tables = world.tree.walk().filter(|node| node.is(Role::Table));
            entries.extend(tables.map(|it| {
                Entry::new(
                    format!("Export the rows of {}…", it.name()),
                    Command::Ask(Purpose::ExportRows(it.id.clone())),
                )
            }));
            let branches = world
                .history
                .branches
                .iter()
                .filter(|it| it.name != world.history.head.branch);
            entries.extend(branches.map(|it| {
                Entry::new(
                    format!("Switch to the branch {}", it.name),
                    Command::Switch(it.name.clone()),
                )
            }));
        }
        let commands = self.steward.overview().commands.clone();
        entries.extend(commands.into_iter().map(|it| {
            Entry::new(
                format!("{}: {}", it.plugin, it.title),
                Command::OfPlugin(it),
            )
        }));
        let recent = status.recent.iter().map(|(path, _)| path);
        entries.extend(recent.map(|path| {
            Entry::new(
                format!("Open {}", path.file_stem().unwrap_or_default().display()),
                Command::OpenFile(path.clone()),
            )
        }));
        entries.extend(gallery::all().map(|it| {
            Entry::new(
                format!("Example: {}", it.name),
                Command::OpenExample(it.program),
            )
        }));
        entries
    }
}

/// A time as short as it can be said.
fn when(time: Timestamp) -> String {
    let time = time.to_zoned_datetime(jiff::tz::TimeZone::system());
    time.strftime(if time.date() == ZonedDateTime::now().date() {
        "%H:%M"
    } else {
        "%-d %b, %H:%M"
    })
    .to_string()
}

impl Drop for Window {
    fn drop(&mut self) {
        for tab in &mut self.tabs {
            tab.update(&self.context, true);
        }
        settings::save(&self.context, &self.host.home.data);
        self.ending.drain(..).for_each(|thread| drop(thread.join()));
    }
}

impl eframe::App for Window {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.window_ui(ui);
    }
}
