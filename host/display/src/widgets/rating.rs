//! Stars to click.

use std::f32::consts::TAU;

use diorama_tree::{Node, Value};
use egui::accesskit::Role;
use egui::{Sense, Shape, Stroke, Ui, Vec2, WidgetInfo};

use super::label_ui;
use crate::{WorldView, theme};

const STAR: egui::Color32 = egui::Color32::from_rgb(0xF5, 0x9E, 0x0B);

pub fn rating_ui(view: &mut WorldView, ui: &mut Ui, node: &Node) {
    let whole = |value: &Value| value.as_number().unwrap_or_default() as i64;
    let (given, most) = (
        whole(&view.shown(node, |_| false)),
        whole(node.property("max")),
    );
    // Stars that cannot be changed are there to be read.
    ui.set_opacity(1.0);
    label_ui(ui, node);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        for star in 1..=most {
            let (rect, response) = ui.allocate_exact_size(Vec2::splat(28.0), Sense::click());
            response.widget_info(|| {
                WidgetInfo::selected(
                    Role::RadioButton,
                    ui.is_enabled(),
                    star == given,
                    format!("{}: {star} of {most}", node.label),
                )
            });
            if response.clicked() {
                view.set(
                    node,
                    Value::Int(if star == given { 0 } else { star }),
                    false,
                );
            }
            let palette = theme::palette(ui);
            let color = if star <= given {
                STAR
            } else if response.hovered() {
                palette.outline.lerp_to_gamma(STAR, 0.5)
            } else {
                palette.outline
            };
            let corner = |at: usize| {
                rect.center()
                    + Vec2::angled((at as f32 / 10.0 - 0.25) * TAU)
                        * if at.is_multiple_of(2) { 11.5 } else { 5.4 }
            };
            // A star is not convex, but each of its arms is.
            for arm in (0..10).step_by(2) {
                let points = vec![rect.center(), corner(arm + 9), corner(arm), corner(arm + 1)];
                ui.painter().add(Shape::convex_polygon(
                    points,
                    color,
                    Stroke::new(0.6, color),
                ));
            }
            theme::focus_ring(ui, &response, rect.shrink(3.0), 5.0);
        }
    });
}
