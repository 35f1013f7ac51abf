//! The stored values of a world, and the operations that change them.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use crate::{Fault, Value};

/// Identifies a row within its list for good.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RowId(pub u64);

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub id: RowId,
    /// Shared, so that a changed or filtered list costs no copy of the rows that it leaves alone.
    pub value: Arc<Value>,
}

impl Row {
    pub fn new(id: RowId, value: Value) -> Self {
        Self {
            id,
            value: Arc::new(value),
        }
    }

    /// Whether this is a record without the field.
    pub fn lacks(&self, field: &str) -> bool {
        matches!(*self.value, Value::Map(_)) && self.value.get(field).is_none()
    }
}

impl From<RowId> for Value {
    fn from(id: RowId) -> Self {
        Self::Int(id.0.cast_signed())
    }
}

impl RowId {
    /// The ids in a list of whole numbers.
    pub fn all_in(list: &Value) -> Vec<Self> {
        list.items().iter().filter_map(Self::of).collect()
    }

    pub fn of(number: &Value) -> Option<Self> {
        match number {
            Value::Int(id) => Some(Self(id.cast_unsigned())),
            _ => None,
        }
    }

    pub fn list(ids: impl IntoIterator<Item = Self>) -> Value {
        Value::List(ids.into_iter().map(Value::from).collect())
    }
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
        let items = items.map(|(value, id)| Row::new(RowId(id), value));
        Self {
            items: items.collect(),
            next_id,
        }
    }

    pub fn position(&self, id: RowId) -> Option<usize> {
        // Most lists only grow at the end, which leaves them in the order of their ids.
        let sorted = self.items.binary_search_by_key(&id, |row| row.id).ok();
        sorted.or_else(|| self.items.iter().position(|row| row.id == id))
    }

    pub fn get(&self, id: RowId) -> Option<&Row> {
        self.position(id).map(|position| &self.items[position])
    }

    /// The operations that add `values` at the end.
    pub fn appending(&self, values: Vec<Value>) -> impl Iterator<Item = Operation> + use<> {
        let places = (self.items.len() as u32..).zip(self.next_id.0..);
        let insert = |((at, id), value)| Operation::InsertRow(at, Row::new(RowId(id), value));
        places.zip(values).map(insert)
    }

    /// Returns `None` if the operation is not one on rows, or does not fit these.
    pub fn operate(&mut self, operation: &Operation) -> Option<()> {
        match operation {
            Operation::InsertRow(position, row) => {
                let taken = row.id < self.next_id && self.position(row.id).is_some();
                if taken || *position as usize > self.items.len() {
                    return None;
                }
                self.next_id = self.next_id.max(RowId(row.id.0.checked_add(1)?));
                self.items.insert(*position as usize, row.clone());
            }
            Operation::UpdateRow(row) => {
                let position = self.position(row.id)?;
                self.items[position] = row.clone();
            }
            Operation::RemoveRows(ids) => {
                let mut gone: HashSet<_> = ids.iter().collect();
                self.items.retain(|row| !gone.remove(&row.id));
                return gone.is_empty().then_some(());
            }
            Operation::OrderRows(ids) => {
                let places: HashMap<_, _> = ids.iter().zip(0..).collect();
                if ids.len() != self.items.len()
                    || !self.items.iter().all(|row| places.contains_key(&row.id))
                {
                    return None;
                }
                self.items.sort_by_cached_key(|row| places[&row.id]);
            }
            Operation::Put(_) | Operation::Clear | Operation::StartRows => return None,
        }
        Some(())
    }
}

/// What is stored under one name.
#[derive(Clone, Debug, PartialEq)]
pub enum Slot {
    Single(Value),
    Many(Arc<Rows>),
}

impl Slot {
    /// A list is stored by row, numbered from 1.
    pub fn of(value: Value) -> Self {
        match value {
            Value::List(items) => Self::Many(Arc::new(Rows::numbered(items))),
            single => Self::Single(single),
        }
    }

    pub fn rows(&self) -> Option<&Arc<Rows>> {
        match self {
            Self::Many(rows) => Some(rows),
            Self::Single(_) => None,
        }
    }

    /// The operations that store this from nothing.
    pub fn creation(&self) -> Vec<Operation> {
        match self {
            Self::Single(value) => vec![Operation::Put(value.clone())],
            Self::Many(rows) => {
                let inserts = (0..)
                    .zip(&rows.items)
                    .map(|(at, row)| Operation::InsertRow(at, row.clone()));
                std::iter::once(Operation::StartRows)
                    .chain(inserts)
                    .collect()
            }
        }
    }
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

impl Change {
    pub fn new(name: impl Into<String>, operation: Operation) -> Self {
        Self {
            name: name.into(),
            operation,
        }
    }

    /// Several operations on one slot.
    pub fn all(
        name: &str,
        operations: impl IntoIterator<Item = Operation>,
    ) -> impl Iterator<Item = Self> {
        operations
            .into_iter()
            .map(move |operation| Self::new(name, operation))
    }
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

    pub fn rows(&self, name: &str) -> Option<&Arc<Rows>> {
        self.0.get(name)?.rows()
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
                drop(self.0.insert(name.to_owned(), Slot::Single(value.clone())))
            }
            Operation::Clear => drop(self.0.remove(name)),
            Operation::StartRows => drop(
                self.0
                    .insert(name.to_owned(), Slot::of(Value::List(Vec::new()))),
            ),
            on_rows => match self.0.get_mut(name)? {
                Slot::Many(rows) => Arc::make_mut(rows).operate(on_rows)?,
                Slot::Single(_) => return None,
            },
        }
        Some(())
    }
}
