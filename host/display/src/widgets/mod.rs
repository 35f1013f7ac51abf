//! One file for each kind of widget, and the table that says which draws which role.

pub mod button;
mod canvas;
mod chart;
mod checkbox;
mod choice;
pub mod code;
mod field;
mod file;
mod image;
mod layout;
mod markdown;
pub mod metric;
pub mod notice;
mod pie;
mod progress;
mod rating;
mod scene;
mod select;
mod slider;
pub mod table;
mod text;
pub mod world;

use diorama_tree::{Node, Role};
use egui::{Id, Label, Response, RichText, Ui};

use crate::card::Card;
use crate::{WorldView, theme};

pub fn node_ui(view: &mut WorldView, ui: &mut Ui, node: &Node) {
    let Some(role) = node.role() else {
        return view.nodes_ui(ui, &node.children);
    };
    match role {
        Role::TextInput
        | Role::NumberInput
        | Role::DateInput
        | Role::TimeInput
        | Role::ColorInput
        | Role::PasswordInput => field::field_ui(view, ui, node),
        Role::FileInput => file::file_ui(view, ui, node),
        Role::Slider | Role::RangeSlider => slider::slider_ui(view, ui, node),
        Role::Rating => rating::rating_ui(view, ui, node),
        Role::Checkbox | Role::Toggle => checkbox::checkbox_ui(view, ui, node),
        Role::Select => select::select_ui(view, ui, node),
        Role::Radio => choice::radio_ui(view, ui, node),
        Role::MultiSelect => choice::chips_ui(view, ui, node),
        Role::Button => button::button_ui(view, ui, node),
        Role::Heading => text::heading_ui(ui, node),
        Role::Text => text::text_ui(ui, node),
        Role::Markdown => markdown::markdown_ui(ui, &node.value.to_string()),
        Role::Code => code::code_ui(
            ui,
            &node.value.to_string(),
            &node.property("language").to_string(),
        ),
        Role::Image => image::image_ui(view, ui, node),
        Role::Badge => notice::badge_ui(view, ui, node),
        Role::Alert => notice::alert_ui(ui, node),
        Role::Error => notice::error_ui(ui, node),
        Role::Metric => metric::metric_ui(ui, node),
        Role::Progress => progress::progress_ui(ui, node),
        Role::Table => table::table_ui(view, ui, node),
        Role::Chart => chart::chart_ui(ui, node),
        Role::Canvas => canvas::canvas_ui(view, ui, node),
        Role::Shader | Role::Frame => scene::scene_ui(view, ui, node),
        Role::Tabs => layout::tabs_ui(view, ui, node),
        Role::Columns => view.columns_ui(ui, &node.children),
        Role::Grid => {
            let across = node.property("across").as_number().unwrap_or(3.0) as usize;
            view.grid_ui(ui, &node.children.iter().collect::<Vec<_>>(), across, false);
        }
        Role::Card => layout::card_ui(view, ui, node),
        Role::Expander => layout::expander_ui(view, ui, node),
        Role::Form => layout::form_ui(view, ui, node),
        Role::Row => layout::row_ui(view, ui, node),
        Role::World | Role::Tab | Role::Column | Role::Page => view.nodes_ui(ui, &node.children),
        // The world's frame draws the first two, and a timer shows nothing.
        Role::Sidebar | Role::Dialog | Role::Timer => {}
    }
    if role.is_input() {
        let is_refused = view
            .submit
            .as_ref()
            .is_some_and(|it| view.refused.contains(&it.id));
        match (
            node.property("problem").as_text().filter(|_| is_refused),
            node.property("help").as_text(),
        ) {
            (Some(problem), _) => problem_ui(ui, problem),
            (None, Some(help)) => drop(ui.label(theme::caption(ui, help).size(12.0))),
            (None, None) => {}
        }
    }
}

fn problem_ui(ui: &mut Ui, problem: &str) {
    let label = ui.label(
        RichText::new(problem)
            .size(12.0)
            .color(theme::palette(ui).danger),
    );
    ui.ctx()
        .accesskit_node_builder(label.id, |it| it.set_live(egui::accesskit::Live::Polite));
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

/// A card under the node's label, if it has one. Only a group is framed inside another frame.
fn titled_card_ui(ui: &mut Ui, node: &Node, contents: impl FnOnce(&mut Ui)) {
    let titled_ui = |ui: &mut Ui| {
        if !node.label.is_empty() {
            ui.label(theme::strong(&node.label, 15.0));
            ui.add_space(4.0);
        }
        contents(ui);
    };
    match node.is(Role::Card) {
        true => Card::ui(ui, 16.into(), titled_ui),
        false => Card::single_ui(ui, 16.into(), titled_ui),
    }
}

/// What stands in a table or a chart that has nothing to show.
fn empty_ui(ui: &mut Ui, text: &str) {
    ui.add_space(10.0);
    ui.vertical_centered(|ui| ui.label(theme::caption(ui, text)));
    ui.add_space(10.0);
}
