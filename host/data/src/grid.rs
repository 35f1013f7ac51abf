//! Lines of cells, from text or from a sheet, and the steps that make a table of them.

use std::collections::HashMap;

use crate::cell::{Cell, Class};
use crate::column::{Column, Evidence};
use crate::table::{counted, distinct_names};
use crate::{Error, Options, Table, footer, header};

/// How many lines are examined to learn the shape of the table.
pub(crate) const SAMPLE: usize = 200;

pub(crate) struct Grid {
    /// The lines that are not empty.
    pub lines: Vec<Line>,
    pub source: Source,
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Source {
    Delimited(u8),
    Sheet,
}

pub(crate) struct Line {
    pub number: usize,
    /// Whether an empty line comes before this one.
    pub follows_gap: bool,
    pub cells: Vec<Cell>,
}

impl Line {
    pub fn cell(&self, position: usize) -> &Cell {
        static EMPTY: Cell = Cell::EMPTY;
        self.cells.get(position).unwrap_or(&EMPTY)
    }

    /// The cells that are not empty, with their positions.
    pub fn filled(&self) -> impl Iterator<Item = (usize, &Cell)> {
        let cells = self.cells.iter().enumerate();
        cells.filter(|(_, cell)| !cell.is_empty())
    }

    /// The number of cells up to the last that is not empty.
    pub fn extent(&self) -> usize {
        let last = self.cells.iter().rposition(|cell| !cell.is_empty());
        last.map_or(0, |position| position + 1)
    }

    pub fn first_text(&self) -> &str {
        self.filled().next().map_or("", |(_, cell)| &cell.text)
    }
}

/// What each column mostly holds. It tells data from the lines around it.
pub(crate) struct Profile(Vec<Option<Class>>);

impl Profile {
    fn of(lines: &[Line]) -> Self {
        let sample = &lines[..lines.len().min(SAMPLE)];
        let width = sample.iter().map(Line::extent).max().unwrap_or(0);
        let class = |position| {
            let cells = sample.iter().map(|line| line.cell(position));
            // Titles and names come before a column's first value, and do not count against it.
            let cells = cells.skip_while(|cell| cell.kind.class().is_none());
            let texts = cells.clone().filter(|cell| cell.is_text()).count();
            let count = |class| {
                cells
                    .clone()
                    .filter(|it| it.kind.class() == Some(class))
                    .count()
            };
            let class = Class::ALL.into_iter().max_by_key(|&class| count(class))?;
            (count(class) >= texts.max(1)).then_some(class)
        };
        Self((0..width).map(class).collect())
    }

    pub fn class(&self, position: usize) -> Option<Class> {
        self.0.get(position).copied().flatten()
    }
}

impl Grid {
    pub fn into_table(self, options: &Options) -> Result<Table, Error> {
        let Self {
            lines: mut body,
            source,
            mut notes,
        } = self;
        if body.is_empty() {
            return Err(Error::Empty);
        }
        let profile = Profile::of(&body);
        let start = header::find(&body, &profile);
        let mut left_out: Vec<Line> = body.drain(..start.position).collect();
        if !left_out.is_empty() {
            let lines = counted(left_out.len(), "line");
            let below = if start.is_header { "header" } else { "data" };
            notes.push(format!("Skipped {lines} above the {below}"));
        }
        let header = start.is_header.then(|| body.remove(0));
        match &header {
            Some(header) => header::remove_echoes(header, &mut body, &profile, &mut notes),
            None => notes.push("Found no header, so the columns are numbered".to_owned()),
        }
        if let Some(header) = &header {
            header::apply_units(header, &mut body);
        }
        left_out.extend(footer::remove(&mut body, &profile, &mut notes));
        if source != Source::Sheet {
            check_widths(header.as_ref(), &body, &mut notes)?;
        }

        let positions = used_positions(header.iter().chain(&body));
        let name = |&position: &usize| match &header {
            Some(header) => header.cell(position).text.clone(),
            None => String::new(),
        };
        let written: Vec<String> = positions.iter().map(name).collect();
        let names = distinct_names(&written, &mut notes);
        let columns: Vec<Column> = (names.iter().zip(positions))
            .map(|(name, position)| Column::new(name, position, &body, &mut notes))
            .collect();
        let evidence = Evidence::gather(&columns, &left_out, source);
        let values = columns
            .iter()
            .map(|column| column.values(options, &evidence, &mut notes))
            .collect::<Result<_, _>>()?;
        let written = columns.iter().filter_map(Column::written_numbers).collect();
        Ok(Table {
            written,
            ..Table::new(names, values, notes)
        })
    }
}

/// A line with a cell too many has an unquoted delimiter, and its values are in the wrong columns.
fn check_widths(
    header: Option<&Line>,
    body: &[Line],
    notes: &mut Vec<String>,
) -> Result<(), Error> {
    let (written, expected) = match header {
        Some(header) => (header.cells.len(), header.extent()),
        None => {
            let usual = most_common(body.iter().map(|line| line.cells.len())).unwrap_or(0);
            (usual, usual)
        }
    };
    // If the cell too many is empty, it may as well be a stray delimiter at the end.
    let longer = || body.iter().filter(|line| line.cells.len() > written);
    if longer().count() * 2 < body.len()
        && let Some(line) = longer().find(|line| line.extent() == expected)
    {
        let number = line.number;
        notes.push(format!(
            "Line {number} has a separator too many; check its values"
        ));
    }
    let is_too_wide = |line: &&Line| line.cells.len() > written && line.extent() > expected;
    match body.iter().find(is_too_wide) {
        Some(line) => Err(Error::TooManyCells {
            line: line.number,
            found: line.extent(),
            expected,
        }),
        None => Ok(()),
    }
}

/// The columns that have a name or a value.
fn used_positions<'a>(lines: impl Iterator<Item = &'a Line>) -> Vec<usize> {
    let mut used = Vec::new();
    for (position, _) in lines.flat_map(Line::filled) {
        used.resize(used.len().max(position + 1), false);
        used[position] = true;
    }
    (0..used.len()).filter(|&position| used[position]).collect()
}

/// The most common number, and the larger of two that are equally common.
pub(crate) fn most_common(numbers: impl Iterator<Item = usize>) -> Option<usize> {
    let mut counts: HashMap<usize, usize> = HashMap::new();
    for number in numbers {
        *counts.entry(number).or_default() += 1;
    }
    let best = counts.into_iter().max_by_key(|&(it, count)| (count, it));
    best.map(|(number, _)| number)
}
