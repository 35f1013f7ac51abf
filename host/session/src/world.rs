//! An open world: where it stands, and what it shows.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use diorama_runtime::Surface;
use diorama_state::{Author, EventId, Handler, Head, Log, Move, Point};
use diorama_tree::{Content, Moment, Node, Role, State, style};

use crate::act::{Gesture, Staged};
use crate::files::{File, Files};
use crate::secrets::Secrets;
use crate::{Error, Host};

pub struct World {
    /// What the user should know of the program with which it was just made.
    pub notes: Vec<String>,
    pub(crate) host: Arc<Host>,
    pub(crate) log: Log,
    pub(crate) head: Head,
    /// The world at its head.
    pub(crate) point: Point,
    /// The tree at the head, once it has been drawn.
    pub(crate) tree: Option<Arc<Node>>,
    /// Actions that have run on top of the head and are not yet saved.
    pub(crate) staged: Vec<Staged>,
    /// The gesture of the last action that was saved.
    pub(crate) saved_gesture: Option<Gesture>,
    /// Ticks and clicks since the last step that changed nothing. Each must still get a new seed.
    pub(crate) idle_events: u64,
    /// While the source editor is being typed in: its gesture, its last step, and the state before.
    pub(crate) revision: Option<(Gesture, EventId, State)>,
    pub(crate) secrets: Secrets,
    pub(crate) files: Files,
    pub(crate) surface: Surface,
    path: PathBuf,
}

impl World {
    /// Opens a world. No plugin is loaded until something has to be drawn.
    pub fn open(host: &Arc<Host>, path: &Path) -> Result<Self, Error> {
        let log = Log::open(path)?;
        let head = log.head()?;
        Ok(Self {
            notes: Vec::new(),
            host: Arc::clone(host),
            point: log.point(head.event)?,
            log,
            head,
            tree: None,
            staged: Vec::new(),
            saved_gesture: None,
            idle_events: 0,
            revision: None,
            secrets: Secrets::default(),
            files: Files::default(),
            surface: host.surface(),
            path: path.to_owned(),
        })
    }

