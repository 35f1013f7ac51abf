//! Waits for files to change, without polling.

use std::path::{Path, PathBuf};
use std::time::Duration;

use notify::event::{AccessKind, AccessMode};
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

use crate::{Component, Error, Plugins, dev};

/// Changes that follow each other within this time count as one.
const SETTLING: Duration = Duration::from_millis(60);

pub struct Watcher {
    watcher: RecommendedWatcher,
    changes: UnboundedReceiver<()>,
    is_settling: bool,
}

impl Watcher {
    /// Follows the paths that `matters` accepts, in the folders that are then given to [`Self::add`].
    pub fn new(matters: impl Fn(&Path) -> bool + Send + 'static) -> Result<Self, Error> {
        let (sender, changes) = unbounded_channel();
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let is_change = |it: &notify::Event| {
                // The end of `plugin dev` shows only as its lock file being closed.
                (!it.kind.is_access()
                    || it.kind == EventKind::Access(AccessKind::Close(AccessMode::Write)))
                    && it.paths.iter().any(|path| matters(path))
            };
            if event.as_ref().is_ok_and(is_change) {
                let _ = sender.send(());
            }
        })?;
        Ok(Self {
            watcher,
            changes,
            is_settling: false,
        })
    }

    pub fn add(&mut self, folder: &Path, is_recursive: bool) -> Result<(), Error> {
        let mode = if is_recursive {
            RecursiveMode::Recursive
        } else {
            RecursiveMode::NonRecursive
        };
        Ok(self.watcher.watch(folder, mode)?)
    }

    /// No change is lost if the future is dropped.
    pub async fn changed(&mut self) {
        if !self.is_settling {
            self.changes.recv().await;
        }
        self.is_settling = true;
        while let Ok(Some(())) = tokio::time::timeout(SETTLING, self.changes.recv()).await {}
        self.is_settling = false;
    }
}

impl Plugins {
    /// Follows all that a new mount would read, as the configuration now stands.
    pub fn watch(&self) -> Result<Watcher, Error> {
        let (config, dev) = (self.config(), self.folder.join(dev::FOLDER));
        std::fs::create_dir_all(&dev).map_err(Error::io(&dev))?;
        let components = config
            .plugins()
            .into_iter()
            .filter_map(|row| match row.component {
                Component::File(path) => std::path::absolute(path).ok(),
                _ => None,
            });
        let files: Vec<PathBuf> = config.files.iter().cloned().chain(components).collect();
        let files: Vec<_> = files
            .iter()
            .filter_map(|it| it.canonicalize().ok())
            .chain(files.clone())
            .collect();
        let folders: Vec<_> = files
            .iter()
            .map(|it| it.with_file_name(""))
            .chain([dev.clone()])
            .collect();
        let is_of_dev = move |path: &Path| {
            path.starts_with(&dev)
                && path
                    .extension()
                    .is_some_and(|it| it == "wasm" || it == "lock")
        };
        let mut watcher =
            Watcher::new(move |path| is_of_dev(path) || files.iter().any(|it| it == path))?;
        folders
            .iter()
            .filter(|it| it.is_dir())
            .try_for_each(|folder| watcher.add(folder, false))?;
        Ok(watcher)
    }
}
