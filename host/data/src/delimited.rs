//! CSV, TSV and their kin: finds the delimiter, and splits the text into cells.

use csv::StringRecord;

use crate::cell::{Cell, Kind};
use crate::grid::{Grid, Line, Source, most_common};
use crate::quotes::Records;
use crate::{Error, Options, Table};

/// Where two fit equally well, the later wins: it is the less likely to occur in text.
const DELIMITERS: [u8; 4] = *b",|;\t";

/// Stands in for the delimiter of a file with one column.
const NO_DELIMITER: u8 = 0x1F;

/// How many records are examined to find the delimiter.
const SAMPLE: usize = 200;

pub(crate) fn read(text: &str, options: &Options) -> Result<Table, Error> {
    if text
        .bytes()
        .all(|it| it.is_ascii_whitespace() || DELIMITERS.contains(&it))
    {
        return Err(Error::Empty);
    }
    let (delimiter, text) = declared_delimiter(text).unwrap_or_else(|| (detect(text), text));
    let records = Records::scan(text, delimiter, usize::MAX);
    if let Some(line) = records.unclosed {
        return Err(Error::UnclosedQuote { line });
    }
    let mut reader = records.split();
    let mut record = StringRecord::new();
    let mut lines = Vec::with_capacity(records.lines.len());
    let mut previous_end = 0;
    for &number in &records.lines {
        reader.read_record(&mut record)?;
        let cells: Vec<Cell> = record.iter().map(Cell::parse).collect();
        if cells.iter().all(Cell::is_empty) {
            continue;
        }
        lines.push(Line {
            number,
            follows_gap: number > previous_end + 1,
            cells,
        });
        previous_end = number + record.as_slice().matches(['\r', '\n']).count();
    }
    let grid = Grid {
        lines,
        source: Source::Delimited(delimiter),
        notes: Vec::new(),
    };
    grid.into_table(options)
}

/// Reads Excel's `sep=;` line. Its line end is left, so that lines keep their numbers.
fn declared_delimiter(text: &str) -> Option<(u8, &str)> {
    let (first, rest) = text.split_at(text.find(['\r', '\n'])?);
    let (key, value) = first.trim_start_matches('"').split_once('=')?;
    let delimiter = *value.as_bytes().first()?;
    let is_usable = delimiter.is_ascii_punctuation() || delimiter == b'\t';
    let is_declaration = key.eq_ignore_ascii_case("sep") && is_usable && delimiter != b'"';
    is_declaration.then_some((delimiter, rest))
}

fn detect(text: &str) -> u8 {
    if is_one_column_of_values(text) {
        return NO_DELIMITER;
    }
    let fits = DELIMITERS.map(|delimiter| Some((fit(text, delimiter)?, delimiter)));
    let best = fits.into_iter().flatten().max_by_key(|(fit, _)| *fit);
    best.map_or(NO_DELIMITER, |(_, delimiter)| delimiter)
}

fn sample(text: &str, delimiter: u8) -> Vec<StringRecord> {
    let records = Records::scan(text, delimiter, SAMPLE);
    let mut sample: Vec<_> = records.split().into_records().flatten().collect();
    sample.retain(|record| !record.as_slice().trim().is_empty());
    sample
}

/// One name above whole lines such as `1,50` or `Dec 31, 2024`, whose commas separate nothing.
fn is_one_column_of_values(text: &str) -> bool {
    let sample = sample(text, NO_DELIMITER);
    let [name, values @ ..] = sample.as_slice() else {
        return false;
    };
    let is_value = |line: &StringRecord| !matches!(Kind::of(line.as_slice().trim()), Kind::Text);
    let is_one_name = !name.as_slice().bytes().any(|it| DELIMITERS.contains(&it));
    is_one_name && !values.is_empty() && values.iter().all(is_value)
}

/// How many records a delimiter splits into the same number of cells, and that number.
fn fit(text: &str, delimiter: u8) -> Option<(usize, usize)> {
    let width = |record: &StringRecord| match delimiter {
        b',' if splits_only_numbers(record) => 1,
        _ => record.len(),
    };
    let sample = sample(text, delimiter);
    let widths: Vec<usize> = sample.iter().map(width).collect();
    let first = widths.iter().position(|&width| width > 1)?;
    let split = || widths.iter().copied().filter(|&width| width > 1);
    // One name above lines that only now and then hold the character is a single column.
    if first > 0 && split().count() * 2 <= (widths.len() - first).max(2) {
        return None;
    }
    if first > 0 && widths[first..].contains(&1) && sample.iter().all(is_prose) {
        return None;
    }
    let usual = most_common(split())?;
    Some((split().filter(|&width| width == usual).count(), usual))
}

/// Whether a line such as `tea;1,50` was split at its decimal commas.
fn splits_only_numbers(record: &StringRecord) -> bool {
    let is_digit = |character: char| character.is_ascii_digit();
    let mut neighbours = record.iter().zip(record.iter().skip(1));
    record.as_slice().contains([';', '\t', '|'])
        && neighbours.all(|(left, right)| left.ends_with(is_digit) && right.starts_with(is_digit))
}

/// Whether a line such as `Buy milk, eggs` was split only where a sentence has its punctuation.
fn is_prose(record: &StringRecord) -> bool {
    let is_words =
        |cell: &str| cell.starts_with(' ') && matches!(Kind::of(cell.trim()), Kind::Text);
    record.iter().skip(1).all(is_words)
}
