//! What the configuration says of one plugin, and which rows it may hold.

use std::path::PathBuf;

use diorama_runtime::{FirstParty, Limits};
use diorama_tree::Value as Data;
use toml::{Table, Value};

use crate::config::Config;
use crate::{check_name, dev, is_hash};

const BUILT_IN: &str = "built-in";
pub(crate) const DIGEST: &str = "sha256:";

#[derive(Clone, Debug, PartialEq)]
pub enum Component {
    BuiltIn,
    /// In the data folder, by its hash.
    Stored(String),
    File(PathBuf),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub name: String,
    pub component: Component,
    /// The layer that names the component.
    pub origin: String,
    /// The reference in a registry that it was added from.
    pub source: Option<String>,
    pub is_enabled: bool,
    /// Whether, as a model that can reach the network, it may see worlds' data.
    pub shares_data: bool,
    pub limits: Limits,
    pub settings: Data,
}

impl Row {
    pub(crate) fn of(config: &Config, name: &str) -> Option<Self> {
        let (component, origin) = config.get(name, "component")?;
        let flag = |field| {
            config
                .get(name, field)
                .and_then(|(value, _)| value.as_bool())
        };
        let source = config
            .get(name, "source")
            .filter(|(_, from)| from == origin);
        let settings = serde_json::json!(config.table(&["plugin", name, "settings"]));
        Some(Self {
            name: name.to_owned(),
            component: match component.as_str()? {
                BUILT_IN => Component::BuiltIn,
                text => text.strip_prefix(DIGEST).map_or_else(
                    || Component::File(origin.folder.join(text)),
                    |hash| Component::Stored(hash.to_owned()),
                ),
            },
            origin: origin.label.clone(),
            source: source.and_then(|(value, _)| Some(value.as_str()?.to_owned())),
            is_enabled: flag("enabled").unwrap_or(true),
            shares_data: flag("share-data").unwrap_or(false),
            limits: limits(config, config.table(&["plugin", name, "limits"])).ok()?,
            settings: Data::from_json(&settings),
        })
    }

    pub fn is_in_dev(&self) -> bool {
        self.origin == dev::LABEL
    }
}

pub(crate) fn first_party(name: &str) -> Option<FirstParty> {
    FirstParty::ALL.into_iter().find(|it| it.name == name)
}

/// The general limits, with some replaced.
pub(crate) fn limits(config: &Config, own: Table) -> Result<Limits, String> {
    let mut table = config.table(&["limits"]);
    table.extend(own);
    let limits: Limits = table
        .try_into()
        .map_err(|error: toml::de::Error| error.message().to_owned())?;
    limits.check().map(|()| limits)
}

/// Why a row cannot be added to the configuration, if it cannot.
pub(crate) fn check(config: &Config, key: &[String], value: &Value) -> Result<(), String> {
    let require = |holds: bool, expected: &str| {
        if holds {
            Ok(())
        } else {
            Err(format!("expected {expected}"))
        }
    };
    let key: Vec<_> = key.iter().map(String::as_str).collect();
    if let ["plugin", name, _, ..] = key[..] {
        check_name(name).map_err(|error| error.to_string())?;
    }
    match (&key[..], value.as_str()) {
        // The built-in layer is whole only once it has been read.
        (["limits", _], _) if config.get("script", "component").is_none() => Ok(()),
        (["limits", limit] | ["plugin", _, "limits", limit], _) => limits(
            config,
            Table::from_iter([(limit.to_string(), value.clone())]),
        )
        .map(drop),
        (["plugin", name, "component"], Some(BUILT_IN)) => require(
            first_party(name).is_some(),
            "a file, since no plugin of that name is built in",
        ),
        (["plugin", _, "component"], Some(text)) => require(
            text.strip_prefix(DIGEST).is_none_or(is_hash),
            "64 hexadecimal digits after `sha256:`",
        ),
        (["plugin", _, "component" | "source"], text) => require(text.is_some(), "text in quotes"),
        (["plugin", _, "enabled" | "share-data"], _) => require(value.is_bool(), "true or false"),
        (["plugin", _, "settings", _, ..], _) => Ok(()),
        (["plugin", ..], _) => require(
            false,
            "plugin.NAME and then component, source, enabled, share-data, limits.LIMIT or settings.KEY",
        ),
        _ => require(false, "a row under [limits] or [plugin.NAME]"),
    }
}
