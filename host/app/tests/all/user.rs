//! Uses the window through egui_kittest, finding widgets by their accessible labels.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use diorama::window::{Request, Window};
use egui::accesskit::Role;
use egui::{Key, Modifiers, PointerButton, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};

use crate::support::{Desk, SMALL_MODEL, eventually};

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

pub struct User<'a>(pub Harness<'a, Option<Window>>);

impl User<'_> {
    pub fn start(desk: &Desk, first: Vec<Request>) -> Self {
        let harness = Harness::builder()
            .with_size(vec2(1300.0, 1800.0))
            .with_step_dt(0.02);
        let window_ui = |ui: &mut egui::Ui, window: &mut Option<Window>| {
            window.iter_mut().for_each(|it| it.window_ui(ui))
        };
        let mut harness = harness.build_ui_state(window_ui, None);
        *harness.state_mut() = Some(
            Window::new(
                &harness.ctx,
                desk.home(),
                Some(SMALL_MODEL.to_owned()),
                first,
            )
            .unwrap(),
        );
        let mut user = Self(harness);
        user.settle();
        user
    }

    pub fn open(desk: &Desk) -> Self {
        Self::start(desk, vec![Request::Open(desk.path("w.world"))])
    }

    /// Starts with an example from the gallery.
    pub fn example(desk: &Desk, name: &str) -> Self {
        let mut user = Self::start(desk, Vec::new());
        user.button(&format!("Open {name}"));
        user
    }

    pub fn until(&mut self, what: &str, has_happened: impl Fn(&Harness<Option<Window>>) -> bool) {
        eventually(what, || {
            self.0.step();
            has_happened(&self.0)
        });
    }

    pub fn settle(&mut self) {
        self.until("the window settles", |harness| {
            harness.state().as_ref().unwrap().is_settled()
        });
        // What the next frames send, such as a cell's text on losing the keyboard, must settle too.
        let has_stirred = (0..3).any(|_| {
            self.0.step();
            !self.0.state().as_ref().unwrap().is_settled()
        });
        // A picture that comes late would move a button from under the pointer.
        if has_stirred || self.has("Loading the picture") {
            std::thread::sleep(std::time::Duration::from_millis(20));
            self.settle();
        }
    }

    pub fn click(&mut self, role: Role, label: &str) {
        self.0.get_by_role_and_label(role, label).click();
        self.settle();
    }

    pub fn choose(&mut self, menu: &str, option: &str) {
        self.click(Role::ComboBox, menu);
        self.0.get_by_label(option).click();
        self.settle();
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.settle();
    }

    /// Replaces the text of a box, one character in each frame.
    pub fn type_into(&mut self, label: &str, text: &str) {
        self.click(Role::TextInput, label);
        self.0.key_press_modifiers(Modifiers::COMMAND, Key::A);
        for character in text.chars() {
            self.0.event(egui::Event::Text(character.to_string()));
            self.0.step();
        }
        self.settle();
    }

    pub fn button(&mut self, label: &str) {
        self.click(Role::Button, label);
    }

    pub fn has(&self, label: &str) -> bool {
        self.0.query_all_by_label_contains(label).next().is_some()
    }

    pub fn is_disabled(&self, role: Role, label: &str) -> bool {
        self.0
            .get_by_role_and_label(role, label)
            .accesskit_node()
            .is_disabled()
    }

    /// Sets a slider as a screen reader would.
    pub fn slide(&mut self, label: &str, value: f64) {
        self.0
            .get_by_role_and_label(Role::Slider, label)
            .set_value_accesskit(value);
        self.settle();
    }

    /// Presses at the first point, drags through the others and lets go. Points are shares of a canvas.
    pub fn stroke(&mut self, canvas: &str, button: PointerButton, points: &[(f32, f32)]) {
        let rect = self.0.get_by_role_and_label(Role::Canvas, canvas).rect();
        let places: Vec<_> = points
            .iter()
            .map(|(x, y)| rect.lerp_inside(vec2(*x, *y)))
            .collect();
        let press = |pos, pressed| egui::Event::PointerButton {
            pos,
            button,
            pressed,
            modifiers: Modifiers::NONE,
        };
        self.0.hover_at(places[0]);
        self.0.event(press(places[0], true));
        places[1..].iter().for_each(|place| self.0.hover_at(*place));
        self.0.event(press(places[places.len() - 1], false));
        self.settle();
    }

    pub fn drop_file(&mut self, path: PathBuf) {
        self.0
            .input_mut()
            .dropped_files
            .push(Arc::new(Dropped(path)));
        self.settle();
    }

    /// Runs a command from the palette.
    pub fn command(&mut self, words: &str) {
        self.press(Modifiers::COMMAND, Key::K);
        // In one frame, as fast typing arrives.
        let enter = egui::Event::Key {
            key: Key::Enter,
            physical_key: None,
            pressed: true,
            repeat: false,
            modifiers: Modifiers::NONE,
        };
        self.0
            .input_mut()
            .events
            .extend([egui::Event::Text(words.to_owned()), enter]);
        self.settle();
        self.0.key_up(Key::Enter);
    }

    /// The text of the window's error or note.
    pub fn message(&self, role: Role) -> String {
        self.0.get_by_role(role).accesskit_node().label().unwrap()
    }

    pub fn value(&self, label: &str) -> String {
        self.0.get_by_label(label).value().unwrap()
    }
}
