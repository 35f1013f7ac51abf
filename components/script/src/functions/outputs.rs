//! Headings, text, metrics, progress bars and tables.

use diorama_sdk::tree::{Node, Role, Value};
use monty_types::MontyObject;

use super::{Arguments, Returned};
use crate::pass::Pass;
use crate::values::{tidy, tidy_text};

pub fn add(pass: &mut Pass, node: Node) -> Returned {
    pass.page.add(node);
    Ok(MontyObject::none())
}

pub fn title(pass: &mut Pass, arguments: &Arguments) -> Returned {
    let text = arguments.label("text")?;
    let world = pass.page.node_mut(0);
    let is_first = world.label.is_empty();
    if is_first {
        world.label = text.clone();
    }
    let level = Value::Int(if is_first { 1 } else { 2 });
    add(pass, Node::new(Role::Heading, text).with("level", level))
}

pub fn heading(pass: &mut Pass, arguments: &Arguments) -> Returned {
    add(
        pass,
        Node::new(Role::Heading, arguments.label("text")?).with("level", Value::Int(2)),
    )
}

pub fn show(pass: &mut Pass, arguments: &Arguments) -> Returned {
    let values = arguments.all("*values")?;
    if let [rows @ Value::List(items)] = &values[..]
        && matches!(items.first(), Some(Value::Map(_)))
    {
        return add(pass, table_node(String::new(), rows.clone(), &[])?);
    }
    let parts: Vec<_> = values.iter().map(Value::to_string).collect();
    let text = parts.join(arguments.optional("sep")?.as_text().unwrap_or(" "));
    add(pass, Node::new(Role::Text, "").with_value(tidy_text(&text)))
}

pub fn metric(pass: &mut Pass, arguments: &Arguments) -> Returned {
    let value = match arguments.required("value")? {
        value @ (Value::None | Value::Bool(_) | Value::Int(_) | Value::Float(_)) => value,
        other => tidy_text(&other.to_string()).into(),
    };
    let node = Node::new(Role::Metric, arguments.label("label")?).with_value(value);
    add(pass, node.with("unit", arguments.optional("unit")?))
}

pub fn progress(pass: &mut Pass, arguments: &Arguments) -> Returned {
    let number = |name| Ok::<_, String>(arguments.number(name)?.and_then(|it| it.as_number()));
    let (label, part) = match number("fraction")? {
        Some(part) => (arguments.label("label")?, part),
        None => (
            String::new(),
            number("label")
                .ok()
                .flatten()
                .ok_or("`fraction` is missing")?,
        ),
    };
    let total = number("total")?.unwrap_or(1.0);
    let fraction = if total == 0.0 { 0.0 } else { part / total };
    add(
        pass,
        Node::new(Role::Progress, label).with_value(tidy(fraction.clamp(0.0, 1.0))),
    )
}

pub fn table(pass: &mut Pass, arguments: &Arguments) -> Returned {
    let node = match (arguments.required("rows")?, arguments.optional("columns")?) {
        (Value::Text(label), rows) if rows != Value::None => table_node(label, rows, &[])?,
        (rows, columns) => table_node(String::new(), rows, columns.items())?,
    };
    add(pass, node)
}

/// Rows as maps from the names of their columns.
fn table_node(label: String, data: Value, names: &[Value]) -> Result<Node, String> {
    let name =
        |at: usize, otherwise: &str| names.get(at).map_or(otherwise.to_owned(), Value::to_string);
    let row = |item: Value| -> Vec<(String, Value)> {
        match item {
            Value::Map(fields) => fields
                .into_iter()
                .map(|(key, value)| (key.to_string(), value))
                .collect(),
            Value::List(cells) => {
                let named = |(at, cell)| (name(at, &format!("Column {}", at + 1)), cell);
                cells.into_iter().enumerate().map(named).collect()
            }
            single => vec![(name(0, "Item"), single)],
        }
    };
    let rows: Vec<_> = match data {
        Value::List(items) => items.into_iter().map(row).collect(),
        Value::Map(columns)
            if !columns.is_empty()
                && columns.iter().all(|(_, it)| matches!(it, Value::List(_))) =>
        {
            let length = columns
                .iter()
                .map(|(_, cells)| cells.items().len())
                .max()
                .unwrap_or(0);
            let cell =
                |cells: &Value, at: usize| cells.items().get(at).cloned().unwrap_or_default();
            let row_at = |at| {
                columns
                    .iter()
                    .map(|(key, cells)| (key.to_string(), cell(cells, at)))
                    .collect()
            };
            (0..length).map(row_at).collect()
        }
        Value::Map(entries) => {
            let entry = |(key, value)| match value {
                Value::Map(_) => [vec![(name(0, "Name"), key)], row(value)].concat(),
                _ => vec![(name(0, "Name"), key), (name(1, "Value"), value)],
            };
            entries.into_iter().map(entry).collect()
        }
        other => return Err(format!("`rows` must be a list or a dict, not `{other}`")),
    };
    let mut columns: Vec<&str> = Vec::new();
    for (column, _) in rows.iter().flatten() {
        if !columns.contains(&column.as_str()) {
            columns.push(column);
        }
    }
    let is_choice = names
        .iter()
        .all(|it| it.as_text().is_some_and(|it| columns.contains(&it)));
    let columns: Vec<Value> = match !names.is_empty() && is_choice {
        true => names.to_vec(),
        false => columns.into_iter().map(Value::from).collect(),
    };
    let count = Value::Int(rows.len() as i64);
    let map = |row: Vec<(String, Value)>| {
        let cells = row
            .into_iter()
            .map(|(column, cell)| (Value::Text(column), cell));
        Value::Map(
            cells
                .filter(|(column, _)| columns.contains(column))
                .collect(),
        )
    };
    let rows: Vec<_> = rows.into_iter().map(map).collect();
    Ok(Node::new(Role::Table, label)
        .with_value(rows)
        .with("columns", columns)
        .with("count", count))
}
