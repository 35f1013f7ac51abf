//! Files beside a model that only save time. The latest two of each kind are kept.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

const KEPT: usize = 2;

pub struct Kept(PathBuf);

impl Kept {
    /// The file for what is computed from `source`. `kind` is its extension.
    pub fn of(folder: &Path, kind: &str, source: &[u8]) -> Self {
        Self(
            folder
                .join(hex::encode(&Sha256::digest(source)[..12]))
                .with_extension(kind),
        )
    }

    pub fn open(&self) -> io::Result<BufReader<File>> {
        File::open(&self.0).map(BufReader::new)
    }

    /// Without room for the file the next start is slower, and nothing more.
    pub fn save(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
        let _ = self.try_save(write);
    }

    fn try_save(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        let folder = self.0.with_file_name("");
        let entries = fs::read_dir(&folder)?.flatten();
        let mut older: Vec<_> = entries
            .filter(|it| it.path().extension() == self.0.extension())
            .collect();
        older.sort_by_key(|entry| entry.metadata().and_then(|it| it.modified()).ok());
        for entry in older.iter().rev().skip(KEPT - 1) {
            fs::remove_file(entry.path())?;
        }
        // With this ending, what a crash leaves behind is cleared away in its turn.
        let ending = format!(".{}", self.0.extension().unwrap_or_default().display());
        let mut file = BufWriter::new(
            tempfile::Builder::new()
                .suffix(&ending)
                .tempfile_in(folder)?,
        );
        write(&mut file)?;
        let file = file.into_inner()?;
        file.as_file().sync_all()?;
        file.persist(&self.0)?;
        Ok(())
    }
}
