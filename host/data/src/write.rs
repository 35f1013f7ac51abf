//! Writes rows as files that spreadsheets and programs open rightly, and that read back the same.

use std::path::Path;

use csv::QuoteStyle;
use diorama_tree::Value;
use serde_json::Value as Json;

use crate::cell::Kind;
use crate::read::has_extension;
use crate::table::field_at;
use crate::{date, guard};

/// Without it, Excel reads UTF-8 in the system's old encoding.
const BYTE_ORDER_MARK: &str = "\u{FEFF}";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Csv,
    Tsv,
    Json,
}

impl Format {
    /// The format that a file's extension names, in any case.
    pub fn of(path: &Path) -> Option<Self> {
        let formats = [("csv", Self::Csv), ("tsv", Self::Tsv), ("json", Self::Json)];
        let found = formats
            .into_iter()
            .find(|(name, _)| has_extension(path, &[name]));
        found.map(|(_, format)| format)
    }
}

/// The bytes of a file with these columns of each row. A field that a row lacks is empty.
pub fn write<'a>(
    format: Format,
    columns: &[String],
    rows: impl Iterator<Item = &'a Value>,
) -> Vec<u8> {
    let rows: Vec<&Value> = rows.collect();
    match format {
        Format::Csv => delimited(b',', columns, &rows),
        Format::Tsv => delimited(b'\t', columns, &rows),
        Format::Json => json(columns, &rows).into_bytes(),
    }
}

fn delimited(delimiter: u8, columns: &[String], rows: &[&Value]) -> Vec<u8> {
    // Where the header does not show the delimiter plainly, quotes keep others from seeming one.
    let is_plain =
        columns.len() > 1 && !columns.iter().any(|it| it.contains([',', ';', '|', '\t']));
    let mut writer = csv::WriterBuilder::new()
        .delimiter(delimiter)
        .terminator(csv::Terminator::CRLF)
        .quote_style(if is_plain {
            QuoteStyle::Necessary
        } else {
            QuoteStyle::NonNumeric
        })
        .from_writer(Vec::from(BYTE_ORDER_MARK));
    let styles: Vec<Style> = (columns.iter().enumerate())
        .map(|(position, name)| Style {
            guards_values: would_change_type(rows.iter().map(|it| field_at(it, position, name))),
            pads_decimals: delimiter != b',' || columns.len() == 1,
        })
        .collect();

    let cause = "records of one length can always be written to memory";
    let header = columns.iter().map(|name| guarded(name, true));
    writer.write_record(header).expect(cause);
    for row in rows {
        let cells = (columns.iter().zip(&styles).enumerate())
            .map(|(position, (name, style))| style.text(field_at(row, position, name)));
        writer.write_record(cells).expect(cause);
    }
    writer.into_inner().expect(cause)
}

/// How one column is written.
struct Style {
    /// Whether text such as `123` is guarded too.
    guards_values: bool,
    /// Whether `1.234` is written `1.2340`, since no comma between cells shows what the point is.
    pads_decimals: bool,
}

impl Style {
    fn text(&self, value: &Value) -> String {
        if let Some(mut number) = number_text(value) {
            let is_ambiguous =
                || matches!(Kind::of(&number), Kind::Number(it) if it.readings.is_ambiguous());
            if self.pads_decimals && is_ambiguous() {
                number.push('0');
            }
            return number;
        }
        match (value, value.untagged()) {
            (Value::Text(text), _) => guarded(text, self.guards_values),
            (Value::Tagged(tag, _), Value::Text(text)) if tag == "datetime" => {
                guarded(date::shorten(text), false)
            }
            (_, Value::List(_) | Value::Map(_)) => json_text(value),
            _ => guarded(&value.to_string(), false),
        }
    }
}

/// Whether a column of text would be read back as numbers, dates or flags. ISO dates are let
/// through: a spreadsheet should see them as dates, and `merge` makes text of them again.
fn would_change_type<'a>(values: impl Iterator<Item = &'a Value>) -> bool {
    let mut changes = false;
    for value in values {
        let Value::Text(text) = value else {
            continue;
        };
        match Kind::of(text.trim()) {
            Kind::Text | Kind::Code => return false,
            Kind::Empty | Kind::Placeholder => {}
            _ => changes |= date::parse_iso(text).is_none(),
        }
    }
    changes
}

fn guarded(text: &str, also_values: bool) -> String {
    if guard::is_needed(text) || (also_values && Kind::of(text).class().is_some()) {
        format!("'{text}")
    } else {
        text.to_owned()
    }
}

/// The digits of a finite number, including those that no integer or float holds exactly.
fn number_text(value: &Value) -> Option<String> {
    match value {
        Value::Int(_) => Some(value.to_string()),
        Value::Float(number) if number.is_finite() => Some(value.to_string()),
        Value::Tagged(tag, digits) if tag == "decimal" || tag == "integer" => {
            let digits = digits.to_string().trim().to_owned();
            let is_number = serde_json::from_str::<serde_json::Number>(&digits).is_ok();
            is_number.then_some(digits)
        }
        _ => None,
    }
}

/// A list of objects, one to a line.
fn json(columns: &[String], rows: &[&Value]) -> String {
    let line = |row: &&Value| {
        let fields = (columns.iter().enumerate())
            .map(|(position, name)| json_field(name, field_at(row, position, name)));
        format!("\n  {{{}}}", joined(fields))
    };
    let lines: Vec<String> = rows.iter().map(line).collect();
    format!("[{}\n]\n", lines.join(","))
}

/// Built as text, because `serde_json` would round a decimal to a float.
fn json_text(value: &Value) -> String {
    if let Some(number) = number_text(value) {
        return number;
    }
    match value {
        Value::Tagged(tag, text) if tag == "datetime" => {
            Json::from(date::shorten(&text.to_string()).replacen(' ', "T", 1)).to_string()
        }
        Value::Tagged(_, inner) => json_text(inner),
        Value::List(items) => format!("[{}]", joined(items.iter().map(json_text))),
        Value::Map(entries) => {
            let fields = entries
                .iter()
                .map(|(key, it)| json_field(&key.to_string(), it));
            format!("{{{}}}", joined(fields))
        }
        plain => plain.to_json(usize::MAX).to_string(),
    }
}

fn json_field(name: &str, value: &Value) -> String {
    format!("{}: {}", Json::from(name), json_text(value))
}

fn joined(parts: impl Iterator<Item = String>) -> String {
    parts.collect::<Vec<_>>().join(", ")
}
