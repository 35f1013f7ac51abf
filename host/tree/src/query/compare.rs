//! How the values in rows are compared.

use std::borrow::Cow;
use std::cmp::Ordering;

use crate::{Fault, Value};

pub fn number(value: &Value) -> Option<f64> {
    match value {
        Value::Bool(flag) => Some(f64::from(*flag)),
        Value::Tagged(tag, digits) if tag == "decimal" || tag == "integer" => {
            digits.as_text()?.parse().ok()
        }
        other => other.as_number(),
    }
}

/// A value in a form that can be ordered and hashed.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Key<'a> {
    /// The bits of a number, arranged so that they order as it does, then a whole number exactly.
    Number(i64, i64),
    Text(Cow<'a, str>),
    Empty,
}

impl<'a> Key<'a> {
    pub fn of(value: &'a Value) -> Self {
        if let Some(number) = number(value) {
            let bits = (number + 0.0).to_bits().cast_signed();
            let whole = if let Value::Int(whole) = value {
                *whole
            } else {
                number as i64
            };
            return Self::Number(if bits < 0 { bits ^ i64::MAX } else { bits }, whole);
        }
        match value.as_text() {
            Some(text) => Self::Text(text.into()),
            None if *value == Value::None => Self::Empty,
            None => Self::Text(value.to_string().into()),
        }
    }

    pub fn folded(value: &Value) -> Key<'static> {
        match Key::of(value) {
            Key::Number(bits, whole) => Key::Number(bits, whole),
            Key::Text(text) if !text.is_empty() => Key::Text(text.to_lowercase().into()),
            _ => Key::Empty,
        }
    }
}

/// The order of two numbers, two texts or two dates, as Python has it.
pub fn ordering(a: &Value, b: &Value) -> Option<Ordering> {
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => Some(a.cmp(b)),
        (Value::Text(a), Value::Text(b)) => Some(a.cmp(b)),
        (Value::Tagged(tag, a), Value::Tagged(other, b))
            if tag == other && ["date", "datetime", "time"].contains(&tag.as_str()) =>
        {
            ordering(a, b)
        }
        _ => number(a)?.partial_cmp(&number(b)?),
    }
}

pub fn meets(ordering: Ordering, test: &str) -> Option<bool> {
    Some(match test {
        "==" | "=" => ordering.is_eq(),
        "!=" => ordering.is_ne(),
        "<" => ordering.is_lt(),
        "<=" => ordering.is_le(),
        ">" => ordering.is_gt(),
        ">=" => ordering.is_ge(),
        _ => return None,
    })
}

/// A test of `where`. An empty cell is neither more nor less than anything, a date may be given as
/// its text, and a moment is equal to its day.
pub fn passes(cell: &Value, test: &str, wanted: &Value) -> Result<bool, Fault> {
    let order = |wanted: &Value| {
        ordering(cell, wanted).or_else(|| {
            let (text, other) = (cell.as_text()?, wanted.as_text()?);
            let is_day = matches!(cell, Value::Tagged(..)) && other.len() == "YYYY-MM-DD".len();
            Some(
                text.get(..other.len())
                    .filter(|_| is_day)
                    .unwrap_or(text)
                    .cmp(other),
            )
        })
    };
    let equals = |wanted: &Value| order(wanted).map_or_else(|| cell == wanted, Ordering::is_eq);
    let is_empty = *cell == Value::None || cell.as_text() == Some("");
    Ok(match (test, wanted.items()) {
        ("==" | "=", _) => equals(wanted),
        ("!=", _) => !equals(wanted),
        ("in", options) => options.iter().any(equals),
        ("not in", options) => !options.iter().any(equals),
        ("contains", _) => cell
            .to_string()
            .to_lowercase()
            .contains(&wanted.to_string().to_lowercase()),
        ("between", [low, high]) => passes(cell, ">=", low)? && passes(cell, "<=", high)?,
        ("<" | "<=" | ">" | ">=", _) if is_empty => false,
        ("<" | "<=" | ">" | ">=", _) => match order(wanted).and_then(|it| meets(it, test)) {
            Some(holds) => holds,
            None => {
                return Err(Fault::new(format!(
                    "`{cell}` cannot be compared with `{wanted}`"
                )));
            }
        },
        _ => {
            return Err(Fault::new(format!(
                "`{test}` is no test; use ==, !=, <, <=, >, >=, in, not in, contains, or between with a pair"
            )));
        }
    })
}
