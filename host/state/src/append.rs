//! Logging steps.

use diorama_tree::{Operation, State};
use rusqlite::{Connection, TransactionBehavior};

use crate::event::{self, Payload, Record};
use crate::navigate::set_branch;
use crate::{
    Cause, Error, EventId, Generation, Head, Kind, Log, Step, encoding, files, history, snapshot,
};

/// A snapshot is taken once replaying costs this much more than reading one would. That keeps
/// both the time to open and the size of the file in proportion to the data.
const SNAPSHOT_MARGIN: i64 = 200;

/// Rows that an operation on a whole list passes over in the time that one change takes to read.
const ROWS_PER_CHANGE: usize = 64;

impl Log {
    /// Logs `steps`, which lead from the head to `state`, and moves the head: all or nothing.
    ///
    /// Fails with [`Error::Conflict`] if anyone has written since `generation`.
    pub fn append(
        &mut self,
        generation: Generation,
        steps: &[Step],
        state: &State,
    ) -> Result<Head, Error> {
        let transaction = self
            .connection
            .transaction_with_behavior(TransactionBehavior::Immediate)?;
        let head = history::head(&transaction)?;
        if head.generation != generation {
            return Err(Error::Conflict);
        }
        let mut last = head.event;
        for (position, step) in steps.iter().enumerate() {
            last = insert(
                &transaction,
                Some(last),
                step,
                state,
                position + 1 == steps.len(),
            )?;
        }
        set_branch(
            &transaction,
            &head,
            last,
            last,
            last != head.event && head.tip != head.event,
        )?;
        let head = history::advance(&transaction, &head.branch)?;
        transaction.commit()?;
        Ok(head)
    }
}

pub fn first_step(connection: &Connection, step: &Step, state: &State) -> Result<(), Error> {
    let id = insert(connection, None, step, state, true)?;
    connection.execute("INSERT INTO branches VALUES ('main', ?1, ?1)", [id])?;
    connection.execute("INSERT INTO world VALUES ('main', 1)", [])?;
    Ok(())
}

fn insert(
    connection: &Connection,
    parent: Option<EventId>,
    step: &Step,
    state: &State,
    leads_to_state: bool,
) -> Result<EventId, Error> {
    let id = event::next_id(connection)?;
    let before = parent
        .map(|parent| event::load(connection, parent))
        .transpose()?;
    let mut payload = Payload {
        seed: step.moment.seed,
        utc_offset_seconds: step.moment.utc_offset_seconds,
        handler: Some(step.handler.clone()),
        unrepeatable: !step.is_repeatable,
        ..Payload::default()
    };
    let mut program = before.as_ref().and_then(|before| before.program.clone());
    let kind = match &step.cause {
        Cause::Program { source, transcript } => {
            payload.transcript = transcript
                .as_ref()
                .map(|it| event::put_blob(connection, it))
                .transpose()?;
            program = Some(event::put_blob(connection, source)?);
            if parent.is_some() {
                Kind::Edit
            } else {
                Kind::Create
            }
        }
        Cause::Action(action) => {
            let value = action
                .value
                .as_ref()
                .map(|value| [encoding::encode_value(value)]);
            payload.action = Some((action.target.0.clone(), value));
            Kind::Act
        }
        Cause::Other(kind) => *kind,
    };
    let undo_step = match before {
        Some(before) if kind == Kind::Tick => before.undo_step,
        // Any event since, such as an undo, a fork or a checkpoint, has ended the run.
        Some(before) if step.continues && before.id.0 + 1 == id.0 => {
            let first = event::load(connection, before.undo_step.unwrap_or(before.id))?;
            let target = payload.action.as_ref().map(|(target, _)| target);
            (first.kind == kind && first.action.as_ref().map(|it| &it.target.0) == target)
                .then_some(first.id)
        }
        _ => None,
    };
    for file in &step.files {
        files::put(connection, file)?;
    }
    let size = state.size();
    let cost = step.changes.iter().map(|change| match change.operation {
        Operation::RemoveRows(_) | Operation::OrderRows(_) => 1 + size / ROWS_PER_CHANGE,
        _ => 1,
    });
    let earlier = "SELECT coalesce(sum(replay_cost), 0) FROM events WHERE id = ?";
    let cost = connection.query_row(earlier, [parent], |row| row.get::<_, i64>(0))?
        + cost.sum::<usize>().max(1) as i64;
    let is_snapshot = leads_to_state && cost > SNAPSHOT_MARGIN + size as i64;
    let record = Record {
        id,
        parent,
        undo_step: Some(undo_step.unwrap_or(id)),
        kind: kind.to_string(),
        author: step.author.to_string(),
        unix_milliseconds: step.moment.unix_milliseconds,
        summary: step.summary.clone(),
        payload: serde_json::json!(payload).to_string(),
        program,
        changes: encoding::encode_changes(&step.changes),
    };
    record.insert(connection, if is_snapshot { 0 } else { cost })?;
    if is_snapshot {
        snapshot::write(connection, id, state)?;
    }
    Ok(id)
}
