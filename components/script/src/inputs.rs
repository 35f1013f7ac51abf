//! Where the values of inputs are stored, and when they give way to the program's.

use std::collections::BTreeSet;

use diorama_sdk::tree::{Change, NodeId, Operation, Value};

use crate::page::Page;
use crate::stored::Stored;

/// The starts of the names under which an input has its value, the value that state last gave it,
/// and, outside the file, a password.
const INPUT: &str = "input/";
const GIVEN: &str = "given/";
const SECRET: &str = "secret/";

pub fn secret<'a>(state: &'a Stored, id: &NodeId) -> &'a str {
    let typed = state.single(&[SECRET, &id.0].concat());
    typed.and_then(Value::as_text).unwrap_or_default()
}

/// The value that the user gave an input, if it still stands. `given` is the program's value, which
/// the input `follows` if it comes from state. `set` is the value of an action on the input.
pub fn resolve<'a>(
    state: &'a Stored,
    id: &NodeId,
    given: &Value,
    follows: bool,
    set: Option<&'a Value>,
    changes: &mut Vec<Change>,
) -> Option<&'a Value> {
    let name = |start| [start, id.0.as_str()].concat();
    let mut change = |start, operation| changes.push(Change::new(name(start), operation));
    let value = state.single(&name(INPUT));
    if set.is_none() && (!follows || value.is_none()) {
        return value;
    }
    let last_given = state.single(&name(GIVEN));
    if let Some(set) = set {
        change(INPUT, Operation::Put(set.clone()));
        if follows {
            change(GIVEN, Operation::Put(given.clone()));
        } else if last_given.is_some() {
            change(GIVEN, Operation::Clear);
        }
        return Some(set);
    }
    match last_given {
        Some(last) if last != given => {
            change(INPUT, Operation::Clear);
            change(GIVEN, Operation::Clear);
            return None;
        }
        Some(_) => {}
        None => change(GIVEN, Operation::Put(given.clone())),
    }
    value
}

/// The changes that make an input forget what the user gave it.
pub fn clear(state: &Stored, id: &NodeId) -> impl Iterator<Item = Change> {
    let names = [INPUT, GIVEN, SECRET].map(|start| [start, &id.0].concat());
    names
        .into_iter()
        .filter(|name| state.single(name).is_some())
        .map(|name| Change::new(name, Operation::Clear))
}

/// The state as if no input had been touched.
pub fn untouched(state: &Stored) -> Stored {
    let mut untouched = state.clone();
    untouched.small.0.retain(|name, _| !name.contains('/'));
    untouched
}

/// Clears the inputs of rows that `writes` remove.
pub fn orphaned(state: &Stored, bookkeeping: &[Change], writes: &[Change]) -> Vec<Change> {
    let mut removed = BTreeSet::new();
    for change in writes {
        if let Operation::RemoveRows(ids) = &change.operation {
            removed.extend(ids.iter().map(|id| Page::row_key(&change.name, *id)));
        }
    }
    if removed.is_empty() {
        return Vec::new();
    }
    let names = state
        .small
        .0
        .keys()
        .chain(bookkeeping.iter().map(|change| &change.name));
    let orphans = names.filter(|name| Page::row_keys(name).any(|key| removed.contains(key)));
    orphans
        .map(|name| Change::new(name, Operation::Clear))
        .collect()
}
