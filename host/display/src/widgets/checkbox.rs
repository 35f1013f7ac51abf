//! A box to tick.

use diorama_tree::{Node, Value};
use egui::accesskit::Role;
use egui::{
    Rect, Sense, Shape, Stroke, StrokeKind, TextStyle, TextWrapMode, Ui, WidgetInfo, WidgetText,
    vec2,
};

use crate::{WorldView, theme};

const BOX_SIZE: f32 = 18.0;
const TEXT_INDENT: f32 = 28.0;
const PADDING: f32 = 3.0;

pub fn checkbox_ui(view: &mut WorldView, ui: &mut Ui, node: &Node) {
    let mut is_ticked = view.shown(node, |_| false) == Value::Bool(true);
    let width = ui.available_width() - TEXT_INDENT;
    let text = WidgetText::from(&node.label).into_galley(
        ui,
        Some(TextWrapMode::Wrap),
        width,
        TextStyle::Body,
    );
    let size = vec2(
        TEXT_INDENT + text.size().x,
        text.size().y.max(BOX_SIZE) + 2.0 * PADDING,
    );
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    if response.clicked() {
        is_ticked = !is_ticked;
        view.set(node, Value::Bool(is_ticked), false);
    }
    response.widget_info(|| {
        WidgetInfo::selected(Role::CheckBox, ui.is_enabled(), is_ticked, &node.label)
    });

    let (palette, painter) = (theme::palette(ui), ui.painter());
    let square = Rect::from_min_size(rect.min + vec2(0.0, PADDING), vec2(BOX_SIZE, BOX_SIZE));
    let outline = if is_ticked || response.hovered() {
        palette.accent
    } else {
        palette.outline
    };
    let fill = if is_ticked {
        palette.accent
    } else {
        palette.surface
    };
    painter.rect(
        square,
        5,
        fill,
        Stroke::new(1.5, outline),
        StrokeKind::Inside,
    );
    if is_ticked {
        let tick =
            [vec2(4.5, 9.5), vec2(7.5, 12.5), vec2(13.5, 5.5)].map(|point| square.min + point);
        painter.add(Shape::line(
            tick.into(),
            Stroke::new(2.0, palette.on_accent),
        ));
    }
    if response.has_focus() {
        painter.rect_stroke(
            square.expand(1.5),
            6,
            Stroke::new(1.5, palette.accent),
            StrokeKind::Outside,
        );
    }
    painter.galley(rect.min + vec2(TEXT_INDENT, PADDING), text, palette.text);
}
