//! Plugins in development. While `plugin dev` holds a lock in the data folder, its latest build is a
//! row of every process's configuration, and what that build says goes into a file for it to show.

use std::fs::{self, File, TryLockError};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use diorama_runtime::{Line, write_whole};

use crate::{Component, Error, Plugins, check_name, hash};

pub(crate) const LABEL: &str = "plugin dev";
pub(crate) const FOLDER: &str = "dev";

pub(crate) fn file(data: &Path, name: &str, ending: &str) -> PathBuf {
    data.join(FOLDER).join(format!("{name}.{ending}"))
}

/// The name and the latest build of each plugin in development.
pub(crate) fn running(data: &Path) -> Vec<(String, PathBuf)> {
    let builds = fs::read_dir(data.join(FOLDER))
        .into_iter()
        .flatten()
        .flatten();
    let is_held = |path: &PathBuf| {
        File::open(path.with_extension("lock"))
            .is_ok_and(|lock| matches!(lock.try_lock_shared(), Err(TryLockError::WouldBlock)))
    };
    let named = |path: PathBuf| {
        Some((
            path.file_name()?
                .to_str()?
                .strip_suffix(".wasm")?
                .to_owned(),
            path,
        ))
    };
    builds
        .filter_map(|it| named(it.path()))
        .filter(|(_, path)| is_held(path))
        .collect()
}

pub(crate) fn append(log: &Path, line: &Line) {
    let text = line.to_string();
    // The line is still in the plugin's own log.
    let _ = File::options()
        .append(true)
        .open(log)
        .and_then(|mut file| file.write_all(format!("{text}\n").as_bytes()));
}

pub struct Dev<'a> {
    plugins: &'a Plugins,
    name: String,
    log: File,
    _lock: File,
}

impl Plugins {
    /// `project` tells whether the last build of this name was of the same plugin, whose grants it keeps.
    pub fn develop(&self, name: &str, project: &Path) -> Result<Dev<'_>, Error> {
        check_name(name)?;
        let [path, log, build] =
            ["lock", "log", "wasm"].map(|ending| file(&self.folder, name, ending));
        fs::create_dir_all(path.with_file_name("")).map_err(Error::io(&path))?;
        let mut lock = File::options()
            .read(true)
            .append(true)
            .create(true)
            .open(&path)
            .map_err(Error::io(&path))?;
        // Another process may be looking whether it is held.
        let is_locked = (0..20).any(|_| {
            lock.try_lock()
                .inspect_err(|_| std::thread::sleep(Duration::from_millis(10)))
                .is_ok()
        });
        if !is_locked {
            return Err(Error::AlreadyInDev(name.to_owned()));
        }
        let (mut last, project) = (Vec::new(), project.as_os_str().as_encoded_bytes());
        lock.read_to_end(&mut last).map_err(Error::io(&path))?;
        if last != project {
            let _ = fs::remove_file(build);
            lock.set_len(0)
                .and_then(|()| lock.write_all(project))
                .map_err(Error::io(&path))?;
        }
        let log = fs::write(&log, "")
            .and_then(|()| File::open(&log))
            .map_err(Error::io(&log))?;
        Ok(Dev {
            plugins: self,
            name: name.to_owned(),
            log,
            _lock: lock,
        })
    }
}

impl Dev<'_> {
    /// Puts a build in place of the last, once it has compiled, and hands it the last one's grants.
    pub fn swap(&self, component: &Path) -> Result<(), Error> {
        let Plugins {
            runtime, folder, ..
        } = self.plugins;
        let (bytes, build) = (
            fs::read(component).map_err(Error::io(component))?,
            file(folder, &self.name, "wasm"),
        );
        let new = runtime
            .compile(&self.name, &hash(&bytes), || Ok(bytes.clone()))?
            .hash;
        if let Some(old) = fs::read(&build)
            .ok()
            .map(|it| hash(&it))
            .filter(|old| *old != new)
        {
            let is_installed = self.plugins.stored(&self.name, &old).exists()
                || self
                    .plugins
                    .config()
                    .plugins()
                    .iter()
                    .any(|it| it.component == Component::Stored(old.clone()));
            runtime.ledger.hand_on(&old, &new, is_installed)?;
            if !is_installed {
                runtime.forget(&old);
            }
        }
        write_whole(&build, &bytes).map_err(Error::io(&build))?;
        Ok(())
    }

    /// What the plugin has said, in any process, since this was last called.
    pub fn news(&mut self) -> String {
        let mut bytes = Vec::new();
        let _ = self.log.read_to_end(&mut bytes);
        String::from_utf8_lossy(&bytes).into_owned()
    }
}
