//! What the worker publishes for the window to draw.

use std::path::PathBuf;
use std::sync::Arc;

use diorama_session::{Branch, Error, Event, EventId, Head, Observer, Progress, World};
use diorama_tree::Node;
use egui::Context;
use parking_lot::Mutex;

use crate::terminal::Terminal;

/// Undo steps that the history list shows. The command line lists them all.
pub const LISTED_STEPS: usize = 200;

#[derive(Clone, Default)]
pub struct Status {
    pub world: Option<Shown>,
    /// Worlds in the data folder, for the start screen.
    pub recent: Arc<[PathBuf]>,
    /// The words that a model is working on.
    pub request: Option<String>,
    pub progress: Option<Progress>,
    pub preview: Option<Arc<Node>>,
    /// What last went wrong.
    pub error: Option<String>,
    /// How many requests the worker has finished.
    pub handled: u64,
}

/// An open world.
#[derive(Clone)]
pub struct Shown {
    pub path: PathBuf,
    pub tree: Arc<Node>,
    pub is_saved: bool,
    pub history: Arc<History>,
}

pub struct History {
    pub head: Head,
    pub program: String,
    /// The current branch, from its tip back.
    pub steps: Vec<Event>,
    pub branches: Vec<Branch>,
    pub checkpoints: Vec<(String, EventId)>,
}

impl Shown {
    /// `before` spares reading the history again if nothing was written since.
    pub async fn of(world: &mut World, before: Option<Self>) -> Result<Self, Error> {
        let known = before.filter(|it| it.path == world.path() && it.history.head == *world.head());
        let history = match known {
            Some(known) => known.history,
            None => Arc::new(History {
                head: world.head().clone(),
                program: world.program().to_owned(),
                steps: world.log().undo_steps(world.head().tip, LISTED_STEPS)?,
                branches: world.log().branches()?,
                checkpoints: world.log().checkpoints()?,
            }),
        };
        Ok(Self {
            path: world.path().to_owned(),
            tree: world.tree().await?,
            is_saved: !world.has_unsaved(),
            history,
        })
    }

    pub fn name(&self) -> String {
        self.path
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    }
}

/// The status, shared between the threads. The lock is held only to copy or change it.
pub struct Board {
    status: Mutex<Status>,
    context: Context,
    pub terminal: Terminal,
    /// The words of a request that failed or was cancelled, so that they need not be typed again.
    pub unfinished: Mutex<Option<String>>,
}

impl Board {
    pub fn new(context: Context) -> Self {
        Self {
            status: Mutex::default(),
            context,
            terminal: Terminal::default(),
            unfinished: Mutex::default(),
        }
    }

    pub fn read(&self) -> Status {
        self.status.lock().clone()
    }

    pub fn update(&self, change: impl FnOnce(&mut Status)) {
        change(&mut self.status.lock());
        self.context.request_repaint();
    }
}

impl Observer for Board {
    fn progress(&self, progress: Progress) {
        self.terminal.progress(progress.clone());
        // Drawing takes cores from the model, so only a change that can be seen is drawn.
        let visible = |it: &Progress| (it.stage.clone(), it.done * 200 / it.total.max(1));
        if self.status.lock().progress.as_ref().map(visible) != Some(visible(&progress)) {
            self.update(|status| status.progress = Some(progress));
        }
    }

    fn preview(&self, tree: &Node) {
        self.update(|status| status.preview = Some(Arc::new(tree.clone())));
    }
}