    pub fn host(&self) -> &Arc<Host> {
        &self.host
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn program(&self) -> &str {
        &self.point.program
    }

    pub fn head(&self) -> &Head {
        &self.head
    }

    /// For reading the history.
    pub fn log(&self) -> &Log {
        &self.log
    }

    /// The stored values, with those of staged actions.
    pub fn state(&self) -> &State {
        self.staged
            .last()
            .map_or(&self.point.state, |staged| &staged.state)
    }

    /// The interface as it is now. A program that cannot be drawn gives an error node.
    pub async fn tree(&mut self) -> Result<Arc<Node>, Error> {
        if let Some(tree) = self
            .staged
            .last()
            .map(|staged| &staged.tree)
            .or(self.tree.as_ref())
        {
            return Ok(Arc::clone(tree));
        }
        self.redraw().await?;
        Ok(self.tree.clone().unwrap_or_default())
    }

    /// The interface as it was after a step, at the time of that step.
    pub async fn tree_at(&mut self, step: EventId) -> Result<Arc<Node>, Error> {
        let point = self.log.point(step)?;
        self.drawn(&point, point.event.moment).await
    }

    /// The moment of the last step, staged or saved.
    pub(crate) fn moment(&self) -> Moment {
        self.staged
            .last()
            .map_or(self.point.event.moment, |last| last.step.moment)
    }

    pub(crate) async fn redraw(&mut self) -> Result<(), Error> {
        let point = Point {
            state: self.secrets.added_to(self.state()).into_owned(),
            ..self.point.clone()
        };
        let tree = self.drawn(&point, now(self.moment().seed)).await?;
        self.show(tree);
        Ok(())
    }

    /// Draws again if the tree was made without the passwords that have been typed.
    pub(crate) async fn show_secrets(&mut self) -> Result<(), Error> {
        match self.secrets.is_empty() {
            true => Ok(()),
            false => self.redraw().await,
        }
    }

    /// Replaces the tree, where the state is as it was.
    pub(crate) fn show(&mut self, tree: Arc<Node>) {
        match self.staged.last_mut() {
            Some(last) => last.tree = tree,
            None => self.tree = Some(tree),
        }
    }

    pub(crate) async fn drawn(
        &mut self,
        point: &Point,
        moment: Moment,
    ) -> Result<Arc<Node>, Error> {
        let drawn = self
            .surface
            .render(&point.program, &point.state, moment)
            .await;
        self.dressed(
            drawn.unwrap_or_else(|error| Node::failed_world(&error.into_fault())),
            &point.state,
        )
    }

    /// A surface's tree with the user's style and the world's pictures, and without passwords.
    pub(crate) fn dressed(&mut self, tree: Node, state: &State) -> Result<Arc<Node>, Error> {
        self.dressed_with(tree, state, &[])
    }

    /// `memories` are those of frames that are not yet staged.
    pub(crate) fn dressed_with(
        &mut self,
        mut tree: Node,
        state: &State,
        memories: &[File],
    ) -> Result<Arc<Node>, Error> {
        self.secrets.hide_in(&mut tree, &self.point.program);
        if let Some(own) = state.single(style::SLOT) {
            let mut settings = tree.property("style").clone();
            own.entries()
                .iter()
                .for_each(|(name, value)| settings.set_field(&name.to_string(), value.clone()));
            tree.set("style", settings);
        }
        let mut failure = Ok(());
        tree.visit(&mut |node| {
            let hash = match node.role() {
                Some(Role::World) => node.property("style").field("logo"),
                Some(Role::Image) => node.property("file"),
                Some(Role::Frame) => {
                    return self
                        .attach(node, state, memories)
                        .unwrap_or_else(|error| failure = Err(error));
                }
                _ => return,
            };
            match self.files.get(&self.log, hash) {
                Ok(file) => node.content = file.map_or(Content::None, Content::File),
                Err(error) => failure = Err(error),
            }
        });
        failure.map(|()| Arc::new(tree))
    }

    /// Takes in what other writers have done, and lets the next tree read the clock afresh.
    pub async fn refresh(&mut self) -> Result<(), Error> {
        self.save().await?;
        self.tree = None;
        self.move_to(self.log.head()?)
    }

    /// Undoes, redoes, forks, switches, restores or sets a checkpoint.
    pub async fn navigate(&mut self, to: &Move) -> Result<(), Error> {
        self.save().await?;
        let head = self
            .log
            .navigate(to, Author::User, now(0).unix_milliseconds)?;
        self.move_to(head)
    }

    pub(crate) fn move_to(&mut self, head: Head) -> Result<(), Error> {
        if head.event != self.head.event {
            self.point = self.log.point(head.event)?;
            self.tree = None;
        }
        self.head = head;
        Ok(())
    }

    /// Takes the head that our own steps led to, with the state and tree that they gave.
    pub(crate) fn arrive(
        &mut self,
        head: Head,
        state: State,
        tree: Arc<Node>,
    ) -> Result<(), Error> {
        self.point.event = self.log.event(head.event)?;
        self.point.state = state;
        self.tree = Some(tree);
        self.head = head;
        Ok(())
    }
}

/// The component that the surface last used.
pub(crate) fn handler(surface: &Surface) -> Handler {
    let (name, hash) = surface.last();
    Handler {
        name: name.to_owned(),
        hash: hash.to_owned(),
    }
}

/// This instant in the local zone.
pub(crate) fn now(seed: u64) -> Moment {
    let now = jiff::ZonedDateTime::now();
    Moment {
        seed,
        unix_milliseconds: now.timestamp().as_millisecond(),
        utc_offset_seconds: now.offset().seconds(),
    }
}

/// The moment of the step after one at `before`. Seeds follow one another, so the same actions from
/// the same point give the same result.
pub(crate) fn after(before: Moment) -> Moment {
    now(before.seed.wrapping_add(1))
}
