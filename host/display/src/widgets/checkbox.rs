//! A box to tick, a switch, and the round button of a choice.

use diorama_tree::{Node, Role, Value};
use egui::accesskit::Role as Accessible;
use egui::{
    Rect, Response, Sense, Stroke, StrokeKind, TextStyle, TextWrapMode, Ui, WidgetInfo, WidgetText,
    vec2,
};

use crate::icons::Icon;
use crate::paint::{Body, Part};
use crate::{WorldView, theme};

const SIZE: f32 = 18.0;
const SWITCH_WIDTH: f32 = 32.0;
const PADDING: f32 = 3.0;

pub fn checkbox_ui(view: &mut WorldView, ui: &mut Ui, node: &Node) {
    let is_on = view.shown(node, |_| false).is_true();
    let kind = if node.is(Role::Toggle) {
        Accessible::Switch
    } else {
        Accessible::CheckBox
    };
    if mark_ui(ui, kind, &node.label, is_on).clicked() {
        view.set(node, Value::Bool(!is_on), false);
        ui.ctx().request_repaint();
    }
}

/// A mark of the kind that `role` names, with its label.
pub fn mark_ui(ui: &mut Ui, role: Accessible, label: &str, is_on: bool) -> Response {
    let width = if role == Accessible::Switch {
        SWITCH_WIDTH
    } else {
        SIZE
    };
    let indent = width + 10.0;
    let text = WidgetText::from(label).into_galley(
        ui,
        Some(TextWrapMode::Wrap),
        ui.max_rect().width() - indent,
        TextStyle::Body,
    );
    let size = vec2(
        indent + text.size().x,
        text.size().y.max(SIZE) + 2.0 * PADDING,
    );
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    response.widget_info(|| WidgetInfo::selected(role, ui.is_enabled(), is_on, label));

    let (palette, painter) = (theme::palette(ui), ui.painter());
    let mark = Rect::from_min_size(rect.min + vec2(0.0, PADDING), vec2(width, SIZE));
    let radius = if role == Accessible::CheckBox {
        5.0
    } else {
        SIZE / 2.0
    };
    let outline = if is_on || response.hovered() {
        palette.accent
    } else {
        palette.outline
    };
    let empty = if role == Accessible::Switch {
        palette.outline
    } else {
        palette.surface
    };
    painter.rect(
        mark,
        radius,
        if is_on { palette.accent } else { empty },
        Stroke::new(1.5, outline),
        StrokeKind::Inside,
    );
    let part = match (is_on, role) {
        (true, _) => Part::Primary,
        (false, Accessible::Switch) => Part::Track,
        (false, _) => Part::Field,
    };
    Body::of(&response, part)
        .with(part, mark, is_on.into())
        .mark(ui);
    match role {
        Accessible::Switch => {
            let along =
                ui.ctx().animate_bool_responsive(response.id, is_on) * (SWITCH_WIDTH - SIZE);
            painter.circle_filled(
                mark.left_center() + vec2(SIZE / 2.0 + along, 0.0),
                6.5,
                if is_on {
                    palette.on_accent
                } else {
                    egui::Color32::WHITE
                },
            );
        }
        Accessible::CheckBox if is_on => Icon::Tick.paint(ui, mark.center(), palette.on_accent),
        _ if is_on => drop(painter.circle_filled(mark.center(), 3.5, palette.on_accent)),
        _ => {}
    }
    theme::focus_ring(ui, &response, mark, radius);
    painter.galley(rect.min + vec2(indent, PADDING), text, palette.text);
    response
}
