//! Spreadsheets: chooses the sheet, and turns its values into cells.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Cursor;

use calamine::{Data, ExcelDateTime, Reader, SheetType, SheetVisible, Sheets, Xlsx, XlsxError};
use jiff::SignedDuration;
use jiff::civil::{Date, Time};

use crate::cell::{Cell, Kind};
use crate::convention::Readings;
use crate::date::{self, Moment};
use crate::grid::{Grid, Line, Source};
use crate::number::{Number, is_whole};
use crate::{Error, Options, Table};

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

/// A cell with its row and column, which count from 0.
type Placed = ((u32, u32), Cell);

pub(crate) fn read(bytes: &[u8], options: &Options) -> Result<Table, Error> {
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes))?;
    let mut notes = Vec::new();
    let lines = match &options.sheet {
        Some(name) => named_sheet(&mut workbook, name)?,
        None => only_sheet(&mut workbook, &mut notes)?,
    };
    let grid = Grid {
        lines,
        source: Source::Sheet,
        notes,
    };
    grid.into_table(options)
}

fn named_sheet(workbook: &mut Workbook, name: &str) -> Result<Vec<Line>, Error> {
    let names = workbook.sheet_names();
    let loose = |name: &str| name.trim().to_lowercase();
    let exact = names.iter().find(|it| *it == name);
    let Some(found) = exact.or_else(|| names.iter().find(|it| loose(it) == loose(name))) else {
        let name = name.to_owned();
        return Err(Error::UnknownSheet { name, names });
    };
    let lines = lines(workbook, found)?;
    if lines.is_empty() {
        return Err(Error::EmptySheet(found.clone()));
    }
    Ok(lines)
}

/// The one visible sheet with data, or the one table beside sheets of notes.
fn only_sheet(workbook: &mut Workbook, notes: &mut Vec<String>) -> Result<Vec<Line>, Error> {
    let mut sheets = Vec::new();
    for sheet in workbook.sheets_metadata().to_vec() {
        if sheet.typ != SheetType::WorkSheet || sheet.visible != SheetVisible::Visible {
            continue;
        }
        let lines = lines(workbook, &sheet.name)?;
        if !lines.is_empty() {
            sheets.push((sheet.name, lines));
        }
    }
    let names: Vec<String> = sheets.iter().map(|(name, _)| name.clone()).collect();
    if names.len() > 1 {
        sheets.retain(|(_, lines)| !is_notes(lines));
        let [(chosen, _)] = sheets.as_slice() else {
            return Err(Error::SeveralSheets { names });
        };
        let others: Vec<&str> = names
            .iter()
            .map(String::as_str)
            .filter(|it| it != chosen)
            .collect();
        notes.push(format!(
            "Read the sheet `{chosen}`, and not {}",
            others.join(", ")
        ));
    }
    sheets.pop().map(|(_, lines)| lines).ok_or(Error::Empty)
}

/// A few lines of text, one cell each.
fn is_notes(lines: &[Line]) -> bool {
    let is_sentence = |line: &Line| line.filled().count() == 1;
    let has_values = lines
        .iter()
        .flat_map(|it| &it.cells)
        .any(|it| it.number().is_some());
    lines.len() <= 10 && lines.iter().all(is_sentence) && !has_values
}

fn lines(workbook: &mut Workbook, sheet: &str) -> Result<Vec<Line>, Error> {
    let mut cells = match workbook {
        Sheets::Xlsx(workbook) => {
            formatted_cells(workbook, sheet).map_err(calamine::Error::Xlsx)?
        }
        _ => plain_cells(workbook, sheet)?,
    };
    cells.retain(|(_, cell)| !cell.is_empty());
    // Empty columns are closed up, so that a stray cell far to the right costs nothing.
    let columns: BTreeSet<u32> = cells.iter().map(|((_, column), _)| *column).collect();
    let positions: BTreeMap<u32, usize> = columns.into_iter().zip(0..).collect();
    cells.sort_by_key(|(place, _)| *place);
    let mut lines: Vec<Line> = Vec::new();
    for ((row, column), cell) in cells {
        let number = row as usize + 1;
        let previous = lines.last().map_or(0, |line| line.number);
        if number != previous {
            lines.push(Line {
                number,
                follows_gap: number > previous + 1,
                cells: Vec::new(),
            });
        }
        if let Some(line) = lines.last_mut() {
            line.cells.resize(positions[&column], Cell::EMPTY);
            line.cells.push(cell);
        }
    }
    Ok(lines)
}

/// Only xlsx tells the number formats, which hold the leading zeros of codes.
fn formatted_cells(
    workbook: &mut Xlsx<Cursor<&[u8]>>,
    sheet: &str,
) -> Result<Vec<Placed>, XlsxError> {
    let mut reader = workbook.worksheet_cells_reader(sheet)?;
    let mut cells = Vec::new();
    while let Some((found, style)) = reader.next_cell_with_style_id()? {
        let format = reader
            .styles()
            .get(style)
            .and_then(|it| it.number_format.as_ref());
        let format = format.map_or("", |format| &format.format_code);
        let data = Data::from(found.get_value().clone());
        if data != Data::Empty {
            cells.push((found.get_position(), cell(&data, format)));
        }
    }
    Ok(cells)
}

