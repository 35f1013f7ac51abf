//! Works out the row operations that turn a stored list into what the program left.

use std::collections::{BTreeSet, VecDeque};

use diorama_sdk::tree::{Operation, Row, RowId, Rows, Value};

use foldhash::{HashMap, HashMapExt};

use crate::values::Identity;

/// How many unclaimed rows a copy is compared with. It keeps the work linear in a long list.
const COPY_SEARCH: usize = 256;

/// The longest list of sample rows whose ids come from their content.
const NAMED_SAMPLES: usize = 1000;

/// What a person would call a row: its first text.
pub fn name(row: &Value) -> Option<&str> {
    match row.untagged() {
        Value::Map(fields) => fields.iter().find_map(|(_, field)| field.as_text()),
        Value::List(parts) => parts.iter().find_map(Value::as_text),
        other => other.as_text(),
    }
}

/// A program's initial rows. Their ids come from their names and not their positions, so that an
/// input stays with its row when the sample data is edited.
pub fn samples(values: Vec<Value>) -> Rows {
    let mut rows = Rows::numbered(values);
    if rows.items.len() <= NAMED_SAMPLES {
        let mut taken = BTreeSet::new();
        for row in &mut rows.items {
            let text = name(&row.value).map_or_else(|| row.value.to_string(), str::to_owned);
            // These ids are stored, so the hash must never change.
            let mut id = text
                .bytes()
                .fold(7, |hash, byte| (hash * 257 + u64::from(byte)) % 999_983)
                + 1;
            while !taken.insert(id) {
                id += 1;
            }
            row.id = RowId(id);
        }
        rows.next_id = RowId(taken.last().map_or(1, |last| last + 1));
    }
    rows
}

/// Returns the operations, and the positions in `items` of the rows that they write.
///
/// `own` is the row of the acted control. It is the one that goes when a list loses one of several
/// rows that are the same object.
pub fn difference(
    before: &Rows,
    identities_before: &[Identity],
    items: Vec<Value>,
    identities: &[Identity],
    own: Option<RowId>,
) -> (Vec<Operation>, Vec<usize>) {
    let origins = origins(before, identities_before, &items, identities, own);
    let mut operations = Vec::new();

    let mut survives = vec![false; before.items.len()];
    origins
        .iter()
        .flatten()
        .for_each(|old| survives[*old] = true);
    let removed = before
        .items
        .iter()
        .zip(survives)
        .filter(|(_, survives)| !survives);
    let removed: Vec<_> = removed.map(|(row, _)| row.id).collect();
    if !removed.is_empty() {
        operations.push(Operation::RemoveRows(removed));
    }
    if !origins.iter().flatten().is_sorted() {
        let order = origins.iter().flatten().map(|old| before.items[*old].id);
        operations.push(Operation::OrderRows(order.collect()));
    }

    let mut written = Vec::new();
    let mut next_id = before.next_id.0;
    for (position, (value, origin)) in items.into_iter().zip(origins).enumerate() {
        operations.push(match origin.map(|old| &before.items[old]) {
            Some(old) if *old.value == value => continue,
            Some(old) => Operation::UpdateRow(Row::new(old.id, value)),
            None => {
                let id = RowId(next_id);
                next_id += 1;
                Operation::InsertRow(position as u32, Row::new(id, value))
            }
        });
        written.push(position);
    }
    (operations, written)
}

/// For each item, the position of the row that it was: the same object, else an equal copy, else
/// a row of the same name, else the row that it replaced.
fn origins(
    before: &Rows,
    identities_before: &[Identity],
    items: &[Value],
    identities: &[Identity],
    own: Option<RowId>,
) -> Vec<Option<usize>> {
    let mut by_identity: HashMap<_, VecDeque<_>> = HashMap::new();
    for (old, identity) in identities_before.iter().enumerate() {
        by_identity.entry(identity).or_default().push_back(old);
    }
    if let Some(own) = before.items.iter().position(|row| Some(row.id) == own)
        && let Some(identity) = identities_before.get(own)
        && let Some(twins) = by_identity.get_mut(identity)
        && identities.iter().filter(|it| *it == identity).count() < twins.len()
    {
        twins.retain(|old| *old != own);
    }
    let claim = |at: usize| by_identity.get_mut(identities.get(at)?)?.pop_front();
    let mut origins: Vec<_> = (0..items.len()).map(claim).collect();

    let mut claimed = vec![false; before.items.len()];
    origins
        .iter()
        .flatten()
        .for_each(|old| claimed[*old] = true);
    let mut unclaimed: VecDeque<_> = (0..claimed.len()).filter(|old| !claimed[*old]).collect();
    let is_copy = |old: &Value, item: &Value| old == item;
    let is_namesake = |old: &Value, item: &Value| name(item).is_some() && name(old) == name(item);
    for is_same in [is_copy, is_namesake] {
        for (origin, item) in origins
            .iter_mut()
            .zip(items)
            .filter(|(origin, _)| origin.is_none())
        {
            let found = unclaimed
                .iter()
                .take(COPY_SEARCH)
                .position(|old| is_same(&before.items[*old].value, item));
            *origin = found.and_then(|found| unclaimed.remove(found));
        }
    }
    // One row under a new name was renamed, but many are another list.
    let is_replaced = |old: &&usize| unclaimed.len() == 1 || name(&items[**old]).is_none();
    if items.len() == before.items.len() {
        for old in unclaimed.iter().filter(is_replaced) {
            origins[*old].get_or_insert(*old);
        }
    }
    origins
}
