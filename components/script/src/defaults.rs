//! Gives stored rows a default for each field that an edited program expects and they lack.

use std::collections::BTreeMap;

use diorama_sdk::surface::{Moment, lists};
use diorama_sdk::tree::{Change, Fault, Operation, Row, Value};
use diorama_sdk::wire::Wire;

use crate::inputs;
use crate::pass::Pass;
use crate::program::Program;
use crate::stored::Stored;
use crate::translate::Variant;

/// The empty value of a type: what an old row gets for a field that the program works out.
fn neutral(value: &Value) -> Value {
    match value {
        Value::Bool(_) => Value::Bool(false),
        Value::Int(_) => Value::Int(0),
        Value::Float(_) => Value::Float(0.0),
        Value::Text(_) => "".into(),
        Value::List(_) => Value::List(Vec::new()),
        Value::Map(_) => Value::Map(Vec::new()),
        Value::None | Value::Tagged(..) => Value::None,
    }
}

fn lacking(field: &str) -> Value {
    vec!["lacking".into(), field.into()].into()
}

fn is_lacking(state: &Stored, list: &str, field: &str) -> bool {
    match state.large.get(list) {
        Some(large) => {
            lists::select(large.rows, &lacking(field).lower()).is_ok_and(|rows| rows.count > 0)
        }
        None => state
            .rows(list, Some(&lacking(field)))
            .is_ok_and(|rows| !rows.is_empty()),
    }
}

/// With `invents`, a field whose type has no empty value, such as a date, gets that of a new row.
pub fn fill(
    program: &mut Program,
    state: &Stored,
    moment: Moment,
    invents: bool,
) -> Result<Vec<Change>, Fault> {
    let fields = program.translation(state)?.fields.clone();
    let lacking: Vec<_> = fields
        .iter()
        .enumerate()
        .filter(|(_, (list, field))| is_lacking(state, list, field))
        .collect();
    if lacking.is_empty() {
        return Ok(Vec::new());
    }
    let untouched = inputs::untouched(state);
    let mut pass = Pass::new(&untouched, None);
    program.run(Variant::Defaults, &untouched, moment, &[], &mut pass)?;
    let mut by_list: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (number, (list, field)) in lacking {
        let (value, is_default) = pass.defaults.remove(&number).unwrap_or_default();
        let is_kept = is_default || (invents && neutral(&value) == Value::None);
        by_list
            .entry(list)
            .or_default()
            .push((field, if is_kept { value } else { neutral(&value) }));
    }
    let mut changes = Vec::new();
    for (list, defaults) in by_list {
        for row in state.rows(list, None)? {
            let mut value = (*row.value).clone();
            for (field, default) in defaults.iter().filter(|(field, _)| row.lacks(field)) {
                value.set_field(field, default.clone());
            }
            if value != *row.value {
                changes.push(Change::new(
                    list,
                    Operation::UpdateRow(Row::new(row.id, value)),
                ));
            }
        }
    }
    Ok(changes)
}
