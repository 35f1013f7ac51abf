//! Giving a world a program: its first, or a changed one.

use std::path::Path;
use std::sync::Arc;

use diorama_runtime::{Build, Built, FirstParty, Surface, Task};
use diorama_state::{Author, Cause, Log, Move, Step};
use diorama_tree::{Moment, Node, State};

use crate::inference::{ChosenModel, Watch};
use crate::world::{after, handler, now, surface};
use crate::{Error, FileError, Host, World};

/// Where a program comes from.
#[derive(Clone, Debug)]
pub enum Origin {
    /// The user wrote it. A new world made from it always draws the same random numbers, so that
    /// scripts and tests can repeat a run.
    Program(String),
    /// It is one of the examples, or a file opened to be used. A new world gets a seed of its own.
    Example(String),
    /// A model writes it.
    Request { words: String, model: String },
}

/// Reads a program from a file, however the editor that saved it marks encodings and line ends.
pub fn read_program(path: &Path) -> Result<String, Error> {
    let bytes = std::fs::read(path).map_err(Error::io(path))?;
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if is_malformed || text.contains('\0') {
        return Err(Error::NotText(path.to_owned()));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// A program, with what the log should say of it.
struct Candidate {
    source: String,
    author: Author,
    summary: String,
    transcript: Option<String>,
}

impl Candidate {
    fn by_user(source: String, summary: &str) -> Result<Self, Error> {
        if source.trim().is_empty() {
            return Err(Error::EmptyProgram);
        }
        Ok(Self {
            source,
            author: Author::User,
            summary: summary.to_owned(),
            transcript: None,
        })
    }

    fn by_model(words: &str, built: Built) -> Result<Self, Error> {
        Ok(Self {
            source: built.program?,
            author: Author::Model,
            summary: words.trim().to_owned(),
            transcript: built.transcript,
        })
    }

    /// Runs the program over `state`. `before` is the tree that the world shows now.
    async fn check(
        &self,
        surface: &mut Surface,
        mut state: State,
        moment: Moment,
        before: &Node,
    ) -> Result<(Step, State, Node), Error> {
        let accepted = surface.accept(&self.source, &state, moment, before).await;
        let outcome = accepted.map_err(|error| Error::BadProgram(error.into_fault()))?;
        state.apply(&outcome.changes).map_err(Error::BadProgram)?;
        let step = Step {
            author: self.author,
            summary: self.summary.clone(),
            cause: Cause::Program {
                source: self.source.clone(),
                transcript: self.transcript.clone(),
            },
            handler: handler(surface),
            moment,
            changes: outcome.changes,
        };
        Ok((step, state, outcome.tree))
    }
}

impl World {
    /// Makes a world at `path`, or in the data folder. Until its program has passed, nothing is
    /// written, so dropping the future cancels cleanly.
    pub async fn create(
        host: &Arc<Host>,
        path: Option<&Path>,
        origin: Origin,
    ) -> Result<Self, Error> {
        Log::check_free(
            &path.map_or_else(|| host.home.free_path(""), |path| Ok(path.to_owned()))?,
        )?;
        let moment = now(if matches!(origin, Origin::Program(_)) {
            0
        } else {
            fastrand::u64(..)
        });
        let candidate = match origin {
            Origin::Program(source) | Origin::Example(source) => {
                Candidate::by_user(source, "New world")?
            }
            Origin::Request { words, model } => {
                Candidate::by_model(&words, build(host, &words, model, None, moment).await?)?
            }
        };
        let mut surface = host.surface()?;
        let (step, state, tree) = candidate
            .check(&mut surface, State::default(), moment, &Node::default())
            .await?;
        let path = path.map_or_else(
            || host.home.free_path(&tree.label),
            |path| Ok(path.to_owned()),
        )?;
        Log::create(&path, &step, &state)?;
        let mut world = Self::open(host, &path)?;
        world.surface = Some(surface);
        Ok(world)
    }

    /// Changes the program and keeps the data. If the new program fails, the old one stays.
    pub async fn edit(&mut self, origin: Origin) -> Result<(), Error> {
        self.refresh().await?;
        let base = self.point.event.program.clone();
        let candidate = match origin {
            Origin::Program(source) | Origin::Example(source) => {
                Candidate::by_user(source, "New program")?
            }
            Origin::Request { words, model } => {
                let (tree, moment) = (self.tree().await?, after(self.point.event.moment));
                let current = (self.program(), &self.point.state, &*tree);
                let built = build(&self.host, &words, model, Some(current), moment).await?;
                if let (Err(_), Some(transcript)) = (&built.program, built.transcript.clone()) {
                    let rejected = Move::Rejected {
                        request: words.trim().to_owned(),
                        transcript,
                    };
                    let head =
                        self.log
                            .navigate(&rejected, Author::Model, moment.unix_milliseconds)?;
                    self.move_to(head)?;
                }
                Candidate::by_model(&words, built)?
            }
        };
        loop {
            if candidate.author == Author::Model && self.point.event.program != base {
                return Err(Error::ProgramMoved);
            }
            let (before, moment) = (self.tree().await?, after(self.point.event.moment));
            let surface = surface(&mut self.surface, &self.host)?;
            let (step, state, tree) = candidate
                .check(surface, self.point.state.clone(), moment, &before)
                .await?;
            match self.log.append(self.head.generation, &[step], &state) {
                Err(FileError::Conflict) => self.move_to(self.log.head()?)?,
                appended => {
                    let head = appended?;
                    self.point.program = candidate.source;
                    return self.arrive(head, state, Arc::new(tree));
                }
            }
        }
    }
}

/// Runs the builder, on the program, state and tree of a world if it is to change one.
async fn build(
    host: &Arc<Host>,
    words: &str,
    model: String,
    current: Option<(&str, &State, &Node)>,
    moment: Moment,
) -> Result<Built, Error> {
    if words.trim().is_empty() {
        return Err(Error::EmptyRequest);
    }
    let _turn = host.building.lock().await;
    let watch = Watch::new(&host.observer);
    let _cancel = watch.cancel_on_drop();
    let observer = Arc::clone(&host.observer);
    let build = Build {
        task: Task {
            request: words.trim().to_owned(),
            program: current.map(|(program, ..)| program.to_owned()),
            model: model.clone(),
        },
        agent: host.plugin(FirstParty::BUILDER)?,
        model: host.plugin(FirstParty::LOCAL)?,
        surface: host.plugin(FirstParty::SCRIPT)?,
        inference: Arc::new(ChosenModel {
            host: Arc::clone(host),
            name: model,
            watch,
        }),
        state: current
            .map(|(_, state, _)| state.clone())
            .unwrap_or_default(),
        tree: current.map(|(.., tree)| tree.clone()).unwrap_or_default(),
        moment,
        preview: Box::new(move |tree| observer.preview(tree)),
    };
    Ok(build.run().await?)
}
