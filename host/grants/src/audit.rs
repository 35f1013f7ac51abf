//! The log of what plugins used and were refused, and of what was granted and revoked.

use rusqlite::params;

use crate::ledger::{Json, time};
use crate::{Error, Holder, Ledger, Thing};

/// Entries that are kept for each component, so that a flood can push out only its own.
const KEPT: i64 = 100_000;

/// Old entries are removed at one in this many.
const PRUNED_EVERY: u32 = 1000;

#[derive(Clone, Debug)]
pub struct Entry {
    /// In local time.
    pub at: String,
    pub plugin: String,
    pub digest: String,
    /// `used`, `refused`, `granted` or `revoked`.
    pub outcome: String,
    pub what: String,
    /// For a refusal, what would have allowed it.
    pub wanted: Vec<Thing>,
}

impl Ledger {
    pub(crate) fn log(
        &self,
        holder: &Holder,
        outcome: &str,
        what: &str,
        wanted: &[Thing],
    ) -> Result<(), Error> {
        let connection = self.connection()?;
        connection
            .prepare_cached("INSERT INTO audit VALUES (NULL, unixepoch(), ?, ?, ?, ?, ?)")?
            .execute(params![
                holder.name,
                holder.digest,
                outcome,
                what,
                Json(wanted)
            ])?;
        if fastrand::u32(..PRUNED_EVERY) == 0 {
            connection.execute(
                "DELETE FROM audit WHERE digest = ?1 AND id <= \
                 (SELECT id FROM audit WHERE digest = ?1 ORDER BY id DESC LIMIT 1 OFFSET ?2)",
                params![holder.digest, KEPT],
            )?;
        }
        Ok(())
    }

    /// The latest entries, oldest first: of all plugins, or of those with this name or digest.
    pub fn audit(&self, plugin: Option<&str>, count: u32) -> Result<Vec<Entry>, Error> {
        let connection = self.connection()?;
        let mut select = connection.prepare_cached(
            "SELECT * FROM (SELECT * FROM audit WHERE ?1 IS NULL OR ?1 IN (plugin, digest) \
             ORDER BY id DESC LIMIT ?2) ORDER BY id",
        )?;
        let entries = select.query_map(params![plugin, count], |row| {
            Ok(Entry {
                at: time(row.get(1)?),
                plugin: row.get(2)?,
                digest: row.get(3)?,
                outcome: row.get(4)?,
                what: row.get(5)?,
                wanted: row.get::<_, Json<_>>(6)?.0,
            })
        })?;
        Ok(entries.collect::<Result<_, _>>()?)
    }
}
