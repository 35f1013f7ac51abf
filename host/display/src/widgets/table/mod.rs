//! A table: its search box and menu, its headings, and the rows in view.

mod body;
mod columns;

use std::sync::Arc;

use diorama_tree::{Action, Content, Node, Row, TableAction, Value};
use egui::accesskit::Role;
use egui::{
    Align, Label, Layout, Margin, Popup, Rect, RichText, ScrollArea, Sense, Stroke, TextEdit, Ui,
    WidgetInfo, vec2,
};

use self::body::{Body, Editing, ROW_HEIGHT};
use self::columns::Column;
use super::{empty_ui, id};
use crate::card::Card;
use crate::icons::Icon;
use crate::{Interaction, WorldView, format, theme};

/// A table with fewer rows can be read at a glance, and has no search box.
const SEARCHED_FROM: usize = 9;

/// The room for the button that deletes a row.
const DELETE_WIDTH: f32 = 32.0;

/// What a table remembers from frame to frame.
#[derive(Default)]
pub struct TableState {
    /// The rows that `columns` were judged from.
    judged: Option<Arc<[Row]>>,
    columns: Vec<Column>,
    search: String,
    /// The row and the column that the keyboard is at.
    cursor: (usize, usize),
    scrolled: f32,
    editing: Option<Editing>,
}

impl TableState {
    /// Ends an edit whose cell has not been drawn since the last call, and returns its action.
    pub fn leave_hidden_cell(&mut self) -> Option<Action> {
        self.editing
            .take_if(|it| !std::mem::take(&mut it.is_drawn))?
            .pending
    }
}

pub fn table_ui(view: &mut WorldView, ui: &mut Ui, node: &Node) {
    let mut state = view.tables.remove(&node.id).unwrap_or_default();
    if let Content::Rows(rows) = &node.content
        && !state
            .judged
            .as_ref()
            .is_some_and(|it| Arc::ptr_eq(it, rows))
    {
        (state.judged, state.columns) = (Some(Arc::clone(rows)), Column::all(node));
    }
    if view.is_current() {
        state.search = node.property("search").to_string();
    }
    Card::single_ui(ui, Margin::symmetric(8, 10), |ui| {
        ui.allocate_ui_with_layout(
            vec2(ui.available_width(), 28.0),
            Layout::right_to_left(Align::Center),
            |ui| tools_ui(view, ui, node, &mut state.search),
        );
        if node.rows().is_empty() || state.columns.is_empty() {
            return empty_ui(
                ui,
                if state.search.is_empty() {
                    "Nothing here yet"
                } else {
                    "No row matches the search"
                },
            );
        }
        let spare = if node.property("editable").is_true() {
            DELETE_WIDTH
        } else {
            0.0
        };
        let widths = Column::widths(&state.columns, ui.available_width() - spare);
        ui.spacing_mut().item_spacing = egui::Vec2::ZERO;
        ScrollArea::horizontal().id_salt(id(node)).show(ui, |ui| {
            ui.set_width(widths.iter().sum::<f32>() + spare);
            headings_ui(view, ui, node, &state.columns, &widths);
            Body {
                view,
                node,
                state: &mut state,
                widths: &widths,
            }
            .ui(ui);
        });
        if let Some(Editing {
            problem: Some(problem),
            ..
        }) = &state.editing
        {
            ui.add_space(6.0);
            ui.label(
                RichText::new(format!("  Enter {problem}, or press Esc"))
                    .size(12.0)
                    .color(theme::palette(ui).danger),
            );
        }
    });
    view.tables.insert(node.id.clone(), state);
}

/// Laid out from right to left.
fn tools_ui(view: &mut WorldView, ui: &mut Ui, node: &Node, search: &mut String) {
    if !node.is_disabled() {
        menu_ui(view, ui, node);
    }
    let all = node
        .property("unsearched")
        .as_number()
        .map_or(node.rows().len(), |it| it as usize);
    if all >= SEARCHED_FROM || !search.is_empty() {
        let width = (ui.available_width() * 0.4).min(190.0);
        let field = ui.add(
            TextEdit::singleline(search)
                .id(id(node).with("search"))
                .hint_text("Search")
                .font(theme::font(ui, 13.5, false))
                .margin(Margin {
                    left: 28,
                    right: 8,
                    top: 5,
                    bottom: 5,
                })
                .desired_width(width),
        );
        Icon::Search.paint(
            ui,
            field.rect.left_center() + vec2(14.0, 0.0),
            theme::palette(ui).muted,
        );
        theme::name(&field, format!("Search {}", node.name()));
        if field.changed() {
            view.act(node, TableAction::Search(search.clone()), true);
        }
    }
    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
        ui.add_space(8.0);
        if !node.label.is_empty() {
            ui.add(Label::new(theme::strong(&node.label, 15.0)).truncate());
        }
        let count = |rows: usize| format::value(&rows.into());
        let some = if all == node.rows().len() {
            String::new()
        } else {
            format!("{} of ", count(node.rows().len()))
        };
        ui.add(
            Label::new(theme::caption(
                ui,
                format!(
                    "{some}{} {}",
                    count(all),
                    if all == 1 { "row" } else { "rows" }
                ),
            ))
            .truncate(),
        );
    });
}

fn menu_ui(view: &mut WorldView, ui: &mut Ui, node: &Node) {
    let menu = Icon::More.button_ui(ui, &format!("Menu of {}", node.name()), 28.0, false);
    Popup::menu(&menu).show(|ui| {
        ui.spacing_mut().button_padding = vec2(10.0, 6.0);
        if ui.button("Export rows…").clicked() {
            view.ask(Interaction::Export(node.id.clone()));
        }
        if let Some(list) = node.property("list").as_text()
            && ui.button("Import rows…").clicked()
        {
            view.ask(Interaction::Import(list.to_owned()));
        }
    });
}

fn headings_ui(view: &mut WorldView, ui: &mut Ui, node: &Node, columns: &[Column], widths: &[f32]) {
    let palette = theme::palette(ui);
    let (_, line) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT - 2.0));
    let mut left = line.left();
    for (at, (column, width)) in columns.iter().zip(widths).enumerate() {
        let rect = Rect::from_x_y_ranges(left..=left + width, line.y_range());
        left += width;
        let response = ui.interact(rect, id(node).with(("heading", at)), Sense::click());
        response.widget_info(|| {
            WidgetInfo::labeled(
                Role::ColumnHeader,
                ui.is_enabled(),
                format!("Sort by {}", column.title),
            )
        });
        let descending = (node.property("sort").as_text() == Some(&column.name))
            .then(|| node.property("descending").is_true());
        if response.clicked() {
            let next =
                (descending != Some(true)).then(|| (column.name.clone(), descending.is_some()));
            view.act(node, Value::from(TableAction::Sort(next)), false);
        }
        let color = if descending.is_some() || response.hovered() {
            palette.text
        } else {
            palette.muted
        };
        let text = body::paint_text(
            ui,
            rect,
            column,
            &column.title,
            theme::font(ui, 13.0, true),
            color,
        );
        if let Some(descending) = descending {
            let centre = if column.decimals.is_some() {
                text.left_center() - vec2(9.0, 0.0)
            } else {
                text.right_center() + vec2(9.0, 0.0)
            };
            if descending { Icon::Fall } else { Icon::Rise }.paint(ui, centre, palette.link);
        }
        theme::focus_ring(ui, &response, rect.shrink(5.0), 4.0);
    }
    ui.painter().hline(
        line.x_range(),
        line.bottom() - 0.5,
        Stroke::new(1.0, palette.outline),
    );
}
