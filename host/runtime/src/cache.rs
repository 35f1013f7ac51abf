//! Keeps compiled components on disk. They are native code, so one is read back only if it is the
//! very file that was written here: a copy, or a file that was changed or put in its place, is not.

use std::fs::{self, File, Metadata};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use wasmtime::Engine;
use wasmtime::component::Component;

/// Beyond this, the code that was compiled longest ago makes way. It is compiled again if it is needed.
const MAX_BYTES: u64 = 2 << 30;

pub struct Cache {
    folder: PathBuf,
    /// Stands for the compiler and its settings.
    settings: u64,
}

impl Cache {
    pub fn new(folder: PathBuf, engine: &Engine) -> Self {
        let mut settings = DefaultHasher::new();
        engine.precompile_compatibility_hash().hash(&mut settings);
        Self {
            folder,
            settings: settings.finish(),
        }
    }

    /// The code, and the seal that says which file that must be.
    fn paths(&self, hash: &str) -> [PathBuf; 2] {
        ["cwasm", "seal"].map(|ending| {
            self.folder
                .join(format!("{hash}-{:016x}.{ending}", self.settings))
        })
    }

    pub fn load(&self, engine: &Engine, hash: &str) -> Option<Component> {
        let [code, seal] = self.paths(hash);
        let is_ours = fs::read_to_string(seal).ok()? == identity(hash, &code.metadata().ok()?);
        // SAFETY: `save` wrote this file for this component, and it has not been touched since. No
        // plugin can be granted the folder, so only the user could forge a seal.
        (is_ours && is_private(&self.folder))
            .then(|| unsafe { Component::deserialize_file(engine, code) })?
            .ok()
    }

    pub fn save(&self, hash: &str, code: &[u8]) -> io::Result<()> {
        let [path, seal] = self.paths(hash);
        self.prune(MAX_BYTES.saturating_sub(code.len() as u64));
        let file = write_whole(&path, code)?;
        #[cfg(unix)]
        fs::set_permissions(
            &self.folder,
            std::os::unix::fs::PermissionsExt::from_mode(0o700),
        )?;
        write_whole(&seal, identity(hash, &file.metadata()?).as_bytes()).map(drop)
    }

    /// Removes the oldest files until the rest fit in `room`.
    fn prune(&self, mut room: u64) {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut files: Vec<_> = entries
            .filter_map(|it| Some((it.path(), it.metadata().ok()?)))
            .collect();
        files.sort_by_key(|(_, file)| file.modified().ok());
        for (path, file) in files.iter().rev() {
            if file.len() > room {
                let _ = fs::remove_file(path);
            }
            room = room.saturating_sub(file.len());
        }
    }

    pub fn forget(&self, hash: &str) {
        // What stays behind only takes room.
        self.paths(hash)
            .iter()
            .for_each(|path| drop(fs::remove_file(path)));
    }
}

/// The system sets a file's time of change at every write, and no program can set it back.
#[cfg(unix)]
fn identity(hash: &str, file: &Metadata) -> String {
    use std::os::unix::fs::MetadataExt;
    format!(
        "{hash} {} {} {}.{}",
        file.ino(),
        file.len(),
        file.ctime(),
        file.ctime_nsec()
    )
}

#[cfg(not(unix))]
fn identity(hash: &str, file: &Metadata) -> String {
    format!(
        "{hash} {} {:?} {:?}",
        file.len(),
        file.created().ok(),
        file.modified().ok()
    )
}

#[cfg(unix)]
fn is_private(folder: &Path) -> bool {
    folder
        .metadata()
        .is_ok_and(|it| std::os::unix::fs::MetadataExt::mode(&it) & 0o022 == 0)
}

#[cfg(not(unix))]
fn is_private(_: &Path) -> bool {
    true
}

/// Replaces a file in one step, with one that only the user can read.
pub fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<File> {
    let folder = path.with_file_name("");
    fs::create_dir_all(&folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file.persist(path)?)
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, SystemTime};

    use super::*;

    #[test]
    fn the_oldest_code_makes_way() {
        let folder = tempfile::tempdir().unwrap();
        for (name, seconds) in [("a", 3), ("b", 1), ("c", 2)] {
            let file = write_whole(&folder.path().join(name), &[0; 10]).unwrap();
            file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(seconds))
                .unwrap();
        }
        Cache::new(folder.path().to_owned(), &Engine::default()).prune(25);
        assert_eq!(
            ["a", "b", "c"].map(|it| folder.path().join(it).exists()),
            [true, false, true]
        );
    }
}
