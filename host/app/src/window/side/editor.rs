//! The source editor. What is typed is applied after a pause, if it runs.

use std::time::{Duration, Instant};

use diorama_display::{highlighted, theme};
use diorama_session::{Gesture, Origin};
use diorama_tree::Fault;
use egui::text::{CCursor, CCursorRange};
use egui::{
    Align2, FontId, Frame, Id, Key, Margin, Modifiers, Rect, RichText, ScrollArea, TextBuffer,
    TextEdit, Ui, vec2,
};

use crate::window::status::Status;
use crate::window::{Request, Worker};

const PAUSE: Duration = Duration::from_millis(500);
const GUTTER: i8 = 36;
const INDENT: &str = "    ";

#[derive(Default)]
pub struct Editor {
    text: String,
    /// The world's program when it was last seen, to tell when something else changes it.
    known: String,
    /// When the text was last changed, until it is sent.
    changed: Option<Instant>,
    /// Counts the times that the editor has had the keyboard. Each is one undo step.
    sitting: u64,
}

pub fn id() -> Id {
    Id::unique("source")
}

impl Editor {
    pub fn is_waiting(&self) -> bool {
        self.changed.is_some()
    }

    /// Sends the text if its pause is over, or at once if it is `urgent`.
    pub fn apply(&mut self, context: &egui::Context, worker: &mut Worker, urgent: bool) {
        match self.changed.map(|at| PAUSE.saturating_sub(at.elapsed())) {
            Some(left) if !left.is_zero() && !urgent => context.request_repaint_after(left),
            Some(_) => {
                self.changed = None;
                worker.send(Request::Edit(Origin::Typed(
                    self.text.clone(),
                    Gesture::Replacing(self.sitting),
                )));
            }
            None => {}
        }
    }

    pub fn ui(&mut self, ui: &mut Ui, program: &str, status: &Status, is_current: bool) {
        if self.known != program && is_current && !self.is_waiting() {
            // While the text does not run, the program may be an earlier form of it.
            if status.typed_fault.is_none() || !ui.memory(|memory| memory.has_focus(id())) {
                program.clone_into(&mut self.text);
            }
            program.clone_into(&mut self.known);
        }
        let shown = status
            .world
            .as_ref()
            .and_then(|world| world.tree.first_error());
        let refused = status.typed_fault.clone().filter(|_| self.text != program);
        let palette = theme::palette(ui);
        ui.horizontal(|ui| {
            ui.label(theme::caption(
                ui,
                if refused.is_some() {
                    "Not applied. The world runs the last program that worked."
                } else {
                    "Changes apply as you type, and keep the data."
                },
            ));
            if refused.is_some() && theme::small_button_ui(ui, "Revert").clicked() {
                program.clone_into(&mut self.text);
            }
        });
        let fault = refused.or(shown);
        ScrollArea::both().auto_shrink(false).show(ui, |ui| {
            if ui.memory(|memory| memory.has_focus(id())) {
                self.indent(ui);
            }
            let band = ui.painter().add(egui::Shape::Noop);
            let mut layouter = |ui: &Ui, text: &dyn TextBuffer, _: f32| {
                ui.painter()
                    .layout_job(highlighted(ui, text.as_str(), "py"))
            };
            let frame = Frame::new().inner_margin(Margin {
                left: GUTTER,
                right: 8,
                top: 4,
                bottom: 80,
            });
            let output = TextEdit::multiline(&mut self.text)
                .id(id())
                .code_editor()
                .frame(frame)
                .desired_width(f32::INFINITY)
                .min_size(ui.available_size())
                .layouter(&mut layouter)
                .show(ui);
            theme::name(&output.response, "Source");
            self.sitting += u64::from(output.response.gained_focus());
            if output.response.changed() {
                self.changed = Some(Instant::now());
            }
            let lines = output
                .galley
                .rows
                .iter()
                .map(|row| row.rect().translate(output.galley_pos.to_vec2()));
            let faulty = fault
                .as_ref()
                .map(|it| (it.line.unwrap_or(1) as usize).min(output.galley.rows.len()));
            for (number, line) in (1..).zip(lines) {
                let color = if faulty == Some(number) {
                    palette.danger
                } else {
                    palette.muted.gamma_multiply(0.7)
                };
                ui.painter().text(
                    egui::pos2(output.galley_pos.x - 10.0, line.top() + 1.0),
                    Align2::RIGHT_TOP,
                    number,
                    FontId::monospace(12.0),
                    color,
                );
                if let Some(fault) = fault.as_ref().filter(|_| faulty == Some(number)) {
                    let line = Rect::from_x_y_ranges(ui.clip_rect().x_range(), line.y_range());
                    ui.painter().set(
                        band,
                        egui::Shape::rect_filled(line, 4, palette.wash_of(palette.danger)),
                    );
                    fault_ui(ui, line, fault);
                }
            }
        });
    }

    /// Tab gives spaces, and Enter keeps the indent, or deepens it after a colon.
    fn indent(&mut self, ui: &mut Ui) {
        let mut state = TextEdit::load_state(ui.ctx(), id()).unwrap_or_default();
        let Some(range) = state.cursor.char_range().filter(CCursorRange::is_empty) else {
            return;
        };
        let presses = |key| {
            ui.input_mut(|input| {
                input.modifiers.is_none() && input.consume_key(Modifiers::NONE, key)
            })
        };
        let before = CCursorRange::two(CCursor::new(0), range.primary).slice_str(&self.text);
        let line = before.rsplit('\n').next().unwrap_or_default();
        let inserted = if presses(Key::Tab) {
            INDENT.to_owned()
        } else if presses(Key::Enter) {
            format!(
                "\n{}{}",
                &line[..line.len() - line.trim_start().len()],
                if line.trim_end().ends_with(':') {
                    INDENT
                } else {
                    ""
                }
            )
        } else {
            return;
        };
        let mut cursor = range.primary;
        self.text.insert_text_at(&mut cursor, &inserted, usize::MAX);
        state.cursor.set_char_range(Some(CCursorRange::one(cursor)));
        state.store(ui.ctx(), id());
        self.changed = Some(Instant::now());
    }
}

/// The message, under the line that it is about.
fn fault_ui(ui: &mut Ui, line: Rect, fault: &Fault) {
    let palette = theme::palette(ui);
    let place = Rect::from_min_size(
        line.left_bottom() + vec2(f32::from(GUTTER), 3.0),
        vec2(line.width() - f32::from(GUTTER) - 12.0, 200.0),
    );
    let mut ui = ui.new_child(egui::UiBuilder::new().max_rect(place));
    theme::alert(&ui, palette.danger)
        .inner_margin(Margin::symmetric(10, 6))
        .shadow(ui.visuals().popup_shadow)
        .show(&mut ui, |ui| {
            let label = ui.add(
                egui::Label::new(
                    RichText::new(&fault.message)
                        .size(13.0)
                        .color(palette.danger),
                )
                .wrap()
                .selectable(false),
            );
            ui.ctx().accesskit_node_builder(label.id, |it| {
                it.set_role(egui::accesskit::Role::Alert);
                it.set_label(fault.to_string());
            });
        });
}
