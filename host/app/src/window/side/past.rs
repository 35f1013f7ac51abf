//! The bar over a world that is seen as it was, and naming a point as a fork or a checkpoint.

use diorama_display::theme;
use diorama_session::{EventId, Move};
use egui::{Frame, Key, Margin, Panel, Popup, PopupCloseBehavior, TextEdit, Ui, vec2};

use crate::window::status::{History, Wanted};
use crate::window::{Request, Worker};

pub fn bar_ui(ui: &mut Ui, history: &History, wanted: &mut Wanted, worker: &mut Worker) {
    let text = match (wanted.compared, wanted.step) {
        (Some(from), Some(to)) => format!("From step {from} to step {to}"),
        (Some(from), None) => format!("From step {from} to now"),
        (None, Some(step)) => format!("As it was at step {step}"),
        (None, None) => return,
    };
    let palette = theme::palette(ui);
    let frame = Frame::new()
        .fill(palette.accent_wash)
        .inner_margin(Margin::symmetric(16, 8));
    Panel::top("past").frame(frame).show(ui, |ui| {
        ui.spacing_mut().button_padding = vec2(10.0, 5.0);
        ui.horizontal_wrapped(|ui| {
            ui.set_row_height(28.0);
            ui.label(theme::strong(text, 14.0).color(palette.link));
            ui.add_space(8.0);
            let mut is_done = ui.button("Back to now").on_hover_text("Esc").clicked();
            if let (Some(step), None) = (wanted.step, wanted.compared) {
                if ui
                    .button("Compare")
                    .on_hover_text("With now, or with the step that you click next")
                    .clicked()
                {
                    (wanted.compared, wanted.step) = (Some(step), None);
                }
                if ui
                    .button("Go on from here")
                    .on_hover_text("What came after stays in the history")
                    .clicked()
                {
                    worker.send(Request::Move(Move::Restore(step)));
                    is_done = true;
                }
                is_done |= naming_ui(ui, history, Some(step), worker);
            }
            if is_done {
                (wanted.compared, wanted.step) = (None, None);
            }
        });
    });
}

/// The buttons for a fork and a checkpoint at a step, or at the head. Returns whether it forked.
pub fn naming_ui(
    ui: &mut Ui,
    history: &History,
    step: Option<EventId>,
    worker: &mut Worker,
) -> bool {
    let [fork, checkpoint] = if step.is_some() {
        ["Fork here", "Checkpoint here"]
    } else {
        ["Fork", "Checkpoint"]
    };
    if let Some(name) = name_ui(ui, checkpoint, || history.free_name("checkpoint")) {
        worker.send(Request::Move(Move::Checkpoint(name, step)));
    }
    let name = name_ui(ui, fork, || history.free_name("fork"));
    name.map(|name| worker.send(Request::Move(Move::Fork(name, step))))
        .is_some()
}

/// A button that asks for a name. Enter alone takes the default.
fn name_ui(ui: &mut Ui, label: &str, default: impl Fn() -> String) -> Option<String> {
    let button = ui.button(label);
    let popup = Popup::from_toggle_button_response(&button)
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let shown = popup.show(|ui| {
        let mut name: String = ui
            .data_mut(|data| data.remove_temp(button.id))
            .unwrap_or_default();
        let field = ui.add(
            TextEdit::singleline(&mut name)
                .hint_text(default())
                .margin(Margin::symmetric(10, 6))
                .desired_width(200.0),
        );
        theme::name(&field, "Name");
        ui.label(theme::caption(ui, "Type a name, and press Enter"));
        if field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
            ui.close();
            return Some(if name.trim().is_empty() {
                default()
            } else {
                name.trim().to_owned()
            });
        }
        if !field.has_focus() {
            field.request_focus();
        }
        ui.data_mut(|data| data.insert_temp(button.id, name));
        None
    });
    shown?.inner
}
