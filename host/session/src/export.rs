//! The rows of a table or a list, to be written to a file.

use std::collections::HashMap;

use diorama_data::Format;
use diorama_state::EventId;
use diorama_tree::{Node, Role, Row, Rows, Value, query};

use crate::{Error, World};

pub struct Exported {
    pub bytes: Vec<u8>,
    pub rows: usize,
    /// The rows that the table's search box hides.
    pub left_out: usize,
}

impl World {
    /// `target` is the name of a list, for all of it, or a table's id or label, for what it shows.
    /// Without one, the world must have only one table.
    pub async fn export_rows(
        &mut self,
        step: Option<EventId>,
        target: Option<&str>,
        format: Format,
    ) -> Result<Exported, Error> {
        let values = self.values(step).await?;
        if let Some(rows) = target.and_then(|name| values.state.rows(name)) {
            return Ok(of_list(rows, format));
        }
        let tree = match step {
            Some(step) => self.tree_at(step).await?,
            None => self.tree().await?,
        };
        let tables = || tree.walk().filter(|node| node.is(Role::Table));
        let named: Vec<_> = tables()
            .filter(|it| target.is_none_or(|target| it.id.0 == target || it.label == target))
            .collect();
        let lists = values.lists();
        let problem = match (&named[..], target, &lists[..]) {
            ([table], ..) => {
                return Ok(of_table(
                    table,
                    values
                        .state
                        .rows(&table.property("list").to_string())
                        .map(|it| &**it),
                    format,
                ));
            }
            ([], None, [only]) if let Some(rows) = values.state.rows(only) => {
                return Ok(of_list(rows, format));
            }
            ([], Some(target), _) => format!("there is no table or list `{target}`"),
            ([], None, _) => "the world shows no table".to_owned(),
            _ => "the world shows several tables".to_owned(),
        };
        Err(Error::WhichTable {
            problem,
            choices: lists
                .into_iter()
                .chain(tables().map(|it| it.id.0.clone()))
                .collect(),
        })
    }
}

fn of_list(list: &Rows, format: Format) -> Exported {
    let record = |row: &Row| match row.value.untagged() {
        Value::Map(fields) => Value::Map(
            fields
                .iter()
                .map(|(name, cell)| (name.to_string().into(), cell.clone()))
                .collect(),
        ),
        Value::List(cells) => Value::Map(
            (1..)
                .zip(cells)
                .map(|(at, cell)| (format!("Column {at}").into(), cell.clone()))
                .collect(),
        ),
        _ => Value::record([("Item", (*row.value).clone())]),
    };
    let rows = Rows::numbered(list.items.iter().map(record).collect()).items;
    let columns = query::compute(&rows, &vec!["columns".into()].into()).unwrap_or_default();
    let columns: Vec<_> = columns.items().iter().map(Value::to_string).collect();
    Exported {
        bytes: diorama_data::write(format, &columns, rows.iter().map(|row| &*row.value)),
        rows: rows.len(),
        left_out: 0,
    }
}

/// A table rounds away the last digits of numbers, so a stored number is taken from its list.
fn of_table(table: &Node, list: Option<&Rows>, format: Format) -> Exported {
    let stored: HashMap<_, _> = list
        .iter()
        .flat_map(|it| &it.items)
        .map(|row| (row.id, &*row.value))
        .collect();
    let exact = |row: &Row| {
        let cell = |name| {
            let shown = row.value.field(name);
            let is_rounded = |cell: &&Value| {
                cell.as_number()
                    .zip(shown.as_number())
                    .is_some_and(|(a, b)| (a - b).abs() <= a.abs() * 1e-11)
            };
            (
                name,
                stored
                    .get(&row.id)
                    .map(|it| it.field(name))
                    .filter(is_rounded)
                    .unwrap_or(shown)
                    .clone(),
            )
        };
        Value::record(table.columns().map(cell))
    };
    let rows: Vec<_> = table.rows().iter().map(exact).collect();
    let columns: Vec<_> = table.columns().map(str::to_owned).collect();
    let all = table
        .property("unsearched")
        .as_number()
        .map_or(rows.len(), |it| it as usize);
    Exported {
        bytes: diorama_data::write(format, &columns, rows.iter()),
        rows: rows.len(),
        left_out: all.saturating_sub(rows.len()),
    }
}
