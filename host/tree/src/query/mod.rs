//! Filtering, ordering and totalling rows natively. The host runs this on large lists and a surface
//! on small ones, so that both give the same answers. wit/lists.wit describes the queries.

mod compare;
mod expression;
mod summary;

use std::cmp::Reverse;

use self::compare::Key;
use self::expression::Expression;
pub use self::summary::compute;
use crate::{Fault, Row, Value};

/// Splits a query into its verb and its arguments.
fn parts(query: &Value) -> (&str, &[Value]) {
    match query.items().split_first() {
        Some((verb, arguments)) => (verb.as_text().unwrap_or_default(), arguments),
        None => ("", &[]),
    }
}

fn unknown(query: &Value) -> Fault {
    Fault::new(format!("`{query}` is no query"))
}

/// A field that no row has is a slip, and must not pass for a total of 0.
fn field<'a>(rows: &[Row], name: &'a Value) -> Result<&'a str, Fault> {
    let text = name.as_text().unwrap_or_default();
    match rows.first() {
        Some(first) if rows.iter().all(|row| row.value.get(text).is_none()) => {
            let names = first.value.entries().iter().map(|(name, _)| name.clone());
            Err(Fault::new(format!(
                "no row has the field `{name}`; the fields are [{}]",
                Value::List(names.collect())
            )))
        }
        _ => Ok(text),
    }
}

/// The rows that a query picks, in the order that it gives them.
pub fn select(rows: &[Row], query: &Value) -> Result<Vec<Row>, Fault> {
    let changed = |change: &dyn Fn(&mut Vec<Row>)| {
        let mut rows = rows.to_vec();
        change(&mut rows);
        Ok(rows)
    };
    match parts(query) {
        ("where", [name, test, wanted]) => {
            let (name, test) = (field(rows, name)?, test.to_string());
            keep(rows, |row| {
                compare::passes(row.value.field(name), &test, wanted)
            })
        }
        ("filter", [condition]) => {
            let condition = Expression::parse(condition)?;
            keep(rows, |row| condition.holds(&row.value))
        }
        ("ids", [ids]) => {
            let ids: std::collections::HashSet<_> = crate::RowId::all_in(ids).into_iter().collect();
            keep(rows, |row| Ok(ids.contains(&row.id)))
        }
        ("lacking", [Value::Text(name)]) => keep(rows, |row| Ok(row.lacks(name))),
        ("search", [text]) => changed(&|rows| search(rows, &text.to_string(), &[])),
        ("order", [name, descending]) => {
            let name = field(rows, name)?;
            changed(&|rows| order(rows, name, descending.is_true()))
        }
        ("slice", [start, end]) => {
            let at = |bound: &Value, otherwise: usize| match bound {
                Value::Int(back @ ..0) => rows.len().saturating_sub(back.unsigned_abs() as usize),
                Value::Int(at) => (*at).min(rows.len() as i64) as usize,
                _ => otherwise,
            };
            Ok(rows
                .get(at(start, 0)..at(end, rows.len()))
                .unwrap_or_default()
                .to_vec())
        }
        _ => Err(unknown(query)),
    }
}

fn keep(rows: &[Row], test: impl Fn(&Row) -> Result<bool, Fault>) -> Result<Vec<Row>, Fault> {
    let kept = rows.iter().filter_map(|row| {
        test(row)
            .map(|holds| holds.then(|| row.clone()))
            .transpose()
    });
    kept.collect()
}

/// Keeps the rows in which each word of `text` occurs, in any case, in one of `columns` or, if
/// there are none, in any field.
pub fn search(rows: &mut Vec<Row>, text: &str, columns: &[&str]) {
    use std::fmt::Write;
    let text = text.to_lowercase();
    let words: Vec<_> = text.split_whitespace().collect();
    if words.is_empty() {
        return;
    }
    let mut line = String::new();
    rows.retain(|row| {
        line.clear();
        let is_shown = |name: &Value| {
            columns.is_empty() || name.as_text().is_some_and(|it| columns.contains(&it))
        };
        let cells = row
            .value
            .entries()
            .iter()
            .filter(|(name, _)| is_shown(name))
            .map(|(_, cell)| cell);
        let whole = Some(&*row.value).filter(|it| !matches!(it, Value::Map(_)));
        for cell in cells.chain(whole) {
            let _ = writeln!(line, "{cell}");
        }
        match line.is_ascii() {
            true => line.make_ascii_lowercase(),
            false => line = line.to_lowercase(),
        }
        words.iter().all(|word| line.contains(word))
    });
}

/// A stable sort. Text is ordered whatever its case, and empty cells come last either way.
pub fn order(rows: &mut [Row], column: &str, descending: bool) {
    let key = |row: &Row| Key::folded(row.value.field(column));
    match descending {
        false => rows.sort_by_cached_key(key),
        true => rows.sort_by_cached_key(|row| {
            let key = key(row);
            (key == Key::Empty, Reverse(key))
        }),
    }
}