fn plain_cells(workbook: &mut Workbook, sheet: &str) -> Result<Vec<Placed>, Error> {
    let range = workbook.worksheet_range(sheet)?;
    let (top, left) = range.start().unwrap_or_default();
    let place = |(row, column, data)| ((top + row as u32, left + column as u32), cell(data, ""));
    Ok(range.used_cells().map(place).collect())
}

fn cell(data: &Data, format: &str) -> Cell {
    match data {
        Data::Empty => Cell::EMPTY,
        Data::String(text) => Cell::parse(&text.replace("\r\n", "\n")),
        Data::Bool(flag) => Cell::new(flag.to_string(), Kind::Bool(*flag)),
        Data::Int(number) => number_cell(*number as f64, format),
        Data::Float(number) => number_cell(*number, format),
        Data::Error(error) => Cell::new(error.to_string(), Kind::Placeholder),
        Data::DateTime(stored) => stored_date_cell(stored),
        Data::DateTimeIso(text) => match date::parse_iso(text) {
            Some((moment, _)) => date_cell(moment.date(), moment.time()),
            None => Cell::parse(text),
        },
        Data::DurationIso(text) => match text.parse::<SignedDuration>() {
            Ok(duration) => clock_cell(duration.as_secs_f64()),
            Err(_) => Cell::parse(text),
        },
    }
}

fn number_cell(stored: f64, format: &str) -> Cell {
    if !stored.is_finite() {
        return Cell::new(stored.to_string(), Kind::Placeholder);
    }
    if let Some(code) = padded(stored, format) {
        return Cell::new(code, Kind::Code);
    }
    let mut number = stored;
    let mut text = number.to_string();
    // A spreadsheet shows 15 digits. Those beyond are the noise of its formulas, as in 0.1 + 0.2.
    if text.len() > 16 && number.fract() != 0.0 {
        number = format!("{stored:.14e}").parse().unwrap_or(stored);
        text = number.to_string();
    }
    let is_id = number.fract() == 0.0 && (1e15..1e19).contains(&number);
    let kind = if is_id {
        Kind::Code
    } else {
        Kind::Number(Number::certain(number))
    };
    Cell::new(text, kind)
}

/// The number as a format such as `00000` or `000-0000` shows it.
fn padded(number: f64, format: &str) -> Option<String> {
    let is_pattern = format.chars().all(|it| "0- \\\"".contains(it));
    let places = format.matches('0').count();
    if !is_pattern || places < 2 || !is_whole(number) || number < 0.0 {
        return None;
    }
    let digits = format!("{:0places$}", number as i64);
    let (overflow, digits) = digits.split_at(digits.len() - places);
    let mut digits = digits.chars();
    let shown = format.chars().filter_map(|symbol| match symbol {
        '0' => digits.next(),
        '\\' | '"' => None,
        literal => Some(literal),
    });
    Some(overflow.chars().chain(shown).collect())
}

fn stored_date_cell(stored: &ExcelDateTime) -> Cell {
    /// The day number of the year 10000, where spreadsheets end.
    const END: f64 = 2_958_466.0;
    let days = stored.as_f64();
    if stored.is_duration() || (0.0..1.0).contains(&days) {
        return clock_cell(days * 86_400.0);
    }
    let valid = (1.0..END).contains(&days).then(|| {
        let (year, month, day, hour, minute, second, milli) = stored.to_ymd_hms_milli();
        let date = Date::new(year as i16, month as i8, day as i8).ok()?;
        let nanosecond = i32::from(milli) * 1_000_000;
        let time = Time::new(hour as i8, minute as i8, second as i8, nanosecond).ok()?;
        Some(date_cell(date, time))
    });
    valid.flatten().unwrap_or_else(|| number_cell(days, ""))
}

fn date_cell(date: Date, time: Time) -> Cell {
    let has_time = time != Time::midnight();
    let text = if has_time {
        format!("{date} {time}")
    } else {
        date.to_string()
    };
    let readings = Readings::certain(date.to_datetime(time));
    Cell::new(text, Kind::Date(Moment { readings, has_time }))
}

/// A time of day or a duration is text, as it is in a CSV file.
fn clock_cell(seconds: f64) -> Cell {
    let sign = if seconds < 0.0 { "-" } else { "" };
    let seconds = seconds.abs().round() as u64;
    let (hours, minutes, seconds) = (seconds / 3600, seconds / 60 % 60, seconds % 60);
    Cell::new(
        format!("{sign}{hours:02}:{minutes:02}:{seconds:02}"),
        Kind::Text,
    )
}
