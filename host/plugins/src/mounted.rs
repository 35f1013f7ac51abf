//! The plugins as one reading of the configuration left them, and finding one by name or by pin.

use std::collections::HashMap;
use std::sync::Arc;

use diorama_runtime::{Compiled, Error, Health, Pin, Plugin, Setup, Surface};
use parking_lot::Mutex;

use crate::mount::providers;
use crate::{Active, Component, Config, Plugins, Row, is_hash, row};

#[derive(Clone)]
pub enum State {
    Running(Arc<Active>),
    /// It is loaded on first use.
    BuiltIn,
    Disabled,
    /// For a service, as this says.
    Waiting(String),
    Failed(String),
}

#[derive(Clone)]
pub struct Entry {
    pub row: Row,
    pub compiled: Option<Compiled>,
    pub state: State,
    pub health: Arc<Health>,
}

impl Entry {
    pub fn active(&self) -> Option<&Arc<Active>> {
        match &self.state {
            State::Running(active) => Some(active),
            _ => None,
        }
    }

    pub fn hash(&self) -> Option<&str> {
        match (&self.compiled, &self.row.component) {
            (Some(compiled), _) => Some(&compiled.hash),
            (None, Component::Stored(hash)) => Some(hash),
            (None, Component::BuiltIn) => row::first_party(&self.row.name).map(|it| it.hash),
            (None, Component::File(_)) => None,
        }
    }

    /// A word for its state, and the reason if there is one.
    pub fn status(&self) -> (&'static str, Option<&str>) {
        match &self.state {
            State::Running(active) => active
                .failure()
                .map_or(("running", None), |why| ("failed", Some(why))),
            State::BuiltIn => ("built in", None),
            State::Disabled => ("disabled", None),
            State::Waiting(why) => ("waiting", Some(why)),
            State::Failed(why) => ("failed", Some(why)),
        }
    }

    pub(crate) fn setup(&self, providers: Vec<Plugin>) -> Setup {
        Setup {
            name: self.row.name.clone(),
            owner: self.row.name.clone(),
            is_built_in: self.row.component == Component::BuiltIn,
            limits: self.row.limits,
            settings: self.row.settings.clone(),
            health: Arc::clone(&self.health),
            providers,
        }
    }

    /// The pin of a world that uses it as it is installed.
    pub fn pin(&self) -> Option<Pin> {
        let hash = self
            .hash()
            .filter(|_| row::first_party(&self.row.name).is_none())?;
        Some(Pin {
            hash: hash.to_owned(),
            source: self.row.source.clone(),
        })
    }

    fn unavailable(&self) -> Error {
        let name = &self.row.name;
        Error::Unavailable(match self.status() {
            (_, Some(why)) => format!("the plugin `{name}` cannot run: {why}"),
            _ => {
                format!("the plugin `{name}` is disabled; `diorama plugin enable {name}` starts it")
            }
        })
    }
}

pub struct Mounted {
    pub config: Config,
    /// Those that run come first, each after its providers.
    pub entries: Vec<Entry>,
    /// Built-in plugins, and earlier versions of others, by name and hash.
    pub(crate) on_demand: Mutex<HashMap<(String, String), Plugin>>,
}

impl Mounted {
    pub fn entry(&self, name: &str) -> Option<&Entry> {
        self.entries.iter().find(|it| it.row.name == name)
    }

    /// In load order.
    pub fn active(&self) -> impl Iterator<Item = &Arc<Active>> {
        self.entries.iter().filter_map(Entry::active)
    }

    fn demand(
        &self,
        name: &str,
        hash: &str,
        load: impl FnOnce() -> Result<Plugin, Error>,
    ) -> Result<Plugin, Error> {
        let (mut loaded, key) = (self.on_demand.lock(), (name.to_owned(), hash.to_owned()));
        let plugin = loaded.get(&key).cloned().map_or_else(load, Ok)?;
        Ok(loaded.entry(key).or_insert(plugin).clone())
    }
}

impl Plugins {
    /// The plugin of this name. The first use of a version of a built-in one calls `compiling`, and
    /// blocks for some seconds.
    pub fn plugin(&self, name: &str, compiling: impl FnOnce()) -> Result<Plugin, Error> {
        let mounted = self.mounted();
        let entry = mounted.entry(name).ok_or_else(|| {
            Error::Unavailable(crate::Error::Unknown(name.to_owned()).to_string())
        })?;
        match (&entry.state, row::first_party(name)) {
            (State::Running(active), _) => Ok(active.plugin.clone()),
            (State::BuiltIn, Some(built_in)) => mounted.demand(name, built_in.hash, || {
                self.runtime.link(
                    self.runtime.first_party(built_in, compiling)?,
                    entry.setup(Vec::new()),
                )
            }),
            _ => Err(entry.unavailable()),
        }
    }

    /// What draws for a world that has this pin, and the pin to record. The world's own version runs
    /// for as long as it is kept. Only a build in development takes its place unasked.
    pub fn surface(
        &self,
        name: &str,
        pinned: Option<&Pin>,
        compiling: impl FnOnce(),
    ) -> Result<(Plugin, Option<Pin>), Error> {
        let mounted = self.mounted();
        let entry = mounted.entry(name);
        let is_installed =
            |pin: &&Pin| entry.is_some_and(|it| it.row.is_in_dev() || it.hash() == Some(&pin.hash));
        let Some(pin) = pinned
            .filter(|pin| !is_installed(pin) && is_hash(&pin.hash) && name != Surface::DEFAULT)
        else {
            return Ok((self.plugin(name, compiling)?, entry.and_then(Entry::pin)));
        };
        let plugin = match (mounted.active().find(|it| it.plugin.hash() == pin.hash), entry) {
            (Some(renamed), _) => renamed.plugin.clone(),
            (None, Some(entry)) if entry.active().is_none() => return Err(entry.unavailable()),
            (None, Some(entry)) if self.stored(name, &pin.hash).exists() => mounted.demand(name, &pin.hash, || {
                let compiled = self.compile_stored(name, &pin.hash)?;
                let providers = providers(&compiled, &mounted.entries).map_err(|need| {
                    Error::Unavailable(format!("this world's version of `{name}` needs {need}, which no running plugin provides"))
                })?;
                self.runtime.link(compiled, entry.setup(providers))
            })?,
            (None, entry) => return Err(missing(name, pin, entry.is_some())),
        };
        Ok((plugin, Some(pin.clone())))
    }
}

/// The name and the source come from the world's file, so they go into a command only if they are plain.
fn missing(name: &str, pin: &Pin, has_other: bool) -> Error {
    let is_plain = |it: &&str| {
        it.starts_with(char::is_alphanumeric)
            && it
                .chars()
                .all(|it| it.is_ascii_alphanumeric() || "./:@_-".contains(it))
    };
    let source = pin
        .source
        .as_deref()
        .filter(is_plain)
        .unwrap_or("FILE.wasm");
    let other = if has_other {
        ", or move the world to the installed version with `diorama plugin upgrade WORLD`"
    } else {
        ""
    };
    Error::Unavailable(format!(
        "this world needs {}the plugin `{name}`, which is not installed. If you trust it, add it with `diorama plugin add {source} --as {}`{other}. Its digest is `sha256:{}`",
        if has_other { "another version of " } else { "" },
        Some(name).filter(is_plain).unwrap_or("NAME"),
        pin.hash,
    ))
}
