//! What differs between two points of a history, and bringing part of one into the present.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use diorama_state::{EventId, Kind};
use diorama_tree::{Change, Operation, Row, RowId, Rows, Slot, State, Value, style};
use similar::TextDiff;

use crate::change::Plan;
use crate::{Error, Origin, World};

/// A value, or one row of a list, that is not the same at two points.
#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    pub name: String,
    pub row: Option<RowId>,
    pub before: Option<Arc<Value>>,
    pub after: Option<Arc<Value>>,
}

#[derive(Clone, Debug)]
pub struct Comparison {
    pub from: EventId,
    pub to: EventId,
    /// A unified diff, or nothing if the programs are the same.
    pub program: String,
    pub values: Vec<Difference>,
}

/// A part of a world at some point.
#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Program,
    /// A value or a whole list, and the name that it is to have.
    Value {
        name: String,
        into: String,
    },
    Row {
        list: String,
        id: RowId,
    },
    /// A field of each row, and the name that it is to have.
    Field {
        list: String,
        field: String,
        into: String,
    },
}

fn differences(before: &State, after: &State) -> Vec<Difference> {
    let names: BTreeSet<_> = before.0.keys().chain(after.0.keys()).collect();
    let mut names: Vec<_> = names
        .into_iter()
        .filter(|name| !name.contains('/') || name.starts_with("input/") || *name == style::SLOT)
        .collect();
    names.sort_by_key(|name| name.contains('/'));
    let mut found = Vec::new();
    for name in names {
        let mut add = |row, before: Option<Arc<Value>>, after: Option<Arc<Value>>| {
            found.extend((before != after).then(|| Difference {
                name: name.clone(),
                row,
                before,
                after,
            }));
        };
        let [old, new] = [before, after].map(|state| state.single(name).cloned().map(Arc::new));
        add(None, old, new);
        let [old, new] =
            [before, after].map(|state| state.rows(name).map_or(&[][..], |rows| &rows.items));
        let mut unmatched: HashMap<_, _> = new.iter().map(|row| (row.id, &row.value)).collect();
        for row in old {
            add(
                Some(row.id),
                Some(Arc::clone(&row.value)),
                unmatched.remove(&row.id).cloned(),
            );
        }
        for row in new.iter().filter(|row| unmatched.contains_key(&row.id)) {
            add(Some(row.id), None, Some(Arc::clone(&row.value)));
        }
    }
    found
}

/// Tells whether a row id means the same row at another point as it does now. Two branches give
/// the same ids to the different rows that they add.
struct Kinship {
    /// The rows that were there before the points parted.
    shared: HashSet<RowId>,
}

impl Kinship {
    fn is_same(&self, then: &Row, now: &Row) -> bool {
        self.shared.contains(&then.id) || then.value == now.value
    }

    /// Puts a row back as it was: in place of itself, or after the row that it followed.
    fn restoring(&self, then: &Rows, row: &Row, now: &Rows) -> Operation {
        if now.get(row.id).is_some_and(|it| self.is_same(row, it)) {
            return Operation::UpdateRow(row.clone());
        }
        let places: HashMap<_, _> = now
            .items
            .iter()
            .zip(1..)
            .map(|(row, after)| (row.id, after))
            .collect();
        let earlier = &then.items[..then.position(row.id).unwrap_or(0)];
        let position = earlier
            .iter()
            .rev()
            .find_map(|it| places.get(&it.id))
            .copied()
            .unwrap_or(0);
        let is_own = !places.contains_key(&row.id) && self.shared.contains(&row.id);
        Operation::InsertRow(
            position,
            Row {
                id: if is_own { row.id } else { now.next_id },
                value: Arc::clone(&row.value),
            },
        )
    }
}

