//! A slider, with its value beside its label.

use diorama_tree::{Node, Value};
use egui::{Slider, Stroke, Ui};

use super::label_and_value_ui;
use crate::{WorldView, format, theme};

pub fn slider_ui(view: &mut WorldView, ui: &mut Ui, node: &Node) {
    let number = |value: &Value| value.as_number().unwrap_or_default();
    let mut value = number(&view.shown(node, |_| false));
    let label = label_and_value_ui(ui, node, &format::number(value));

    let palette = theme::palette(ui);
    ui.spacing_mut().slider_width = ui.available_width();
    let visuals = ui.visuals_mut();
    visuals.selection.bg_fill = palette.accent;
    for state in [
        &mut visuals.widgets.inactive,
        &mut visuals.widgets.hovered,
        &mut visuals.widgets.active,
    ] {
        state.fg_stroke = Stroke::new(2.0, palette.accent);
    }
    visuals.widgets.hovered.bg_fill = palette.accent_wash;
    visuals.widgets.active.bg_fill = palette.accent;
    let slider = Slider::new(
        &mut value,
        number(node.property("min"))..=number(node.property("max")),
    )
    .step_by(number(node.property("step")))
    .clamping(egui::SliderClamping::Edits)
    .smart_aim(false)
    .show_value(false)
    .trailing_fill(true);
    if ui.add(slider).labelled_by(label.id).changed() {
        view.set(node, Value::Float(without_noise(value)), true);
    }
}

/// Three steps of 0.1 are 0.3.
pub fn without_noise(number: f64) -> f64 {
    format!("{number:.13e}").parse().unwrap_or(number)
}
