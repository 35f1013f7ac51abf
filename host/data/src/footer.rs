//! Totals and remarks below the data. A line is left out only when it cannot be a row, and the
//! notes name it either way.

use crate::DecimalMark;
use crate::cell::{Cell, Class};
use crate::convention::Convention;
use crate::grid::{Line, Profile};

/// The most lines that are left out below the data.
const MAX_LINES: usize = 20;

/// A spreadsheet adds unrounded values, so its total may differ from that of the cents it shows.
const ROUNDING: f64 = 0.0101;

#[rustfmt::skip]
const TOTAL_LABELS: [&str; 17] = [
    "total", "totals", "grand total", "subtotal", "sum", "summe", "gesamt", "gesamtsumme", "totaal",
    "totale", "totalt", "suma", "summa", "итого", "合計", "合计", "합계",
];

const REMARK_STARTS: [&str; 6] = ["# ", "```", "* ", "note:", "notes:", "source:"];

/// Removes the footer from the body, and returns it.
pub(crate) fn remove(
    body: &mut Vec<Line>,
    profile: &Profile,
    notes: &mut Vec<String>,
) -> Vec<Line> {
    let mut end = body.len();
    let mut found = Vec::new();
    while end > 1 && found.len() < MAX_LINES {
        let (above, line) = (&body[..end - 1], &body[end - 1]);
        if is_total(line, above, profile) {
            found.push(format!("Left out the total on line {}", line.number));
        } else if is_remark(line, above, profile) {
            let (number, text) = (line.number, line.first_text());
            found.push(format!("Left out line {number} below the data: `{text}`"));
        } else {
            break;
        }
        end -= 1;
    }
    notes.extend(found.into_iter().rev());
    let footer = body.split_off(end);

    let has_numbers = |line: &Line| line.cells.iter().any(|cell| cell.number().is_some());
    let is_doubtful = |line: &&Line| is_total_label(line.first_text()) && has_numbers(line);
    if let Some(line) = body.iter().find(is_doubtful) {
        let number = line.number;
        notes.push(format!(
            "Kept line {number} as a row, though it may be a total"
        ));
    }
    if let [above @ .., last] = body.as_slice()
        && stands_alone(last, above)
    {
        let number = last.number;
        notes.push(format!(
            "Kept line {number} as a row, though it has one cell"
        ));
    }
    footer
}

fn is_total_label(text: &str) -> bool {
    let word = text.trim_matches([':', '*', '.', ' ']);
    word.len() <= 16 && TOTAL_LABELS.contains(&word.to_lowercase().as_str())
}

fn is_total(line: &Line, above: &[Line], profile: &Profile) -> bool {
    let numbers = || line.filled().filter(|(_, cell)| cell.number().is_some());
    let all_are_sums = || {
        let mut numbers = numbers().peekable();
        numbers.peek().is_some() && numbers.all(|(at, cell)| is_sum(cell, at, above, 0.0))
    };
    let mut labels = line.filled().filter(|(_, cell)| cell.is_text());
    let Some((position, label)) = labels.next() else {
        // In 1, 2, 3 the last is a sum by chance, so the line must also lack what all rows have.
        let lacks = |position| {
            line.cell(position).is_empty() && above.iter().all(|it| !it.cell(position).is_empty())
        };
        let has_only_numbers = numbers().count() == line.filled().count();
        return above.len() > 1 && has_only_numbers && lacks(0) && all_are_sums();
    };
    let is_misplaced = is_only_text_of_column(position, above, profile);
    if is_total_label(&label.text) {
        let has_sum = numbers().any(|(at, cell)| is_sum(cell, at, above, ROUNDING));
        let has_date = line.cells.iter().any(|cell| cell.moment().is_some());
        return !has_date && (has_sum || is_misplaced);
    }
    // `Total 2024` may be a total, and `Total Energies` a payee.
    let has_total_word = label.text.split(' ').any(is_total_label);
    let is_sparse = above
        .iter()
        .all(|it| it.filled().count() > line.filled().count());
    has_total_word && above.len() > 1 && (is_misplaced || is_sparse) && all_are_sums()
}

fn is_sum(cell: &Cell, position: usize, above: &[Line], tolerance: f64) -> bool {
    DecimalMark::BOTH.into_iter().any(|mark| {
        let value = |cell: &Cell| cell.number()?.readings.under(mark);
        let values = above.iter().filter_map(|line| value(line.cell(position)));
        let sum = values.reduce(|sum, value| sum + value);
        let pair = sum.zip(value(cell));
        pair.is_some_and(|(sum, total)| (sum - total).abs() <= tolerance + total.abs() * 1e-11)
    })
}

/// Whether words cannot be a value here, since the column holds numbers or dates.
fn is_only_text_of_column(position: usize, above: &[Line], profile: &Profile) -> bool {
    // The lines just above may be more of the footer.
    let rows = &above[..above.len().saturating_sub(MAX_LINES)];
    profile.class(position).is_some() && !rows.iter().any(|it| it.cell(position).is_text())
}

/// One cell of text below rows that all have more.
fn stands_alone(line: &Line, above: &[Line]) -> bool {
    let is_single = |line: &Line| line.filled().count() == 1;
    let is_text = || line.filled().all(|(_, cell)| cell.is_text());
    let rows_end = above.iter().rposition(|line| !is_single(line));
    is_single(line) && is_text() && rows_end.is_some_and(|end| !above[..end].iter().any(is_single))
}

fn is_remark(line: &Line, above: &[Line], profile: &Profile) -> bool {
    let Some((position, cell)) = line.filled().next().filter(|(_, cell)| cell.is_text()) else {
        return false;
    };
    let is_misplaced = is_only_text_of_column(position, above, profile);
    // The footer's first line follows the gap, and this may be a later one.
    let size = |line: &Line| line.filled().count();
    let mut block = above
        .iter()
        .rev()
        .take_while(|it| size(it) <= size(line).min(2));
    let is_set_apart = line.follows_gap || block.any(|it| it.follows_gap);
    if !stands_alone(line, above) {
        // `Closing balance,,120.00` below a statement. A mistyped date would have digits.
        let has_digits = cell.text.contains(|it: char| it.is_ascii_digit());
        let is_under_dates = is_misplaced && profile.class(position) == Some(Class::Date);
        let is_sparse = above.first().is_some_and(|first| size(first) > size(line));
        return is_under_dates && is_set_apart && is_sparse && !has_digits;
    }
    let text = cell.text.to_lowercase();
    let is_marked = REMARK_STARTS.iter().any(|start| text.starts_with(start));
    let is_sentence = text.split_whitespace().count() > 2;
    is_marked || is_misplaced || (is_set_apart && is_sentence)
}
