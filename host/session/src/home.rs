//! Where Diorama keeps what is not in a world's own file.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use diorama_inference::Device;
use diorama_plugins::Layers;

use crate::{Error, read_program};

/// Characters of a title that go into a file's name.
const NAME_LENGTH: usize = 40;

#[derive(Clone, Debug)]
pub struct Home {
    /// Models, plugins, grants, ONNX Runtime, and worlds that were given no path.
    pub data: PathBuf,
    /// Compiled components. It may be deleted at any time.
    pub cache: PathBuf,
    pub layers: Layers,
    /// Where models run.
    pub device: Device,
}

impl Home {
    /// `DIORAMA_HOME`, or else the system's usual folders. `DIORAMA_CACHE` moves the cache alone.
    pub fn from_environment() -> Result<Self, Error> {
        let folder = |name| {
            let named = std::env::var_os(name).filter(|it| !it.is_empty());
            named
                .map(|it| std::path::absolute(&it).map_err(Error::io(&it)))
                .transpose()
        };
        let mut home = match folder("DIORAMA_HOME")? {
            Some(folder) => Self::at(folder),
            None => {
                let folders =
                    directories::ProjectDirs::from("", "", "diorama").ok_or(Error::NoHome)?;
                Self {
                    cache: folders.cache_dir().to_owned(),
                    ..Self::at(folders.data_local_dir().to_owned())
                }
            }
        };
        home.cache = folder("DIORAMA_CACHE")?.unwrap_or(home.cache);
        home.device = Device::from_environment()?;
        Ok(home)
    }

    /// A home with everything under one folder.
    pub fn at(folder: PathBuf) -> Self {
        Self {
            cache: folder.join("cache"),
            data: folder,
            layers: Layers::default(),
            device: Device::Auto,
        }
    }

    pub fn worlds_folder(&self) -> PathBuf {
        self.data.join("worlds")
    }

    /// The texts in the folder of skills, in the order of their names.
    pub(crate) fn skills(&self) -> Result<Vec<String>, Error> {
        let entries = fs::read_dir(self.data.join("skills"))
            .into_iter()
            .flatten()
            .flatten();
        let is_skill = |path: &PathBuf| {
            path.extension()
                .is_some_and(|it| it.eq_ignore_ascii_case("txt") || it.eq_ignore_ascii_case("md"))
        };
        let is_hidden = |path: &PathBuf| {
            path.file_name()
                .is_some_and(|it| it.as_encoded_bytes().starts_with(b"."))
        };
        let paths: BTreeSet<_> = entries
            .map(|it| it.path())
            .filter(|it| is_skill(it) && !is_hidden(it))
            .collect();
        // Text that was pasted from a page often has no-break spaces.
        paths
            .iter()
            .map(|path| Ok(read_program(path)?.replace('\u{a0}', " ")))
            .collect()
    }

    /// A folder of notes, one for each world from elsewhere that was opened in the window.
    fn recent_folder(&self) -> PathBuf {
        self.data.join("recent")
    }

    /// Adds a world to [`Self::worlds`]. If that fails, the list is only the shorter.
    pub fn remember(&self, world: &Path) {
        let Some(path) = world
            .canonicalize()
            .ok()
            .and_then(|it| it.into_os_string().into_string().ok())
        else {
            return;
        };
        let folder = self.recent_folder();
        let _ = fs::create_dir_all(&folder)
            .and_then(|()| fs::write(folder.join(diorama_state::hash(&path)), &path));
    }

    /// The worlds that were given no path or were remembered, the one last changed first.
    pub fn worlds(&self) -> Vec<PathBuf> {
        let files = |folder| {
            fs::read_dir(folder)
                .into_iter()
                .flatten()
                .flatten()
                .map(|entry| entry.path())
        };
        let own = files(self.worlds_folder())
            .filter(|path| path.extension().is_some_and(|it| it == "world"));
        let remembered = files(self.recent_folder())
            .filter_map(|note| fs::read_to_string(note).ok())
            .map(PathBuf::from);
        let existing: BTreeSet<_> = own
            .chain(remembered)
            .filter_map(|path| path.canonicalize().ok())
            .collect();
        let mut worlds: Vec<_> = existing.into_iter().collect();
        worlds.sort_by_cached_key(|path| {
            std::cmp::Reverse(path.metadata().and_then(|it| it.modified()).ok())
        });
        worlds
    }

    /// A path that is not yet taken, for a world with this title.
    pub(crate) fn free_path(&self, title: &str) -> Result<PathBuf, Error> {
        let folder = self.worlds_folder();
        fs::create_dir_all(&folder).map_err(Error::io(&folder))?;
        let title: String = title.to_lowercase().chars().take(NAME_LENGTH).collect();
        let words: Vec<_> = title
            .split(|it: char| !it.is_alphanumeric())
            .filter(|it| !it.is_empty())
            .collect();
        let name = if words.is_empty() {
            "world".to_owned()
        } else {
            words.join("-")
        };
        let mut path = folder.join(format!("{name}.world"));
        for number in 2.. {
            if fs::symlink_metadata(&path).is_err() {
                break;
            }
            path = folder.join(format!("{name}-{number}.world"));
        }
        Ok(path)
    }
}
