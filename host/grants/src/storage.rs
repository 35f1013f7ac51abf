//! What each plugin keeps for itself.

use rusqlite::{OptionalExtension, TransactionBehavior, params};

use crate::{Error, Ledger};

impl Ledger {
    pub fn stored(&self, owner: &str, key: &str) -> Result<Option<Vec<u8>>, Error> {
        let select = "SELECT bytes FROM storage WHERE (owner, key) = (?, ?)";
        Ok(self
            .connection()?
            .query_row(select, [owner, key], |row| row.get(0))
            .optional()?)
    }

    /// Sets or removes a key, unless that takes the owner's keys and values over `limit` bytes.
    pub fn store(
        &self,
        owner: &str,
        key: &str,
        bytes: Option<&[u8]>,
        limit: usize,
    ) -> Result<(), Error> {
        let mut connection = self.connection()?;
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        transaction.execute(
            "DELETE FROM storage WHERE (owner, key) = (?, ?)",
            [owner, key],
        )?;
        if let Some(bytes) = bytes {
            let size =
                "SELECT total(octet_length(key) + length(bytes)) FROM storage WHERE owner = ?";
            let used: f64 = transaction.query_row(size, [owner], |row| row.get(0))?;
            if used as usize + key.len() + bytes.len() > limit {
                return Err(Error::StorageFull(limit));
            }
            transaction.execute(
                "INSERT INTO storage VALUES (?, ?, ?)",
                params![owner, key, bytes],
            )?;
        }
        Ok(transaction.commit()?)
    }

    pub fn keys(&self, owner: &str) -> Result<Vec<String>, Error> {
        let connection = self.connection()?;
        let mut select =
            connection.prepare_cached("SELECT key FROM storage WHERE owner = ? ORDER BY key")?;
        Ok(select
            .query_map([owner], |row| row.get(0))?
            .collect::<Result<_, _>>()?)
    }

    pub fn clear_storage(&self, owner: &str) -> Result<(), Error> {
        self.connection()?
            .execute("DELETE FROM storage WHERE owner = ?", [owner])?;
        Ok(())
    }
}
