//! A world on disk: one SQLite file that holds an append-only log of events.
//!
//! Steps (a new program, or an action) form a tree. A branch names a path through it, and its head
//! is the step that is shown. Undo and redo move the head, and are logged too. A step taken after
//! an undo leaves the old future under a branch of its own:
//!
//! ```text
//! 1 -- 2 -- 3        main-undone-1
//!       \
//!        5           main            (4 was the undo)
//! ```

mod append;
mod encoding;
mod error;
mod event;
mod file;
mod files;
mod history;
mod navigate;
mod snapshot;
mod verify;

pub use error::Error;
pub use event::{Author, Cause, Event, EventId, Handler, Kind, Step, hash};
pub use file::{FORMAT_VERSION, Log};
pub use history::{Branch, Generation, Head, Point};
pub use navigate::Move;
pub use verify::{Replay, Replayed};
