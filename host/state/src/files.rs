//! Pictures and other files that a world holds, by the hash of their content.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use rusqlite::{Connection, OptionalExtension};

use crate::{Error, Log, event};

/// Sets a file apart from the blobs that are text. What follows is its hash.
pub const PREFIX: &str = "file/";

pub fn put(connection: &Connection, content: &[u8]) -> Result<(), Error> {
    let name = format!("{PREFIX}{}", event::hash(content));
    connection.execute(
        "INSERT OR IGNORE INTO blobs VALUES (?, ?)",
        (name, BASE64_STANDARD.encode(content)),
    )?;
    Ok(())
}

/// Whether a row of the blobs holds what its name says.
pub fn is_intact(name: &str, content: &str) -> bool {
    match name.strip_prefix(PREFIX) {
        Some(hash) => BASE64_STANDARD
            .decode(content)
            .is_ok_and(|bytes| event::hash(bytes) == hash),
        None => event::hash(content) == name,
    }
}

impl Log {
    pub fn file(&self, hash: &str) -> Result<Option<Vec<u8>>, Error> {
        let mut select = self
            .connection
            .prepare_cached("SELECT content FROM blobs WHERE hash = ?")?;
        let content: Option<String> = select
            .query_row([format!("{PREFIX}{hash}")], |row| row.get(0))
            .optional()?;
        let decoded = content.map(|it| BASE64_STANDARD.decode(it)).transpose();
        decoded.map_err(|_| Error::Damaged(format!("the file {hash} cannot be read")))
    }
}
