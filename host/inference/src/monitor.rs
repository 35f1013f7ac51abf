//! How long work reports its progress and learns that it should stop.

use crate::Error;

/// A stage of work and how far it has come.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Progress {
    /// For example "Downloading model.safetensors".
    pub stage: String,
    pub done: u64,
    /// 0 when the amount of work is unknown.
    pub total: u64,
    pub counts_bytes: bool,
}

impl Progress {
    /// A stage of unknown length.
    pub fn stage(stage: impl Into<String>) -> Self {
        Self::steps(stage, 0, 0)
    }

    pub fn steps(stage: impl Into<String>, done: usize, total: usize) -> Self {
        Self {
            stage: stage.into(),
            done: done as u64,
            total: total as u64,
            counts_bytes: false,
        }
    }
}

pub trait Monitor: Sync {
    fn report(&self, progress: Progress);

    fn is_cancelled(&self) -> bool;

    /// Reports progress, and fails if the work should stop.
    fn proceed(&self, progress: Progress) -> Result<(), Error> {
        if self.is_cancelled() {
            return Err(Error::Cancelled);
        }
        self.report(progress);
        Ok(())
    }
}

/// A monitor for work that nobody watches.
pub struct Quiet;

impl Monitor for Quiet {
    fn report(&self, _: Progress) {}

    fn is_cancelled(&self) -> bool {
        false
    }
}
