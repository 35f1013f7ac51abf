//! The thread that owns a tab's world, so that the window never waits for a plugin, a model or
//! the disk.

mod importing;
mod inbox;
mod keeper;
mod models;

use std::path::PathBuf;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use diorama_session::data::Options;
use diorama_session::{EventId, Host, Input, Move, Origin, Part, Placement, Restyle, registry};
use egui::Context;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

use self::inbox::Inbox;
use self::keeper::Keeper;
pub use self::models::ModelRequest;
use super::status::{Board, Status, Wanted};
use crate::export::Export;

/// How long closing waits for a cancelled download or model to stop.
const SHUTDOWN_WAIT: Duration = Duration::from_secs(3);

pub enum Request {
    Open(PathBuf),
    /// Over the rows of the file that has been read, if one has.
    Create(Origin),
    /// From the program in this file.
    Run(PathBuf),
    Edit(Origin),
    /// Has a model read ahead while a request is being typed.
    Prepare {
        model: String,
        words: String,
    },
    /// Unless the user has seen what would go to a server, that is shown instead.
    TryAgain {
        model: String,
        is_seen: bool,
    },
    Models(ModelRequest),
    /// Runs a plugin's command.
    Command(registry::Command),
    /// Moves the world to the installed version of this plugin.
    Upgrade(String),
    /// Keeps the program as this file has it.
    Watch(PathBuf),
    Act(Input),
    Move(Move),
    Restyle(Restyle),
    Bring(EventId, Part),
    /// Says what to publish besides the present.
    Look(Wanted),
    /// Reads a table file, and shows how it fits the list of this name or the likeliest one.
    ReadFile(PathBuf, Options, Option<String>),
    /// Imports the file that has been read or, with `None`, forgets it.
    Import(Option<Placement>),
    Export(Export),
    /// Looks for what other programs have written.
    Refresh,
    /// Stops the model.
    Cancel,
    /// Shows an error, or takes the last message away.
    Tell(Option<String>),
}

/// Does work on a thread and a runtime of its own.
pub fn spawn(work: impl AsyncFnOnce() + Send + 'static) -> JoinHandle<()> {
    std::thread::spawn(move || {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build();
        let runtime = runtime.expect("the system has room for an event queue");
        runtime.block_on(work());
        runtime.shutdown_timeout(SHUTDOWN_WAIT);
    })
}

/// The window's end of the worker. Dropping it saves the world and ends the thread.
pub struct Worker {
    board: Arc<Board>,
    requests: Option<UnboundedSender<Request>>,
    sent: u64,
    thread: Option<JoinHandle<()>>,
}

impl Worker {
    pub fn start(context: Context, host: &Host) -> Self {
        let board = Arc::new(Board::new(context));
        let (sender, requests) = unbounded_channel();
        let keeper = Keeper::new(
            host.observed_by(board.clone()),
            Arc::clone(&board),
            Inbox::new(requests),
        );
        let thread = spawn(async || keeper.run().await);
        Self {
            board,
            requests: Some(sender),
            sent: 0,
            thread: Some(thread),
        }
    }

    pub fn send(&mut self, request: Request) {
        if self
            .requests
            .as_ref()
            .is_some_and(|requests| requests.send(request).is_ok())
        {
            self.sent += 1;
        }
    }

    pub fn status(&self) -> Status {
        self.board.read()
    }

    pub fn take_unfinished(&self) -> Option<String> {
        self.board.unfinished.lock().take()
    }

    /// Whether `status` reflects every request sent so far.
    pub fn has_caught_up(&self, status: &Status) -> bool {
        status.handled == self.sent
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.requests = None;
        self.thread.take().map(JoinHandle::join);
    }
}
