//! Where a program comes from, and the check that it passes before it is stored.

use std::path::Path;

use diorama_plugins::Event;
use diorama_runtime::{Built, Surface};
use diorama_state::{Author, Cause, EventId, Step};
use diorama_tree::{Moment, Node, State, Value};

use crate::world::handler;
use crate::{Error, Gesture, Host};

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
    /// A model writes it. An edit may be `about` one node of the tree.
    Request {
        words: String,
        model: String,
        about: Option<Box<Node>>,
    },
}

/// Reads a program from a file, however the editor that saved it marks encodings and line ends.
pub fn read_program(path: &Path) -> Result<String, Error> {
    let bytes = std::fs::read(path).map_err(Error::io(path))?;
    diorama_data::text_of(&bytes).ok_or_else(|| Error::NotText(path.to_owned()))
}

/// A request that says which part of the interface it means, by name if `may_tell` allows that.
pub(crate) fn request_about(node: &Node, words: &str, may_tell: impl Fn(&str) -> bool) -> String {
    let kind = node.role_name.trim_end_matches("-input");
    let name = if node.label.is_empty() && node.value.as_text().is_some() {
        format!("{:.40}", node.value.to_string())
    } else {
        node.label.clone()
    };
    match name.as_str() {
        _ if words.trim().is_empty() => String::new(),
        name if name.is_empty() || !may_tell(name) => format!("For the {kind}: {words}"),
        name => format!("For the {kind} {name:?}: {words}"),
    }
}

/// A program, with what the log should say of it.
pub(crate) struct Candidate {
    pub source: String,
    pub author: Author,
    /// What the builder wants the user to know.
    pub notes: Vec<String>,
    summary: String,
    transcript: Option<String>,
}

impl Candidate {
    pub fn by_user(source: String, summary: &str) -> Result<Self, Error> {
        if source.trim().is_empty() {
            return Err(Error::EmptyProgram);
        }
        Ok(Self {
            source,
            author: Author::User,
            notes: Vec::new(),
            summary: summary.to_owned(),
            transcript: None,
        })
    }

    pub fn by_model(words: &str, built: Built) -> Result<Self, Error> {
        let written = built.written?;
        Ok(Self {
            source: written.program,
            notes: written.notes,
            author: Author::Model,
            summary: words.trim().to_owned(),
            transcript: built.transcript,
        })
    }

    /// Lets plugins' hooks change or refuse it.
    pub async fn intercepted(mut self, host: &Host) -> Result<Self, Error> {
        if let Some(source) = host.intercept(Event::PROGRAM, &mut self.details()).await? {
            self.source = source.to_string();
        }
        Ok(self)
    }

    /// As hooks see it.
    pub fn details(&self) -> Value {
        Event::PROGRAM.with(self.source.as_str())
    }

    /// Runs the program over `state`. `before` is the tree that the world shows now.
    pub async fn check(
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
            is_repeatable: outcome.is_repeatable,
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
