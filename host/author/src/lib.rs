//! Starts and builds plugins in each language. All that a build needs from Diorama is in the binary.

mod build;
mod c;
mod kit;
mod manifest;
mod template;

use std::path::{Path, PathBuf};

pub use manifest::{Language, Project, Test};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot use {}: {cause}", path.display())]
    Io {
        path: PathBuf,
        cause: std::io::Error,
    },
    #[error("{} is not empty; name a new folder", .0.display())]
    NotEmpty(PathBuf),
    #[error("{} has no plugin.toml; `diorama plugin new` starts a plugin", .0.display())]
    NoProject(PathBuf),
    #[error("{} cannot be read: {cause}", path.display())]
    BadManifest { path: PathBuf, cause: String },
    #[error("there is no template for a `{kind}`; the kinds are {kinds}")]
    NoTemplate { kind: String, kinds: String },
    #[error("{tool} is missing; install it with: {install}")]
    NoToolchain {
        tool: &'static str,
        install: &'static str,
    },
    #[error("the build failed: {0}")]
    Build(String),
}

impl Error {
    fn io(path: &Path) -> impl FnOnce(std::io::Error) -> Self {
        |cause| Self::Io {
            path: path.to_owned(),
            cause,
        }
    }
}

/// Leaves a file that has these contents alone, so that compilers and watchers see no change.
fn write(path: &Path, contents: &[u8]) -> Result<(), Error> {
    if std::fs::read(path).is_ok_and(|old| old == contents) {
        return Ok(());
    }
    std::fs::create_dir_all(path.with_file_name(""))
        .and_then(|()| std::fs::write(path, contents))
        .map_err(Error::io(path))
}
