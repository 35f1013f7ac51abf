//! A program that is being edited in another editor.

use std::path::PathBuf;
use std::time::Duration;

use diorama_session::{Error, Origin, World, read_program};

/// The file is read, not listened for, so that every way in which editors save one is the same.
pub const INTERVAL: Duration = Duration::from_millis(200);

pub struct Watched {
    pub path: PathBuf,
    /// What the last look found, and whether the world has been given it.
    seen: Option<(String, bool)>,
}

impl Watched {
    pub fn new(path: PathBuf) -> Self {
        Self { path, seen: None }
    }

    /// Gives the world the file's program once two looks agree on a new one, which keeps out a file
    /// that is half written. Returns what `edit` said, if it was called.
    pub async fn reload(&mut self, world: &mut World) -> Option<Result<Vec<String>, Error>> {
        let source = read_program(&self.path)
            .ok()
            .filter(|it| !it.trim().is_empty())?;
        match &mut self.seen {
            Some((seen, true)) if *seen == source => None,
            Some((seen, is_given)) if *seen == source => {
                *is_given = true;
                match world.program() == source {
                    true => Some(Ok(Vec::new())),
                    false => Some(world.edit(Origin::Program(source)).await),
                }
            }
            seen => {
                *seen = Some((source, false));
                None
            }
        }
    }
}
