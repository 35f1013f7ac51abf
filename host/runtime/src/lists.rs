//! Serves a surface the large lists of a world, which stay on the host.

use std::sync::Arc;

use diorama_tree::{Fault, Node, Operation, Role, Row, RowId, Rows, Slot, State, Value, query};

use crate::Pin;
use crate::bindings::storage::{self, LargeRows, Selection};
use crate::bindings::wire::Wire;
use crate::bindings::{lists, types};

/// A longer list reaches a surface as a selection.
const MAX_COPIED_ROWS: usize = 1000;

/// The rows of all selections in one call. Each takes 16 bytes, whatever it holds.
const MAX_SELECTED_ROWS: usize = 20_000_000;

/// The selections of the current call.
#[derive(Default)]
pub struct Lists {
    selections: Vec<Arc<Rows>>,
    size: usize,
}

impl Lists {
    /// Starts a call on `state`.
    pub fn lower(&mut self, state: &State) -> storage::State {
        *self = Self::default();
        let lower = |(name, slot): (&String, &Slot)| match slot {
            Slot::Many(rows) if rows.items.len() > MAX_COPIED_ROWS => {
                let large = LargeRows {
                    rows: self.hold(Arc::clone(rows)),
                    next_id: rows.next_id.0,
                };
                (name.clone(), storage::Slot::Large(large))
            }
            _ => (name.clone(), slot.lower()),
        };
        state
            .0
            .iter()
            .filter(|(name, _)| !Pin::is_slot(name))
            .map(lower)
            .collect()
    }

    /// Checks the tree that a call returned, and gives each table its rows.
    pub fn lift(&self, tree: types::Tree) -> Result<Node, Fault> {
        let mut tree = Node::lift(tree)?;
        tree.visit(&mut |node| {
            if node.is(Role::Table) {
                let number = node.property("selection").as_number();
                let rows = number.and_then(|number| self.selections.get(number as usize));
                node.fill_table(rows.map(|rows| &rows.items[..]));
            }
        });
        Ok(tree)
    }

    fn hold(&mut self, rows: Arc<Rows>) -> Selection {
        let selection = Selection {
            number: self.selections.len() as u32,
            count: rows.items.len() as u32,
        };
        self.selections.push(rows);
        selection
    }

    fn add(&mut self, rows: Rows) -> Result<Selection, Fault> {
        self.size += rows.items.capacity() + size_of::<Rows>();
        match self.size <= MAX_SELECTED_ROWS {
            true => Ok(self.hold(Arc::new(rows))),
            false => Err(Fault::new(
                "the program filters a large list too many times; use `group` in place of a loop",
            )),
        }
    }

    fn get(&self, selection: Selection) -> Result<&Rows, Fault> {
        let rows = self.selections.get(selection.number as usize);
        rows.map(|rows| &**rows)
            .ok_or_else(|| Fault::new("there is no such selection"))
    }
}

impl lists::Host for Lists {
    fn select(&mut self, rows: Selection, query: types::Value) -> Result<Selection, types::Fault> {
        let mut items = query::select(&self.get(rows)?.items, &Value::lift(query)?)?;
        items.shrink_to_fit();
        Ok(self.add(Rows {
            items,
            next_id: RowId(u64::MAX),
        })?)
    }

    fn compute(
        &mut self,
        rows: Selection,
        query: types::Value,
    ) -> Result<types::Value, types::Fault> {
        Ok(query::compute(&self.get(rows)?.items, &Value::lift(query)?)?.lower())
    }

    fn read(&mut self, rows: Selection) -> Result<Vec<storage::Row>, types::Fault> {
        Ok(self.get(rows)?.items.iter().map(Row::lower).collect())
    }

    fn apply(
        &mut self,
        rows: Selection,
        operations: Vec<storage::Operation>,
    ) -> Result<Selection, types::Fault> {
        let mut rows = self.get(rows)?.clone();
        for operation in operations {
            rows.operate(&Operation::lift(operation)?)
                .ok_or_else(|| Fault::new("an operation does not fit the rows"))?;
        }
        Ok(self.add(rows)?)
    }
}
