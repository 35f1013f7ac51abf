//! Tables: the many shapes of their data, and the stored rows behind them.

use diorama_sdk::tree::{Node, Role, RowId, Value};
use monty_types::MontyObject;

use super::{Arguments, Returned};
use crate::pass::Pass;
use crate::{large, rows, values};

/// Returns what is selected: positions in a list, and row ids in a selection of a large one.
pub fn table(pass: &mut Pass, arguments: &Arguments) -> Returned {
    let label = arguments.text("label")?.to_string();
    let names = arguments.optional("columns")?;
    let select = match arguments.optional("select")? {
        Value::None | Value::Bool(false) => None,
        Value::Text(how) if how.starts_with('m') => Some("many"),
        _ => Some("one"),
    };
    let object = |name| arguments.objects(name).next();
    let (node, list, ids) = match object("_rows").and_then(large::selection) {
        Some(selection) => {
            let columns = chosen_columns(
                arguments.optional("_fields")?.items().to_vec(),
                names.items(),
            );
            let node = Node::new(Role::Table, label)
                .with_value(Vec::new())
                .with("columns", columns);
            (
                node.with("selection", selection.number as usize),
                Some(arguments.label("_list")?),
                None,
            )
        }
        None => {
            let data = arguments.required("rows")?;
            let are_records = matches!(data.items().first(), Some(Value::Map(_) | Value::List(_)));
            let stored = object("_identity")
                .zip(object("_identities"))
                .and_then(|(list, rows)| {
                    pass.variables.list_of(
                        values::identity(list),
                        &values::identities(rows),
                        are_records,
                    )
                });
            let node = table_node(label, data, names.items())?;
            let (list, ids) = stored.unzip();
            // Rows that the program works out are known by their first text.
            let named = || {
                rows::samples(node.value.items().to_vec())
                    .items
                    .iter()
                    .map(|row| row.id)
                    .collect()
            };
            let ids = ids.or_else(|| select.map(|_| named()));
            (
                node.with("row_ids", ids.clone().map(RowId::list)),
                list,
                ids,
            )
        }
    };
    let is_editable = list.is_some() && arguments.flag("editable") != Some(false);
    let node = node
        .with("list", list)
        .with("editable", is_editable.then_some(true))
        .with("select", select);
    let (node, mut selected) = pass.table(node);
    let Some(select) = select else {
        return Ok(MontyObject::none());
    };
    let positions: Vec<_> = match &ids {
        Some(ids) => (0..)
            .zip(ids)
            .filter(|(_, id)| selected.contains(id))
            .map(|(at, _)| at)
            .collect(),
        None => selected.iter().map(|id| id.0.cast_signed()).collect(),
    };
    selected.retain(|id| ids.as_ref().is_none_or(|ids| ids.contains(id)));
    node.set("selected", RowId::list(selected));
    let mut positions = positions.into_iter().map(MontyObject::int);
    Ok(match select {
        "many" => MontyObject::list(positions),
        _ => positions.next().unwrap_or_else(MontyObject::none),
    })
}

/// The columns that the program names, if they all exist.
fn chosen_columns(all: Vec<Value>, names: &[Value]) -> Vec<Value> {
    match !names.is_empty() && (all.is_empty() || names.iter().all(|it| all.contains(it))) {
        true => names.to_vec(),
        false => all,
    }
}

/// Rows as maps from the names of their columns.
pub fn table_node(label: String, data: Value, names: &[Value]) -> Result<Node, String> {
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
    let columns = chosen_columns(columns.into_iter().map(Value::from).collect(), names);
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
        .with("columns", columns))
}
