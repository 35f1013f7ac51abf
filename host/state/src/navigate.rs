//! Moving the head. Each move is logged, and none makes a step unreachable.

use rusqlite::{Connection, TransactionBehavior};

use crate::event::{self, Payload, Record};
use crate::{Author, Error, EventId, Head, Kind, Log, history};

/// An event that is no step: it changes neither the program nor the state.
#[derive(Clone, Debug)]
pub enum Move {
    Undo,
    Redo,
    /// Puts the head of the current branch on any step.
    Restore(EventId),
    /// Makes a branch at a step, or at the head, and goes to it.
    Fork(String, Option<EventId>),
    Switch(String),
    /// Names a step, or the head.
    Checkpoint(String, Option<EventId>),
    /// Records a model's failed try at a request, and stays.
    Rejected {
        request: String,
        transcript: String,
    },
}

impl Log {
    pub fn navigate(
        &mut self,
        to: &Move,
        author: Author,
        unix_milliseconds: i64,
    ) -> Result<Head, Error> {
        let transaction = self
            .connection
            .transaction_with_behavior(TransactionBehavior::Immediate)?;
        let from = history::head(&transaction)?;
        let mut payload = Payload::default();
        let mut branch = from.branch.as_str();
        let (kind, summary) = match to {
            Move::Undo => {
                let undone = event::load(&transaction, from.event)?;
                let target =
                    history::before_step(&transaction, &undone)?.ok_or(Error::NothingToUndo)?;
                set_branch(&transaction, &from, target, from.tip, false)?;
                (
                    Kind::Undo,
                    format!("Undo: {}", step_summary(&transaction, undone)?),
                )
            }
            Move::Redo => {
                let redone = next_step(&transaction, &from)?;
                set_branch(&transaction, &from, redone.id, from.tip, false)?;
                (
                    Kind::Redo,
                    format!("Redo: {}", step_summary(&transaction, redone)?),
                )
            }
            Move::Restore(target) => {
                let is_on_branch = leads_to(&transaction, *target, from.tip)?;
                let tip = if is_on_branch { from.tip } else { *target };
                let is_abandoned = !is_on_branch && !leads_to(&transaction, from.tip, *target)?;
                set_branch(&transaction, &from, *target, tip, is_abandoned)?;
                (Kind::Restore, format!("Go to step {target}"))
            }
            Move::Fork(name, at) => {
                check_name(&transaction, name)?;
                transaction.execute(
                    "INSERT INTO branches VALUES (?1, ?2, ?2)",
                    (name, at.unwrap_or(from.event)),
                )?;
                branch = name;
                (Kind::Fork, format!("Fork {name}"))
            }
            Move::Switch(name) => {
                let known: Vec<_> = history::branches(&transaction)?
                    .into_iter()
                    .map(|it| it.name)
                    .collect();
                if !known.contains(name) {
                    return Err(Error::UnknownBranch {
                        name: name.clone(),
                        known: known.join(", "),
                    });
                }
                branch = name;
                (Kind::Switch, format!("Switch to {name}"))
            }
            Move::Checkpoint(name, at) => {
                check_name(&transaction, name)?;
                transaction.execute(
                    "INSERT INTO checkpoints VALUES (?, ?)",
                    (name, at.unwrap_or(from.event)),
                )?;
                (Kind::Checkpoint, format!("Checkpoint {name}"))
            }
            Move::Rejected {
                request,
                transcript,
            } => {
                payload.transcript = Some(event::put_blob(&transaction, transcript)?);
                (Kind::Rejected, request.clone())
            }
        };
        let head = history::advance(&transaction, branch)?;
        payload.to = Some(head.event);
        let record = Record {
            id: event::next_id(&transaction)?,
            parent: Some(from.event),
            undo_step: None,
            kind: kind.to_string(),
            author: author.to_string(),
            unix_milliseconds,
            summary,
            payload: serde_json::json!(payload).to_string(),
            program: None,
            changes: "[]".to_owned(),
        };
        record.insert(&transaction, 0)?;
        transaction.commit()?;
        Ok(head)
    }
}

/// Moves the current branch. If that `abandons` its old tip, a new branch keeps that.
pub fn set_branch(
    connection: &Connection,
    from: &Head,
    head: EventId,
    tip: EventId,
    abandons: bool,
) -> Result<(), Error> {
    connection.execute(
        "UPDATE branches SET head = ?, tip = ? WHERE name = ?",
        (head, tip, &from.branch),
    )?;
    if !abandons
        || connection
            .prepare("SELECT 1 FROM branches WHERE tip = ?")?
            .exists([from.tip])?
    {
        return Ok(());
    }
    for number in 1.. {
        let name = format!("{}-undone-{number}", from.branch);
        if !is_taken(connection, &name)? {
            connection.execute("INSERT INTO branches VALUES (?1, ?2, ?2)", (name, from.tip))?;
            break;
        }
    }
    Ok(())
}

/// Ticks go by the name of the step that set them going.
fn step_summary(connection: &Connection, last: event::Event) -> Result<String, Error> {
    match (last.kind, last.undo_step) {
        (Kind::Tick, Some(first)) => Ok(event::load(connection, first)?.summary),
        _ => Ok(last.summary),
    }
}

/// The last event of the first undo step after the head, on the way to the tip.
fn next_step(connection: &Connection, from: &Head) -> Result<event::Event, Error> {
    let mut found = Err(Error::NothingToRedo);
    let mut next = Some(from.tip);
    while let Some(id) = next.filter(|id| *id > from.event) {
        let event = event::load(connection, id)?;
        next = history::before_step(connection, &event)?;
        found = Ok(event);
    }
    found
}

fn leads_to(connection: &Connection, earlier: EventId, later: EventId) -> Result<bool, Error> {
    let mut next = Some(later);
    while let Some(id) = next.filter(|id| *id > earlier) {
        next = event::load(connection, id)?.parent;
    }
    Ok(next == Some(earlier))
}

fn is_taken(connection: &Connection, name: &str) -> Result<bool, Error> {
    let query = "SELECT 1 FROM branches WHERE name = ?1 UNION ALL SELECT 1 FROM checkpoints WHERE name = ?1";
    Ok(connection.prepare_cached(query)?.exists([name])?)
}

fn check_name(connection: &Connection, name: &str) -> Result<(), Error> {
    if name.trim().is_empty()
        || name.trim().parse::<i64>().is_ok()
        || name.contains(char::is_control)
    {
        Err(Error::BadName(name.to_owned()))
    } else if is_taken(connection, name)? {
        Err(Error::NameTaken(name.to_owned()))
    } else {
        Ok(())
    }
}
