//! Finds the header among titles and comments, and the lines of the body that belong to it.

use crate::cell::{Cell, Class, Kind};
use crate::grid::{Line, Profile, SAMPLE, most_common};
use crate::table::counted;

/// The most lines, not counting empty ones, that may stand above the header.
const MAX_PREAMBLE: usize = 50;

/// The most characters of a unit, such as `[mg/dL]`.
const MAX_UNIT_LENGTH: usize = 10;

/// The first line of the table.
pub(crate) struct Start {
    pub position: usize,
    pub is_header: bool,
}

/// There must be at least one line.
pub(crate) fn find(lines: &[Line], profile: &Profile) -> Start {
    let sample = &lines[..lines.len().min(SAMPLE)];
    let width = most_common(sample.iter().map(size)).unwrap_or(1);
    let position = by_contrast(sample, profile, width).unwrap_or_else(|| by_shape(sample));
    Start {
        position,
        is_header: Contrast::of(&lines[position], profile).values == 0,
    }
}

fn size(line: &Line) -> usize {
    line.filled().count()
}

/// How a line's cells compare with the columns of numbers, dates or flags that they stand in.
#[derive(Default)]
struct Contrast {
    names: usize,
    values: usize,
}

impl Contrast {
    fn of(line: &Line, profile: &Profile) -> Self {
        let mut contrast = Self::default();
        let mut lone_years = 0;
        for (position, cell) in line.filled() {
            let Some(class) = profile.class(position) else {
                continue;
            };
            let is_other_class = cell.kind.class().is_some_and(|it| it != class);
            if cell.is_text() || is_other_class || is_in_run_of_years(line, position) {
                contrast.names += 1;
            } else if year(cell).is_some() {
                lone_years += 1;
            } else if cell.kind.class().is_some() {
                contrast.values += 1;
            }
        }
        // A year alone may be a name or a value, so it follows the rest of its line.
        if contrast.names == 0 {
            contrast.values += lone_years;
        }
        contrast
    }
}

fn year(cell: &Cell) -> Option<i32> {
    let year = cell.text.parse().ok();
    year.filter(|year| (1900..=2100).contains(year))
}

fn is_in_run_of_years(line: &Line, position: usize) -> bool {
    let Some(this) = year(line.cell(position)) else {
        return false;
    };
    let neighbours = [position.wrapping_sub(1), position + 1];
    let mut years = neighbours.into_iter().filter_map(|it| year(line.cell(it)));
    years.any(|other| (other - this).abs() == 1)
}

/// The widest line that has names where the lines below it have values.
fn by_contrast(sample: &[Line], profile: &Profile, width: usize) -> Option<usize> {
    let contrasts: Vec<_> = sample.iter().map(|it| Contrast::of(it, profile)).collect();
    let last_data = contrasts.iter().rposition(|it| it.values > 0)?;
    let mut best: Option<usize> = None;
    let mut widest_data = 0;
    for (position, line) in sample[..last_data]
        .iter()
        .enumerate()
        .take(MAX_PREAMBLE + 1)
    {
        let contrast = &contrasts[position];
        if contrast.values > 0 {
            // `Account:,1234` is a detail of the export, though it has a number.
            if !is_remark(line) {
                widest_data = widest_data.max(size(line));
            }
            continue;
        }
        let is_wide = size(line) * 2 > width;
        if contrast.names == 0 || !is_wide {
            continue;
        }
        // Below data, such a line is a row with a typo, unless it is set apart or wider.
        // A gap says nothing in a file that has one after every line.
        let opens_block = line.follows_gap && !sample[position + 1].follows_gap;
        let is_set_apart = opens_block && size(line) >= widest_data;
        if !is_set_apart && size(line) <= widest_data {
            continue;
        }
        let is_better = best.is_none_or(|best| {
            let best = &sample[best];
            let wins_tie = widest_data == 0 && (opens_block || is_remark(best));
            size(line) > size(best) || (size(line) == size(best) && wins_tie)
        });
        if is_better {
            best = Some(position);
        }
    }
    best
}

/// The first line that is not much narrower than the table, where types give no hint.
fn by_shape(sample: &[Line]) -> usize {
    let wide = sample.iter().map(size).filter(|&size| size > 1);
    let width = most_common(wide.clone()).unwrap_or(1);
    let is_title = |line: &Line| {
        let is_narrow = size(line) * 2 < width || (line.extent() == 1 && width > 1);
        let is_comment = line.first_text().starts_with("# ") && line.cells.len() != width;
        is_narrow || is_comment || (is_remark(line) && size(line) < width)
    };
    let position = sample.iter().take_while(|line| is_title(line)).count();
    // A list with a remark beside one item is still a list from its first line on.
    let is_table = position <= MAX_PREAMBLE && wide.count() >= position.clamp(1, 2);
    let is_inside = position < sample.len();
    if is_table && is_inside { position } else { 0 }
}

fn is_remark(line: &Line) -> bool {
    let text = line.first_text();
    text.starts_with("# ") || text.ends_with(':')
}

/// Removes a line of units below the header, and copies of the header from joined files or pages.
pub(crate) fn remove_echoes(
    header: &Line,
    body: &mut Vec<Line>,
    profile: &Profile,
    notes: &mut Vec<String>,
) {
    if size(header) > 1 && body.first().is_some_and(|it| is_units(it, header, profile)) {
        let line = body.remove(0).number;
        notes.push(format!("Skipped line {line}, which holds units"));
    }
    // In a single column of text, the header's word may well be a value.
    if size(header) == 1 && profile.class(header.extent() - 1).is_none() {
        return;
    }
    let is_copy = |line: &Line| {
        let same = |(position, name): (usize, &Cell)| line.cell(position).text == name.text;
        header.filled().all(same) && size(line) == size(header)
    };
    let before = body.len();
    body.retain(|line| !is_copy(line));
    if body.len() < before {
        let copies = counted(before - body.len(), "repeated header");
        notes.push(format!("Skipped {copies}"));
    }
}

fn is_units(line: &Line, header: &Line, profile: &Profile) -> bool {
    let is_unit = |(position, cell): (usize, &Cell)| {
        let is_bracketed = cell.text.starts_with(['(', '[']) && cell.text.ends_with([')', ']']);
        let is_short = cell.text.chars().count() <= MAX_UNIT_LENGTH;
        let is_over_numbers = profile.class(position) == Some(Class::Number);
        cell.kind.class().is_none() && (is_bracketed || (is_short && is_over_numbers))
    };
    // Words in every column, or placeholders in every column, could also be a row without values.
    let has_words = line.cells.iter().any(Cell::is_text);
    (has_words || size(line) < size(header)) && line.filled().all(is_unit)
}

/// Reads `12 g` as a number under `Mass (g)`, where nothing is lost by dropping the unit.
pub(crate) fn apply_units(header: &Line, body: &mut [Line]) {
    for (position, name) in header.filled() {
        let bracketed = name.text.strip_suffix([')', ']']);
        let Some((_, unit)) = bracketed.and_then(|it| it.rsplit_once(['(', '['])) else {
            continue;
        };
        for cell in body
            .iter_mut()
            .filter_map(|line| line.cells.get_mut(position))
        {
            if cell.is_text()
                && let Some(amount) = cell.text.strip_suffix(unit).filter(|_| !unit.is_empty())
                && let number @ Kind::Number(_) = Kind::of(amount.trim_end())
            {
                cell.kind = number;
            }
        }
    }
}
