//! A table. Only the rows in view are laid out.

use diorama_tree::{Node, Value};
use egui::{Align, Label, Layout, RichText, ScrollArea, Ui};
use egui_extras::{Column, TableBuilder};

use super::{empty_ui, id, titled_card_ui};
use crate::{format, theme};

const ROW_HEIGHT: f32 = 32.0;
const VISIBLE_ROWS: f32 = 12.5;
const MIN_COLUMN_WIDTH: f32 = 96.0;

/// Rows that are looked at to decide how a column is set.
const SAMPLED_ROWS: usize = 200;

struct Heading {
    name: String,
    /// For a column of numbers, the decimals that they all show at least: two if they look like money.
    decimals: Option<usize>,
}

impl Heading {
    fn of(name: &Value, rows: &[Value]) -> Self {
        let name = name.to_string();
        let cells = rows.iter().take(SAMPLED_ROWS).map(|row| row.field(&name));
        let decimals = |cell: &Value| Some(format::decimals(&format::number(cell.as_number()?)));
        let counts: Option<Vec<_>> = cells
            .filter(|cell| **cell != Value::None)
            .map(decimals)
            .collect();
        Self {
            decimals: counts
                .and_then(|counts| counts.into_iter().max())
                .map(|most| if matches!(most, 1 | 2) { 2 } else { 0 }),
            name,
        }
    }

    fn text(&self, cell: &Value) -> String {
        let natural = format::value(cell);
        match (cell.as_number(), self.decimals) {
            (Some(number), Some(decimals))
                if decimals > format::decimals(&natural) && !natural.contains('e') =>
            {
                format::aligned(number, decimals)
            }
            _ => natural,
        }
    }

    fn cell_ui(&self, ui: &mut Ui, text: RichText) {
        let layout = match self.decimals {
            Some(_) => Layout::right_to_left(Align::Center),
            None => Layout::left_to_right(Align::Center),
        };
        ui.with_layout(layout, |ui| {
            ui.add_space(8.0);
            ui.add(Label::new(text).truncate());
        });
    }
}

pub fn table_ui(ui: &mut Ui, node: &Node) {
    let rows = node.value.items();
    let headings: Vec<_> = node
        .property("columns")
        .items()
        .iter()
        .map(|name| Heading::of(name, rows))
        .collect();
    titled_card_ui(ui, node, |ui| {
        if rows.is_empty() || headings.is_empty() {
            return empty_ui(ui, "Nothing here yet");
        }
        ui.spacing_mut().item_spacing = egui::Vec2::ZERO;
        let width = (ui.available_width() / headings.len() as f32)
            .floor()
            .max(MIN_COLUMN_WIDTH);
        let height = ROW_HEIGHT * VISIBLE_ROWS.min(rows.len() as f32);
        ScrollArea::horizontal().id_salt(id(node)).show(ui, |ui| {
            let table = TableBuilder::new(ui)
                .striped(true)
                .cell_margin(egui::Margin::ZERO)
                .min_scrolled_height(height)
                .max_scroll_height(height)
                .columns(Column::exact(width).clip(true), headings.len());
            let table = table.header(ROW_HEIGHT - 4.0, |mut line| {
                for heading in &headings {
                    line.col(|ui| {
                        heading.cell_ui(
                            ui,
                            theme::strong(&heading.name, 13.0).color(theme::palette(ui).muted),
                        )
                    });
                }
            });
            table.body(|body| {
                body.rows(ROW_HEIGHT, rows.len(), |mut line| {
                    let row = &rows[line.index()];
                    for heading in &headings {
                        let text = RichText::new(heading.text(row.field(&heading.name))).size(14.0);
                        line.col(|ui| heading.cell_ui(ui, text));
                    }
                });
            });
        });
    });
}
