//! A result, shown large.

use diorama_tree::{Node, Value};
use egui::{Popup, PopupCloseBehavior, Rect, RectAlign, RichText, Ui, UiBuilder, Vec2, pos2};

use super::{id, label_ui};
use crate::card::Card;
use crate::icons::Icon;
use crate::{format, theme};

/// About how wide a character is, as a share of its font's size.
const CHARACTER_WIDTH: f32 = 0.62;

/// About how wide the card must be to show its whole label.
pub fn natural_width(node: &Node) -> f32 {
    node.label.chars().count() as f32 * 7.0 + 38.0
}

pub fn metric_ui(ui: &mut Ui, node: &Node) {
    let unit = node.property("unit").to_string();
    let text = match (node.property("text"), &node.value) {
        (_, Value::None) => "–".to_owned(),
        (_, Value::Text(text)) if text.is_empty() => "–".to_owned(),
        (Value::None, value) | (value, _) => format::with_unit(&node.label, value, &unit),
    };
    Card::single_ui(ui, 16.into(), |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        let label = label_ui(ui, node);
        working_ui(ui, node, label.rect.center().y, &text);
        let fitting = ui.available_width() / (text.chars().count() as f32 * CHARACTER_WIDTH);
        let layout = egui::Layout::left_to_right(egui::Align::Center).with_main_wrap(true);
        ui.allocate_ui_with_layout(egui::vec2(ui.available_width(), 32.0), layout, |ui| {
            let figure = ui
                .label(theme::strong(&text, fitting.floor().clamp(15.0, 26.0)))
                .labelled_by(label.id);
            ui.ctx().accesskit_node_builder(figure.id, |it| {
                it.set_role(egui::accesskit::Role::Status);
                // AT-SPI passes on no text value for this role.
                it.set_description(text);
            });
        });
        change_ui(ui, node, &unit);
    });
}

/// A button in the corner that opens the steps behind the figure.
fn working_ui(ui: &mut Ui, node: &Node, middle: f32, figure: &str) {
    let steps = node.property("working").items();
    if steps.is_empty() {
        return;
    }
    let corner =
        Rect::from_center_size(pos2(ui.max_rect().right(), middle - 4.0), Vec2::splat(22.0));
    let mut corner = ui.new_child(UiBuilder::new().id_salt(id(node)).max_rect(corner));
    corner.multiply_opacity(0.7);
    let button = Icon::Formula.button_ui(
        &mut corner,
        &format!("How {} is worked out", node.label),
        22.0,
        false,
    );
    let popup = Popup::from_toggle_button_response(&button)
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside);
    popup
        .align(RectAlign::BOTTOM_END)
        .frame(
            theme::card(ui)
                .inner_margin(14)
                .shadow(ui.visuals().popup_shadow),
        )
        .show(|ui| {
            ui.set_width((ui.ctx().content_rect().width() - 60.0).min(440.0));
            ui.label(theme::strong(&node.label, 14.0));
            for (at, step) in steps.iter().enumerate() {
                let [text, value] = step.items() else {
                    continue;
                };
                let value = if at + 1 == steps.len() {
                    figure.to_owned()
                } else {
                    format::value(value)
                };
                egui::Sides::new().shrink_left().wrap().height(16.0).show(
                    ui,
                    |ui| ui.label(RichText::new(text.to_string()).monospace().size(12.5)),
                    |ui| ui.label(theme::strong(format!("{value:.24}"), 13.0)),
                );
            }
        });
}

fn change_ui(ui: &mut Ui, node: &Node, unit: &str) {
    let change = node.property("change");
    let text = match (node.property("change_text"), change) {
        (_, Value::None) => return,
        (Value::None, Value::Text(text)) => text.clone(),
        (Value::None, value) | (value, _) => format::with_unit(&node.label, value, unit),
    };
    let is_fall = change
        .as_number()
        .map_or(text.starts_with(['-', '−']), |it| it < 0.0);
    let is_rise = change
        .as_number()
        .map_or(text.starts_with('+'), |it| it > 0.0);
    let palette = theme::palette(ui);
    let color = match (
        is_rise || is_fall,
        is_fall == node.property("lower_is_better").is_true(),
    ) {
        (false, _) => palette.muted,
        (true, true) => palette.success,
        (true, false) => palette.danger,
    };
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 1.0;
        if is_rise || is_fall {
            if is_fall { Icon::Fall } else { Icon::Rise }.ui(ui, color);
        }
        let sign = if is_rise && !text.starts_with('+') {
            "+"
        } else {
            ""
        };
        ui.add(
            egui::Label::new(theme::caption(ui, format!("{sign}{text}")).color(color)).truncate(),
        );
    });
}
