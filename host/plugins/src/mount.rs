//! Loads the configured plugins in an order in which each comes after its providers.

use std::path::Path;
use std::sync::Arc;

use diorama_runtime::{Compiled, Error, Health, Interface, Line, Plugin, Setup};

use crate::{Active, Component, Config, Entry, Mounted, Plugins, Row, State, dev, hash, row};

/// A running provider for each service that a component needs, or the first that none provides.
pub fn providers<'a>(compiled: &'a Compiled, running: &[Entry]) -> Result<Vec<Plugin>, &'a str> {
    let find = |need: &'a Interface| {
        let provider = running
            .iter()
            .filter(|it| offers(it, need))
            .find_map(Entry::active);
        provider
            .map(|it| it.plugin.clone())
            .ok_or(need.name.as_str())
    };
    compiled.shape.needs().map(find).collect()
}

fn services(entry: &Entry) -> impl Iterator<Item = &Interface> {
    entry.compiled.iter().flat_map(|it| it.shape.services())
}

fn offers(entry: &Entry, need: &Interface) -> bool {
    services(entry).any(|it| it.serves(need))
}

impl Plugins {
    pub(crate) fn mount(&self, config: Config, last: Option<&Mounted>) -> Mounted {
        for problem in config
            .problems
            .iter()
            .filter(|it| last.is_none_or(|last| !last.config.problems.contains(it)))
        {
            (self.listener)("", &Line::Error(problem.clone()));
        }
        let earlier = |name: &str| last.and_then(|it| it.entry(name));
        let mut rest: Vec<_> = config
            .plugins()
            .into_iter()
            .map(|row| self.load(earlier(&row.name), row))
            .collect();
        let mut entries = Vec::new();
        while let Some((at, compiled, providers)) =
            rest.iter().enumerate().find_map(|(at, entry)| {
                let compiled = entry.compiled.as_ref()?;
                Some((at, compiled.clone(), providers(compiled, &entries).ok()?))
            })
        {
            let mut entry = rest.remove(at);
            let is_same = |old: &&Entry| old.row == entry.row && old.hash() == entry.hash();
            let kept = earlier(&entry.row.name)
                .filter(is_same)
                .and_then(Entry::active);
            entry.state = match kept.filter(|it| it.plugin.setup.providers == providers) {
                Some(active) => State::Running(Arc::clone(active)),
                None => match self.runtime.link(compiled, entry.setup(providers)) {
                    Ok(plugin) => State::Running(Arc::new(Active::new(plugin))),
                    Err(error) => failed(error),
                },
            };
            entries.push(entry);
        }
        let reasons: Vec<_> = rest
            .iter()
            .map(|entry| stuck(entry, &entries, &rest))
            .collect();
        entries.extend(rest.into_iter().zip(reasons).map(|(entry, reason)| Entry {
            state: reason.unwrap_or(entry.state),
            ..entry
        }));
        let mut on_demand = last
            .map(|it| it.on_demand.lock().clone())
            .unwrap_or_default();
        on_demand.retain(|(name, _), plugin| {
            let row = entries.iter().map(|it| &it.row).find(|it| it.name == *name);
            plugin.setup.is_built_in && row == earlier(name).map(|it| &it.row)
        });
        Mounted {
            config,
            entries,
            on_demand: on_demand.into(),
        }
    }

    fn health(&self, name: &str, row: Option<&Row>) -> Arc<Health> {
        if row.is_some_and(|it| it.component == Component::BuiltIn) {
            // Their failures are those of a program, and are shown where they happen.
            return Arc::new(Health::new(|_| {}));
        }
        let (listener, name) = (Arc::clone(&self.listener), name.to_owned());
        let log = row
            .filter(|it| it.is_in_dev())
            .map(|_| dev::file(&self.folder, &name, "log"));
        Arc::new(Health::new(move |line| {
            log.iter().for_each(|log| dev::append(log, line));
            listener(&name, line);
        }))
    }

    /// An entry that is compiled if it is to run.
    fn load(&self, earlier: Option<&Entry>, row: Row) -> Entry {
        let known = earlier.and_then(|it| it.compiled.as_ref());
        let loaded = match &row.component {
            _ if !row.is_enabled => Err(State::Disabled),
            Component::BuiltIn => Err(State::BuiltIn),
            Component::Stored(hash) => known
                .filter(|it| it.hash == *hash)
                .cloned()
                .map_or_else(|| self.compile_stored(&row.name, hash), Ok)
                .map_err(failed),
            Component::File(path) => self.compile_file(&row.name, path).map_err(failed),
        };
        let compiled = loaded.as_ref().ok().cloned();
        let is_same = |old: &&Entry| {
            old.row.component == row.component
                && known.map(|it| &it.hash) == compiled.as_ref().map(|it| &it.hash)
        };
        Entry {
            health: earlier.filter(is_same).map_or_else(
                || self.health(&row.name, Some(&row)),
                |old| Arc::clone(&old.health),
            ),
            state: loaded.err().unwrap_or(State::Waiting(String::new())),
            compiled,
            row,
        }
    }

