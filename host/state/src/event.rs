//! Events, and their rows in the file.

use std::fmt;
use std::sync::Arc;

use diorama_tree::{Action, Change, Moment, NodeId};
use rusqlite::types::{Assign, FromSql, FromSqlResult, ValueRef};
use rusqlite::{Connection, OptionalExtension, ToSql};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
use sha2::{Digest, Sha256};

use crate::{Error, encoding};

/// Events are numbered from 1 in the order in which they were logged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct EventId(pub i64);

impl fmt::Display for EventId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl ToSql for EventId {
    fn to_sql(&self, parameter: Assign) -> rusqlite::Result<()> {
        self.0.to_sql(parameter)
    }
}

impl FromSql for EventId {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        i64::column_result(value).map(Self)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Create,
    Edit,
    Act,
    /// What timers did over some seconds.
    Tick,
    Import,
    /// A row or a value was brought from another point.
    Bring,
    Style,
    /// The world was moved to other versions of its plugins.
    Upgrade,
    Undo,
    Redo,
    Restore,
    Fork,
    Switch,
    Checkpoint,
    /// A model's try at an edit that did not pass its checks.
    Rejected,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Author {
    User,
    Model,
    Plugin,
    Client,
}

macro_rules! display_as_stored {
    ($($name:ty),*) => {$(
        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(json!(self).as_str().unwrap_or_default())
            }
        }
    )*};
}
display_as_stored!(Kind, Author);

/// The component that handled a step.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Handler {
    pub name: String,
    /// The SHA-256 of the component, in hex.
    pub hash: String,
}

/// What brought a step about.
#[derive(Clone, Debug)]
pub enum Cause {
    Program {
        source: String,
        /// All that a model saw and wrote on the way, if one wrote it.
        transcript: Option<String>,
    },
    Action(Action),
    /// Anything else that changes the state.
    Other(Kind),
}

/// An event that changes the program or the state, ready to be logged.
#[derive(Clone, Debug)]
pub struct Step {
    pub author: Author,
    pub summary: String,
    pub cause: Cause,
    pub handler: Handler,
    pub moment: Moment,
    pub changes: Vec<Change>,
    /// Whether this is more of the drag or the typing in the step before, and is undone with it.
    pub continues: bool,
    /// Whether the handler gives these changes again from the cause alone. Not so if several events
    /// were merged, if a password was read, or if the host made the changes.
    pub is_repeatable: bool,
    /// The files that the changes name by their [`hash`].
    pub files: Vec<Arc<[u8]>>,
}

impl Step {
    pub fn by_user(
        summary: String,
        cause: Cause,
        handler: Handler,
        moment: Moment,
        changes: Vec<Change>,
    ) -> Self {
        let is_repeatable = !matches!(cause, Cause::Other(_));
        Self {
            author: Author::User,
            summary,
            cause,
            handler,
            moment,
            changes,
            continues: false,
            is_repeatable,
            files: Vec::new(),
        }
    }
}