impl World {
    pub async fn compare(&mut self, from: EventId, to: EventId) -> Result<Comparison, Error> {
        let (before, after) = (self.values(Some(from)).await?, self.values(Some(to)).await?);
        let (old, new) = (self.program_at(from)?, self.program_at(to)?);
        let program = TextDiff::from_lines(&old, &new)
            .unified_diff()
            .context_radius(2)
            .missing_newline_hint(false)
            .to_string();
        Ok(Comparison {
            from,
            to,
            program,
            values: differences(&before.state, &after.state),
        })
    }

    pub fn program_at(&self, step: EventId) -> Result<String, Error> {
        Ok(self
            .log
            .blob(&self.log.event(step)?.program.unwrap_or_default())?)
    }

    /// Makes a part of the present what it was after `step`, as one undoable step. All else stays.
    pub async fn bring(&mut self, step: EventId, part: &Part) -> Result<(), Error> {
        let name = match part {
            Part::Program => {
                let origin = Origin::Earlier(self.program_at(step)?, step);
                return self.edit(origin).await.map(drop);
            }
            Part::Value { name, .. }
            | Part::Row { list: name, .. }
            | Part::Field { list: name, .. } => name,
        };
        self.refresh().await?;
        let then = self.values(Some(step)).await?.state;
        let parted = self
            .values(Some(self.log.common_step(step, self.head.event)?))
            .await?
            .state;
        let kinship = Kinship {
            shared: parted
                .rows(name)
                .iter()
                .flat_map(|rows| &rows.items)
                .map(|row| row.id)
                .collect(),
        };
        let missing = |what: String| Error::NothingToBring { what, step };
        let slot = then.0.get(name);
        let rows = || {
            slot.and_then(Slot::rows)
                .ok_or_else(|| missing(format!("list `{name}`")))
        };
        self.change(Kind::Bring, |values| {
            let now = || {
                values.state.rows(name).ok_or_else(|| Error::NoSuchList {
                    name: name.clone(),
                    lists: values.lists(),
                })
            };
            let (what, changes) = match part {
                Part::Row { id, .. } => {
                    let row = rows()?
                        .get(*id)
                        .ok_or_else(|| missing(format!("row {} in `{name}`", id.0)))?;
                    (
                        row.value.title().to_string(),
                        vec![Change::new(name, kinship.restoring(rows()?, row, now()?))],
                    )
                }
                Part::Field { field, into, .. } => {
                    let old: HashMap<_, _> =
                        rows()?.items.iter().map(|row| (row.id, row)).collect();
                    let update = |row: &Row| {
                        let cell = old
                            .get(&row.id)
                            .filter(|old| kinship.is_same(old, row))?
                            .value
                            .get(field)?;
                        let mut value = (*row.value).clone();
                        value.set_field(into, cell.clone());
                        Some(Operation::UpdateRow(Row::new(row.id, value)))
                    };
                    let changes: Vec<_> =
                        Change::all(name, now()?.items.iter().filter_map(update)).collect();
                    changes
                        .first()
                        .ok_or_else(|| missing(format!("field `{field}` in `{name}`")))?;
                    (format!("{field} as {into}"), changes)
                }
                Part::Value { into, .. }
                    if slot.is_none()
                        && into.contains('/')
                        && values.state.0.contains_key(into) =>
                {
                    (into.clone(), vec![Change::new(into, Operation::Clear)])
                }
                Part::Value { into, .. } => {
                    let slot = slot.ok_or_else(|| missing(format!("value `{name}`")))?;
                    let only = |slot: Option<&Slot>| {
                        State(
                            slot.map(|it| (into.clone(), it.clone()))
                                .into_iter()
                                .collect(),
                        )
                    };
                    let what = if name == into {
                        name.clone()
                    } else {
                        format!("{name} as {into}")
                    };
                    (
                        what,
                        only(values.state.0.get(into)).changes_to(&only(Some(slot))),
                    )
                }
                Part::Program => unreachable!("a program is brought by an edit"),
            };
            Ok(Plan::new(
                format!("Bring back {what:.60} from step {step}"),
                changes,
            ))
        })
        .await
    }
}
