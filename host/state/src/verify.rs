//! Checks that a file holds what was written to it, without running any program.

use std::collections::HashMap;

use diorama_tree::{Change, State};

use crate::event::Record;
use crate::{Error, Event, EventId, Log, encoding, files, snapshot};

/// Goes through the steps of a log in order, rebuilding each state from the events alone.
pub struct Replay {
    steps: std::vec::IntoIter<Event>,
    /// The states that steps yet to come start from, and how many of those there are.
    states: HashMap<EventId, State>,
    children: HashMap<EventId, usize>,
    /// The step that was last handed out, and the state before it.
    current: Option<(EventId, Vec<Change>, State)>,
}

/// A step, the state before it and its stored changes.
pub type Replayed<'a> = (Event, &'a State, &'a [Change]);

impl Log {
    /// Checks the database, the hashes of blobs and the digests of events, and starts a replay.
    pub fn replay(&self) -> Result<Replay, Error> {
        let connection = &self.connection;
        let verdict: String =
            connection.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
        if verdict != "ok" {
            return Err(Error::Damaged(verdict));
        }
        if connection.prepare("PRAGMA foreign_key_check")?.exists([])? {
            return Err(Error::Damaged(
                "it refers to an event or a program that is missing".to_owned(),
            ));
        }
        let mut select = connection.prepare("SELECT hash, content FROM blobs")?;
        for blob in select.query_map([], |row| <(String, String)>::try_from(row))? {
            let (hash, content) = blob?;
            if !files::is_intact(&hash, &content) {
                return Err(Error::Damaged(format!("the blob {hash} was altered")));
            }
        }
        let mut select = connection.prepare(&format!(
            "SELECT {}, changes, digest FROM events ORDER BY id",
            Record::COLUMNS
        ))?;
        let mut rows = select.query([])?;
        let mut steps = Vec::new();
        let mut children = HashMap::new();
        let mut expected = EventId(1);
        while let Some(row) = rows.next()? {
            let record = Record::read(row)?;
            if record.id != expected || record.digest() != row.get::<_, String>(10)? {
                return Err(Error::Damaged(format!(
                    "event {expected} was altered or removed"
                )));
            }
            expected.0 += 1;
            if record.undo_step.is_some() {
                record
                    .parent
                    .inspect(|parent| *children.entry(*parent).or_default() += 1);
                steps.push(record.into_event()?);
            }
        }
        Ok(Replay {
            steps: steps.into_iter(),
            states: HashMap::new(),
            children,
            current: None,
        })
    }
}

impl Replay {
    /// By the time this returns `None`, all changes have been applied and all snapshots compared.
    pub fn next_step(&mut self, log: &Log) -> Result<Option<Replayed<'_>>, Error> {
        if let Some((id, changes, mut state)) = self.current.take() {
            snapshot::apply(&mut state, id, &changes)?;
            let is_snapshot = log
                .connection
                .prepare_cached("SELECT 1 FROM snapshots WHERE event = ?")?
                .exists([id])?;
            if is_snapshot && snapshot::read(&log.connection, id)? != state {
                return Err(Error::Damaged(format!(
                    "the snapshot at event {id} differs from the events"
                )));
            }
            if self.children.contains_key(&id) {
                self.states.insert(id, state);
            }
        }
        let Some(event) = self.steps.next() else {
            return Ok(None);
        };
        let before = match event.parent {
            None => Some(State::default()),
            Some(parent) => {
                let waiting = self.children.entry(parent).or_insert(1);
                *waiting -= 1;
                if *waiting == 0 {
                    self.states.remove(&parent)
                } else {
                    self.states.get(&parent).cloned()
                }
            }
        };
        let before =
            before.ok_or_else(|| Error::Damaged(format!("event {} follows no step", event.id)))?;
        let mut select = log
            .connection
            .prepare_cached("SELECT changes FROM events WHERE id = ?")?;
        let changes = encoding::decode_changes(
            &select.query_row([event.id], |row| row.get::<_, String>(0))?,
        )?;
        let (_, changes, before) = self.current.insert((event.id, changes, before));
        Ok(Some((event, before, changes)))
    }
}
