//! Tells of a plugin's failure or refusal in a bar, from which the manager opens.

use diorama_display::icons::Icon;
use diorama_display::{format, theme};
use diorama_session::{Line, Observer, Progress};
use diorama_tree::Node;
use egui::{Context, Frame, Label, Margin, Panel, Sides, Ui};
use parking_lot::Mutex;

use crate::window::command::Command;

pub struct Alerts {
    context: Context,
    latest: Mutex<Option<String>>,
}

impl Alerts {
    pub fn new(context: Context) -> Self {
        Self {
            context,
            latest: Mutex::default(),
        }
    }

    pub fn dismiss(&self) {
        self.latest.lock().take();
    }

    pub fn ui(&self, ui: &mut Ui) -> Option<Command> {
        let text = self.latest.lock().clone()?;
        let palette = theme::palette(ui);
        let frame = Frame::new()
            .fill(palette.wash_of(palette.warning))
            .inner_margin(Margin::symmetric(14, 6));
        let text_ui = |ui: &mut Ui| {
            Icon::Warning.ui(ui, palette.readable(palette.warning));
            let label = ui.add(Label::new(&text).truncate());
            ui.ctx()
                .accesskit_node_builder(label.id, |it| it.set_live(egui::accesskit::Live::Polite));
        };
        let buttons_ui = |ui: &mut Ui| {
            if Icon::Cross
                .button_ui(ui, "Dismiss the plugin's alert", 22.0, false)
                .clicked()
            {
                self.dismiss();
            }
            theme::small_button_ui(ui, "Open plugins")
                .clicked()
                .then_some(Command::Plugins)
        };
        let bar_ui = |ui: &mut Ui| {
            Sides::new()
                .height(28.0)
                .shrink_left()
                .show(ui, text_ui, buttons_ui)
                .1
        };
        Panel::top("plugin alert")
            .frame(frame)
            .resizable(false)
            .show(ui, bar_ui)
            .inner
    }
}

impl Observer for Alerts {
    fn progress(&self, _: Progress) {}

    fn preview(&self, _: &Node) {}

    fn plugin_said(&self, _: &str, line: &Line) {
        let text = match line {
            Line::Output(_) => return,
            Line::Error(text) => format::capitalised(text),
            // The manager has buttons in place of the command.
            Line::Refusal(refusal) => refusal.summary(),
        };
        *self.latest.lock() = Some(text);
        self.context.request_repaint();
    }
}
