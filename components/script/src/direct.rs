//! Actions that need no help from the program: on a table's rows and order, and closing a dialog.

use diorama_sdk::tree::{
    Action, Change, Fault, Node, Operation, Role, Row, RowId, TableAction, Value, typed,
};

use crate::page::Page;
use crate::pass::{Report, vanished};
use crate::stored::Stored;
use crate::{navigation, shown};

const SORT: &str = "sort/";
const SEARCH: &str = "search/";

/// Gives a table the order and the search that the user chose for it.
pub fn arrange(table: &mut Node, state: &Stored) {
    let stored = |start| {
        state
            .single(&format!("{start}{}", table.id))
            .cloned()
            .unwrap_or_default()
    };
    let (sort, search) = (stored(SORT), stored(SEARCH));
    if let [column, descending] = sort.items()
        && table.property("columns").items().contains(column)
    {
        table.set("sort", column.clone());
        table.set("descending", descending.clone());
    }
    table.set("search", search);
}

pub enum Direct {
    CloseDialog,
    Table(TableAction),
}

impl Direct {
    pub fn of(action: &Action) -> Option<Self> {
        match Page::role_in(&action.target)? {
            Role::Dialog => Some(Self::CloseDialog),
            Role::Table => match TableAction::of(action.value.as_ref()?)? {
                TableAction::Select(_) => None,
                other => Some(Self::Table(other)),
            },
            _ => None,
        }
    }

    /// Whether it changes rows, which the program may want to follow up.
    pub fn changes_rows(&self) -> bool {
        matches!(
            self,
            Self::Table(TableAction::Edit { .. } | TableAction::Delete(_))
        )
    }

    /// `draw` is called only if the changes depend on what the program shows.
    pub fn changes(
        self,
        action: &Action,
        state: &Stored,
        draw: impl FnOnce() -> Result<Report, Fault>,
    ) -> Result<Vec<Change>, Fault> {
        let view = |start, value: Option<Value>| {
            Ok(vec![Change::new(
                format!("{start}{}", action.target),
                value.map_or(Operation::Clear, Operation::Put),
            )])
        };
        let table = match self {
            Self::Table(TableAction::Sort(by)) => {
                return view(
                    SORT,
                    by.map(|(column, descending)| vec![column.into(), descending.into()].into()),
                );
            }
            Self::Table(TableAction::Search(text)) => {
                return view(SEARCH, (!text.is_empty()).then(|| text.into()));
            }
            Self::Table(table) => Some(table),
            Self::CloseDialog => None,
        };
        let drawn = draw()?;
        let node = drawn
            .tree
            .walk()
            .find(|it| it.id == action.target)
            .ok_or_else(|| vanished(action))?;
        let Some(table) = table else {
            let mut trail = navigation::trail(state);
            let left = trail
                .pop_if(|name| *name == node.label)
                .map(|_| navigation::store(trail));
            return Ok(left.into_iter().chain(shown::forget(state)).collect());
        };
        let list = node.property("list").to_string();
        let creation = drawn.initial.get(&list).map(|slot| slot.creation());
        let mut changes: Vec<_> = Change::all(&list, creation.unwrap_or_default()).collect();
        let state = state.after(&changes)?;
        let rows = |ids: &[RowId]| {
            let rows = state.rows(
                &list,
                Some(&vec!["ids".into(), RowId::list(ids.iter().copied())].into()),
            )?;
            match rows.is_empty() {
                true => Err(Fault::new(format!("that row is no longer in `{list}`"))),
                false => Ok(rows),
            }
        };
        let operation = match table {
            TableAction::Edit { row, column, text } => {
                let mut value = (*rows(&[row])?[0].value).clone();
                let unfit =
                    |expected| Fault::new(format!("`{column}` takes {expected}, not `{text}`"));
                let cell = cell_mut(&mut value, node, &column).ok_or_else(|| {
                    Fault::new(format!("`{column}` is worked out by the program"))
                })?;
                *cell = match cell {
                    Value::None if text.is_empty() => Ok(Value::None),
                    Value::None => typed::cell(&sample(&state, &list, &column), &text),
                    _ => typed::cell(cell, &text),
                }
                .map_err(unfit)?;
                Operation::UpdateRow(Row::new(row, value))
            }
            TableAction::Delete(ids) => {
                Operation::RemoveRows(rows(&ids)?.iter().map(|row| row.id).collect())
            }
            _ => return Ok(Vec::new()),
        };
        changes.push(Change::new(list, operation));
        Ok(changes)
    }
}

fn cell_mut<'v>(row: &'v mut Value, table: &Node, column: &str) -> Option<&'v mut Value> {
    if matches!(row, Value::Tagged(tag, _) if tag != "tuple") {
        return Some(row);
    }
    match row {
        Value::Map(fields) => fields
            .iter_mut()
            .find(|(key, _)| key.to_string() == column)
            .map(|(_, cell)| cell),
        Value::List(cells) => cells.get_mut(table.columns().position(|it| it == column)?),
        Value::Tagged(_, cells) => cell_mut(cells, table, column),
        single => Some(single),
    }
}

/// A value from the same column, to say what an empty cell should hold.
fn sample(state: &Stored, list: &str, column: &str) -> Value {
    let filled = vec!["where".into(), column.into(), "!=".into(), Value::None].into();
    let rows = state.rows(list, Some(&filled)).unwrap_or_default();
    rows.first()
        .map(|row| row.value.field(column).clone())
        .unwrap_or_default()
}
