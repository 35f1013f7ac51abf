//! What a calendar stores.

use std::collections::BTreeSet;

use diorama_sdk::tree::{Fault, Value};
use jiff::civil::{Date, date};

/// A widget has no clock, so the default cannot be the present month.
const DEFAULT_MONTH: Date = date(2027, 1, 1);

pub struct Calendar {
    /// The selected day. Its month is the one shown.
    pub day: Date,
    pub marked: BTreeSet<Date>,
}

impl Calendar {
    pub fn read(arguments: &Value, state: &Value) -> Result<Self, Fault> {
        let start = read_month(arguments.field("month"))?;
        let marked = state.field("marked").items().iter().map(read_date);
        Ok(Self {
            day: state.get("day").map_or(Ok(start), read_date)?,
            marked: marked.collect::<Result<_, _>>()?,
        })
    }

    pub fn write(&self) -> Value {
        Value::record([
            ("day", write_date(self.day)),
            ("marked", self.marked_dates()),
        ])
    }

    pub fn marked_dates(&self) -> Value {
        Value::List(self.marked.iter().copied().map(write_date).collect())
    }

    /// Marks or unmarks the selected day.
    pub fn mark(&mut self, is_marked: bool) {
        if is_marked {
            self.marked.insert(self.day);
        } else {
            self.marked.remove(&self.day);
        }
    }
}

/// Reads a month, or a date within it, so that a program can pass `today()`.
fn read_month(month: &Value) -> Result<Date, Fault> {
    if *month == Value::None {
        return Ok(DEFAULT_MONTH);
    }
    read_date(month)
        .or_else(|_| read_date(&format!("{month}-01").into()))
        .map_err(|_| Fault::new(format!("`month` must be YYYY-MM or a date, not `{month}`")))
}

pub fn read_date(value: &Value) -> Result<Date, Fault> {
    let date = value.as_text().and_then(|text| text.parse().ok());
    date.ok_or_else(|| Fault::new(format!("`{value}` is not a date of the form YYYY-MM-DD")))
}

/// The tag makes it a `date` in the program.
pub fn write_date(date: Date) -> Value {
    Value::tagged("date", date.to_string())
}
