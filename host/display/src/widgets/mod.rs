//! One file for each kind of widget, and the table that says which draws which role.

pub mod button;
mod chart;
mod checkbox;
mod field;
mod layout;
mod metric;
mod pie;
mod progress;
mod select;
mod slider;
mod table;
mod text;

use diorama_tree::{Node, Role};
use egui::{Id, Label, Response, Ui};

use crate::{WorldView, theme};

pub fn node_ui(view: &mut WorldView, ui: &mut Ui, node: &Node) {
    match node.role() {
        Some(Role::TextInput | Role::NumberInput | Role::DateInput) => {
            field::field_ui(view, ui, node)
        }
        Some(Role::Slider) => slider::slider_ui(view, ui, node),
        Some(Role::Checkbox) => checkbox::checkbox_ui(view, ui, node),
        Some(Role::Select) => select::select_ui(view, ui, node),
        Some(Role::Button) => button::button_ui(view, ui, node),
        Some(Role::Heading) => text::heading_ui(ui, node),
        Some(Role::Text) => text::text_ui(ui, node),
        Some(Role::Error) => text::error_ui(ui, node),
        Some(Role::Metric) => metric::metric_ui(ui, node),
        Some(Role::Progress) => progress::progress_ui(ui, node),
        Some(Role::Table) => table::table_ui(ui, node),
        Some(Role::Chart) => chart::chart_ui(ui, node),
        Some(Role::Tabs) => layout::tabs_ui(view, ui, node),
        Some(Role::Columns) => view.grid_ui(ui, &node.children, node.children.len()),
        Some(Role::Card) => layout::card_ui(view, ui, node),
        Some(Role::Row) => layout::row_ui(view, ui, node),
        Some(Role::World | Role::Tab | Role::Column) | None => view.nodes_ui(ui, &node.children),
    }
}

pub fn id(node: &Node) -> Id {
    Id::unique(("node", &node.id.0))
}

/// The label above a control or a figure. It keeps to one line, so that neighbours stay level.
fn label_ui(ui: &mut Ui, node: &Node) -> Response {
    ui.add(
        Label::new(theme::caption(ui, &node.label))
            .truncate()
            .selectable(false),
    )
}

/// A label on the left and a value on the right. Returns the label.
fn label_and_value_ui(ui: &mut Ui, node: &Node, value: &str) -> Response {
    let sides = egui::Sides::new().shrink_left().truncate();
    sides
        .show(
            ui,
            |ui| label_ui(ui, node),
            |ui| ui.label(theme::strong(value, 14.0)),
        )
        .0
}

/// A card as wide as there is room, under the node's label if it has one.
fn titled_card_ui(ui: &mut Ui, node: &Node, contents: impl FnOnce(&mut Ui)) {
    theme::card(ui).show(ui, |ui| {
        ui.set_width(ui.available_width());
        if !node.label.is_empty() {
            ui.label(theme::strong(&node.label, 15.0));
            ui.add_space(4.0);
        }
        contents(ui);
    });
}

/// What stands in a table or a chart that has nothing to show.
fn empty_ui(ui: &mut Ui, text: &str) {
    ui.add_space(10.0);
    ui.vertical_centered(|ui| ui.label(theme::caption(ui, text)));
    ui.add_space(10.0);
}
