//! Creating and opening a world's file.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

use diorama_tree::State;
use rusqlite::{Connection, OpenFlags};

use crate::{Error, Step, append};

/// The version of the file format that this build writes, and the newest that it reads.
pub const FORMAT_VERSION: i64 = 1;

/// Marks the file as a world, in SQLite's header.
const APPLICATION_ID: [u8; 4] = *b"DIOR";

/// How long a writer waits for another one.
const BUSY_TIMEOUT: Duration = Duration::from_secs(20);

/// An open world file.
pub struct Log {
    pub(crate) connection: Connection,
}

impl Log {
    /// Fails if [`Self::create`] would not be allowed this path, so that no work is wasted on it.
    pub fn check_free(path: &Path) -> Result<(), Error> {
        if fs::symlink_metadata(path).is_ok() {
            return Err(Error::Exists(path.to_owned()));
        }
        scratch_file(path).map(drop)
    }

    /// Makes a world out of its first step. The file appears whole or not at all, and never in
    /// place of another.
    pub fn create(path: &Path, first: &Step, state: &State) -> Result<Self, Error> {
        let scratch = scratch_file(path)?;
        let mut connection = connect(scratch.path())?;
        let transaction = connection.transaction()?;
        transaction.pragma_update(None, "application_id", i32::from_be_bytes(APPLICATION_ID))?;
        transaction.pragma_update(None, "user_version", FORMAT_VERSION)?;
        transaction.execute_batch(include_str!("schema.sql"))?;
        append::first_step(&transaction, first, state)?;
        transaction.commit()?;
        drop(connection);
        scratch
            .persist_noclobber(path)
            .map_err(|failure| Error::file(path, failure.error))?;
        // Not every system can flush a folder. Where one can, the new name then survives a crash.
        let _ = File::open(folder_of(path)).and_then(|folder| folder.sync_all());
        Self::open(path)
    }

    /// Opens a world. SQLite is not let near a file until its header shows that we can read it.
    pub fn open(path: &Path) -> Result<Self, Error> {
        let mut header = [0; 72];
        match File::open(path).and_then(|mut file| file.read_exact(&mut header)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return Err(Error::Missing(path.to_owned()));
            }
            Err(error) if error.kind() != io::ErrorKind::UnexpectedEof => {
                return Err(Error::file(path, error));
            }
            _ => {}
        }
        if !header.starts_with(b"SQLite format 3\0") || header[68..] != APPLICATION_ID {
            return Err(Error::NotAWorld(path.to_owned()));
        }
        let version = header[60..64]
            .iter()
            .fold(0, |version, byte| version << 8 | i64::from(*byte));
        if version > FORMAT_VERSION {
            return Err(Error::TooNew {
                path: path.to_owned(),
                version,
            });
        }
        Ok(Self {
            connection: connect(path)?,
        })
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent()
        .filter(|it| !it.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

fn scratch_file(path: &Path) -> Result<tempfile::NamedTempFile, Error> {
    let folder = folder_of(path);
    let made = tempfile::Builder::new()
        .prefix(".diorama-")
        .tempfile_in(folder);
    made.map_err(|error| Error::file(folder, error.kind().into()))
}

/// The rollback journal, SQLite's default, is kept: between steps a world is then one file, which
/// can be copied even while it is open.
fn connect(path: &Path) -> Result<Connection, Error> {
    // An absolute path cannot be mistaken for a `file:` address or for `:memory:`.
    let path = std::path::absolute(path).map_err(|error| Error::file(path, error))?;
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = Connection::open_with_flags(path, flags)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    connection.execute_batch(
        "PRAGMA synchronous = EXTRA; PRAGMA foreign_keys = ON; PRAGMA trusted_schema = OFF",
    )?;
    Ok(connection)
}