/// A logged event, without its changes.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub id: EventId,
    /// The head before it.
    pub parent: Option<EventId>,
    /// The first event of its undo step, or `None` if it is no step.
    pub undo_step: Option<EventId>,
    pub kind: Kind,
    pub author: Author,
    pub summary: String,
    pub moment: Moment,
    pub action: Option<Action>,
    pub handler: Option<Handler>,
    /// The hash of the program after it.
    pub program: Option<String>,
    /// The hash of a model's transcript.
    pub transcript: Option<String>,
    pub is_repeatable: bool,
    /// The head after it.
    pub head: EventId,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Payload {
    #[serde(skip_serializing_if = "is_default")]
    pub seed: u64,
    #[serde(skip_serializing_if = "is_default")]
    pub utc_offset_seconds: i32,
    /// The target and, unless it is a click, the value.
    #[serde(skip_serializing_if = "is_default")]
    pub action: Option<(String, Option<[Json; 1]>)>,
    #[serde(skip_serializing_if = "is_default")]
    pub handler: Option<Handler>,
    #[serde(skip_serializing_if = "is_default")]
    pub transcript: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub unrepeatable: bool,
    /// Where a move put the head.
    #[serde(skip_serializing_if = "is_default")]
    pub to: Option<EventId>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// The columns of an event that its digest covers.
#[derive(Serialize)]
pub struct Record {
    pub id: EventId,
    pub parent: Option<EventId>,
    pub undo_step: Option<EventId>,
    pub kind: String,
    pub author: String,
    pub unix_milliseconds: i64,
    pub summary: String,
    pub payload: String,
    pub program: Option<String>,
    pub changes: String,
}

impl Record {
    pub const COLUMNS: &str =
        "id, parent, undo_step, kind, author, unix_milliseconds, summary, payload, program";

    /// Reads [`Self::COLUMNS`], and the changes if they follow.
    pub fn read(row: &rusqlite::Row) -> rusqlite::Result<Self> {
        Ok(Self {
            id: row.get(0)?,
            parent: row.get(1)?,
            undo_step: row.get(2)?,
            kind: row.get(3)?,
            author: row.get(4)?,
            unix_milliseconds: row.get(5)?,
            summary: row.get(6)?,
            payload: row.get(7)?,
            program: row.get(8)?,
            changes: row.get(9).unwrap_or_default(),
        })
    }

    pub fn digest(&self) -> String {
        hash(json!(self).to_string())
    }

    pub fn insert(&self, connection: &Connection, replay_cost: i64) -> Result<(), Error> {
        let mut insert = connection
            .prepare_cached("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
        insert.execute(rusqlite::params![
            self.id,
            self.parent,
            self.undo_step,
            self.kind,
            self.author,
            self.unix_milliseconds,
            self.summary,
            self.payload,
            self.program,
            self.changes,
            replay_cost,
            self.digest(),
        ])?;
        Ok(())
    }

    pub fn into_event(self) -> Result<Event, Error> {
        let damaged = |error: serde_json::Error| {
            Error::Damaged(format!("event {} cannot be read ({error})", self.id))
        };
        let payload: Payload = serde_json::from_str(&self.payload).map_err(damaged)?;
        let action = payload.action.map(|(target, value)| {
            let value = value
                .map(|[value]| encoding::decode_value(&value.to_string()))
                .transpose()?;
            Ok::<_, Error>(Action {
                target: NodeId(target),
                value,
            })
        });
        Ok(Event {
            id: self.id,
            parent: self.parent,
            undo_step: self.undo_step,
            kind: serde_json::from_value(self.kind.into()).map_err(damaged)?,
            author: serde_json::from_value(self.author.into()).map_err(damaged)?,
            summary: self.summary,
            moment: Moment {
                seed: payload.seed,
                unix_milliseconds: self.unix_milliseconds,
                utc_offset_seconds: payload.utc_offset_seconds,
            },
            action: action.transpose()?,
            handler: payload.handler,
            program: self.program,
            transcript: payload.transcript,
            is_repeatable: !payload.unrepeatable,
            head: payload.to.unwrap_or(self.id),
        })
    }
}

/// The SHA-256 in hex, under which a blob or a file is stored.
pub fn hash(content: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(content))
}

pub fn find(connection: &Connection, id: EventId) -> Result<Option<Event>, Error> {
    let mut select = connection.prepare_cached(&format!(
        "SELECT {} FROM events WHERE id = ?",
        Record::COLUMNS
    ))?;
    select
        .query_row([id], Record::read)
        .optional()?
        .map(Record::into_event)
        .transpose()
}

/// An event that something in the file refers to.
pub fn load(connection: &Connection, id: EventId) -> Result<Event, Error> {
    let event = find(connection, id)?.filter(|event| event.parent < Some(id));
    event.ok_or_else(|| Error::Damaged(format!("event {id} is missing or out of order")))
}

pub fn next_id(connection: &Connection) -> Result<EventId, Error> {
    Ok(
        connection.query_row("SELECT coalesce(max(id), 0) + 1 FROM events", [], |row| {
            row.get(0)
        })?,
    )
}

pub fn put_blob(connection: &Connection, content: &str) -> Result<String, Error> {
    let hash = hash(content);
    connection.execute(
        "INSERT OR IGNORE INTO blobs VALUES (?, ?)",
        (&hash, content),
    )?;
    Ok(hash)
}
