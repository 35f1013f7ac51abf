//! A plugin's folder, as its `plugin.toml` describes it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::Error;

pub(crate) const FILE: &str = "plugin.toml";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    Rust,
    Python,
    Js,
    C,
}

impl Language {
    pub const ALL: [Self; 4] = [Self::Rust, Self::Python, Self::Js, Self::C];

    pub fn name(self) -> &'static str {
        ["rust", "python", "js", "c"][self as usize]
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Project {
    pub name: String,
    pub language: Language,
    #[serde(default, rename = "test")]
    pub tests: Vec<Test>,
    /// Absolute.
    #[serde(skip)]
    pub folder: PathBuf,
}

/// Diorama's commands, run in an empty folder and a home that has only this plugin.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Test {
    pub name: String,
    /// Written into the folder first.
    #[serde(default)]
    pub files: BTreeMap<PathBuf, String>,
    pub commands: Vec<String>,
    /// Texts that the last command must print.
    #[serde(default)]
    pub prints: Vec<String>,
    /// Whether the last command must fail.
    #[serde(default)]
    pub fails: bool,
}

impl Project {
    pub fn open(folder: &Path) -> Result<Self, Error> {
        let path = folder.join(FILE);
        if !path.exists() {
            return Err(Error::NoProject(folder.to_owned()));
        }
        let bad = |cause: String| Error::BadManifest {
            path: path.clone(),
            cause,
        };
        let text = diorama_data::text_of(&std::fs::read(&path).map_err(Error::io(&path))?);
        let text = text.ok_or_else(|| bad("it is not text in UTF-8 or UTF-16".to_owned()))?;
        let project: Self =
            toml::from_str(&text).map_err(|error| bad(error.to_string().trim_end().to_owned()))?;
        Ok(Self {
            folder: folder.canonicalize().map_err(Error::io(folder))?,
            ..project
        })
    }
}
