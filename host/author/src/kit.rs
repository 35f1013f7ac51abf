//! Writes the WIT and a language's helpers into a plugin's folder. Each build refreshes them.

use std::path::Path;

use include_dir::{Dir, File, include_dir};

use crate::{Error, Language, Project, write};

static WIT: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../wit");
static KITS: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../kits");

/// The Rust SDK keeps its layout, since its paths and its versions are those of two workspaces.
static RUST: [(&str, Dir); 2] = [
    (
        "components/sdk",
        include_dir!("$CARGO_MANIFEST_DIR/../../components/sdk"),
    ),
    ("host/tree", include_dir!("$CARGO_MANIFEST_DIR/../tree")),
];
const WORKSPACES: [(&str, &str); 2] = [
    ("Cargo.toml", include_str!("../../../Cargo.toml")),
    (
        "components/Cargo.toml",
        include_str!("../../../components/Cargo.toml"),
    ),
];

pub(crate) const FOLDER: &str = ".diorama";

/// All the files below a folder, but for what tools leave there.
pub(crate) fn files<'a>(folder: &Dir<'a>) -> Vec<&'a File<'a>> {
    let inner = folder.dirs().filter(|it| {
        !["__pycache__", ".ruff_cache", ".mypy_cache"]
            .iter()
            .any(|name| it.path().ends_with(name))
    });
    folder.files().chain(inner.flat_map(files)).collect()
}

fn unpack(folder: &Dir, to: &Path) -> Result<(), Error> {
    files(folder).iter().try_for_each(|file| {
        write(
            &to.join(
                file.path()
                    .strip_prefix(folder.path())
                    .unwrap_or(file.path()),
            ),
            file.contents(),
        )
    })
}

impl Project {
    pub(crate) fn unpack_kit(&self) -> Result<(), Error> {
        let (kit, wit) = (self.folder.join(FOLDER), self.folder.join("wit"));
        if self.language == Language::Rust {
            unpack(&WIT, &kit.join("wit"))?;
            RUST.iter()
                .try_for_each(|(path, folder)| unpack(folder, &kit.join(path)))?;
            return WORKSPACES
                .iter()
                .try_for_each(|(path, text)| write(&kit.join(path), text.as_bytes()));
        }
        // So that nothing of an earlier Diorama or an earlier world is compiled.
        let _ = std::fs::remove_dir_all(&kit);
        for file in files(&WIT) {
            let within = if file.path().starts_with("deps") {
                ""
            } else {
                "deps/diorama"
            };
            write(&wit.join(within).join(file.path()), file.contents())?;
        }
        KITS.get_dir(self.language.name())
            .into_iter()
            .try_for_each(|folder| unpack(folder, &kit))
    }

    /// Whether a build depends on this file, and does not write it.
    pub fn is_source(folder: &Path, path: &Path) -> bool {
        let Ok(inner) = path.strip_prefix(folder) else {
            return false;
        };
        let is_made = |part: &str| {
            part.starts_with('.')
                || part.ends_with('~')
                || ["node_modules", "__pycache__", "Cargo.lock"].contains(&part)
        };
        !["build", "target", "wit/deps/diorama", "wit/deps/nn"]
            .iter()
            .any(|it| inner.starts_with(it))
            && !inner.iter().any(|part| is_made(&part.to_string_lossy()))
            && !path.is_dir()
    }
}
