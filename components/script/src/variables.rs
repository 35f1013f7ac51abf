//! State variables during a pass: what each started as, and what the program made of it.

use std::collections::BTreeMap;
use std::sync::Arc;

use diorama_sdk::tree::{Change, Operation, RowId, Slot, Value};
use foldhash::{HashMap, HashMapExt};
use monty_types::unstable::{self, MontyNode};
use monty_types::{MontyObject, ObjectRef};

use crate::large::Large;
use crate::rows;
use crate::stored::Stored;
use crate::values::{self, Identity};

struct Variable {
    /// What is stored, or else the program's initial value.
    before: Slot,
    /// Whether the log has `before`, or is about to.
    is_stored: bool,
    /// The Python object, and those of the rows in `before`.
    identity: Identity,
    identities: Vec<Identity>,
}

impl Variable {
    /// A variable's final value, in which `...` stands for a row that is as it was.
    fn stored_form(
        &self,
        name: &str,
        value: ObjectRef,
        identities: &[Identity],
    ) -> Result<Value, String> {
        let is_known = |item: &ObjectRef| matches!(unstable::node(*item), MontyNode::Ellipsis);
        let (Some(before), Some(items)) = (
            self.before.rows(),
            value.items().filter(|items| items.iter().any(is_known)),
        ) else {
            return values::to_stored(name, value);
        };
        let old: HashMap<_, _> = self.identities.iter().zip(&before.items).collect();
        let form = |(item, identity): (ObjectRef, _)| match old
            .get(identity)
            .filter(|_| is_known(&item))
        {
            Some(row) => Ok((*row.value).clone()),
            None => values::to_stored(name, item),
        };
        items
            .into_iter()
            .zip(identities)
            .map(form)
            .collect::<Result<_, _>>()
            .map(Value::List)
    }
}

pub struct Variables<'a> {
    state: &'a Stored,
    /// A large list is among these only once it has been taken over.
    declared: HashMap<String, Variable>,
    large: HashMap<String, Large>,
    rows_by_identity: HashMap<Identity, Vec<(String, RowId)>>,
    /// Rows that join `rows_by_identity` when it is first needed, which in most programs is never.
    unindexed: Vec<(String, Vec<(Identity, RowId)>)>,
    /// Initial values that drew on chance, and so are stored at once.
    fixed: Vec<Change>,
    writes: Vec<Change>,
}

/// What became of the variables in a pass.
pub struct Kept {
    /// The values of variables that follow the program, since nothing is stored for them.
    pub initial: BTreeMap<String, Slot>,
    pub fixed: Vec<Change>,
    pub writes: Vec<Change>,
}

fn positions(positions: impl Iterator<Item = usize>) -> MontyObject {
    MontyObject::list(positions.map(|at| MontyObject::int(at as i64)))
}

impl<'a> Variables<'a> {
    pub fn new(state: &'a Stored) -> Self {
        let large = state
            .large
            .iter()
            .map(|(name, rows)| (name.clone(), Large::new(*rows)));
        Self {
            state,
            declared: HashMap::new(),
            large: large.collect(),
            rows_by_identity: HashMap::new(),
            unindexed: Vec::new(),
            fixed: Vec::new(),
            writes: Vec::new(),
        }
    }

