//! Checks what one running instance asks for against the grants as they stand at that moment.

use std::collections::HashSet;
use std::fmt;
use std::net::IpAddr;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

use crate::{End, Error, Grant, Ledger, Origin, Range, Thing, secret};

/// Characters of a request that are logged.
const LOGGED: usize = 500;

/// A component, as grants know it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Holder {
    /// What a command calls it: the name that it is installed under, or its file.
    pub name: String,
    pub digest: String,
}

impl Holder {
    pub fn new(name: &str, digest: &str) -> Self {
        Self {
            name: name.to_owned(),
            digest: digest.to_owned(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    plugin: String,
    asked: String,
    /// The things that would allow it, or why none would.
    remedy: Result<Vec<Thing>, String>,
}

impl Refusal {
    pub fn is_grantable(&self) -> bool {
        self.remedy.is_ok()
    }

    /// What happened, without the command that would allow it.
    pub fn summary(&self) -> String {
        let why = self.remedy.as_ref().err().map(|why| format!(": {why}"));
        format!(
            "{} asked to {}, and was refused{}",
            self.plugin,
            self.asked,
            why.unwrap_or_default()
        )
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.summary())?;
        match &self.remedy {
            Err(_) => Ok(()),
            Ok(things) => {
                let words: Vec<_> = things.iter().flat_map(Thing::arguments).collect();
                let words = [self.plugin.as_str()]
                    .into_iter()
                    .chain(words.iter().map(String::as_str));
                write!(
                    f,
                    ". To allow it: diorama plugin grant {}",
                    shlex::try_join(words).unwrap_or_default()
                )
            }
        }
    }
}

/// A secret, and the header that carries it if that is not `Authorization`.
pub struct Credential {
    pub header: Option<String>,
    pub secret: String,
}

/// The call that is under way, which an instance shares with those that serve it.
#[derive(Default)]
struct Call {
    has_taken: bool,
    /// What has been logged, and by which component. The same is not logged again.
    logged: HashSet<[String; 3]>,
}

pub struct Authority {
    ledger: Arc<Ledger>,
    /// The plugin, after those on whose behalf it runs. Each of them needs the grant.
    holders: Vec<Holder>,
    /// Whether it draws a world, and so may have nothing whatever was granted.
    pub is_pure: bool,
    instance: i64,
    /// The grants that the instance has used, and may still have open files or streams from.
    held: Mutex<HashSet<i64>>,
    call: Arc<Mutex<Call>>,
    tell: Box<dyn Fn(&Refusal) + Send + Sync>,
}

impl Authority {
    /// `caller` is the instance that uses this one as a service. `tell` hears of each refusal.
    pub fn new(
        ledger: Arc<Ledger>,
        holder: Holder,
        is_pure: bool,
        caller: Option<&Self>,
        tell: impl Fn(&Refusal) + Send + Sync + 'static,
    ) -> Self {
        let earlier = caller.into_iter().flat_map(|it| it.holders.clone());
        Self {
            ledger,
            holders: earlier.chain([holder]).collect(),
            is_pure: is_pure || caller.is_some_and(|it| it.is_pure),
            instance: caller.map_or_else(|| fastrand::i64(..), |it| it.instance),
            call: caller.map(|it| Arc::clone(&it.call)).unwrap_or_default(),
            held: Mutex::default(),
            tell: Box::new(tell),
        }
    }

    fn own(&self) -> &Holder {
        &self.holders[self.holders.len() - 1]
    }

    fn entry(&self, outcome: &str, asked: &str) -> [String; 3] {
        [&self.own().digest, outcome, asked].map(str::to_owned)
    }

    fn is_news(&self, outcome: &str, asked: &str) -> bool {
        self.call.lock().logged.insert(self.entry(outcome, asked))
    }

    fn refuse(&self, holder: &Holder, asked: &str, remedy: Result<Vec<Thing>, String>) -> Refusal {
        let refusal = Refusal {
            plugin: holder.name.clone(),
            asked: format!("{asked:.LOGGED$}"),
            remedy,
        };
        if self.is_news("refused", &refusal.asked) {
            // It stays refused, logged or not.
            let _ = self.ledger.log(
                holder,
                "refused",
                &refusal.asked,
                refusal.remedy.as_deref().unwrap_or_default(),
            );
            (self.tell)(&refusal);
        }
        refusal
    }

    /// Refuses what no grant allows.
    pub fn forbid(&self, asked: &str, why: impl ToString) -> Refusal {
        self.refuse(self.own(), asked, Err(why.to_string()))
    }

    /// Logs a use. One that cannot be logged is refused.
    pub fn uses(&self, asked: &str) -> Result<(), Refusal> {
        let asked = format!("{asked:.LOGGED$}");
        if self.is_news("used", &asked) {
            self.ledger
                .log(self.own(), "used", &asked, &[])
                .map_err(|error| {
                    self.call.lock().logged.remove(&self.entry("used", &asked));
                    self.forbid(&asked, error)
                })?;
        }
        Ok(())
    }

    /// The first grant of `holder` that `fits`, with what that found. A lasting grant is preferred.
    fn find<T>(
        &self,
        holder: &Holder,
        fits: impl Fn(&Thing) -> Option<T>,
    ) -> Result<Option<T>, Error> {
        let mut grants = self.ledger.usable(&holder.digest, self.instance)?;
        grants.sort_by_key(|grant| grant.end == End::Once);
        for Grant { id, thing, end, .. } in grants {
            if let Some(found) = fits(&thing)
                && (end != End::Once || self.ledger.take(id, self.instance)?)
            {
                self.held.lock().insert(id);
                self.call.lock().has_taken |= end == End::Once;
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// What `fits` found in a grant of each holder.
    fn require<T>(
        &self,
        asked: &str,
        fits: impl Fn(&Thing) -> Option<T>,
        remedy: impl Fn() -> Result<Vec<Thing>, String>,
    ) -> Result<Vec<T>, Refusal> {
        if self.is_pure {
            return Err(self.forbid(asked, "what draws a world gets no files and no network"));
        }
        let find = |holder| match self.find(holder, &fits) {
            Ok(found) => found.ok_or_else(|| self.refuse(holder, asked, remedy())),
            Err(error) => Err(self.forbid(asked, error)),
        };
        self.holders.iter().map(find).collect()
    }

    /// The granted folder in which an absolute path lies, and the rest of the path. The caller must
    /// keep that rest from leaving the folder.
    pub fn folder(
        &self,
        asked: &str,
        path: &Path,
        writes: bool,
    ) -> Result<(PathBuf, PathBuf), Refusal> {
        let fits = |thing: &Thing| match thing {
            Thing::Folder {
                path: folder,
                writes: may_write,
            } if *may_write || !writes => Some((folder.clone(), rest_of(path, folder)?)),
            _ => None,
        };
        let remedy = || {
            let folder = path
                .ancestors()
                .find(|it| it.is_dir())
                .unwrap_or(path)
                .to_owned();
            match self.ledger.vet(&Thing::Folder {
                path: folder,
                writes,
            }) {
                Ok(thing) => Ok(vec![thing]),
                Err(Error::Ungrantable(why)) => Err(why),
                Err(error) => Err(error.to_string()),
            }
        };
        let found = self.require(asked, fits, remedy)?;
        let innermost = found
            .into_iter()
            .max_by_key(|(folder, _)| folder.components().count());
        Ok(innermost.unwrap_or_default())
    }

    /// Checks an origin before its name is looked up, since a lookup already sends something.
    pub fn origin(&self, asked: &str, origin: &Origin) -> Result<(), Refusal> {
        let thing = Thing::Net(origin.clone());
        let remedy = || match origin.evident_range() {
            Range::Public => Ok(vec![thing.clone()]),
            Range::Reserved => Err(RESERVED.to_owned()),
            range => Ok(vec![thing.clone(), Thing::Range(range)]),
        };
        self.require(asked, |it| (*it == thing).then_some(()), remedy)
            .map(drop)
    }

    /// Checks an address that a granted origin leads to.
    pub fn address(&self, asked: &str, address: IpAddr) -> Result<(), Refusal> {
        let thing = match Range::of(address) {
            Range::Public => return Ok(()),
            Range::Reserved => return Err(self.forbid(asked, RESERVED)),
            range => Thing::Range(range),
        };
        self.require(
            asked,
            |it| (*it == thing).then_some(()),
            || Ok(vec![thing.clone()]),
        )
        .map(drop)
    }

    /// The secrets to add to a request. This may wait for the user to unlock the keyring.
    pub fn credentials(&self, asked: &str, to: &Origin) -> Result<Vec<Credential>, Refusal> {
        let grants = self.ledger.usable(&self.own().digest, self.instance);
        let mut credentials = Vec::new();
        for Grant { thing, .. } in grants.map_err(|error| self.forbid(asked, error))? {
            if let Thing::Secret {
                name,
                origin,
                header,
            } = &thing
                && origin == to
            {
                let asked = format!("{thing}");
                let remedy = || Ok(vec![Thing::Net(origin.clone()), thing.clone()]);
                self.require(&asked, |it| (*it == thing).then_some(()), remedy)?;
                let secret = secret::read(name).map_err(|error| self.forbid(&asked, error))?;
                self.uses(&asked)?;
                credentials.push(Credential {
                    header: header.clone(),
                    secret,
                });
            }
        }
        Ok(credentials)
    }

    /// Whether every grant that the instance has used still stands. If not, it must be dropped.
    pub fn stands(&self) -> bool {
        let mut missing = self.held.lock().clone();
        if missing.is_empty() {
            return true;
        }
        let standing = self
            .holders
            .iter()
            .flat_map(|it| self.ledger.usable(&it.digest, self.instance));
        for grant in standing.flatten() {
            missing.remove(&grant.id);
        }
        missing.is_empty()
    }

    /// Spends the grants that held for one call. A call into a service is a part of its caller's.
    pub fn end_call(&self) {
        if self.holders.len() > 1 {
            return;
        }
        let call = std::mem::take(&mut *self.call.lock());
        if call.has_taken && self.ledger.spend(self.instance).is_err() {
            // No grant has this id, so the instance is dropped all the same.
            self.held.lock().insert(0);
        }
    }
}

impl Drop for Authority {
    fn drop(&mut self) {
        self.end_call();
    }
}

const RESERVED: &str = "that address is link-local, multicast or reserved, and cannot be granted";

/// What follows `folder` in `path`, which may reach it by way of links.
fn rest_of(path: &Path, folder: &Path) -> Option<PathBuf> {
    let (mut start, mut rest) = (PathBuf::new(), path.components());
    while let Some(part) = rest.next().filter(|it| *it != Component::ParentDir) {
        start.push(part);
        if let Ok(inside) = start.canonicalize().ok()?.strip_prefix(folder) {
            return Some(Path::new(".").join(inside).join(rest));
        }
    }
    None
}
