//! Totals, groups and columns.

use std::borrow::Cow;
use std::collections::HashMap;

use super::compare::{Key, number};
use super::expression::Expression;
use super::{field, parts, unknown};
use crate::{Fault, Row, Value, typed};

/// The value that a query works out from rows.
pub fn compute(rows: &[Row], query: &Value) -> Result<Value, Fault> {
    let cells = |name| {
        let name = field(rows, name)?;
        Ok::<_, Fault>(rows.iter().map(move |row| row.value.field(name)))
    };
    let values = |expression| {
        let expression = Expression::parse(expression)?;
        rows.iter()
            .map(|row| expression.value(&row.value))
            .collect::<Result<Vec<_>, _>>()
    };
    match parts(query) {
        ("columns", []) => Ok(columns(rows).into()),
        ("column", [name]) => Ok(Value::List(cells(name)?.cloned().collect())),
        ("distinct", [name]) => {
            let groups = groups(
                cells(name)?
                    .filter(|it| !is_empty(it))
                    .map(|cell| (Cow::Borrowed(cell), cell)),
            );
            Ok(Value::List(
                groups.into_iter().map(|(key, _)| key).collect(),
            ))
        }
        ("measure", [how, name]) => measure(how, name, cells(name)?.collect()),
        ("group", [by, period, how, name]) => {
            let measured = if *name == Value::None { by } else { name };
            let keys = cells(by)?
                .map(|cell| period_of(cell, period))
                .collect::<Result<Vec<_>, _>>()?;
            let entry = |(key, cells): (Value, Vec<_>)| match name {
                Value::None => Ok((key, cells.len().into())),
                _ => Ok((key, measure(how, name, cells)?)),
            };
            let groups = groups(keys.into_iter().zip(cells(measured)?));
            groups
                .into_iter()
                .map(entry)
                .collect::<Result<_, _>>()
                .map(Value::Map)
        }
        ("values", [expression]) => values(expression).map(Value::List),
        ("sum", [expression]) => {
            let values = values(expression)?;
            let is_field = parts(expression).0 == "field";
            let terms: Vec<_> = values
                .iter()
                .filter(|it| !(is_field && **it == Value::None))
                .collect();
            sum(&terms).map_err(|cell| Fault::new(format!("`{cell}` is no number")))
        }
        _ => Err(unknown(query)),
    }
}

fn is_empty(cell: &Value) -> bool {
    *cell == Value::None || cell.as_text() == Some("")
}

/// The fields of the rows in the order in which they first occur, if all rows are records.
fn columns(rows: &[Row]) -> Option<Vec<Value>> {
    let mut names: Vec<&Value> = Vec::new();
    for row in rows {
        let Value::Map(entries) = &*row.value else {
            return None;
        };
        for (at, (name, _)) in entries.iter().enumerate() {
            if names.get(at) != Some(&name) && !names.contains(&name) {
                names.push(matches!(name, Value::Text(_)).then_some(name)?);
            }
        }
    }
    Some(names.into_iter().cloned().collect())
}

fn period_of<'a>(cell: &'a Value, period: &Value) -> Result<Cow<'a, Value>, Fault> {
    let length = match period.as_text() {
        None => return Ok(Cow::Borrowed(cell)),
        Some("year") => "YYYY".len(),
        Some("month") => "YYYY-MM".len(),
        Some("day") => "YYYY-MM-DD".len(),
        Some(other) => {
            return Err(Fault::new(format!(
                "`{other}` is no period; use year, month or day"
            )));
        }
    };
    match cell
        .as_text()
        .filter(|text| text.get(4..5) == Some("-"))
        .and_then(|text| text.get(..length))
    {
        Some(start) => Ok(Cow::Owned(start.into())),
        None if is_empty(cell) => Ok(Cow::Borrowed(cell)),
        None => Err(Fault::new(format!("`{cell}` is no date"))),
    }
}

/// The cells under each key, in the order of the keys.
fn groups<'a>(
    keyed: impl Iterator<Item = (Cow<'a, Value>, &'a Value)>,
) -> Vec<(Value, Vec<&'a Value>)> {
    let keyed: Vec<_> = keyed.collect();
    let mut places = HashMap::new();
    let mut groups: Vec<(Value, Vec<_>)> = Vec::new();
    for (key, cell) in &keyed {
        let place = *places.entry(Key::of(key)).or_insert(groups.len());
        if place == groups.len() {
            groups.push((key.clone().into_owned(), Vec::new()));
        }
        groups[place].1.push(*cell);
    }
    groups.sort_by_cached_key(|(key, _)| Key::folded(key));
    groups
}

/// Empty cells are left out, as a spreadsheet leaves them out. Text that is a plain number counts, so
/// that a column which one typo turned into text adds up once that is corrected.
fn measure(how: &Value, name: &Value, mut cells: Vec<&Value>) -> Result<Value, Fault> {
    cells.retain(|cell| !is_empty(cell));
    let total = || {
        sum(&cells).or_else(|_| {
            let read = |cell: &&Value| {
                typed::number(&cell.to_string())
                    .map_err(|_| Fault::new(format!("`{name}` holds `{cell}`, which is no number")))
            };
            let numbers = cells.iter().map(read).collect::<Result<Vec<_>, _>>()?;
            Ok::<_, Fault>(sum(&numbers.iter().collect::<Vec<_>>()).unwrap_or_default())
        })
    };
    Ok(match how.as_text().unwrap_or("total") {
        "total" | "sum" => total()?,
        "average" | "mean" => total()?
            .as_number()
            .filter(|_| !cells.is_empty())
            .map(|it| it / cells.len() as f64)
            .into(),
        "count" => cells.len().into(),
        "min" => cells
            .iter()
            .min_by_key(|it| Key::of(it))
            .map(|it| (*it).clone())
            .into(),
        "max" => cells
            .iter()
            .max_by_key(|it| Key::of(it))
            .map(|it| (*it).clone())
            .into(),
        other => {
            return Err(Fault::new(format!(
                "`{other}` is no measure; use total, average, count, min or max"
            )));
        }
    })
}

/// A sum without the errors of adding in binary, or else the first cell that is no number.
///
/// Each term is already off by up to half a unit in its last place. A sum that is no further than
/// that from a whole number of cents is that number.
fn sum<'a>(cells: &[&'a Value]) -> Result<Value, &'a Value> {
    let whole = cells.iter().try_fold(0_i64, |sum, cell| match cell {
        Value::Int(number) => sum.checked_add(*number),
        Value::Bool(flag) => sum.checked_add((*flag).into()),
        _ => None,
    });
    if let Some(whole) = whole {
        return Ok(Value::Int(whole));
    }
    let (mut sum, mut lost, mut magnitude) = (0.0_f64, 0.0, 0.0);
    for cell in cells {
        let term = number(cell).ok_or(*cell)?;
        let next = sum + term;
        lost += if sum.abs() >= term.abs() {
            (sum - next) + term
        } else {
            (term - next) + sum
        };
        sum = next;
        magnitude += term.abs();
    }
    let sum = if sum.is_finite() { sum + lost } else { sum };
    let cents = (sum * 100.0).round() / 100.0 + 0.0;
    Ok(Value::Float(
        if (sum - cents).abs() <= magnitude * f64::EPSILON {
            cents
        } else {
            sum
        },
    ))
}
