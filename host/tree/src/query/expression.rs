//! Expressions over one row. They give what Python would, or fail where it might not: a surface
//! then works the answer out itself.

use std::borrow::Cow;

use super::compare::{meets, ordering};
use super::{parts, unknown};
use crate::{Fault, Value};

pub enum Expression<'a> {
    Constant(&'a Value),
    Field(&'a str),
    Call(&'a str, Vec<Self>),
}

impl<'a> Expression<'a> {
    pub fn parse(query: &'a Value) -> Result<Self, Fault> {
        Ok(match parts(query) {
            ("value", [value]) => Self::Constant(value),
            ("field", [name]) => Self::Field(name.as_text().ok_or_else(|| unknown(query))?),
            (function, arguments) => Self::Call(
                function,
                arguments
                    .iter()
                    .map(Self::parse)
                    .collect::<Result<_, _>>()?,
            ),
        })
    }

    pub fn holds(&self, row: &Value) -> Result<bool, Fault> {
        self.truth(row).ok_or_else(unfit)
    }

    /// Only a value that cannot be changed in place is handed out, since it is a copy.
    pub fn value(&self, row: &Value) -> Result<Value, Fault> {
        let is_fixed = |value: &Value| match value {
            Value::Tagged(tag, inner) if tag == "tuple" => inner.items().iter().all(is_simple),
            other => is_simple(other),
        };
        self.evaluate(row)
            .filter(|it| is_fixed(it))
            .map(Cow::into_owned)
            .ok_or_else(unfit)
    }

    fn truth(&self, row: &Value) -> Option<bool> {
        match &*self.evaluate(row)? {
            Value::None => Some(false),
            Value::Bool(flag) => Some(*flag),
            Value::Text(text) => Some(!text.is_empty()),
            Value::List(items) => Some(!items.is_empty()),
            other => Some(other.as_number()? != 0.0),
        }
    }

    fn evaluate<'v>(&'v self, row: &'v Value) -> Option<Cow<'v, Value>> {
        let (function, arguments) = match self {
            Self::Constant(value) => return Some(Cow::Borrowed(value)),
            Self::Field(name) => return row.get(name).map(Cow::Borrowed),
            Self::Call(function, arguments) => (*function, &arguments[..]),
        };
        Some(Cow::Owned(match (function, arguments) {
            ("and" | "or", [first, second]) => {
                let decides = first.truth(row)? == (function == "or");
                return if decides { first } else { second }.evaluate(row);
            }
            ("not", [inner]) => Value::Bool(!inner.truth(row)?),
            ("tuple", parts) => {
                let parts = parts.iter().map(|it| it.evaluate(row).map(Cow::into_owned));
                Value::tagged("tuple", parts.collect::<Option<Vec<_>>>()?)
            }
            (_, [only]) => unary(function, &*only.evaluate(row)?)?,
            (_, [a, b]) => binary(function, &*a.evaluate(row)?, &*b.evaluate(row)?)?,
            _ => return None,
        }))
    }
}

fn unfit() -> Fault {
    Fault::new("the expression does not fit a row")
}

fn is_simple(value: &Value) -> bool {
    match value {
        Value::Tagged(tag, _) => tag == "date" || tag == "datetime",
        other => !matches!(other, Value::List(_) | Value::Map(_)),
    }
}

fn unary(function: &str, value: &Value) -> Option<Value> {
    let digits = |date: &Value, range| {
        Some(Value::Int(
            date.as_text()?
                .get::<std::ops::Range<usize>>(range)?
                .parse()
                .ok()?,
        ))
    };
    Some(match (function, value) {
        ("lower", Value::Text(text)) => text.to_lowercase().into(),
        ("abs", Value::Int(number)) => Value::Int(number.checked_abs()?),
        ("abs", Value::Float(number)) => Value::Float(number.abs()),
        ("year", Value::Tagged(tag, date)) if tag.starts_with("date") => digits(date, 0..4)?,
        ("month", Value::Tagged(tag, date)) if tag.starts_with("date") => digits(date, 5..7)?,
        ("day", Value::Tagged(tag, date)) if tag.starts_with("date") => digits(date, 8..10)?,
        _ => return None,
    })
}

fn equal(a: &Value, b: &Value) -> Option<bool> {
    (is_simple(a) && is_simple(b)).then(|| {
        ordering(a, b).map_or(matches!((a, b), (Value::None, Value::None)), |it| {
            it.is_eq()
        })
    })
}

fn binary(function: &str, a: &Value, b: &Value) -> Option<Value> {
    Some(match (function, a, b) {
        ("==", ..) => equal(a, b)?.into(),
        ("!=", ..) => (!equal(a, b)?).into(),
        ("in", Value::Text(part), Value::Text(whole)) => whole.contains(part.as_str()).into(),
        ("in", ..) if matches!(b.untagged(), Value::List(_)) => b
            .items()
            .iter()
            .try_fold(false, |found, item| Some(found || equal(a, item)?))?
            .into(),
        ("+", Value::Int(a), Value::Int(b)) => Value::Int(a.checked_add(*b)?),
        ("-", Value::Int(a), Value::Int(b)) => Value::Int(a.checked_sub(*b)?),
        ("*", Value::Int(a), Value::Int(b)) => Value::Int(a.checked_mul(*b)?),
        ("+", ..) => Value::Float(a.as_number()? + b.as_number()?),
        ("-", ..) => Value::Float(a.as_number()? - b.as_number()?),
        ("*", ..) => Value::Float(a.as_number()? * b.as_number()?),
        ("/", ..) => Value::Float(a.as_number()? / b.as_number().filter(|it| *it != 0.0)?),
        _ if is_simple(a) && is_simple(b) => meets(ordering(a, b)?, function)?.into(),
        _ => return None,
    })
}
