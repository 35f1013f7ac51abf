//! A slider with one handle or two, and its value beside its label.

use diorama_tree::{Node, Value};
use egui::accesskit::{Action, ActionData};
use egui::{
    EventFilter, Key, Modifiers, Rect, Response, Sense, Stroke, Ui, WidgetInfo, pos2, vec2,
};

use super::{id, label_and_value_ui};
use crate::paint::{Body, Part};
use crate::{WorldView, format, theme};

const HANDLE_RADIUS: f32 = 8.0;

pub fn slider_ui(view: &mut WorldView, ui: &mut Ui, node: &Node) {
    let number = |value: &Value| value.as_number().unwrap_or_default();
    let shown = view.shown(node, |_| false);
    let mut values: Vec<_> = shown
        .as_number()
        .into_iter()
        .chain(shown.items().iter().map(number))
        .collect();
    let texts: Vec<_> = values.iter().map(|it| format::number(*it)).collect();
    label_and_value_ui(ui, node, &texts.join(" – "));

    let [min, max, step] = ["min", "max", "step"].map(|name| number(node.property(name)));
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), 20.0));
    let rail = rect.shrink2(vec2(HANDLE_RADIUS, 7.0));
    let place = |value: f64| {
        rail.left() + rail.width() * ((value - min) / (max - min).max(f64::MIN_POSITIVE)) as f32
    };
    let is_range = values.len() == 2;
    // Each handle of a range answers for its side of the rail.
    let middle = values.iter().map(|it| place(*it)).sum::<f32>() / 2.0;
    let mut handles = Vec::new();
    for at in 0..values.len() {
        let (area, name, least, most) = match (is_range, at) {
            (false, _) => (rect, node.label.clone(), min, max),
            (true, 0) => (
                rect.with_max_x(middle),
                format!("{}, from", node.label),
                min,
                values[1],
            ),
            (true, _) => (
                rect.with_min_x(middle),
                format!("{}, to", node.label),
                values[0],
                max,
            ),
        };
        let response = ui.interact(area, id(node).with(at), Sense::click_and_drag());
        let pointed = response
            .interact_pointer_pos()
            .map(|it| min + f64::from((it.x - rail.left()) / rail.width()) * (max - min));
        if let Some(wanted) = pointed.or_else(|| keyed(ui, &response, values[at], [min, max, step]))
        {
            let stepped = if step > 0.0 && wanted < max {
                min + ((wanted - min) / step).round() * step
            } else {
                wanted
            };
            let value = without_noise(stepped).max(least).min(most);
            if value != values[at] {
                values[at] = value;
                let all: Vec<_> = values.iter().map(|it| Value::Float(*it)).collect();
                view.set(node, if is_range { all.into() } else { value.into() }, true);
            }
        }
        response.widget_info(|| WidgetInfo::slider(ui.is_enabled(), values[at], &name));
        ui.ctx().accesskit_node_builder(response.id, |it| {
            it.set_min_numeric_value(least);
            it.set_max_numeric_value(most);
            it.set_numeric_value_step(step);
            [Action::SetValue, Action::Increment, Action::Decrement]
                .into_iter()
                .for_each(|action| it.add_action(action));
        });
        handles.push(response);
    }

    let palette = theme::palette(ui);
    let start = if is_range {
        place(values[0])
    } else {
        rect.left()
    };
    let end = place(values[values.len() - 1]);
    let (whole, level) = (
        Body::still(id(node), Part::Track, rect),
        (end - rail.left()) / rail.width().max(1.0),
    );
    for (part, rect, color) in [
        (
            Part::Track,
            rail.expand2(vec2(HANDLE_RADIUS, 0.0)),
            palette.wash.blend(palette.outline.gamma_multiply(0.4)),
        ),
        (
            Part::Fill,
            Rect::from_x_y_ranges(start..=end, rail.y_range()),
            palette.accent,
        ),
    ] {
        ui.painter().rect_filled(rect, 3, color);
        whole.with(part, rect, level).mark(ui);
    }
    for (value, response) in values.iter().zip(handles) {
        let centre = pos2(place(*value), rail.center().y);
        let fill = if response.hovered() || response.dragged() {
            palette.accent_wash
        } else {
            palette.surface
        };
        let knob = Rect::from_center_size(centre, egui::Vec2::splat(2.0 * HANDLE_RADIUS + 2.0));
        ui.painter().rect(
            knob,
            HANDLE_RADIUS + 1.0,
            fill,
            Stroke::new(2.0, palette.accent),
            egui::StrokeKind::Inside,
        );
        Body::of(&response, Part::Knob)
            .with(Part::Knob, knob, level)
            .mark(ui);
        theme::focus_ring(
            ui,
            &response,
            Rect::from_center_size(centre, egui::Vec2::splat(2.0 * HANDLE_RADIUS + 1.0)),
            HANDLE_RADIUS + 1.0,
        );
    }
}

/// The value that keys or a screen reader ask for.
fn keyed(ui: &mut Ui, response: &Response, value: f64, [min, max, step]: [f64; 3]) -> Option<f64> {
    let mut wanted = None;
    if response.has_focus() {
        ui.memory_mut(|memory| {
            memory.set_focus_lock_filter(
                response.id,
                EventFilter {
                    horizontal_arrows: true,
                    ..EventFilter::default()
                },
            )
        });
        let moves = [
            (Key::ArrowLeft, -step),
            (Key::ArrowRight, step),
            (Key::PageDown, -10.0 * step),
            (Key::PageUp, 10.0 * step),
            (Key::Home, min - value),
            (Key::End, max - value),
        ];
        let moved: f64 = moves
            .iter()
            .map(|(key, by)| {
                by * ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, *key)) as f64
            })
            .sum();
        wanted = (moved != 0.0).then_some(value + moved);
    }
    ui.input(|input| {
        let count = |action| input.num_accesskit_action_requests(response.id, action) as f64;
        let steps = count(Action::Increment) - count(Action::Decrement);
        let set = input
            .accesskit_action_requests(response.id, Action::SetValue)
            .find_map(|it| match it.data {
                Some(ActionData::NumericValue(value)) => Some(value),
                _ => None,
            });
        set.or((steps != 0.0).then_some(value + steps * step))
            .or(wanted)
            .filter(|_| response.enabled())
    })
}

/// Three steps of 0.1 are 0.3.
pub fn without_noise(number: f64) -> f64 {
    format!("{number:.13e}").parse().unwrap_or(number)
}
