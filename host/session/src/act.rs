//! The one path by which any front end acts on a world.
//!
//! An action is first staged: it runs, and its tree can be shown. It counts as done once it is
//! saved. In between, more of the same drag or typing replaces it.

use std::sync::Arc;

use diorama_state::{Author, Cause, Step};
use diorama_tree::{Node, Role, State, Value};

use crate::world::{after, handler, surface};
use crate::{Error, FileError, World};

/// Characters of a value that go into the summary of a step.
const SUMMARY_LENGTH: usize = 60;

/// Marks the inputs of one drag or one run of typing, which make one undo step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gesture(pub u64);

/// An action as a front end states it.
#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    /// The id of a control, or its exact label.
    pub target: String,
    /// A value or the text of one, or `None` to click.
    pub value: Option<Value>,
    pub gesture: Option<Gesture>,
}

impl Input {
    pub fn click(target: &str) -> Self {
        Self {
            target: target.to_owned(),
            value: None,
            gesture: None,
        }
    }

    pub fn set(target: &str, value: impl Into<Value>) -> Self {
        Self {
            value: Some(value.into()),
            ..Self::click(target)
        }
    }

    /// Whether this is more of the drag or typing in `earlier`, and so can take its place.
    pub fn replaces(&self, earlier: &Self) -> bool {
        self.gesture.is_some() && (self.gesture, &self.target) == (earlier.gesture, &earlier.target)
    }
}

pub(crate) struct Staged {
    /// By id, so that it reaches the same control if it has to run again.
    input: Input,
    step: Step,
    pub state: State,
    pub tree: Arc<Node>,
}

impl World {
    /// Runs an action and saves it.
    pub async fn act(&mut self, input: Input) -> Result<(), Error> {
        self.stage(input).await?;
        self.save().await
    }

    pub fn has_unsaved(&self) -> bool {
        !self.staged.is_empty()
    }

    /// Runs an action without saving it. If it fails, the world is as before.
    pub async fn stage(&mut self, input: Input) -> Result<(), Error> {
        let replaced = self.staged.pop_if(|last| input.replaces(&last.input));
        let (kept, result) = match self.run(input).await {
            Ok(staged) => (Some(staged), Ok(())),
            Err(error) => (replaced, Err(error)),
        };
        self.staged.extend(kept);
        result
    }

    async fn run(&mut self, input: Input) -> Result<Staged, Error> {
        let tree = self.tree().await?;
        let control = tree.control(&input.target, input.value.is_none())?;
        let action = control.action(input.value.as_ref())?;
        let moment = after(
            self.staged
                .last()
                .map_or(self.point.event.moment, |last| last.step.moment),
        );
        let mut state = self.state().clone();
        let surface = surface(&mut self.surface, &self.host)?;
        let failed = |fault| Error::ActionFailed {
            control: control.label.clone(),
            fault,
        };
        let handled = surface
            .handle(&self.point.program, &state, moment, &action)
            .await;
        let outcome = handled.map_err(|error| failed(error.into_fault()))?;
        state.apply(&outcome.changes).map_err(failed)?;
        let continues = input.gesture.is_some() && input.gesture == self.saved_gesture;
        Ok(Staged {
            input: Input {
                target: control.id.0.clone(),
                ..input
            },
            step: Step {
                author: Author::User,
                summary: summary(control, action.value.as_ref()),
                cause: Cause::Action { action, continues },
                handler: handler(surface),
                moment,
                changes: outcome.changes,
            },
            state,
            tree: Arc::new(outcome.tree),
        })
    }

    /// Saves all staged actions, or none. If another writer came first, they run again on top of
    /// what it did. If the file cannot be written, they stay staged.
    pub async fn save(&mut self) -> Result<(), Error> {
        while let Some(last) = self.staged.last() {
            let steps: Vec<_> = self
                .staged
                .iter()
                .map(|staged| staged.step.clone())
                .collect();
            match self.log.append(self.head.generation, &steps, &last.state) {
                Err(FileError::Conflict) => {
                    self.move_to(self.log.head()?)?;
                    for Staged { input, .. } in std::mem::take(&mut self.staged) {
                        self.stage(input)
                            .await
                            .inspect_err(|_| self.staged.clear())?;
                    }
                }
                appended => {
                    let head = appended?;
                    if let Some(last) = std::mem::take(&mut self.staged).pop() {
                        self.saved_gesture = last.input.gesture;
                        self.arrive(head, last.state, last.tree)?;
                    }
                }
            }
        }
        Ok(())
    }
}

fn summary(control: &Node, value: Option<&Value>) -> String {
    let label = &control.label;
    match value {
        None => format!("Press {label}"),
        Some(Value::Bool(true)) if control.is(Role::Checkbox) => format!("Tick {label}"),
        Some(Value::Bool(false)) if control.is(Role::Checkbox) => format!("Untick {label}"),
        Some(Value::Text(text)) if text.is_empty() => format!("Clear {label}"),
        Some(value) => {
            let text = value.to_string().replace(char::is_control, " ");
            let more = if text.chars().count() > SUMMARY_LENGTH {
                "…"
            } else {
                ""
            };
            format!("Set {label} to {text:.SUMMARY_LENGTH$}{more}")
        }
    }
}
