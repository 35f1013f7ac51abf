//! A world's state as this surface sees it: most of it here, and large lists with the host.

use std::collections::BTreeMap;

use diorama_sdk::storage::{self, LargeRows};
use diorama_sdk::surface::lists;
use diorama_sdk::tree::{Change, Fault, Operation, Row, Slot, State, Value};
use diorama_sdk::wire::Wire;

#[derive(Clone, Default)]
pub struct Stored {
    pub small: State,
    pub large: BTreeMap<String, LargeRows>,
}

impl Stored {
    pub fn lift(flat: storage::State) -> Result<Self, Fault> {
        let mut stored = Self::default();
        for (name, slot) in flat {
            match slot {
                storage::Slot::Large(rows) => drop(stored.large.insert(name, rows)),
                slot => drop(stored.small.0.insert(name, Slot::lift(slot)?)),
            }
        }
        Ok(stored)
    }

    pub fn single(&self, name: &str) -> Option<&Value> {
        self.small.single(name)
    }

    /// The rows of a list of any size that a query picks, or all of them.
    pub fn rows(&self, name: &str, query: Option<&Value>) -> Result<Vec<Row>, Fault> {
        match (self.large.get(name), self.small.rows(name), query) {
            (Some(large), _, None) => Wire::lift(lists::read(large.rows)?),
            (Some(large), _, Some(query)) => {
                Wire::lift(lists::read(lists::select(large.rows, &query.lower())?)?)
            }
            (_, Some(rows), Some(query)) => diorama_sdk::tree::query::select(&rows.items, query),
            (_, rows, _) => Ok(rows.map(|rows| rows.items.clone()).unwrap_or_default()),
        }
    }

    pub fn apply(&mut self, changes: &[Change]) -> Result<(), Fault> {
        for run in changes.chunk_by(|a, b| a.name == b.name) {
            let is_replaced = matches!(
                run[0].operation,
                Operation::Put(_) | Operation::Clear | Operation::StartRows
            );
            match self.large.get_mut(&run[0].name) {
                Some(large) if !is_replaced => operate(large, run.iter().map(|it| &it.operation))?,
                _ => {
                    self.large.remove(&run[0].name);
                    self.small.apply(run)?;
                }
            }
        }
        Ok(())
    }

    pub fn after(&self, changes: &[Change]) -> Result<Self, Fault> {
        let mut after = self.clone();
        after.apply(changes)?;
        Ok(after)
    }
}

pub fn operate<'a>(
    large: &mut LargeRows,
    operations: impl Iterator<Item = &'a Operation>,
) -> Result<(), Fault> {
    let mut flat = Vec::new();
    for operation in operations {
        if let Operation::InsertRow(_, row) = operation {
            large.next_id = large.next_id.max(row.id.0 + 1);
        }
        flat.push(operation.lower());
    }
    large.rows = lists::apply(large.rows, &flat)?;
    Ok(())
}
