//! The file that holds grants, the audit log and plugins' storage. All processes share it.

use std::path::PathBuf;

use jiff::Timestamp;
use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};
use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{Connection, ToSql};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Error;

pub struct Ledger {
    path: PathBuf,
    /// Diorama's own folders, which no grant may touch.
    pub(crate) guarded: Vec<PathBuf>,
    /// Tells this process from others.
    pub(crate) run: i64,
    /// Opened on first use, which most commands never come to.
    connection: Mutex<Option<Connection>>,
}

impl Ledger {
    pub fn new(path: PathBuf, guarded: Vec<PathBuf>) -> Self {
        Self {
            path,
            guarded,
            run: fastrand::i64(..),
            connection: Mutex::default(),
        }
    }

    pub(crate) fn connection(&self) -> Result<MappedMutexGuard<'_, Connection>, Error> {
        let mut slot = self.connection.lock();
        let connection = slot.take().map_or_else(|| self.open(), Ok)?;
        Ok(MutexGuard::map(slot, |slot| slot.insert(connection)))
    }

    fn open(&self) -> Result<Connection, Error> {
        let folder = self.path.with_file_name("");
        std::fs::create_dir_all(&folder).map_err(|cause| Error::Io {
            path: folder,
            cause,
        })?;
        let connection = Connection::open(&self.path)?;
        connection.pragma_update(None, "journal_mode", "WAL")?;
        connection.execute_batch(include_str!("schema.sql"))?;
        Ok(connection)
    }

    /// Ends the grants that were given for this run.
    pub fn end_run(&self) {
        if let Some(connection) = &*self.connection.lock() {
            // One that stays behind is of no use to any other process.
            let _ = connection.execute("DELETE FROM grants WHERE run = ?", [self.run]);
        }
    }
}

/// A column that holds JSON.
pub struct Json<T>(pub T);

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self, parameter: Assign) -> rusqlite::Result<()> {
        let text = serde_json::to_string(&self.0);
        text.map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))?
            .to_sql(parameter)
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?)
            .map(Self)
            .map_err(FromSqlError::other)
    }
}

pub fn time(seconds: i64) -> String {
    let time = Timestamp::from_second(seconds).unwrap_or_default();
    time.to_zoned_datetime(jiff::tz::TimeZone::system())
        .strftime("%F %T")
        .to_string()
}
