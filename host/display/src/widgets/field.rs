//! Boxes into which text, numbers and dates are typed.

use diorama_tree::{Node, Refusal, Role, Value};
use egui::{
    Align, Key, Layout, Margin, Modifiers, Rect, RichText, Stroke, StrokeKind, TextEdit, Ui, vec2,
};
use egui_extras::DatePickerButton;

use super::{id, label_ui};
use crate::WorldView;
use crate::theme::{self, CONTROL_HEIGHT};

pub fn field_ui(view: &mut WorldView, ui: &mut Ui, node: &Node) {
    let has_focus = ui.memory(|memory| memory.has_focus(id(node)));
    // "1." and "1.50" stay as typed, and so does text that is no number yet.
    let is_being_typed = |draft: &Value| {
        has_focus
            && node.action(Some(draft)).map_or(true, |action| {
                action.value.map(|it| it.to_string()) == Some(node.value.to_string())
            })
    };
    let mut text = view.shown(node, is_being_typed).to_string();
    let label = label_ui(ui, node);
    let mut is_changed =
        has_focus && node.is(Role::NumberInput) && step_with_arrows(ui, node, &mut text);

    let mut edit_ui = |ui: &mut Ui, text: &mut String| {
        let edit = match node.property("multiline") {
            Value::Bool(true) => TextEdit::multiline(text).desired_rows(4),
            _ => TextEdit::singleline(text),
        };
        let edit = edit
            .id(id(node))
            .margin(Margin::symmetric(10, 8))
            .desired_width(ui.available_width());
        is_changed |= ui.add(edit).labelled_by(label.id).changed();
    };
    if node.is(Role::DateInput) {
        ui.allocate_ui_with_layout(
            vec2(ui.available_width(), CONTROL_HEIGHT),
            Layout::right_to_left(Align::Center),
            |ui| {
                if let Some(picked) = calendar_ui(ui, node) {
                    view.set(node, picked.into(), false);
                }
                edit_ui(ui, &mut text);
            },
        );
    } else {
        edit_ui(ui, &mut text);
    }

    let typed = Value::Text(text);
    if let Err(Refusal::BadValue { expected, .. }) = node.action(Some(&typed)) {
        ui.label(
            RichText::new(format!("Enter {expected}"))
                .size(12.0)
                .color(theme::palette(ui).danger),
        );
    }
    if is_changed {
        view.set(node, typed, true);
    }
}

fn step_with_arrows(ui: &mut Ui, node: &Node, text: &mut String) -> bool {
    let presses =
        |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)) as f64;
    let steps = presses(Key::ArrowUp) - presses(Key::ArrowDown);
    let Some(number) = text.trim().parse::<f64>().ok().filter(|_| steps != 0.0) else {
        return false;
    };
    let stepped = number + steps * node.property("step").as_number().unwrap_or(1.0);
    *text = super::slider::without_noise(stepped).to_string();
    true
}

fn calendar_ui(ui: &mut Ui, node: &Node) -> Option<String> {
    let mut date = node.value.as_text()?.parse::<jiff::civil::Date>().ok()?;
    ui.spacing_mut().button_padding.x = 9.0;
    let response = ui.add(
        DatePickerButton::new(&mut date)
            .id_salt(&node.id.0)
            .format("    ")
            .show_icon(false)
            .calendar_week(false)
            .start_end_years(1900..=2100)
            .highlight_weekends(false),
    );
    let (page, stroke) = (
        Rect::from_center_size(response.rect.center(), vec2(14.0, 13.0)),
        Stroke::new(1.5, theme::palette(ui).muted),
    );
    ui.painter()
        .rect_stroke(page, 3, stroke, StrokeKind::Middle);
    ui.painter().hline(page.x_range(), page.top() + 4.0, stroke);
    let name = format!("Calendar for {}", node.label);
    ui.ctx()
        .accesskit_node_builder(response.id, |it| it.set_label(name));
    response.changed().then(|| date.to_string())
}
