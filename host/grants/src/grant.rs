//! Giving, listing and revoking grants.

use std::fmt;

use jiff::Timestamp;
use rusqlite::{Row, params};
use serde::{Deserialize, Serialize};

use crate::ledger::{Json, time};
use crate::{Error, Holder, Ledger, Thing};

/// When a grant ends, if it is not revoked first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum End {
    /// With the first call into the plugin that uses it.
    Once,
    /// With the process that gave it, which alone can use it.
    Run,
    /// At this many seconds since 1970 began.
    At(i64),
    Revoked,
}

impl fmt::Display for End {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Once => f.write_str("once"),
            Self::Run => f.write_str("for this run"),
            Self::At(seconds) => write!(f, "until {}", time(*seconds)),
            Self::Revoked => f.write_str("until revoked"),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Grant {
    pub id: i64,
    pub plugin: String,
    /// The SHA-256 of the one component that it is for.
    pub digest: String,
    pub thing: Thing,
    /// Who gave it, and where.
    pub by: String,
    /// In local time.
    pub given: String,
    pub end: End,
}

impl Grant {
    fn read(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self {
            id: row.get(0)?,
            plugin: row.get(1)?,
            digest: row.get(2)?,
            thing: row.get::<_, Json<_>>(3)?.0,
            by: row.get(4)?,
            given: time(row.get(5)?),
            end: row.get::<_, Json<_>>(6)?.0,
        })
    }
}

impl Ledger {
    /// Gives all of `things`, or none. `place` says where the user gave them.
    pub fn grant(
        &self,
        to: &Holder,
        things: &[Thing],
        end: End,
        place: &str,
    ) -> Result<Vec<Thing>, Error> {
        let things = things
            .iter()
            .map(|thing| self.vet(thing))
            .collect::<Result<Vec<_>, _>>()?;
        let user = ["USER", "USERNAME"]
            .into_iter()
            .find_map(|it| std::env::var(it).ok());
        let by = format!("{} {place}", user.as_deref().unwrap_or("the user"));
        let run = (end == End::Run).then_some(self.run);
        let mut connection = self.connection()?;
        let transaction = connection.transaction()?;
        for thing in &things {
            transaction.execute(
                "DELETE FROM grants WHERE (digest, thing, ends) = (?, ?, ?) AND run IS ? AND taken IS NULL",
                params![to.digest, Json(thing), Json(end), run],
            )?;
            transaction.execute(
                "INSERT INTO grants VALUES (NULL, ?, ?, ?, ?, unixepoch(), ?, ?, NULL)",
                params![to.name, to.digest, Json(thing), by, Json(end), run],
            )?;
        }
        transaction.commit()?;
        drop(connection);
        for thing in &things {
            self.log(to, "granted", &format!("{thing}, {end}, by {by}"), &[])?;
        }
        Ok(things)
    }

    /// The thing as it is kept, unless granting it would give away more than it says.
    pub(crate) fn vet(&self, thing: &Thing) -> Result<Thing, Error> {
        let refuse = |why: String| Err(Error::Ungrantable(why));
        match thing {
            Thing::Folder { path, writes } => {
                let path = path.canonicalize().map_err(|cause| Error::Io {
                    path: path.clone(),
                    cause,
                })?;
                let mut own = self
                    .guarded
                    .iter()
                    .map(|it| it.canonicalize().unwrap_or(it.clone()));
                if let Some(own) = own.find(|own| own.starts_with(&path) || path.starts_with(own)) {
                    return refuse(format!(
                        "{} overlaps {}, where Diorama keeps grants, keys and compiled code; choose a folder apart from it",
                        path.display(),
                        own.display()
                    ));
                } else if ["/proc", "/sys", "/dev"]
                    .iter()
                    .any(|it| path.starts_with(it))
                {
                    return refuse(format!(
                        "{} holds devices or processes, and no plain files",
                        path.display()
                    ));
                } else if !path.is_dir() || path.to_str().is_none() {
                    return refuse(format!(
                        "{} is no folder with a name in Unicode",
                        path.display()
                    ));
                }
                Ok(Thing::Folder {
                    path,
                    writes: *writes,
                })
            }
            Thing::Secret { name, origin, .. } if origin.is_exposed() => refuse(format!(
                "{name} would travel unencrypted to {origin}; use https"
            )),
            _ => Ok(thing.clone()),
        }
    }

    /// The grants that stand, oldest first.
    pub fn grants(&self) -> Result<Vec<Grant>, Error> {
        self.select("taken IS NULL", [])
    }

    /// The grants that an instance may use: its own, and those that no other has claimed.
    pub(crate) fn usable(&self, digest: &str, instance: i64) -> Result<Vec<Grant>, Error> {
        self.select(
            "digest = ?1 AND coalesce(run, ?2) = ?2 AND coalesce(taken, ?3) = ?3",
            params![digest, self.run, instance],
        )
    }

    fn select(&self, condition: &str, values: impl rusqlite::Params) -> Result<Vec<Grant>, Error> {
        let connection = self.connection()?;
        let mut select = connection.prepare_cached(&format!(
            "SELECT * FROM grants WHERE {condition} ORDER BY id"
        ))?;
        let mut grants = select
            .query_map(values, Grant::read)?
            .collect::<Result<Vec<_>, _>>()?;
        grants.retain(|it| !matches!(it.end, End::At(end) if end <= Timestamp::now().as_second()));
        Ok(grants)
    }

    /// Claims a grant that holds once. Returns whether no other instance came first.
    pub(crate) fn take(&self, id: i64, instance: i64) -> Result<bool, Error> {
        let claim = "UPDATE grants SET taken = ?2 WHERE id = ?1 AND coalesce(taken, ?2) = ?2";
        Ok(self.connection()?.execute(claim, [id, instance])? == 1)
    }

    pub(crate) fn spend(&self, instance: i64) -> Result<(), Error> {
        self.connection()?
            .execute("DELETE FROM grants WHERE taken = ?", [instance])?;
        Ok(())
    }

    /// Revokes the grants that `is_meant` picks, also those in use, and returns them.
    pub fn revoke(&self, is_meant: impl Fn(&Grant) -> bool) -> Result<Vec<Grant>, Error> {
        let mut grants = self.select("true", [])?;
        grants.retain(is_meant);
        for grant in &grants {
            self.connection()?
                .execute("DELETE FROM grants WHERE id = ?", [grant.id])?;
            self.log(
                &Holder::new(&grant.plugin, &grant.digest),
                "revoked",
                &grant.thing.to_string(),
                &[],
            )?;
        }
        Ok(grants)
    }

    /// Gives the next build of a plugin in development the grants of the last, which may keep them too.
    pub fn hand_on(&self, from: &str, to: &str, is_kept: bool) -> Result<(), Error> {
        let statement = match is_kept {
            true => {
                "INSERT INTO grants SELECT NULL, plugin, ?2, thing, given_by, given_at, ends, run, taken FROM grants WHERE digest = ?1"
            }
            false => "UPDATE grants SET digest = ?2 WHERE digest = ?1",
        };
        self.connection()?.execute(statement, [from, to])?;
        Ok(())
    }
}
