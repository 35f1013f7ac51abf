//! Everything that the window can be told to do: by key, from its bar or from the palette.

use std::path::PathBuf;

use diorama_session::registry;
use egui::{Key, KeyboardShortcut, Modifiers, ThemePreference};

use super::file_dialog::Purpose;
use super::side::Side;

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    Palette,
    NewTab,
    CloseTab,
    /// Steps to the right, or with a negative number to the left.
    TurnTab(isize),
    ShowTab(usize),
    Ask(Purpose),
    OpenFile(PathBuf),
    OpenExample(&'static str),
    Theme(ThemePreference),
    /// Multiplies the zoom or, with `None`, resets it.
    Zoom(Option<f32>),
    Request,
    Undo,
    Redo,
    Switch(String),
    Pick,
    /// Shows a painted world in the plain theme, or painted again.
    Plain,
    /// Opens the picker.
    Models,
    UseModel(String),
    TryAgain,
    /// Opens the manager.
    Plugins,
    OfPlugin(registry::Command),
    /// Moves the world to the installed version of this plugin.
    Upgrade(String),
    Side(Side),
}

pub struct Entry {
    pub name: String,
    pub command: Command,
    pub keys: Vec<KeyboardShortcut>,
}

impl Entry {
    pub fn new(name: impl Into<String>, command: Command) -> Self {
        Self {
            name: name.into(),
            command,
            keys: Vec::new(),
        }
    }

    fn on(mut self, modifiers: Modifiers, key: Key) -> Self {
        self.keys.push(KeyboardShortcut::new(modifiers, key));
        self
    }
}

const ZOOM_STEP: f32 = 1.1;

/// Where two entries differ only by Shift, the one with it comes first: egui would take it for the other.
pub fn entries(has_world: bool) -> Vec<Entry> {
    const CTRL: Modifiers = Modifiers::COMMAND;
    const BOTH: Modifiers = CTRL.plus(Modifiers::SHIFT);
    let on_world = [
        Entry::new("Redo", Command::Redo)
            .on(BOTH, Key::Z)
            .on(CTRL, Key::Y),
        Entry::new("Undo", Command::Undo).on(CTRL, Key::Z),
        Entry::new("Select a control to change", Command::Pick).on(CTRL, Key::E),
        Entry::new("Try the last request again", Command::TryAgain).on(CTRL, Key::R),
        Entry::new(
            "Switch between the look and the plain theme",
            Command::Plain,
        )
        .on(Modifiers::NONE, Key::F8),
        Entry::new("Import rows…", Command::Ask(Purpose::Import(None))).on(CTRL, Key::I),
        Entry::new(
            "Export a copy with its data…",
            Command::Ask(Purpose::Share { with_data: true }),
        ),
        Entry::new(
            "Export a copy without data…",
            Command::Ask(Purpose::Share { with_data: false }),
        ),
        Entry::new(
            "Export a picture of each page…",
            Command::Ask(Purpose::Pictures),
        ),
    ];
    let panels = Side::ALL
        .into_iter()
        .zip([Key::Num1, Key::Num2, Key::Num3, Key::Num4]);
    let panels = panels.map(|(side, key)| {
        Entry::new(
            format!("Show or hide: {}", side.name()),
            Command::Side(side),
        )
        .on(CTRL, key)
    });
    let always = [
        Entry::new("Write a request", Command::Request).on(CTRL, Key::L),
        Entry::new("Models…", Command::Models).on(CTRL, Key::M),
        Entry::new("Plugins…", Command::Plugins).on(BOTH, Key::X),
        Entry::new("New tab", Command::NewTab)
            .on(CTRL, Key::T)
            .on(CTRL, Key::N),
        Entry::new("Open a file…", Command::Ask(Purpose::Open)).on(CTRL, Key::O),
        Entry::new("Close the tab", Command::CloseTab).on(CTRL, Key::W),
        Entry::new("Previous tab", Command::TurnTab(-1))
            .on(CTRL, Key::PageUp)
            .on(Modifiers::CTRL.plus(Modifiers::SHIFT), Key::Tab),
        Entry::new("Next tab", Command::TurnTab(1))
            .on(CTRL, Key::PageDown)
            .on(Modifiers::CTRL, Key::Tab),
        Entry::new("Zoom in", Command::Zoom(Some(ZOOM_STEP)))
            .on(CTRL, Key::Plus)
            .on(CTRL, Key::Equals),
        Entry::new("Zoom out", Command::Zoom(Some(1.0 / ZOOM_STEP))).on(CTRL, Key::Minus),
        Entry::new("Zoom to actual size", Command::Zoom(None)).on(CTRL, Key::Num0),
        Entry::new(
            "Theme: follow the system",
            Command::Theme(ThemePreference::System),
        ),
        Entry::new("Theme: light", Command::Theme(ThemePreference::Light)),
        Entry::new("Theme: dark", Command::Theme(ThemePreference::Dark)),
        Entry::new("Commands", Command::Palette)
            .on(CTRL, Key::K)
            .on(BOTH, Key::P),
    ];
    on_world
        .into_iter()
        .chain(panels)
        .filter(|_| has_world)
        .chain(always)
        .collect()
}
