//! The changes that lead from one state to another.

use std::collections::HashMap;
use std::sync::Arc;

use crate::{Change, Operation, Rows, Slot, State};

impl State {
    pub fn changes_to(&self, after: &Self) -> Vec<Change> {
        let gone = self.0.keys().filter(|name| !after.0.contains_key(*name));
        let mut changes: Vec<_> = gone
            .map(|name| Change::new(name, Operation::Clear))
            .collect();
        for (name, slot) in &after.0 {
            let operations = match (self.0.get(name), slot) {
                (Some(Slot::Many(old)), Slot::Many(new)) if Arc::ptr_eq(old, new) => continue,
                (Some(Slot::Many(old)), Slot::Many(new)) => old.operations_to(new),
                (Some(old), new) if old == new => continue,
                (_, new) => new.creation(),
            };
            changes.extend(Change::all(name, operations));
        }
        changes
    }
}

impl Rows {
    fn operations_to(&self, after: &Self) -> Vec<Operation> {
        let mut old: HashMap<_, _> = self
            .items
            .iter()
            .enumerate()
            .map(|(at, row)| (row.id, at))
            .collect();
        let mut kept = Vec::new();
        let mut writes = Vec::new();
        for (at, row) in (0..).zip(&after.items) {
            let Some(was_at) = old.remove(&row.id) else {
                writes.push(Operation::InsertRow(at, row.clone()));
                continue;
            };
            kept.push(was_at);
            let was = &self.items[was_at].value;
            if !Arc::ptr_eq(was, &row.value) && *was != row.value {
                writes.push(Operation::UpdateRow(row.clone()));
            }
        }
        let removed = self
            .items
            .iter()
            .map(|row| row.id)
            .filter(|id| old.contains_key(id));
        let removal = (!old.is_empty()).then(|| Operation::RemoveRows(removed.collect()));
        let order = kept.iter().map(|at| self.items[*at].id);
        let ordering = (!kept.is_sorted()).then(|| Operation::OrderRows(order.collect()));
        removal.into_iter().chain(ordering).chain(writes).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Row, RowId};

    fn list(rows: &[(u64, &str)]) -> State {
        let items = rows
            .iter()
            .map(|(id, text)| Row::new(RowId(*id), (*text).into()))
            .collect();
        let rows = Rows {
            items,
            next_id: RowId(9),
        };
        State([("list".to_owned(), Slot::Many(Arc::new(rows)))].into())
    }

    #[test]
    fn rows_that_went_moved_changed_and_came_are_each_one_operation() {
        let mut before = list(&[(1, "a"), (2, "b"), (3, "c"), (4, "d")]);
        let after = list(&[(4, "d"), (7, "new"), (1, "A"), (3, "c")]);
        let changes = before.changes_to(&after);
        before.apply(&changes).unwrap();
        assert_eq!((before, changes.len()), (after, 4));
    }
}
