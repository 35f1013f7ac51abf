//! What the worker publishes for the window to draw.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use diorama_session::data::Options;
use diorama_session::{
    Author, Branch, Comparison, Error, Event, EventId, Head, Need, Observer, Progress, Server,
    Values, World,
};
use diorama_tree::{Fault, Node};
use egui::Context;
use parking_lot::Mutex;

use super::graph::{self, Line};
use crate::terminal::Terminal;

/// The latest events that the history's graph shows. A search finds older ones too.
const LISTED_EVENTS: u32 = 1000;

#[derive(Clone, Default)]
pub struct Status {
    pub world: Option<Shown>,
    /// For the start screen: worlds, and when each was last changed.
    pub recent: Arc<[(PathBuf, Option<SystemTime>)]>,
    /// The words that a model is working on.
    pub request: Option<String>,
    pub progress: Option<Progress>,
    pub preview: Option<Arc<Node>>,
    pub message: Option<Message>,
    /// Why the program that was last typed was not applied.
    pub typed_fault: Option<Fault>,
    pub importing: Option<Arc<Offer>>,
    pub models: Arc<Models>,
    pub outgoing: Option<Arc<Outgoing>>,
    /// How many requests the worker has finished.
    pub handled: u64,
}

#[derive(Clone)]
pub enum Message {
    Error(String),
    Note(String),
}

/// The models to choose from.
#[derive(Default)]
pub struct Models {
    /// Those on this machine by name, with their size on disk once they are installed.
    pub local: Vec<(String, Option<u64>)>,
    pub servers: Vec<Server>,
    pub plugins: Vec<String>,
}

/// What another try would send to a server, for the user to see first.
pub struct Outgoing {
    pub server: Server,
    pub messages: String,
}

/// A table file that the user has yet to decide on.
pub struct Offer {
    pub path: PathBuf,
    pub options: Options,
    pub list: Option<String>,
    pub lists: Vec<String>,
    pub stage: Stage,
}

pub enum Stage {
    /// What the file leaves open, and each answer with the options that it leads to.
    Question(String, Vec<(String, Options)>),
    Read {
        /// A table of the rows.
        rows: Node,
        notes: Vec<String>,
        list_name: String,
        existing: usize,
        duplicates: usize,
    },
}

/// What the window shows besides the present.
#[derive(Clone, Default, PartialEq)]
pub struct Wanted {
    /// The world as it was after this step.
    pub step: Option<EventId>,
    /// How that, or else the present, differs from this step.
    pub compared: Option<EventId>,
    pub search: String,
    pub values: bool,
}

/// An open world.
#[derive(Clone)]
pub struct Shown {
    pub path: PathBuf,
    pub tree: Arc<Node>,
    pub is_saved: bool,
    pub are_timers_resting: bool,
    pub needs: Arc<[Need]>,
    pub history: Arc<History>,
    wanted: Wanted,
    pub past: Option<Arc<Node>>,
    pub comparison: Option<Arc<Comparison>>,
    /// Newest first.
    pub found: Option<Arc<[Event]>>,
    pub values: Option<Arc<Values>>,
}

pub struct History {
    pub head: Head,
    pub program: String,
    /// The steps of all branches, newest first.
    pub lines: Vec<Line>,
    pub branches: Vec<Branch>,
    pub checkpoints: Vec<(String, EventId)>,
}

impl History {
    fn of(world: &World) -> Result<Self, Error> {
        let (head, log) = (world.head().clone(), world.log());
        let (branches, checkpoints) = (log.branches()?, log.checkpoints()?);
        let marked: Vec<_> = branches
            .iter()
            .map(|it| it.head)
            .chain(checkpoints.iter().map(|it| it.1))
            .collect();
        let lines = graph::lines(log.steps(LISTED_EVENTS)?, head.tip, &marked);
        Ok(Self {
            head,
            program: world.program().to_owned(),
            lines,
            branches,
            checkpoints,
        })
    }

    /// The branches and checkpoints at a step.
    pub fn names_at(&self, step: EventId) -> impl Iterator<Item = &str> {
        let branches = self.branches.iter().map(|it| (&it.name, it.head));
        let checkpoints = self.checkpoints.iter().map(|(name, at)| (name, *at));
        branches
            .chain(checkpoints)
            .filter(move |(_, at)| *at == step)
            .map(|(name, _)| name.as_str())
    }

    /// A name such as `fork-2` that no branch or checkpoint has.
    pub fn free_name(&self, start: &str) -> String {
        let is_taken = |name: &String| {
            self.branches.iter().any(|it| it.name == *name)
                || self.checkpoints.iter().any(|it| it.0 == *name)
        };
        (1..)
            .map(|number| format!("{start}-{number}"))
            .find(|name| !is_taken(name))
            .unwrap_or_default()
    }

    /// The step in which a model wrote the present program, if it is among those listed.
    pub fn written_at(&self) -> Option<EventId> {
        let present = &self
            .lines
            .iter()
            .find(|it| it.event.id == self.head.event)?
            .event
            .program;
        let mut steps = self
            .lines
            .iter()
            .filter(|it| it.is_on_branch && it.event.id <= self.head.event)
            .map(|it| &it.event);
        steps
            .find(|it| it.author == Author::Model && it.program == *present)
            .map(|it| it.id)
    }

    pub fn can_undo(&self) -> bool {
        let current = self
            .lines
            .iter()
            .find(|line| line.event.id == self.head.event);
        current.is_none_or(|line| line.event.undo_step != Some(EventId(1)))
    }
}

impl Shown {
    /// `before` spares reading again what has not changed since.
    pub async fn of(
        world: &mut World,
        before: Option<Self>,
        wanted: &Wanted,
    ) -> Result<Self, Error> {
        let (tree, is_saved) = (world.tree().await?, !world.has_unsaved());
        let before = before.filter(|it| it.history.head == *world.head());
        if let Some(known) = before
            .clone()
            .filter(|it| it.wanted == *wanted && (!wanted.values || Arc::ptr_eq(&it.tree, &tree)))
        {
            return Ok(Self {
                tree,
                is_saved,
                needs: world.needs().into(),
                ..known
            });
        }
        let history =
            before.map_or_else(|| History::of(world).map(Arc::new), |it| Ok(it.history))?;
        let mut shown = Self {
            path: world.path().to_owned(),
            tree,
            is_saved,
            are_timers_resting: false,
            needs: world.needs().into(),
            history,
            wanted: wanted.clone(),
            past: None,
            comparison: None,
            found: None,
            values: None,
        };
        if let Some(step) = wanted.step {
            shown.past = Some(world.tree_at(step).await?);
        }
        if let Some(from) = wanted.compared {
            shown.comparison = Some(Arc::new(
                world
                    .compare(from, wanted.step.unwrap_or(world.head().event))
                    .await?,
            ));
        }
        if !wanted.search.trim().is_empty() {
            shown.found = Some(
                world
                    .log()
                    .search(&wanted.search)?
                    .into_iter()
                    .rev()
                    .filter(|it| it.undo_step.is_some())
                    .collect(),
            );
        }
        if wanted.values {
            shown.values = Some(Arc::new(world.values(wanted.step).await?));
        }
        Ok(shown)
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
