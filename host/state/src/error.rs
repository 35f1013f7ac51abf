//! What can go wrong with a world's file.

use std::io;
use std::path::PathBuf;

use rusqlite::ErrorCode;

use crate::FORMAT_VERSION;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{} does not exist; `diorama new` makes a world", .0.display())]
    Missing(PathBuf),
    #[error("{} already exists and was left as it is; choose another name", .0.display())]
    Exists(PathBuf),
    #[error("{} is not a Diorama world; it was left as it is", .0.display())]
    NotAWorld(PathBuf),
    #[error(
        "{} has format version {version}, and this Diorama reads up to version {FORMAT_VERSION}; \
         it was left as it is. Update Diorama to open it", path.display()
    )]
    TooNew { path: PathBuf, version: i64 },
    #[error("cannot use {}: {cause}", path.display())]
    File { path: PathBuf, cause: io::Error },
    #[error(
        "the disk is full, so this step was not saved. All earlier steps are safe; free some space and try again"
    )]
    DiskFull,
    #[error(
        "the world's file or folder is read-only, so this step was not saved; copy the world to a folder of your own"
    )]
    ReadOnly,
    #[error("another program is holding the world's file; try again when it has finished")]
    Busy,
    #[error("the world is damaged: {0}. Restore it from a copy if you have one")]
    Damaged(String),
    #[error("the world's file failed: {0}")]
    Database(rusqlite::Error),
    #[error("another writer changed the world first")]
    Conflict,
    #[error("there is nothing to undo")]
    NothingToUndo,
    #[error("there is nothing to redo")]
    NothingToRedo,
    #[error("there is no event, checkpoint or branch `{0}`; `diorama history` lists them")]
    UnknownEvent(String),
    #[error("there is no branch `{name}`; the branches are {known}")]
    UnknownBranch { name: String, known: String },
    #[error("the name `{0}` is already a branch or a checkpoint; choose another")]
    NameTaken(String),
    #[error("`{0}` cannot be a name: it must be one line, and not empty or a number")]
    BadName(String),
}

impl Error {
    pub(crate) fn file(path: impl Into<PathBuf>, cause: io::Error) -> Self {
        let path = path.into();
        match cause.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => Self::DiskFull,
            io::ErrorKind::AlreadyExists => Self::Exists(path),
            _ => Self::File { path, cause },
        }
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DiskFull) => Self::DiskFull,
            Some(ErrorCode::ReadOnly) => Self::ReadOnly,
            Some(ErrorCode::DatabaseBusy) => Self::Busy,
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
                Self::Damaged(error.to_string())
            }
            _ if error == rusqlite::Error::QueryReturnedNoRows => {
                Self::Damaged("a record is missing".to_owned())
            }
            _ => Self::Database(error),
        }
    }
}
