//! Starts a plugin from a template: the files for its language, then those for its kind.

use std::path::Path;

use include_dir::{Dir, include_dir};

use crate::kit::files;
use crate::{Error, Language, Project, write};

static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../templates");

const COMMON: &str = "common";

/// Stands for the plugin's name in a template's TOML files.
const NAME: &str = "my-plugin";

/// Keeps cargo from taking a template for a package of this repository.
const DORMANT: &str = ".template";

const IGNORED: &str = "/.diorama/\n/build/\n/target/\n/wit/deps/diorama/\n/wit/deps/nn/\nnode_modules/\n__pycache__/\n";

impl Project {
    pub fn start(folder: &Path, name: &str, kind: &str, language: Language) -> Result<Self, Error> {
        let parts = TEMPLATES
            .get_dir(language.name())
            .into_iter()
            .flat_map(Dir::dirs);
        let parts: Vec<_> = parts
            .filter_map(|it| Some((it.path().file_name()?.to_str()?, it)))
            .collect();
        if kind == COMMON || parts.iter().all(|it| it.0 != kind) {
            let kinds: Vec<_> = parts
                .iter()
                .map(|it| it.0)
                .filter(|it| *it != COMMON)
                .collect();
            return Err(Error::NoTemplate {
                kind: kind.to_owned(),
                kinds: kinds.join(", "),
            });
        }
        if folder
            .read_dir()
            .is_ok_and(|mut entries| entries.next().is_some())
        {
            return Err(Error::NotEmpty(folder.to_owned()));
        }
        for (_, part) in [COMMON, kind]
            .iter()
            .flat_map(|wanted| parts.iter().find(|it| it.0 == *wanted))
        {
            for file in files(part) {
                let path = file
                    .path()
                    .strip_prefix(part.path())
                    .unwrap_or(file.path())
                    .to_string_lossy();
                let (path, text) = (
                    path.trim_end_matches(DORMANT),
                    file.contents_utf8().unwrap_or_default(),
                );
                let text = if path.ends_with(".toml") {
                    text.replace(NAME, name)
                } else {
                    text.to_owned()
                };
                write(&folder.join(path), text.as_bytes())?;
            }
        }
        write(&folder.join(".gitignore"), IGNORED.as_bytes())?;
        let project = Self::open(folder)?;
        project.unpack_kit()?;
        Ok(project)
    }
}
