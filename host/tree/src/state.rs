//! The stored values of a world, and the operations that change them.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::{Fault, Value};

/// Identifies a row within its list for good.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RowId(pub u64);

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub id: RowId,
    pub value: Value,
}

/// A list that is stored, and changes, by row.
#[derive(Clone, Debug, PartialEq)]
pub struct Rows {
    pub items: Vec<Row>,
    /// The lowest id that the list has not used.
    pub next_id: RowId,
}

impl Rows {
    /// A list whose rows are numbered from 1.
    pub fn numbered(values: Vec<Value>) -> Self {
        let next_id = RowId(values.len() as u64 + 1);
        let items = values.into_iter().zip(1..);
        let items = items.map(|(value, id)| Row {
            id: RowId(id),
            value,
        });
        Self {
            items: items.collect(),
            next_id,
        }
    }
}

/// What is stored under one name.
#[derive(Clone, Debug, PartialEq)]
pub enum Slot {
    Single(Value),
    Many(Rows),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Operation {
    Put(Value),
    Clear,
    /// Makes the slot an empty list.
    StartRows,
    /// Inserts a row at this position.
    InsertRow(u32, Row),
    UpdateRow(Row),
    RemoveRows(Vec<RowId>),
    /// Gives the ids of all rows in their new order.
    OrderRows(Vec<RowId>),
}

/// An operation on the slot of this name.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub name: String,
    pub operation: Operation,
}

/// Everything that a world has stored.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct State(pub BTreeMap<String, Slot>);

impl State {
    /// The value under `name`, unless that is missing or a list of rows.
    pub fn single(&self, name: &str) -> Option<&Value> {
        match self.0.get(name)? {
            Slot::Single(value) => Some(value),
            Slot::Many(_) => None,
        }
    }

    /// The number of single values and rows.
    pub fn size(&self) -> usize {
        let size = |slot: &Slot| match slot {
            Slot::Single(_) => 1,
            Slot::Many(rows) => rows.items.len(),
        };
        self.0.values().map(size).sum()
    }

    /// Applies changes in order. After a fault, those before it remain applied.
    pub fn apply(&mut self, changes: &[Change]) -> Result<(), Fault> {
        for Change { name, operation } in changes {
            self.operate(name, operation).ok_or_else(|| {
                Fault::new(format!("a change to `{name}` does not fit the stored rows"))
            })?;
        }
        Ok(())
    }

    fn operate(&mut self, name: &str, operation: &Operation) -> Option<()> {
        match operation {
            Operation::Put(value) => {
                self.0.insert(name.to_owned(), Slot::Single(value.clone()));
            }
            Operation::Clear => {
                self.0.remove(name);
            }
            Operation::StartRows => {
                self.0
                    .insert(name.to_owned(), Slot::Many(Rows::numbered(Vec::new())));
            }
            Operation::InsertRow(position, row) => {
                let rows = self.rows(name)?;
                let taken = row.id < rows.next_id && rows.items.iter().any(|old| old.id == row.id);
                if taken || *position as usize > rows.items.len() {
                    return None;
                }
                rows.next_id = rows.next_id.max(RowId(row.id.0.checked_add(1)?));
                rows.items.insert(*position as usize, row.clone());
            }
            Operation::UpdateRow(row) => {
                let rows = self.rows(name)?;
                // Most lists only grow at the end, which leaves them in the order of their ids.
                let sorted = rows.items.binary_search_by_key(&row.id, |old| old.id).ok();
                let index =
                    sorted.or_else(|| rows.items.iter().position(|old| old.id == row.id))?;
                rows.items[index] = row.clone();
            }
            Operation::RemoveRows(ids) => {
                let mut gone: HashSet<_> = ids.iter().collect();
                self.rows(name)?.items.retain(|row| !gone.remove(&row.id));
                return gone.is_empty().then_some(());
            }
            Operation::OrderRows(ids) => {
                let items = &mut self.rows(name)?.items;
                let places: HashMap<_, _> = ids.iter().zip(0..).collect();
                if ids.len() != items.len() || !items.iter().all(|row| places.contains_key(&row.id))
                {
                    return None;
                }
                items.sort_by_cached_key(|row| places[&row.id]);
            }
        }
        Some(())
    }

    fn rows(&mut self, name: &str) -> Option<&mut Rows> {
        match self.0.get_mut(name)? {
            Slot::Many(rows) => Some(rows),
            Slot::Single(_) => None,
        }
    }
}
