//! The prelude's calls about large lists, and its queries on lists of any size.

use std::collections::HashMap;
use std::sync::Arc;

use diorama_sdk::storage::{LargeRows, Selection};
use diorama_sdk::surface::lists;
use diorama_sdk::tree::{Fault, Operation, Row, RowId, Rows, Value, query};
use diorama_sdk::wire::Wire;
use monty_types::{MontyObject, ObjectRef};

use crate::{stored, values};

/// A large list during a pass.
pub struct Large {
    rows: LargeRows,
    /// The rows that the program appended, and how many of them `rows` has.
    pub appended: Vec<Operation>,
    applied: usize,
    /// The rows that the program has seen, as they were then.
    seen: HashMap<RowId, Arc<Value>>,
    /// The ids that `read` last gave, until the program says which objects it made of those rows.
    pub last_read: Vec<RowId>,
    /// All rows, once the program has read them.
    whole: Option<Vec<Row>>,
}

fn message(fault: impl Into<Fault>) -> String {
    fault.into().message
}

pub fn to_python(selection: Selection) -> MontyObject {
    MontyObject::tuple([selection.number, selection.count].map(|it| MontyObject::int(it.into())))
}

/// The selection that a tuple stands for.
pub fn selection(object: ObjectRef) -> Option<Selection> {
    let items = (object.type_name() == "tuple").then(|| object.items())??;
    let part = |at: usize| items.get(at)?.as_int()?.try_into().ok();
    Some(Selection {
        number: part(0)?,
        count: part(1)?,
    })
}

impl Large {
    pub fn new(rows: LargeRows) -> Self {
        Self {
            rows,
            appended: Vec::new(),
            applied: 0,
            seen: HashMap::new(),
            last_read: Vec::new(),
            whole: None,
        }
    }

    pub fn selection(&mut self) -> Result<Selection, String> {
        if self.applied < self.appended.len() {
            stored::operate(&mut self.rows, self.appended[self.applied..].iter())
                .map_err(message)?;
            self.applied = self.appended.len();
        }
        Ok(self.rows.rows)
    }

    pub fn append(&mut self, value: Value) -> RowId {
        let waiting = self.appended.len() - self.applied;
        let row = Row::new(RowId(self.rows.next_id + waiting as u64), value);
        self.seen.insert(row.id, Arc::clone(&row.value));
        self.whole
            .iter_mut()
            .for_each(|rows| rows.push(row.clone()));
        let id = row.id;
        self.appended.push(Operation::InsertRow(
            self.rows.rows.count + waiting as u32,
            row,
        ));
        id
    }

    /// The ids and the values of some rows or of all, and whether they are records of single values.
    pub fn read(&mut self, some: Option<Selection>) -> Result<MontyObject, String> {
        let selection = some.map_or_else(|| self.selection(), Ok)?;
        let rows: Vec<Row> =
            Wire::lift(lists::read(selection).map_err(message)?).map_err(message)?;
        self.last_read = rows.iter().map(|row| row.id).collect();
        let is_single =
            |(_, cell): &(Value, Value)| !matches!(cell.untagged(), Value::List(_) | Value::Map(_));
        let are_flat = rows
            .iter()
            .all(|row| matches!(&*row.value, Value::Map(fields) if fields.iter().all(is_single)));
        let ids = MontyObject::list(
            rows.iter()
                .map(|row| MontyObject::int(row.id.0.cast_signed())),
        );
        let values = MontyObject::list(rows.iter().map(|row| values::to_python(&row.value)));
        match some {
            Some(_) => self
                .seen
                .extend(rows.into_iter().map(|row| (row.id, row.value))),
            None => self.whole = Some(rows),
        }
        Ok(MontyObject::tuple([
            ids,
            values,
            MontyObject::bool(are_flat),
        ]))
    }

    /// The whole list, once it has been read.
    pub fn take_whole(&mut self) -> Result<Rows, String> {
        self.selection()?;
        Ok(Rows {
            items: self.whole.take().unwrap_or_default(),
            next_id: RowId(self.rows.next_id),
        })
    }

    /// Those of the seen rows that the program has changed, with their positions in `objects`.
    pub fn changed(
        &self,
        name: &str,
        ids: ObjectRef,
        objects: ObjectRef,
    ) -> Result<Vec<(usize, Row)>, String> {
        let mut changed = Vec::new();
        let ids = ids
            .items()
            .into_iter()
            .flatten()
            .map(|id| RowId(id.as_int().unwrap_or_default().cast_unsigned()));
        for (position, (id, object)) in ids.zip(objects.items().into_iter().flatten()).enumerate() {
            let value = values::to_stored(name, object)?;
            if self.seen.get(&id).is_some_and(|seen| **seen != value) {
                changed.push((position, Row::new(id, value)));
            }
        }
        Ok(changed)
    }
}

/// A Python list as rows, numbered from 1.
fn rows_of(list: ObjectRef) -> Result<Vec<Row>, String> {
    match values::to_exact(list)? {
        Value::List(items) => Ok(Rows::numbered(items).items),
        other => Err(format!("`{other}` is no list of rows")),
    }
}

/// A selection of a selection, or positions in a list.
pub fn pick(rows: ObjectRef, query: ObjectRef) -> Result<MontyObject, String> {
    let query = values::to_exact(query)?;
    if let Some(selection) = selection(rows) {
        return lists::select(selection, &query.lower())
            .map(to_python)
            .map_err(message);
    }
    let picked = query::select(&rows_of(rows)?, &query).map_err(message)?;
    Ok(MontyObject::list(
        picked
            .iter()
            .map(|row| MontyObject::int(row.id.0.cast_signed() - 1)),
    ))
}

pub fn compute(rows: ObjectRef, query: ObjectRef) -> Result<MontyObject, String> {
    let query = values::to_exact(query)?;
    let value = match selection(rows) {
        Some(selection) => Value::lift(lists::compute(selection, &query.lower()).map_err(message)?),
        None => query::compute(&rows_of(rows)?, &query),
    };
    Ok(values::to_python(&value.map_err(message)?))
}
