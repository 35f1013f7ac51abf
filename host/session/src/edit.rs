//! Giving a world a program: its first, or a changed one.

use std::path::Path;
use std::sync::Arc;

use diorama_runtime::{Build, Built, FirstParty, Sample, Surface, Task};
use diorama_state::{Author, Cause, EventId, Log, Move, Step};
use diorama_tree::{Change, Moment, Node, Operation, Slot, State, Value};

use crate::change::{Values, from_stored};
use crate::inference::{ChosenModel, Watch};
use crate::world::{after, handler, now, surface};
use crate::{Dataset, Error, FileError, Gesture, Host, Placement, World, count, files};

/// The rows of a file on which a model's program is tried while it is being written.
const TRIAL_ROWS: usize = 200;

/// Where a program comes from.
#[derive(Clone, Debug)]
pub enum Origin {
    /// The user wrote it. A new world made from it always draws the same random numbers, so that
    /// scripts and tests can repeat a run.
    Program(String),
    /// It is one of the examples, or a file opened to be used. A new world gets a seed of its own.
    Example(String),
    /// It was the program after this step.
    Earlier(String, EventId),
    /// It is being typed. All that comes with one gesture is one undo step.
    Typed(String, Gesture),
    /// A model writes it.
    Request { words: String, model: String },
}

/// Reads a program from a file, however the editor that saved it marks encodings and line ends.
pub fn read_program(path: &Path) -> Result<String, Error> {
    let bytes = std::fs::read(path).map_err(Error::io(path))?;
    files::text_of(&bytes).ok_or_else(|| Error::NotText(path.to_owned()))
}

/// A request that says which part of the interface it means.
pub fn request_about(node: &Node, words: &str) -> String {
    let kind = node.role_name.trim_end_matches("-input");
    let name = if node.label.is_empty() && node.value.as_text().is_some() {
        format!("{:.40}", node.value.to_string())
    } else {
        node.label.clone()
    };
    match name.as_str() {
        _ if words.trim().is_empty() => String::new(),
        "" => format!("For the {kind}: {words}"),
        name => format!("For the {kind} {name:?}: {words}"),
    }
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
        let cause = Cause::Program {
            source: self.source.clone(),
            transcript: self.transcript.clone(),
        };
        let step = Step {
            author: self.author,
            ..Step::by_user(
                self.summary.clone(),
                cause,
                handler(surface),
                moment,
                outcome.changes,
            )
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
        Self::create_over(host, path, origin, None).await
    }

    /// Like [`Self::create`], with the rows of a file in a list of the given name, or of a fitting one.
    pub async fn create_over(
        host: &Arc<Host>,
        path: Option<&Path>,
        origin: Origin,
        data: Option<(&Dataset, Option<&str>)>,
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
            Origin::Program(source)
            | Origin::Example(source)
            | Origin::Earlier(source, _)
            | Origin::Typed(source, _) => Candidate::by_user(source, "New world")?,
            Origin::Request { words, model } => {
                let mut task = Task {
                    request: words.trim().to_owned(),
                    program: None,
                    data: None,
                    model,
                };
                let mut state = State::default();
                if let Some((data, name)) = data {
                    let (name, rows) = (
                        name.map_or_else(|| data.list_name(), str::to_owned),
                        &data.table.rows,
                    );
                    task.data = Some(Sample::of(&name, rows));
                    state.0.insert(
                        name,
                        Slot::of(Value::List(rows.iter().take(TRIAL_ROWS).cloned().collect())),
                    );
                }
                Candidate::by_model(
                    &words,
                    build(host, task, state, Node::default(), moment).await?,
                )?
            }
        };
        let mut surface = host.surface()?;
        let mut state = State::default();
        let mut imported = Vec::new();
        if let Some((data, name)) = data {
            let variables = surface.variables(&candidate.source, &state, moment).await;
            let values = Values::of(
                State::default(),
                variables.map_err(|error| Error::BadProgram(error.into_fault()))?,
            );
            let list = match (name, &values.lists()[..]) {
                (Some(name), _) => name.to_owned(),
                (None, [only]) => only.clone(),
                (None, _) => data.list_name(),
            };
            imported = from_stored(
                &state,
                &values,
                values.importing(data, &list, Some(Placement::Replace))?.0,
            );
            state.apply(&imported).map_err(Error::BadProgram)?;
        }
        let (mut step, state, tree) = candidate
            .check(&mut surface, state, moment, &Node::default())
            .await?;
        step.is_repeatable = imported.is_empty();
        step.changes.splice(..0, imported);
        let path = path.map_or_else(
            || host.home.free_path(&tree.label),
            |path| Ok(path.to_owned()),
        )?;
        Log::create(&path, &step, &state)?;
        let mut world = Self::open(host, &path)?;
        world.surface = Some(surface);
        Ok(world)
    }

    /// Changes the program and keeps the data. If the new program fails, the old one stays. Returns
    /// what the user should know of the data.
    pub async fn edit(&mut self, origin: Origin) -> Result<Vec<String>, Error> {
        self.refresh().await?;
        let base = self.point.event.program.clone();
        let gesture = if let Origin::Typed(_, gesture) = origin {
            Some(gesture)
        } else {
            None
        };
        let candidate = match origin {
            Origin::Program(source) | Origin::Example(source) => {
                Candidate::by_user(source, "New program")?
            }
            Origin::Typed(source, _) => Candidate::by_user(source, "Edit the program")?,
            Origin::Earlier(source, step) => {
                Candidate::by_user(source, &format!("Bring back the program from step {step}"))?
            }
            Origin::Request { words, model } => {
                let (tree, moment) = (self.tree().await?, after(self.point.event.moment));
                let task = Task {
                    request: words.trim().to_owned(),
                    program: Some(self.program().to_owned()),
                    data: None,
                    model,
                };
                let built = build(
                    &self.host,
                    task,
                    self.point.state.clone(),
                    (*tree).clone(),
                    moment,
                )
                .await?;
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
            let old = self.values(None).await?;
            // Half-typed names of fields must not stay behind in the rows.
            let run = self
                .revision
                .clone()
                .filter(|(it, last, _)| Some(*it) == gesture && *last == self.head.event);
            let start = run
                .as_ref()
                .map_or(&self.point.state, |(.., state)| state)
                .clone();
            let surface = surface(&mut self.surface, &self.host)?;
            let (mut step, state, tree) = candidate
                .check(surface, start.clone(), moment, &before)
                .await?;
            let mut notes = new_fields(&start, &step.changes);
            if run.is_some() {
                (step.changes, step.continues, step.is_repeatable) =
                    (self.point.state.changes_to(&state), true, false);
            }
            match self.log.append(self.head.generation, &[step], &state) {
                Err(FileError::Conflict) => self.move_to(self.log.head()?)?,
                appended => {
                    let head = appended?;
                    self.point.program = candidate.source;
                    self.revision = gesture.map(|gesture| (gesture, head.event, start));
                    let tree = self.dressed(tree, &state)?;
                    self.arrive(head, state, tree)?;
                    let values = self.values(None).await?;
                    let dropped = values.unnamed().filter(|(name, _)| old.is_named(name));
                    notes.extend(dropped.map(|(name, _)| format!("The program no longer names `{name}`. It stays stored, and can be brought back under another name.")));
                    return Ok(notes);
                }
            }
        }
    }
}

