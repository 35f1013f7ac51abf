//! Reading the log.

use diorama_tree::State;
use rusqlite::{Connection, OptionalExtension};

use crate::event::{self, Record};
use crate::{Error, Event, EventId, Kind, Log, snapshot};

/// Counts the writes to a world. It only grows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Generation(i64);

/// Where a world stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Head {
    pub generation: Generation,
    pub branch: String,
    pub event: EventId,
    /// The end of the branch, which redo leads back to.
    pub tip: EventId,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Branch {
    pub name: String,
    pub head: EventId,
}

/// A world as it was after a step.
#[derive(Clone, Debug)]
pub struct Point {
    pub event: Event,
    pub program: String,
    pub state: State,
}

impl Log {
    pub fn head(&self) -> Result<Head, Error> {
        head(&self.connection)
    }

    pub fn event(&self, id: EventId) -> Result<Event, Error> {
        event::load(&self.connection, id)
    }

    pub fn point(&self, step: EventId) -> Result<Point, Error> {
        let event = self.event(step)?;
        Ok(Point {
            program: self.blob(event.program.as_deref().unwrap_or_default())?,
            state: snapshot::state_at(&self.connection, step)?,
            event,
        })
    }

    /// A program or a transcript, by its hash.
    pub fn blob(&self, hash: &str) -> Result<String, Error> {
        let mut select = self
            .connection
            .prepare_cached("SELECT content FROM blobs WHERE hash = ?")?;
        Ok(select.query_row([hash], |row| row.get(0))?)
    }

    /// The step that a number, a checkpoint or a branch stands for.
    pub fn resolve(&self, reference: &str) -> Result<EventId, Error> {
        let named = "SELECT event FROM checkpoints WHERE name = ?1 UNION ALL SELECT head FROM branches WHERE name = ?1";
        let found = match reference.trim().parse() {
            Ok(number) => event::find(&self.connection, EventId(number))?.map(|event| event.head),
            Err(_) => self
                .connection
                .query_row(named, [reference], |row| row.get(0))
                .optional()?,
        };
        found.ok_or_else(|| Error::UnknownEvent(reference.to_owned()))
    }

    /// Every event, oldest first.
    pub fn events(&self) -> Result<Vec<Event>, Error> {
        let mut select = self.connection.prepare(&format!(
            "SELECT {} FROM events ORDER BY id",
            Record::COLUMNS
        ))?;
        select
            .query_and_then([], |row| Record::read(row)?.into_event())?
            .collect()
    }

    /// The latest `count` steps of all branches, newest first. A long run of ticks would crowd out
    /// all else, so only its ends are given, with the first as the parent of the last.
    pub fn steps(&self, count: u32) -> Result<Vec<Event>, Error> {
        let mut select = self.connection.prepare_cached(&format!(
            "SELECT {} FROM events AS step WHERE undo_step IS NOT NULL AND NOT (
                kind = 'tick' AND parent = id - 1
                AND EXISTS (SELECT 1 FROM events WHERE id = step.id + 1 AND kind = 'tick' AND parent = step.id)
                AND id NOT IN (SELECT head FROM branches UNION SELECT event FROM checkpoints)
             ) ORDER BY id DESC LIMIT ?",
            Record::COLUMNS
        ))?;
        let steps = select.query_and_then([count], |row| Record::read(row)?.into_event())?;
        let mut steps: Vec<_> = steps.collect::<Result<_, _>>()?;
        for at in 1..steps.len() {
            let (earlier, later) = (steps[at].id, &mut steps[at - 1]);
            if later.kind == Kind::Tick && later.parent == Some(EventId(later.id.0 - 1)) {
                later.parent = Some(earlier);
            }
        }
        Ok(steps)
    }

    /// The events that have every word of `text`, in any case, in their summary, in the values that
    /// they stored or in a program that they brought. Oldest first.
    pub fn search(&self, text: &str) -> Result<Vec<Event>, Error> {
        let text = text.to_lowercase();
        let mut select = self.connection.prepare(&format!(
            "SELECT {}, summary || ' ' || changes || ' ' || coalesce(
                (SELECT content FROM blobs WHERE blobs.hash = program AND kind IN ('create', 'edit')), '')
             FROM events ORDER BY id",
            Record::COLUMNS
        ))?;
        let mut found = Vec::new();
        let mut rows = select.query([])?;
        while let Some(row) = rows.next()? {
            let record = Record::read(row)?;
            let searched = record.changes.to_lowercase();
            if text.split_whitespace().all(|word| searched.contains(word)) {
                found.push(record.into_event()?);
            }
        }
        Ok(found)
    }

    /// The latest step that leads to both `a` and `b`.
    pub fn common_step(&self, mut a: EventId, mut b: EventId) -> Result<EventId, Error> {
        while a != b {
            let parent = self.event(a.max(b))?.parent;
            (a, b) = (a.min(b), parent.unwrap_or(a.min(b)));
        }
        Ok(a)
    }

    pub fn branches(&self) -> Result<Vec<Branch>, Error> {
        branches(&self.connection)
    }

    pub fn checkpoints(&self) -> Result<Vec<(String, EventId)>, Error> {
        let mut select = self
            .connection
            .prepare("SELECT name, event FROM checkpoints ORDER BY rowid")?;
        Ok(select
            .query_map([], |row| row.try_into())?
            .collect::<Result<_, _>>()?)
    }
}

pub fn head(connection: &Connection) -> Result<Head, Error> {
    let mut select = connection.prepare_cached(
        "SELECT generation, branch, head, tip FROM world JOIN branches ON name = branch",
    )?;
    let (generation, branch, event, tip) = select.query_row([], |row| row.try_into())?;
    Ok(Head {
        generation: Generation(generation),
        branch,
        event,
        tip,
    })
}

/// Ends a write: counts it, and makes `branch` the current one.
pub fn advance(connection: &Connection, branch: &str) -> Result<Head, Error> {
    connection.execute(
        "UPDATE world SET branch = ?, generation = generation + 1",
        [branch],
    )?;
    head(connection)
}

pub fn branches(connection: &Connection) -> Result<Vec<Branch>, Error> {
    let mut select = connection.prepare("SELECT name, head FROM branches ORDER BY rowid")?;
    let branches = select.query_map([], |row| {
        Ok(Branch {
            name: row.get(0)?,
            head: row.get(1)?,
        })
    })?;
    Ok(branches.collect::<Result<_, _>>()?)
}

/// Where undoing the step that `event` belongs to leads.
pub fn before_step(connection: &Connection, event: &Event) -> Result<Option<EventId>, Error> {
    match event.undo_step {
        Some(first) if first < event.id => Ok(event::load(connection, first)?.parent),
        _ => Ok(event.parent),
    }
}
