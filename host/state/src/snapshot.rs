//! The state at an event: the nearest snapshot, and the changes since.

use std::sync::Arc;

use diorama_tree::{Row, RowId, Rows, Slot, State};
use rusqlite::Connection;

use crate::{Error, EventId, encoding};

pub fn write(connection: &Connection, event: EventId, state: &State) -> Result<(), Error> {
    connection.execute("INSERT INTO snapshots VALUES (?)", [event])?;
    let mut add_slot = connection.prepare("INSERT INTO snapshot_slots VALUES (?, ?, ?, ?)")?;
    let mut add_row = connection.prepare("INSERT INTO snapshot_rows VALUES (?, ?, ?, ?, ?)")?;
    let encode = |value| encoding::encode_value(value).to_string();
    for (name, slot) in &state.0 {
        match slot {
            Slot::Single(value) => add_slot.execute((event, name, encode(value), None::<i64>))?,
            Slot::Many(rows) => {
                for (position, row) in (0_i64..).zip(&rows.items) {
                    add_row.execute((
                        event,
                        name,
                        position,
                        row.id.0.cast_signed(),
                        encode(&row.value),
                    ))?;
                }
                add_slot.execute((event, name, None::<&str>, rows.next_id.0.cast_signed()))?
            }
        };
    }
    Ok(())
}

pub fn read(connection: &Connection, event: EventId) -> Result<State, Error> {
    let decode = |text: String| encoding::decode_value(&text);
    let mut select_slots =
        connection.prepare("SELECT name, value, next_row FROM snapshot_slots WHERE event = ?")?;
    let mut select_rows = connection.prepare(
        "SELECT row, value FROM snapshot_rows WHERE event = ? AND name = ? ORDER BY position",
    )?;
    let mut state = State::default();
    let mut slots = select_slots.query([event])?;
    while let Some(stored) = slots.next()? {
        let name: String = stored.get(0)?;
        let slot = match stored.get(1)? {
            Some(value) => Slot::Single(decode(value)?),
            None => {
                let items = select_rows.query_and_then((event, &name), |row| {
                    let id = RowId(row.get::<_, i64>(0)?.cast_unsigned());
                    Ok(Row::new(id, decode(row.get(1)?)?))
                })?;
                Slot::Many(Arc::new(Rows {
                    items: items.collect::<Result<_, Error>>()?,
                    next_id: RowId(stored.get::<_, i64>(2)?.cast_unsigned()),
                }))
            }
        };
        state.0.insert(name, slot);
    }
    Ok(state)
}

pub fn state_at(connection: &Connection, event: EventId) -> Result<State, Error> {
    let mut select = connection.prepare_cached(
        "SELECT parent, changes, id IN (SELECT event FROM snapshots) FROM events
         WHERE id = ? AND coalesce(parent, 0) < id",
    )?;
    let mut state = State::default();
    let mut since = Vec::new();
    let mut next = Some(event);
    while let Some(id) = next {
        let (parent, changes, is_snapshot): (_, String, _) =
            select.query_row([id], |row| row.try_into())?;
        if is_snapshot {
            state = read(connection, id)?;
            break;
        }
        since.push((id, changes));
        next = parent;
    }
    for (id, changes) in since.iter().rev() {
        apply(&mut state, *id, &encoding::decode_changes(changes)?)?;
    }
    Ok(state)
}

pub fn apply(
    state: &mut State,
    event: EventId,
    changes: &[diorama_tree::Change],
) -> Result<(), Error> {
    state
        .apply(changes)
        .map_err(|fault| Error::Damaged(format!("in event {event}, {fault}")))
}
