//! Reads the many shapes in which programs give a chart its data.

use std::collections::HashMap;

use diorama_sdk::tree::{Node, Role, Value};

use super::{Arguments, Returned, outputs};
use crate::pass::Pass;
use crate::values::tidy;

/// Names of numeric fields that say where a row stands rather than how much it is.
const AXIS_FIELDS: &[&str] = &["x", "year", "month", "week", "day", "time", "step", "age"];

const MAX_BINS: i64 = 500;

/// Keeps a value on the edge of a bin, such as 0.3 in bins of 0.1, from falling into the one before.
const EDGE: f64 = 1e-9;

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
    let (x, y) = (arguments.text("x")?, arguments.optional("y")?);
    let series = match arguments.optional("values")? {
        Value::List(values) => vec![(
            label.clone(),
            data.items().iter().cloned().zip(values).collect(),
        )],
        _ if matches!(data.items().first(), Some(Value::Map(_))) => {
            series_of_rows(data.items(), kind, &x, &y)?
        }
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
            .with("kind", kind)
            .with("x", x)
            .with("y", y.as_text()),
    )
}

pub fn histogram(pass: &mut Pass, arguments: &Arguments) -> Returned {
    let (label, values) = (arguments.label("label")?, arguments.required("values")?);
    let number = |it: &Value| {
        it.as_number()
            .filter(|it| it.is_finite())
            .ok_or_else(|| format!("`values` must be numbers, not `{it}`"))
    };
    let filled = values.items().iter().filter(|it| **it != Value::None);
    let values = filled.map(number).collect::<Result<Vec<_>, _>>()?;
    let (low, high) = values.iter().fold((f64::MAX, f64::MIN), |(low, high), it| {
        (low.min(*it), high.max(*it))
    });
    let span = if high > low { high - low } else { 1.0 };
    let (start, width, count) = match arguments.number("bins")? {
        _ if values.is_empty() => (0.0, 1.0, 0),
        Some(Value::Int(bins @ 1..=MAX_BINS)) => (low, span / bins as f64, bins as usize),
        Some(_) => {
            return Err(format!(
                "`bins` must be a whole number from 1 to {MAX_BINS}"
            ));
        }
        None => {
            let rough = span / (values.len() as f64).sqrt().clamp(4.0, 24.0);
            let unit = 10_f64.powf(rough.log10().floor());
            let width = [1.0, 2.0, 5.0]
                .iter()
                .map(|it| it * unit)
                .find(|it| *it >= rough)
                .unwrap_or(10.0 * unit);
            let start = (low / width).floor() * width;
            (start, width, ((high - start) / width + EDGE) as usize + 1)
        }
    };
    let mut counts = vec![0_usize; count];
    for value in values {
        counts[(((value - start) / width + EDGE) as usize).min(count - 1)] += 1;
    }
    let points = counts
        .into_iter()
        .enumerate()
        .map(|(at, count)| vec![tidy(start + at as f64 * width), count.into()].into());
    let series = Value::record([
        ("name", label.as_str().into()),
        ("points", Value::List(points.collect())),
    ]);
    let node = Node::new(Role::Chart, label)
        .with_value(vec![series])
        .with("kind", "histogram");
    outputs::add(
        pass,
        node.with("bin", tidy(width))
            .with("x", arguments.text("x")?),
    )
}

fn series(label: &str, data: &Value) -> Result<Vec<Series>, String> {
    match data {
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

/// One series for each numeric field, over the first field that labels the rows. `x` and `y`
/// choose the fields where they name some.
fn series_of_rows(rows: &[Value], kind: &str, x: &Value, y: &Value) -> Result<Vec<Series>, String> {
    let Some(Value::Map(fields)) = rows.last() else {
        return Err("`data` mixes dicts with other values".to_owned());
    };
    let fields: Vec<_> = fields
        .iter()
        .map(|(name, sample)| (name.to_string(), sample))
        .collect();
    let labels = |(name, sample): &&(String, &Value)| match kind {
        "scatter" => sample.as_number().is_some(),
        _ => is_axis(name, Some(sample)),
    };
    let chosen = fields.iter().find(|(name, _)| x.as_text() == Some(name));
    let axis = chosen.or_else(|| fields.iter().find(labels).filter(|_| fields.len() > 1));
    let axis = axis.map(|(name, _)| name);
    let is_chosen = |name: &String| y.walk().any(|it| it.as_text() == Some(name));
    let has_choice = fields.iter().any(|(name, _)| is_chosen(name));
    let numeric = fields.iter().filter(|(name, sample)| match has_choice {
        true => is_chosen(name),
        false => sample.as_number().is_some() && Some(name) != axis,
    });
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
