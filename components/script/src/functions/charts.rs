//! Reads the many shapes in which programs give a chart its data.

use std::collections::HashMap;

use diorama_sdk::tree::{Node, Role, Value};

use super::{Arguments, Returned, outputs};
use crate::pass::Pass;
use crate::values::tidy;

/// Names of numeric fields that say where a row stands rather than how much it is.
const AXIS_FIELDS: &[&str] = &["x", "year", "month", "week", "day", "time", "step", "age"];

/// A name, and points as (x, y).
type Series = (String, Vec<(Value, Value)>);

pub fn chart(kind: &str, pass: &mut Pass, arguments: &Arguments) -> Returned {
    let (label, data) = match arguments.required("label") {
        Ok(data @ (Value::List(_) | Value::Map(_))) if !arguments.has("data") => {
            (String::new(), data)
        }
        _ if !arguments.has("label") => (String::new(), arguments.required("data")?),
        _ => (arguments.label("label")?, arguments.required("data")?),
    };
    let series = match arguments.optional("values")? {
        Value::List(values) => vec![(
            label.clone(),
            data.items().iter().cloned().zip(values).collect(),
        )],
        _ => series(&label, &data)?,
    };
    let mut encoded = Vec::new();
    for (name, mut points) in series {
        points.retain(|(_, y)| *y != Value::None);
        if let Some((_, y)) = points.iter().find(|(_, y)| y.as_number().is_none()) {
            return Err(format!("`data` must give numbers to plot, not `{y}`"));
        }
        if kind == "pie" {
            points = totals(points);
        }
        let points: Vec<_> = points
            .into_iter()
            .map(|(x, y)| Value::List(vec![x, y]))
            .collect();
        encoded.push(Value::record([
            ("name", name.into()),
            ("points", points.into()),
        ]));
    }
    outputs::add(
        pass,
        Node::new(Role::Chart, label)
            .with_value(encoded)
            .with("kind", kind),
    )
}

fn series(label: &str, data: &Value) -> Result<Vec<Series>, String> {
    match data {
        Value::List(rows) if matches!(rows.first(), Some(Value::Map(_))) => series_of_rows(rows),
        Value::Map(entries)
            if entries
                .iter()
                .any(|(_, it)| matches!(it, Value::List(_) | Value::Map(_))) =>
        {
            let mut named: Vec<_> = entries
                .iter()
                .map(|(name, it)| (name.to_string(), points(it)))
                .collect();
            // One of the lists may be the labels of the others.
            let axis = named
                .iter()
                .position(|(name, points)| is_axis(name, points.first().map(|it| &it.1)));
            if let Some(axis) = axis.filter(|_| named.len() > 1) {
                let (_, labels) = named.remove(axis);
                for (point, (_, x)) in named
                    .iter_mut()
                    .flat_map(|(_, it)| it.iter_mut().zip(&labels))
                {
                    point.0 = x.clone();
                }
            }
            Ok(named)
        }
        Value::List(_) | Value::Map(_) => Ok(vec![(label.to_owned(), points(data))]),
        other => Err(format!("`data` must be a list or a dict, not `{other}`")),
    }
}

fn points(data: &Value) -> Vec<(Value, Value)> {
    if let Value::Map(entries) = data {
        return entries.clone();
    }
    let point = |(item, position): (&Value, i64)| match item.items() {
        [x, y] => (x.clone(), y.clone()),
        _ => (Value::Int(position), item.clone()),
    };
    data.items().iter().zip(1..).map(point).collect()
}

fn is_axis(name: &str, sample: Option<&Value>) -> bool {
    sample.is_some_and(|it| it.as_text().is_some())
        || AXIS_FIELDS.contains(&name.to_lowercase().as_str())
}

/// One series for each numeric field, over the first field that labels the rows.
fn series_of_rows(rows: &[Value]) -> Result<Vec<Series>, String> {
    let Some(Value::Map(fields)) = rows.last() else {
        return Err("`data` mixes dicts with other values".to_owned());
    };
    let fields: Vec<_> = fields
        .iter()
        .map(|(name, sample)| (name.to_string(), sample))
        .collect();
    let axis = fields
        .iter()
        .find(|(name, sample)| fields.len() > 1 && is_axis(name, Some(sample)));
    let axis = axis.map(|(name, _)| name);
    let numeric = fields
        .iter()
        .filter(|(name, sample)| sample.as_number().is_some() && Some(name) != axis);
    let one = |(name, _): &(String, _)| {
        let x = |row: &Value, position| {
            axis.map_or(Value::Int(position), |axis| row.field(axis).clone())
        };
        let points = rows
            .iter()
            .zip(1..)
            .map(|(row, at)| (x(row, at), row.field(name).clone()));
        (name.clone(), points.collect())
    };
    match numeric.map(one).collect::<Vec<_>>() {
        none if none.is_empty() => Err("the rows in `data` have no number to plot".to_owned()),
        series => Ok(series),
    }
}

fn totals(points: Vec<(Value, Value)>) -> Vec<(Value, Value)> {
    let mut totals: Vec<(Value, f64)> = Vec::new();
    let mut positions = HashMap::new();
    for (x, y) in points {
        let position = *positions.entry(x.to_string()).or_insert(totals.len());
        if position == totals.len() {
            totals.push((x, 0.0));
        }
        totals[position].1 += y.as_number().unwrap_or(0.0);
    }
    totals.into_iter().map(|(x, y)| (x, tidy(y))).collect()
}
