//! How the columns of a table are set, judged from its first rows.

use diorama_tree::{Node, Value};

use crate::format;

const SAMPLED_ROWS: usize = 100;

/// About how wide a character is, and the room beside the text of a cell.
const CHARACTER_WIDTH: f32 = 7.9;
const PADDING: f32 = 26.0;
const MIN_NATURAL_WIDTH: f32 = 64.0;
const MAX_NATURAL_WIDTH: f32 = 300.0;

/// Words for numbers that name a thing, and so are not grouped in thousands.
const NAMING: &[&str] = &[
    "id", "zip", "code", "postcode", "no", "number", "sku", "ref", "year",
];

pub struct Column {
    pub name: String,
    pub title: String,
    /// For a column of numbers, the decimals that they all show at least: two if they look like money.
    pub decimals: Option<usize>,
    /// The room after its text. Numbers keep their distance from a text that follows.
    pub end_margin: f32,
    is_naming: bool,
    natural_width: f32,
}

impl Column {
    pub fn all(table: &Node) -> Vec<Self> {
        let rows = &table.rows()[..table.rows().len().min(SAMPLED_ROWS)];
        let column = |name: &str| {
            let cells = || {
                rows.iter()
                    .map(|row| row.value.field(name))
                    .filter(|cell| **cell != Value::None)
            };
            let counts: Option<Vec<_>> = cells()
                .map(|cell| Some(format::decimals(&format::number(cell.as_number()?))))
                .collect();
            let mut column = Self {
                name: name.to_owned(),
                title: format::capitalised(&name.replace('_', " ")),
                decimals: counts
                    .and_then(|counts| counts.into_iter().max())
                    .map(|most| if matches!(most, 1 | 2) { 2 } else { 0 }),
                is_naming: name
                    .to_lowercase()
                    .split([' ', '_', '.'])
                    .any(|word| NAMING.contains(&word)),
                natural_width: 0.0,
                end_margin: 8.0,
            };
            let width = |text: &str| {
                text.chars()
                    .map(|it| if it.len_utf8() > 2 { 2.0 } else { 1.0 })
                    .sum::<f32>()
                    * CHARACTER_WIDTH
            };
            let widest = cells()
                .map(|cell| width(&column.text(cell)))
                .fold(width(&column.title) + 12.0, f32::max);
            column.natural_width = (widest + PADDING).clamp(MIN_NATURAL_WIDTH, MAX_NATURAL_WIDTH);
            column
        };
        let mut columns: Vec<_> = table.columns().map(column).collect();
        for at in 1..columns.len() {
            if columns[at - 1].decimals.is_some() && columns[at].decimals.is_none() {
                columns[at - 1].end_margin += 24.0;
                columns[at - 1].natural_width += 24.0;
            }
        }
        columns
    }

    /// Each column's width. They fill `room`, and only long texts give way to fit in it.
    pub fn widths(columns: &[Self], room: f32) -> Vec<f32> {
        let natural: f32 = columns.iter().map(|it| it.natural_width).sum();
        let slack = |it: &Self| {
            if natural <= room {
                it.natural_width
            } else {
                (it.natural_width - 130.0).max(0.0)
            }
        };
        let share = ((room - natural) / columns.iter().map(slack).sum::<f32>().max(1.0)).max(-1.0);
        columns
            .iter()
            .map(|it| (it.natural_width + slack(it) * share).floor())
            .collect()
    }

    pub fn text(&self, cell: &Value) -> String {
        let natural = format::value(cell);
        match (cell.as_number(), self.decimals) {
            _ if self.is_naming => cell.to_string(),
            (Some(number), Some(decimals))
                if decimals > 0
                    && decimals >= format::decimals(&natural)
                    && !natural.contains('e') =>
            {
                format::aligned(number, decimals)
            }
            _ => natural,
        }
    }
}
