//! The configuration: TOML layers, merged row by row. A row that is wrong is reported and left out.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use toml::{Table, Value};

use crate::row::{self, Row};
use crate::{Error, dev};

const BUILT_IN: &str = include_str!("built-in.toml");

/// The layers that a command line adds.
#[derive(Clone, Debug, Default)]
pub struct Layers {
    pub profile: Option<String>,
    /// Files, or rows written out.
    pub patches: Vec<String>,
}

/// Where a row came from.
#[derive(Clone, PartialEq)]
pub(crate) struct Origin {
    pub label: String,
    /// What its relative paths start from.
    pub folder: PathBuf,
}

pub(crate) type Key = Vec<String>;

#[derive(Default)]
pub struct Config {
    pub(crate) rows: BTreeMap<Key, (Value, Origin)>,
    pub problems: Vec<String>,
    /// The files that it was read from, or would have been.
    pub(crate) files: Vec<PathBuf>,
}

pub(crate) fn user_file(folder: &Path) -> PathBuf {
    folder.join("config.toml")
}

pub(crate) fn read_text(path: &Path) -> Result<String, Error> {
    let text = diorama_data::text_of(&std::fs::read(path).map_err(Error::io(path))?);
    text.ok_or_else(|| Error::io(path)(std::io::Error::other("it is not text in UTF-8 or UTF-16")))
}

/// A syntax error on one line, and without the text, which may hold what is not to be shown.
pub fn syntax_error(text: &str, span: Option<std::ops::Range<usize>>, message: &str) -> String {
    let line = span.map_or(1, |span| text[..span.start].matches('\n').count() + 1);
    format!("line {line}: {message}")
}

fn spelt(key: &[String]) -> String {
    key.iter()
        .map(|part| toml_edit::Key::new(part).display_repr().into_owned())
        .collect::<Vec<_>>()
        .join(".")
}

impl Config {
    pub(crate) fn read(folder: &Path, layers: &Layers) -> Self {
        let mut config = Self::default();
        let origin = |label: &str| Origin {
            label: label.to_owned(),
            folder: PathBuf::new(),
        };
        config.add_text(BUILT_IN, &origin("built-in"));
        if let Some(profile) = &layers.profile {
            config.add_file(
                "profile",
                folder.join("profiles").join(format!("{profile}.toml")),
            );
        }
        match user_file(folder) {
            path if path.exists() => config.add_file("user", path),
            path => config.files.push(path),
        }
        for (name, path) in dev::running(folder) {
            let row = Table::from_iter([
                (
                    "component".to_owned(),
                    path.to_string_lossy().as_ref().into(),
                ),
                ("enabled".to_owned(), true.into()),
            ]);
            config.add(
                vec!["plugin".to_owned(), name],
                row.into(),
                &origin(dev::LABEL),
            );
        }
        for patch in &layers.patches {
            match Path::new(patch).is_file() || !patch.contains('=') {
                true => config.add_file("--patch", std::path::absolute(patch).unwrap_or_default()),
                false => config.add_text(patch, &origin("--patch")),
            }
        }
        let names: Vec<_> = config
            .names()
            .filter(|name| config.get(name, "component").is_none())
            .map(str::to_owned)
            .collect();
        config.problems.extend(names.iter().map(|name| {
            format!("there are rows for the plugin `{name}`, but none names its `component`")
        }));
        config
    }

    fn add_file(&mut self, layer: &str, path: PathBuf) {
        let origin = Origin {
            label: format!("{layer} {}", path.display()),
            folder: path.with_file_name(""),
        };
        match read_text(&path) {
            Ok(text) => self.add_text(&text, &origin),
            Err(error) => self
                .problems
                .push(format!("the layer `{layer}` is left out: {error}")),
        }
        self.files.push(path);
    }

    fn add_text(&mut self, text: &str, origin: &Origin) {
        match text.parse::<Table>() {
            Ok(table) => self.add(Vec::new(), table.into(), origin),
            Err(error) => {
                let error = syntax_error(text, error.span(), error.message());
                self.problems.push(format!(
                    "{}, {error}; the whole layer is left out",
                    origin.label
                ));
            }
        }
    }

    fn add(&mut self, key: Key, value: Value, origin: &Origin) {
        if let Value::Table(table) = value {
            return table
                .into_iter()
                .for_each(|(part, value)| self.add([&key[..], &[part]].concat(), value, origin));
        }
        match row::check(self, &key, &value) {
            Ok(()) => {
                self.rows
                    .retain(|old, _| !old.starts_with(&key) && !key.starts_with(old));
                self.rows.insert(key, (value, origin.clone()));
            }
            Err(why) => self.problems.push(format!(
                "{}: the row `{}` is left out: {why}",
                origin.label,
                spelt(&key)
            )),
        }
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        let mut names: Vec<_> = self
            .rows
            .keys()
            .filter(|key| key[0] == "plugin")
            .map(|key| key[1].as_str())
            .collect();
        names.dedup();
        names.into_iter()
    }

    pub(crate) fn get(&self, plugin: &str, field: &str) -> Option<&(Value, Origin)> {
        self.rows
            .get(&["plugin", plugin, field].map(str::to_owned)[..])
    }

    /// The rows below a key, as a table.
    pub(crate) fn table(&self, start: &[&str]) -> Table {
        let mut table = Table::new();
        for (key, (value, _)) in self
            .rows
            .iter()
            .filter(|(key, _)| key.len() > start.len() && key[..start.len()] == *start)
        {
            let inner =
                key[start.len()..key.len() - 1]
                    .iter()
                    .try_fold(&mut table, |table, part| {
                        table
                            .entry(part)
                            .or_insert(Table::new().into())
                            .as_table_mut()
                    });
            inner
                .into_iter()
                .for_each(|inner| drop(inner.insert(key[key.len() - 1].clone(), value.clone())));
        }
        table
    }

    /// In the order of their names.
    pub fn plugins(&self) -> Vec<Row> {
        self.names()
            .filter_map(|name| Row::of(self, name))
            .collect()
    }

    /// Each row as TOML, with where it came from.
    pub fn dump(&self) -> Vec<(String, &str)> {
        self.rows
            .iter()
            .map(|(key, (value, origin))| {
                (format!("{} = {value}", spelt(key)), origin.label.as_str())
            })
            .collect()
    }
}
