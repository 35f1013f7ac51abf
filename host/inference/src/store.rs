//! The installed models, each a folder that appears only once it is whole.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::contents::{self, Contents};
use crate::error::{At, Error};
use crate::import::{self, Precision, export};
use crate::{Hub, Monitor, Progress, catalogue, embedder};

const ORIGIN_FILE: &str = "origin.json";
const LOCK_POLL: Duration = Duration::from_millis(200);

/// A model that is ready to load.
#[derive(Serialize, Deserialize)]
pub struct Installed {
    /// What to give to `--model`.
    pub name: String,
    /// The commit on the hub, or none for a model from a folder.
    pub revision: Option<String>,
    #[serde(default)]
    recipe: u32,
    #[serde(skip)]
    pub folder: PathBuf,
}

impl Installed {
    fn read(folder: PathBuf) -> Option<Self> {
        let origin = serde_json::from_slice(&fs::read(folder.join(ORIGIN_FILE)).ok()?).ok()?;
        Some(Self { folder, ..origin })
    }

    /// The size on disk, with cached prompts.
    pub fn bytes(&self) -> u64 {
        let files = contents::files_in(&self.folder).into_iter();
        files
            .filter_map(|name| self.folder.join(name).metadata().ok())
            .map(|it| it.len())
            .sum()
    }
}

enum Source<'a> {
    Folder(PathBuf),
    Hub {
        repository: &'a str,
        revision: Option<&'a str>,
    },
}

impl<'a> Source<'a> {
    fn parse(name: &'a str) -> Result<Self, Error> {
        if Path::new(name).is_dir() {
            return Ok(Self::Folder(fs::canonicalize(name).at(name.as_ref())?));
        }
        let (repository, revision) = match name.split_once('@') {
            Some((repository, revision)) => (repository, Some(revision)),
            None => (name, None),
        };
        let is_word = |word: &str| {
            word.starts_with(|it: char| it.is_ascii_alphanumeric())
                && word
                    .chars()
                    .all(|it| it.is_ascii_alphanumeric() || "._-".contains(it))
        };
        let mut words = repository
            .split('/')
            .chain(revision.iter().flat_map(|it| it.split('/')));
        if repository.split('/').count() != 2 || !words.all(is_word) {
            return Err(Error::BadName(name.to_owned()));
        }
        // The pinned revision and the bare name are one model.
        let revision = revision.filter(|_| catalogue::pinned(repository, revision).is_none());
        Ok(Self::Hub {
            repository,
            revision,
        })
    }

    fn name(&self) -> String {
        match self {
            Self::Folder(folder) => folder.display().to_string(),
            Self::Hub {
                repository,
                revision: None,
            } => (*repository).to_owned(),
            Self::Hub {
                repository,
                revision: Some(revision),
            } => format!("{repository}@{revision}"),
        }
    }

    /// The name of the installed folder. A source folder gets a new one when its files change.
    fn key(&self) -> Result<String, Error> {
        let Self::Folder(folder) = self else {
            return Ok(self.name().replace('/', "--"));
        };
        let mut files = Vec::new();
        for entry in fs::read_dir(folder).at(folder)?.flatten() {
            let stamp = fs::metadata(entry.path())
                .ok()
                .map(|it| (it.len(), it.modified().ok()));
            files.push((entry.path(), stamp));
        }
        files.sort();
        Ok(format!(
            "folder-{}",
            hex::encode(&Sha256::digest(format!("{files:?}"))[..8])
        ))
    }
}

pub struct Store {
    folder: PathBuf,
    hub: Hub,
}

impl Store {
    pub fn new(folder: PathBuf, hub: Hub) -> Self {
        Self { folder, hub }
    }