/// Tells of the fields that `changes` give to stored rows.
fn new_fields(before: &State, changes: &[Change]) -> Vec<String> {
    let note = |changes: &[Change]| {
        let Change {
            name,
            operation: Operation::UpdateRow(row),
        } = &changes[0]
        else {
            return None;
        };
        let old = before.rows(name)?.get(row.id)?;
        let added = row
            .value
            .entries()
            .iter()
            .filter(|(field, _)| old.lacks(&field.to_string()));
        let added: Vec<_> = added
            .map(|(field, value)| format!("{field} = {}", value.to_json(1)))
            .collect();
        Some(format!(
            "{} in `{name}` got {}.",
            count(changes.len()),
            added.join(", ")
        ))
    };
    changes
        .chunk_by(|a, b| a.name == b.name)
        .filter_map(note)
        .collect()
}

/// Runs the builder on a world's data and tree, which are empty for a new one.
async fn build(
    host: &Arc<Host>,
    task: Task,
    state: State,
    tree: Node,
    moment: Moment,
) -> Result<Built, Error> {
    if task.request.is_empty() {
        return Err(Error::EmptyRequest);
    }
    let _turn = host.shared.building.lock().await;
    let watch = Watch::new(&host.observer);
    let _cancel = watch.cancel_on_drop();
    let observer = Arc::clone(&host.observer);
    let build = Build {
        agent: host.plugin(FirstParty::BUILDER)?,
        model: host.plugin(FirstParty::LOCAL)?,
        surface: host.plugin(FirstParty::SCRIPT)?,
        inference: Arc::new(ChosenModel {
            host: Arc::clone(host),
            name: task.model.clone(),
            watch,
        }),
        task,
        state,
        tree,
        moment,
        preview: Box::new(move |tree| observer.preview(tree)),
    };
    Ok(build.run().await?)
}