    pub(crate) fn compile_stored(&self, name: &str, pinned: &str) -> Result<Compiled, Error> {
        self.runtime.compile(name, pinned, || {
            let path = self.stored(name, pinned);
            match std::fs::read(&path) {
                Ok(bytes) if hash(&bytes) == pinned => Ok(bytes),
                Ok(_) => Err(format!(
                    "{} no longer has its pinned digest; add the plugin again",
                    path.display()
                )),
                Err(error) => Err(format!("{}: {error}; add the plugin again", path.display())),
            }
        })
    }

    pub(crate) fn compile_file(&self, name: &str, path: &Path) -> Result<Compiled, Error> {
        let bytes = std::fs::read(path).map_err(|error| Error::Load {
            name: name.to_owned(),
            cause: format!("{}: {error}", path.display()),
        })?;
        self.runtime.compile(name, &hash(&bytes), || Ok(bytes))
    }

    /// A component in a file, and nothing of it is run. Unless it is installed, it has the general
    /// limits, no settings, and storage that goes with its digest.
    pub fn inspect(&self, path: &Path) -> Result<Entry, Error> {
        let (mounted, name) = (self.mounted(), path.to_string_lossy());
        let compiled = self.compile_file(&name, path)?;
        if let Some(entry) = mounted
            .entries
            .iter()
            .find(|it| it.active().is_some() && it.hash() == Some(&compiled.hash))
        {
            return Ok(entry.clone());
        }
        let row = Row {
            name: name.to_string(),
            component: Component::File(path.to_owned()),
            origin: "a file".to_owned(),
            source: None,
            is_enabled: true,
            shares_data: false,
            limits: row::limits(&mounted.config, Default::default()).map_err(Error::Unavailable)?,
            settings: diorama_tree::Value::Map(Vec::new()),
        };
        let mut entry = Entry {
            row,
            compiled: Some(compiled.clone()),
            state: State::Disabled,
            health: self.health(&name, None),
        };
        entry.state = match providers(&compiled, &mounted.entries) {
            Ok(providers) => {
                let setup = Setup {
                    owner: compiled.hash.clone(),
                    ..entry.setup(providers)
                };
                self.runtime
                    .link(compiled.clone(), setup)
                    .map_or_else(failed, |plugin| {
                        State::Running(Arc::new(Active::new(plugin)))
                    })
            }
            Err(_) => stuck(&entry, &mounted.entries, &[]).unwrap_or(State::Disabled),
        };
        Ok(entry)
    }
}

fn failed(error: Error) -> State {
    State::Failed(match error {
        Error::Load { cause, .. } => cause,
        other => other.to_string(),
    })
}

/// The services that an entry needs, and that no running plugin provides.
fn unmet<'a>(entry: &'a Entry, loaded: &'a [Entry]) -> impl Iterator<Item = &'a Interface> {
    let needs = entry.compiled.iter().flat_map(|it| it.shape.needs());
    needs.filter(|need| {
        !loaded
            .iter()
            .any(|it| it.active().is_some() && offers(it, need))
    })
}

/// Extends `path` through plugins that wait for each other until it is back at its start, if it can.
fn closes<'a>(
    path: &mut Vec<&'a Entry>,
    loaded: &'a [Entry],
    rest: &'a [Entry],
    seen: &mut Vec<&'a str>,
) -> bool {
    let last = path[path.len() - 1];
    for next in rest
        .iter()
        .filter(|it| unmet(last, loaded).any(|need| offers(it, need)))
    {
        path.push(next);
        let is_new = !seen.contains(&next.row.name.as_str());
        seen.push(&next.row.name);
        if next.row.name == path[0].row.name || is_new && closes(path, loaded, rest, seen) {
            return true;
        }
        path.pop();
    }
    false
}

/// Why a plugin that was compiled did not start.
fn stuck(entry: &Entry, loaded: &[Entry], rest: &[Entry]) -> Option<State> {
    entry.compiled.as_ref()?;
    let mut path = vec![entry];
    if closes(&mut path, loaded, rest, &mut Vec::new()) {
        let names: Vec<_> = path.iter().map(|it| it.row.name.as_str()).collect();
        return Some(State::Failed(format!(
            "it is in a cycle of plugins that need each other: {}",
            names.join(" → ")
        )));
    }
    let explain = |need: &Interface| {
        let others = || loaded.iter().chain(rest);
        let alike = others()
            .find_map(|other| Some((other, services(other).find(|it| it.path() == need.path())?)));
        match (others().find(|it| offers(it, need)), alike) {
            (Some(provider), _) => format!(
                "it needs {}, whose provider `{}` is not running",
                need.name, provider.row.name
            ),
            (None, Some((other, service))) => {
                let lacking = need
                    .functions
                    .iter()
                    .find(|it| !service.functions.contains(it));
                let lack = lacking.map_or(String::new(), |it| format!(", without `{it}`"));
                format!(
                    "it needs {}, but `{}` provides {}{lack}",
                    need.name, other.row.name, service.name
                )
            }
            (None, None) => format!("it needs {}, which no plugin provides", need.name),
        }
    };
    Some(State::Waiting(
        unmet(entry, loaded)
            .map(explain)
            .collect::<Vec<_>>()
            .join("; "),
    ))
}
