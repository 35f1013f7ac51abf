//! A canvas and its shapes.

mod events;

use diorama_tree::{Node, Value};
use egui::accesskit::Role;
use egui::emath::TSTransform;
use egui::{
    Align2, Color32, Painter, Pos2, Rect, Sense, Shape, Stroke, StrokeKind, Ui, WidgetInfo, pos2,
    vec2,
};

use super::id;
use crate::WorldView;
use crate::theme::{self, Palette};

/// How far a canvas grows to fill its room, and the height at which it stops.
const MAX_SCALE: f32 = 2.0;
const MAX_HEIGHT: f32 = 480.0;

pub const RADIUS: u8 = 6;

fn number(value: &Value) -> f32 {
    value.as_number().unwrap_or_default() as f32
}

fn color(palette: &Palette, value: &Value) -> Option<Color32> {
    Some(match value.as_text()? {
        "accent" => palette.accent,
        "text" => palette.text,
        "muted" => palette.muted,
        "wash" => palette.wash,
        "surface" => palette.surface,
        _ => theme::color(value)?,
    })
}

/// An empty board of the node's size that takes its events. Returns its place, the way from the node's
/// units to that, and the pointer in those units, with whether that is the keyboard's.
pub fn board_ui(
    view: &mut WorldView,
    ui: &mut Ui,
    node: &Node,
) -> (Rect, TSTransform, Option<(Pos2, bool)>) {
    let size = vec2(
        number(node.property("width")),
        number(node.property("height")),
    );
    let scale = (ui.available_width() / size.x)
        .min(MAX_SCALE.min(MAX_HEIGHT / size.y).max(1.0))
        .max(0.01);
    let (_, room) = ui.allocate_space(vec2(ui.available_width(), (size.y * scale).round()));
    let rect = Rect::from_center_size(room.center(), size * scale);
    let listens = !node.property("events").items().is_empty();
    let response = ui.interact(
        rect,
        id(node),
        if listens {
            Sense::click_and_drag()
        } else {
            Sense::hover()
        },
    );
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, ui.is_enabled(), &node.label));

    let palette = theme::palette(ui);
    let to_screen = TSTransform::new(rect.min.to_vec2(), scale);
    ui.painter().rect(
        rect,
        RADIUS,
        color(&palette, node.property("background")).unwrap_or(palette.surface),
        Stroke::new(1.0, palette.border),
        StrokeKind::Outside,
    );
    let cursor = events::send(view, ui, node, &response, to_screen, size);
    if ui.memory(|memory| memory.focused_via().is_some())
        || cursor.is_none() && node.property("events").items().contains(&"key".into())
    {
        theme::focus_ring(ui, &response, rect, RADIUS.into());
    }
    let hover = response
        .hover_pos()
        .map(|it| (to_screen.inverse() * it, false));
    (rect, to_screen, cursor.map(|it| (it, true)).or(hover))
}

pub fn canvas_ui(view: &mut WorldView, ui: &mut Ui, node: &Node) {
    let (rect, to_screen, pointer) = board_ui(view, ui, node);
    ui.ctx().accesskit_node_builder(id(node), |it| {
        let texts: Vec<_> = node
            .value
            .items()
            .iter()
            .filter_map(|shape| shape.field("text").as_text())
            .collect();
        it.set_description(format!(
            "{} shapes. {}",
            node.value.items().len(),
            texts.join(", ")
        ));
    });

    let palette = theme::palette(ui);
    let hovered = pointer.and_then(|(pointer, _)| nearest_under(node.value.items(), pointer));
    let painter = ui.painter_at(rect);
    for shape in node.value.items() {
        let fill = shape.field(if hovered.is_some_and(|it| std::ptr::eq(it, shape)) {
            "hover"
        } else {
            "fill"
        });
        paint(
            ui,
            &painter,
            &palette,
            shape,
            color(&palette, fill),
            to_screen,
        );
    }
    if let Some((cursor, true)) = pointer {
        crate::icons::Icon::Target.paint(ui, to_screen * cursor, palette.link);
    }
}

fn point(shape: &Value) -> Pos2 {
    pos2(number(shape.field("x")), number(shape.field("y")))
}

fn bounds(shape: &Value) -> Rect {
    Rect::from_two_pos(
        point(shape),
        point(shape) + vec2(number(shape.field("width")), number(shape.field("height"))),
    )
}

/// Of the shapes that answer to the pointer and lie under it, the one whose centre is nearest.
fn nearest_under(shapes: &[Value], pointer: Pos2) -> Option<&Value> {
    let distance = |shape: &Value| bounds(shape).center().distance(pointer);
    let is_under = |shape: &&Value| match shape.field("shape").as_text() {
        Some("circle") => distance(shape) <= number(shape.field("radius")),
        _ => bounds(shape).contains(pointer),
    };
    shapes
        .iter()
        .filter(|it| it.get("hover").is_some())
        .filter(is_under)
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))
}

fn paint(
    ui: &Ui,
    painter: &Painter,
    palette: &Palette,
    shape: &Value,
    fill: Option<Color32>,
    to_screen: TSTransform,
) {
    let length = |name| number(shape.field(name)) * to_screen.scaling;
    let thickness = shape.field("thickness").as_number().unwrap_or(1.5) as f32 * to_screen.scaling;
    let outline = color(palette, shape.field("stroke"))
        .or(shape.get("fill").is_none().then_some(palette.text));
    let stroke = outline.map_or(Stroke::NONE, |color| Stroke::new(thickness, color));
    let at = to_screen * point(shape);
    match shape.field("shape").as_text().unwrap_or_default() {
        "rect" => drop(painter.rect(
            to_screen * bounds(shape),
            length("radius"),
            fill.unwrap_or_default(),
            stroke,
            StrokeKind::Middle,
        )),
        "circle" => drop(painter.circle(at, length("radius"), fill.unwrap_or_default(), stroke)),
        "text" => {
            let size = (shape.field("size").as_number().unwrap_or(14.0) as f32 * to_screen.scaling)
                .round()
                .clamp(4.0, 240.0);
            let anchor = match shape.field("align").as_text() {
                Some("left") => Align2::LEFT_CENTER,
                Some("right") => Align2::RIGHT_CENTER,
                _ => Align2::CENTER_CENTER,
            };
            painter.text(
                at,
                anchor,
                shape.field("text"),
                theme::font(ui, size, shape.field("bold").is_true()),
                fill.unwrap_or(palette.text),
            );
        }
        kind => {
            let corner = |it: &Value| {
                Some(to_screen * pos2(number(it.items().first()?), number(it.items().get(1)?)))
            };
            let mut points: Vec<_> = shape
                .field("points")
                .items()
                .iter()
                .filter_map(corner)
                .collect();
            if kind == "line" {
                points = vec![
                    at,
                    to_screen * pos2(number(shape.field("x2")), number(shape.field("y2"))),
                ];
            }
            points.dedup();
            if let Some(fill) = fill {
                painter.add(Shape::convex_polygon(points, fill, stroke));
                return;
            }
            // A thick line gets round ends and corners, as a brush would leave.
            if thickness > 4.0 && stroke.color.is_opaque() {
                painter.extend(
                    points
                        .iter()
                        .map(|it| Shape::circle_filled(*it, thickness / 2.0, stroke.color)),
                );
                painter.extend(
                    points
                        .windows(2)
                        .map(|it| Shape::line_segment([it[0], it[1]], stroke)),
                );
            } else {
                painter.add(Shape::line(points, stroke));
            }
        }
    }
}