    /// A tuple that holds the stored value, or is empty.
    pub fn stored(&self, name: &str) -> MontyObject {
        MontyObject::tuple(self.state.small.0.get(name).map(|slot| match slot {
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
        identity: Identity,
        identities: Vec<Identity>,
    ) -> Result<(), String> {
        let stored = self.state.small.0.get(&name);
        let before = match stored {
            Some(slot) => slot.clone(),
            None => match values::to_stored(&name, initial)? {
                Value::List(items) => Slot::Many(Arc::new(rows::samples(items))),
                value => Slot::Single(value),
            },
        };
        if let Slot::Many(rows) = &before {
            let ids = rows.items.iter().map(|row| row.id);
            self.unindexed
                .push((name.clone(), identities.iter().copied().zip(ids).collect()));
        }
        if by_chance && stored.is_none() {
            self.fixed.extend(Change::all(&name, before.creation()));
        }
        let is_stored = stored.is_some() || by_chance;
        self.declared.insert(
            name,
            Variable {
                before,
                is_stored,
                identity,
                identities,
            },
        );
        Ok(())
    }

    pub fn large(&mut self, name: &str) -> Result<&mut Large, String> {
        self.large
            .get_mut(name)
            .ok_or_else(|| format!("`{name}` is no large list"))
    }

    /// Learns which objects the program made of the rows that it last read from a large list.
    pub fn identify(&mut self, name: &str, identities: Vec<Identity>) -> Result<(), String> {
        let ids = std::mem::take(&mut self.large(name)?.last_read);
        self.unindexed
            .push((name.to_owned(), identities.into_iter().zip(ids).collect()));
        Ok(())
    }

    /// Declares a large list that the program has read, so that it is kept as a small one is.
    pub fn take_over(
        &mut self,
        name: &str,
        identity: Identity,
        identities: Vec<Identity>,
    ) -> Result<(), String> {
        let before = Slot::Many(Arc::new(self.large(name)?.take_whole()?));
        self.declared.insert(
            name.to_owned(),
            Variable {
                before,
                is_stored: true,
                identity,
                identities,
            },
        );
        Ok(())
    }

    /// The rows that are this Python object.
    pub fn rows_with(&mut self, identity: Identity) -> &[(String, RowId)] {
        for (name, rows) in self.unindexed.drain(..) {
            // A row of a large list is reported each time that it is read.
            let may_recur = self.large.contains_key(&name);
            for (identity, id) in rows {
                let (known, row) = (
                    self.rows_by_identity.entry(identity).or_default(),
                    (name.clone(), id),
                );
                if !may_recur || known.len() > 1 || known.first() != Some(&row) {
                    known.push(row);
                }
            }
        }
        self.rows_by_identity
            .get(&identity)
            .map_or(&[], Vec::as_slice)
    }

    /// The state list that a Python list is or takes all its rows from, and the ids of those rows.
    pub fn list_of(
        &mut self,
        identity: Identity,
        identities: &[Identity],
        are_records: bool,
    ) -> Option<(String, Vec<RowId>)> {
        let is_same = |it: &Variable| it.identity == identity && it.identities == identities;
        if let Some((name, variable)) = self.declared.iter().find(|(_, it)| is_same(it)) {
            return Some((
                name.clone(),
                variable
                    .before
                    .rows()?
                    .items
                    .iter()
                    .map(|row| row.id)
                    .collect(),
            ));
        }
        // Equal numbers and texts are one object, which says nothing of where they came from.
        let (name, _) = self
            .rows_with(*identities.first().filter(|_| are_records)?)
            .first()?
            .clone();
        let id = |identity: &Identity| {
            Some(
                self.rows_with(*identity)
                    .iter()
                    .find(|(list, _)| *list == name)?
                    .1,
            )
        };
        let ids = identities.iter().map(id).collect::<Option<_>>()?;
        Some((name, ids))
    }

    /// Takes the final values of the rows that were read from a large list. Returns the positions
    /// of those that changed.
    pub fn keep_rows(
        &mut self,
        name: &str,
        ids: ObjectRef,
        rows: ObjectRef,
    ) -> Result<MontyObject, String> {
        let large = self.large(name)?;
        let (changed, rows): (Vec<_>, Vec<_>) = large.changed(name, ids, rows)?.into_iter().unzip();
        let operations = std::mem::take(&mut large.appended)
            .into_iter()
            .chain(rows.into_iter().map(Operation::UpdateRow));
        self.writes.extend(Change::all(name, operations));
        Ok(positions(changed.into_iter()))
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
        match (
            &variable.before,
            variable.stored_form(name, value, identities)?,
        ) {
            (Slot::Many(before), Value::List(items)) => {
                let own = own_rows
                    .iter()
                    .find(|(list, _)| list == name)
                    .map(|(_, id)| *id);
                (operations, written) =
                    rows::difference(before, &variable.identities, items, identities, own);
                if let Some(large) = self.large.get_mut(name) {
                    operations.splice(..0, large.appended.drain(..));
                } else if !operations.is_empty() && !variable.is_stored {
                    operations.splice(..0, variable.before.creation());
                }
            }
            (Slot::Single(before), value) if *before == value => {}
            (_, value) => {
                if let Value::List(items) = &value {
                    written = (0..items.len()).collect();
                }
                operations = Slot::of(value).creation();
            }
        }
        if operations.is_empty() {
            return Ok(MontyObject::none());
        }
        self.writes.extend(Change::all(name, operations));
        Ok(positions(written.into_iter()))
    }

    pub fn finish(self) -> Kept {
        let unstored = self.declared.into_iter().filter(|(name, _)| {
            !self.state.small.0.contains_key(name) && !self.large.contains_key(name)
        });
        Kept {
            initial: unstored.map(|(name, it)| (name, it.before)).collect(),
            fixed: self.fixed,
            writes: self.writes,
        }
    }
}