    pub fn list(&self) -> Vec<Installed> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut models: Vec<_> = entries
            .filter_map(|entry| Installed::read(entry.path()))
            .collect();
        models.sort_by(|a, b| a.name.cmp(&b.name));
        models
    }

    /// The model of this name or folder, if it is ready to load.
    pub fn find(&self, name: &str) -> Result<Option<Installed>, Error> {
        let installed = Installed::read(self.folder.join(Source::parse(name)?.key()?));
        Ok(installed.filter(|it| it.recipe == catalogue::recipe()))
    }

    fn embedder_folder(&self) -> PathBuf {
        self.folder
            .join(format!("embedder-{}", catalogue::embedder().revision))
    }

    pub fn has_embedder(&self) -> bool {
        self.embedder_folder().join(import::TOKENIZER_FILE).exists()
    }

    /// The folder of the model that compares texts. It is downloaded if need be.
    pub fn pull_embedder(&self, for_gpu: bool, monitor: &dyn Monitor) -> Result<PathBuf, Error> {
        let listing = catalogue::embedder();
        let folder = self.embedder_folder();
        for file in listing.files.iter().filter(|it| {
            (for_gpu || it.name != embedder::GRAPHS[1]) && !folder.join(&it.name).exists()
        }) {
            let _lock = self.lock(monitor)?;
            self.hub.download(listing, file, &folder, monitor)?;
        }
        Ok(folder)
    }

    /// Returns the model of this name or folder, after downloading and importing it if need be.
    pub fn pull(&self, name: &str, monitor: &dyn Monitor) -> Result<Installed, Error> {
        let source = Source::parse(name)?;
        let key = source.key()?;
        let folder = self.folder.join(&key);
        if let Some(installed) = self.find(name)? {
            return Ok(installed);
        }
        let _lock = self.lock(monitor)?;
        if let Some(installed) = self.find(name)? {
            return Ok(installed);
        }
        let work = self.work_folder(&key);
        let (files, revision) = match &source {
            Source::Folder(files) => (files.clone(), None),
            Source::Hub {
                repository,
                revision,
            } => {
                let (files, commit) = self.hub.fetch(repository, *revision, &work, monitor)?;
                (files, Some(commit))
            }
        };
        let installed = Installed {
            name: source.name(),
            revision,
            recipe: catalogue::recipe(),
            folder,
        };
        let staged = work.join("imported");
        let imported = match Contents::of(&files).graph {
            Some(graph) => export::adopt(&files, &graph, &staged, installed.revision.is_some()),
            None => import::import(
                &files,
                &staged,
                Precision::FourBits,
                catalogue::adapter_for(&files, installed.revision.as_deref().map(|it| (name, it))),
                monitor,
            ),
        };
        let imported =
            imported.and_then(|()| import::write_json(&staged.join(ORIGIN_FILE), &installed));
        if imported.is_err() {
            // Half an import is of no use, and the disk may be short of room.
            let _ = fs::remove_dir_all(&staged);
        }
        imported?;
        for outdated in self.list().iter().filter(|it| it.name == installed.name) {
            fs::remove_dir_all(&outdated.folder).at(&outdated.folder)?;
        }
        fs::rename(&staged, &installed.folder).at(&installed.folder)?;
        fs::remove_dir_all(&work).at(&work)?;
        Ok(installed)
    }

    /// Removes a model, or what was downloaded of it. A folder that it came from is left alone.
    pub fn remove(&self, name: &str, monitor: &dyn Monitor) -> Result<(), Error> {
        let source = Source::parse(name).ok();
        let name = source.as_ref().map_or(name.to_owned(), Source::name);
        let _lock = self.lock(monitor)?;
        let installed = self
            .list()
            .into_iter()
            .filter(|it| it.name == name)
            .map(|it| it.folder);
        let unfinished = source
            .and_then(|it| it.key().ok())
            .map(|key| self.work_folder(&key));
        let folders: Vec<_> = installed
            .chain(unfinished)
            .filter(|it| it.exists())
            .collect();
        if folders.is_empty() {
            return Err(Error::NotInstalled(name));
        }
        folders
            .iter()
            .try_for_each(|folder| fs::remove_dir_all(folder).at(folder))
    }

    fn work_folder(&self, key: &str) -> PathBuf {
        self.folder.join("unfinished").join(key)
    }

    /// Waits until no other process is changing the store.
    fn lock(&self, monitor: &dyn Monitor) -> Result<File, Error> {
        fs::create_dir_all(&self.folder).at(&self.folder)?;
        let path = self.folder.join("lock");
        let file = File::create(&path).at(&path)?;
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(file),
                Err(TryLockError::Error(error)) => return Err(error).at(&path),
                Err(TryLockError::WouldBlock) => {
                    monitor.proceed(Progress::stage("Waiting for another download"))?;
                    std::thread::sleep(LOCK_POLL);
                }
            }
        }
    }
}
