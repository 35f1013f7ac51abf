//! What a plugin has used and said since it was loaded.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use diorama_grants::Refusal;
use parking_lot::Mutex;

/// Lines of each kind that are kept.
const KEPT: usize = 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Line {
    /// From the plugin's standard output or standard error.
    Output(String),
    /// Of the host's, and with the plugin's name in it.
    Error(String),
    Refusal(Refusal),
}

impl std::fmt::Display for Line {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Output(text) | Self::Error(text) => f.write_str(text),
            Self::Refusal(refusal) => refusal.fmt(f),
        }
    }
}

pub struct Health {
    pub(crate) memory: AtomicUsize,
    calls: AtomicU64,
    nanoseconds: AtomicU64,
    lines: Mutex<VecDeque<Line>>,
    listener: Box<dyn Fn(&Line) + Send + Sync>,
}

impl Health {
    pub fn new(listener: impl Fn(&Line) + Send + Sync + 'static) -> Self {
        Self {
            memory: AtomicUsize::default(),
            calls: AtomicU64::default(),
            nanoseconds: AtomicU64::default(),
            lines: Mutex::default(),
            listener: Box::new(listener),
        }
    }

    /// The bytes that its live instances hold.
    pub fn memory(&self) -> usize {
        self.memory.load(Relaxed)
    }

    pub fn calls(&self) -> u64 {
        self.calls.load(Relaxed)
    }

    pub fn time(&self) -> Duration {
        Duration::from_nanos(self.nanoseconds.load(Relaxed))
    }

    /// The latest lines, oldest first.
    pub fn lines(&self) -> Vec<Line> {
        self.lines.lock().iter().cloned().collect()
    }

    pub(crate) fn count(&self, time: Duration) {
        self.calls.fetch_add(1, Relaxed);
        self.nanoseconds.fetch_add(time.as_nanos() as u64, Relaxed);
    }

    pub fn note(&self, line: Line) {
        (self.listener)(&line);
        let mut lines = self.lines.lock();
        let is_alike = |it: &Line| std::mem::discriminant(it) == std::mem::discriminant(&line);
        if lines.iter().filter(|it| is_alike(it)).count() == KEPT
            && let Some(oldest) = lines.iter().position(is_alike)
        {
            lines.remove(oldest);
        }
        lines.push_back(line);
    }
}
