//! State variables during a pass: what each started as, and what the program made of it.

use std::borrow::Cow;
use std::collections::HashMap;

use diorama_sdk::tree::{Change, Operation, RowId, Rows, Slot, State, Value};
use monty_types::{MontyObject, ObjectRef};

use crate::rows;
use crate::values::{self, Identity};

struct Variable<'a> {
    /// Borrowed if it is stored; otherwise the program's initial value.
    before: Cow<'a, Slot>,
    /// Whether the log has `before`, or is about to.
    is_stored: bool,
    /// The Python objects of the rows in `before`.
    identities: Vec<Identity>,
}

pub struct Variables<'a> {
    state: &'a State,
    declared: HashMap<String, Variable<'a>>,
    rows_by_identity: HashMap<Identity, Vec<(String, RowId)>>,
    /// Initial values that drew on chance, and so are stored at once.
    fixed: Vec<Change>,
    writes: Vec<Change>,
}

impl<'a> Variables<'a> {
    pub fn new(state: &'a State) -> Self {
        Self {
            state,
            declared: HashMap::new(),
            rows_by_identity: HashMap::new(),
            fixed: Vec::new(),
            writes: Vec::new(),
        }
    }

    /// A tuple that holds the stored value, or is empty.
    pub fn stored(&self, name: &str) -> MontyObject {
        MontyObject::tuple(self.state.0.get(name).map(|slot| match slot {
            Slot::Single(value) => values::to_python(value),
            Slot::Many(rows) => {
                MontyObject::list(rows.items.iter().map(|row| values::to_python(&row.value)))
            }
        }))
    }

    pub fn declare(
        &mut self,
        name: String,
        by_chance: bool,
        initial: ObjectRef,
        identities: Vec<Identity>,
    ) -> Result<(), String> {
        let before = match self.state.0.get(&name) {
            Some(slot) => Cow::Borrowed(slot),
            None => Cow::Owned(match values::to_stored(&name, initial)? {
                Value::List(items) => Slot::Many(rows::samples(items)),
                value => Slot::Single(value),
            }),
        };
        if let Slot::Many(rows) = &*before {
            for (row, identity) in rows.items.iter().zip(&identities) {
                self.rows_by_identity
                    .entry(*identity)
                    .or_default()
                    .push((name.clone(), row.id));
            }
        }
        let was_stored = matches!(before, Cow::Borrowed(_));
        if by_chance && !was_stored {
            self.fixed.extend(changes(&name, creation(&before)));
        }
        let variable = Variable {
            before,
            is_stored: was_stored || by_chance,
            identities,
        };
        self.declared.insert(name, variable);
        Ok(())
    }

    /// The rows that are this Python object.
    pub fn rows_with(&self, identity: Identity) -> impl Iterator<Item = &(String, RowId)> {
        self.rows_by_identity.get(&identity).into_iter().flatten()
    }

    /// Takes the final value of a variable. Returns `None` if it is as before, and otherwise the
    /// positions of the rows that were written. `own_rows` are those of the acted control.
    pub fn keep(
        &mut self,
        name: &str,
        value: ObjectRef,
        identities: &[Identity],
        own_rows: &[(String, RowId)],
    ) -> Result<MontyObject, String> {
        let Some(variable) = self.declared.get(name) else {
            return Ok(MontyObject::none());
        };
        let mut operations = Vec::new();
        let mut written = Vec::new();
        match (&*variable.before, values::to_stored(name, value)?) {
            (Slot::Many(before), Value::List(items)) => {
                let own = own_rows
                    .iter()
                    .find(|(list, _)| list == name)
                    .map(|(_, id)| *id);
                (operations, written) =
                    rows::difference(before, &variable.identities, items, identities, own);
                if !operations.is_empty() && !variable.is_stored {
                    operations.splice(..0, creation(&variable.before));
                }
            }
            (Slot::Single(before), value) if *before == value => {}
            (_, Value::List(items)) => {
                written = (0..items.len()).collect();
                operations = creation(&Slot::Many(Rows::numbered(items)));
            }
            (_, value) => operations.push(Operation::Put(value)),
        }
        if operations.is_empty() {
            return Ok(MontyObject::none());
        }
        self.writes.extend(changes(name, operations));
        Ok(MontyObject::list(
            written.into_iter().map(|at| MontyObject::int(at as i64)),
        ))
    }

    /// The initial values that were fixed, and the program's writes.
    pub fn into_changes(self) -> (Vec<Change>, Vec<Change>) {
        (self.fixed, self.writes)
    }
}

/// The operations that store `slot` from nothing.
fn creation(slot: &Slot) -> Vec<Operation> {
    match slot {
        Slot::Single(value) => vec![Operation::Put(value.clone())],
        Slot::Many(rows) => {
            let inserts = (0..)
                .zip(&rows.items)
                .map(|(at, row)| Operation::InsertRow(at, row.clone()));
            std::iter::once(Operation::StartRows)
                .chain(inserts)
                .collect()
        }
    }
}

fn changes(name: &str, operations: Vec<Operation>) -> impl Iterator<Item = Change> {
    operations.into_iter().map(|operation| Change {
        name: name.to_owned(),
        operation,
    })
}
