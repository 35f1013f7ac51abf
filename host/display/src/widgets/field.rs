//! Boxes into which text, passwords, numbers, dates, times and colours are typed.

use diorama_tree::{Node, Refusal, Role, Value};
use egui::color_picker::{Alpha, color_picker_hsva_2d};
use egui::ecolor::Hsva;
use egui::{
    Align, Key, Layout, Margin, Modifiers, Popup, PopupCloseBehavior, Sense, Stroke, StrokeKind,
    TextEdit, Ui, Vec2, WidgetInfo, vec2,
};
use egui_extras::DatePickerButton;
use jiff::civil::Date;

use super::{id, label_ui, problem_ui};
use crate::WorldView;
use crate::icons::Icon;
use crate::paint::{Body, Part};
use crate::theme::{self, CONTROL_HEIGHT, CONTROL_RADIUS};

pub fn field_ui(view: &mut WorldView, ui: &mut Ui, node: &Node) {
    let has_focus = ui.memory(|memory| memory.has_focus(id(node)));
    let is_escaped = ui.input(|input| input.key_pressed(Key::Escape));
    // "1." and "1.50" stay as typed, and so does text that is no number yet.
    let is_being_typed = |draft: &Value| match node.action(Some(draft)) {
        _ if node.is(Role::PasswordInput) => node.property("filled").is_true(),
        Ok(action) => {
            has_focus
                && action
                    .value
                    .is_some_and(|it| it.to_string().trim() == node.value.to_string().trim())
        }
        Err(_) => !is_escaped,
    };
    let mut text = view.shown(node, is_being_typed).to_string();
    let label = label_ui(ui, node);
    let mut is_changed =
        has_focus && node.is(Role::NumberInput) && step_with_arrows(ui, node, &mut text);
    let is_multiline = node.property("multiline").is_true();
    let mut is_entered = false;
    let mut edit_ui = |ui: &mut Ui, text: &mut String| {
        let edit = if is_multiline {
            TextEdit::multiline(text).desired_rows(4)
        } else {
            TextEdit::singleline(text)
        };
        let edit = edit
            .id(id(node))
            .password(node.is(Role::PasswordInput))
            .hint_text(node.property("placeholder").to_string());
        let response = ui
            .add(
                edit.margin(Margin::symmetric(10, 8))
                    .desired_width(ui.available_width()),
            )
            .labelled_by(label.id);
        if node.property("required").is_true() {
            ui.ctx()
                .accesskit_node_builder(response.id, |it| it.set_required());
        }
        Body::of(&response, Part::Field).mark(ui);
        is_changed |= response.changed();
        is_entered = response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    };
    if node.is(Role::DateInput) || node.is(Role::ColorInput) {
        ui.allocate_ui_with_layout(
            vec2(ui.available_width(), CONTROL_HEIGHT),
            Layout::right_to_left(Align::Center),
            |ui| {
                let picked = if node.is(Role::DateInput) {
                    calendar_ui(ui, node)
                } else {
                    swatch_ui(ui, node, &text)
                };
                if let Some(picked) = picked {
                    view.set(node, picked.into(), node.is(Role::ColorInput));
                }
                edit_ui(ui, &mut text);
            },
        );
    } else {
        edit_ui(ui, &mut text);
    }
    let typed = Value::Text(text);
    if let Err(Refusal::BadValue { expected, .. }) = node.action(Some(&typed)) {
        problem_ui(ui, &format!("Enter {expected}"));
        view.mark_unreadable(id(node));
    }
    if is_changed {
        view.set(node, typed, true);
    }
    if let Some(submit) = view
        .submit
        .clone()
        .filter(|it| is_entered && !it.is_disabled())
    {
        view.click(ui, &submit, true);
    }
}

fn swatch_ui(ui: &mut Ui, node: &Node, typed: &str) -> Option<String> {
    let color = theme::color(&typed.into()).or(theme::color(&node.value))?;
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(CONTROL_HEIGHT), Sense::click());
    response.widget_info(|| {
        WidgetInfo::labeled(
            egui::accesskit::Role::ColorWell,
            ui.is_enabled(),
            format!("Picker for {}", node.label),
        )
    });
    ui.painter().rect(
        rect,
        CONTROL_RADIUS,
        color,
        Stroke::new(1.0, theme::palette(ui).outline),
        StrokeKind::Inside,
    );
    theme::focus_ring(ui, &response, rect, CONTROL_RADIUS.into());
    // Grey has no hue, so the picker remembers its own while it is dragged through one.
    let remembered = ui.data(|data| data.get_temp::<Hsva>(response.id));
    let mut hsva = remembered
        .filter(|it| egui::Color32::from(*it) == color)
        .unwrap_or(color.into());
    let picker = Popup::from_toggle_button_response(&response)
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    let picked = picker.show(|ui| {
        ui.spacing_mut().slider_width = 240.0;
        ui.spacing_mut().button_padding = vec2(6.0, 2.0);
        color_picker_hsva_2d(ui, &mut hsva, Alpha::Opaque)
    });
    ui.data_mut(|data| data.insert_temp(response.id, hsva));
    let [red, green, blue] = hsva.to_srgb();
    picked?
        .inner
        .then(|| format!("#{red:02x}{green:02x}{blue:02x}"))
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
    let date = node.value.as_text()?.parse::<Date>().ok()?;
    // The picker panics near the ends of the calendar.
    let mut date = date.clamp(Date::constant(1900, 1, 1), Date::constant(2100, 12, 31));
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
    Body::of(&response, Part::Button).mark(ui);
    Icon::Calendar.paint(ui, response.rect.center(), theme::palette(ui).muted);
    theme::name(&response, format!("Calendar for {}", node.label));
    response.changed().then(|| date.to_string())
}
