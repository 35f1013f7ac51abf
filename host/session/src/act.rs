//! The one path by which any front end acts on a world.
//!
//! An action is first staged: it runs, and its tree can be shown. It counts as done once it is
//! saved. In between, more of the same drag or typing replaces it. More of a stroke on a canvas is
//! merged into it, and so are ticks during any gesture or after other ticks.

use std::sync::Arc;

use diorama_plugins::Event;
use diorama_state::{Author, Cause, Kind, Step};
use diorama_tree::{Fault, Node, Role, State, Value};

use crate::summary::summary;
use crate::world::{after, handler};
use crate::{Error, FileError, World, files, frames};

/// Marks the inputs of one drag or one run of typing, which make one undo step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gesture {
    /// Only the last input counts, as with a slider or a box of text.
    Replacing(u64),
    /// Each input counts, as with the points of a line that is being drawn.
    Stroke(u64),
}

/// An action as a front end states it.
#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    /// The id of a control, or its exact label.
    pub target: String,
    /// A value or the text of one, or `None` to click. For a file input, the text is a path.
    pub value: Option<Value>,
    pub gesture: Option<Gesture>,
    /// Whether a plugin's command asked for it, and not the user.
    pub is_by_plugin: bool,
}

impl Input {
    pub fn click(target: &str) -> Self {
        Self {
            target: target.to_owned(),
            value: None,
            gesture: None,
            is_by_plugin: false,
        }
    }

    pub fn set(target: &str, value: impl Into<Value>) -> Self {
        Self {
            value: Some(value.into()),
            ..Self::click(target)
        }
    }

    fn follows(&self, earlier: &Self) -> bool {
        self.gesture.is_some() && (self.gesture, &self.target) == (earlier.gesture, &earlier.target)
    }

    /// Whether this is more of the drag or typing in `earlier`, and so can take its place.
    pub fn replaces(&self, earlier: &Self) -> bool {
        matches!(self.gesture, Some(Gesture::Replacing(_))) && self.follows(earlier)
    }
}

pub(crate) struct Staged {
    /// By id, so that they reach the same control if they have to run again.
    inputs: Vec<Input>,
    pub step: Step,
    pub state: State,
    pub tree: Arc<Node>,
    /// What observers are told once it is saved.
    details: Option<Value>,
}

impl Staged {
    fn is_tick(&self) -> bool {
        matches!(self.step.cause, Cause::Other(Kind::Tick))
    }
}

impl World {
    /// Runs an action and saves it.
    pub async fn act(&mut self, input: Input) -> Result<(), Error> {
        self.stage(input).await?;
        self.save().await
    }

    /// Whether anything of the user's is yet to be saved. Ticks alone do not count.
    pub fn has_unsaved(&self) -> bool {
        !self.staged.iter().all(Staged::is_tick)
    }

    pub fn has_unsaved_ticks(&self) -> bool {
        self.staged.iter().any(Staged::is_tick)
    }

    /// Runs an action without saving it. If it fails, the world is as before.
    pub async fn stage(&mut self, input: Input) -> Result<(), Error> {
        self.stage_as(input, true).await
    }

    /// Only a new input goes through the interceptors. One that runs again has been through them.
    async fn stage_as(&mut self, input: Input, is_new: bool) -> Result<(), Error> {
        let replaced = self
            .staged
            .pop_if(|last| matches!(&last.inputs[..], [only] if input.replaces(only)));
        let result = self.run(input, is_new).await;
        self.staged.extend(replaced.filter(|_| result.is_err()));
        result
    }

    async fn run(&mut self, input: Input, is_new: bool) -> Result<(), Error> {
        let tree = self.tree().await?;
        let control = tree.control(&input.target, input.value.is_none())?;
        // The value of a file input is a path, which the host would read.
        let is_users_own = control.is(Role::FileInput) || control.is(Role::PasswordInput);
        if is_users_own && input.is_by_plugin {
            return Err(Error::NotForPlugins(control.name().to_owned()));
        }
        let (value, file) = files::for_input(control, input.value.clone())?;
        let mut action = control.action(value.as_ref())?;
        if control.is(Role::PasswordInput) {
            self.secrets
                .set(&control.id, action.value.unwrap_or_default().to_string());
            return self.redraw().await;
        }
        let mut details = (!control.is(Role::Timer)).then(|| {
            let shown = self
                .secrets
                .hide_in_action(action.clone(), &self.point.program);
            Value::record([
                ("world", tree.label.as_str().into()),
                ("target", shown.target.0.into()),
                ("role", control.role_name.as_str().into()),
                ("label", control.label.as_str().into()),
                ("value", shown.value.into()),
            ])
        });
        if let Some(details) = details.as_mut().filter(|_| is_new)
            && let Some(value) = self.host.intercept(Event::ACTION, details).await?
        {
            action = match is_users_own {
                true => return Err(Error::NotForPlugins(control.name().to_owned())),
                false => control.action(action.value.and(Some(&value)))?,
            };
        }
        let is_event = control.is(Role::Timer) || control.is_scene();
        let mut moment = after(self.moment());
        moment.seed = moment.seed.wrapping_add(self.idle_events);
        let mut state = self.state().clone();
        let surface = &mut self.surface;
        let failed = |fault| Error::ActionFailed {
            control: control.name().to_owned(),
            fault,
        };
        let handled = surface
            .handle(
                &self.point.program,
                &self.secrets.added_to(&state),
                moment,
                &action,
            )
            .await;
        let mut outcome = handled.map_err(|error| {
            let Fault { message, line } = error.into_fault();
            failed(Fault {
                message: self.secrets.hide_in_text(message, &self.point.program),
                line,
            })
        })?;
        let logged = self
            .secrets
            .hide_in_action(action.clone(), &self.point.program);
        let handler = handler(surface);

        let is_repeatable = self.secrets.is_empty() && outcome.is_repeatable;
        let secrets = self
            .secrets
            .after(&mut outcome.changes, &self.point.program)
            .map_err(failed)?;
        let (moves, memories) = frames::advance(&self.host, &tree, &outcome.tree);
        outcome.changes.extend(moves);
        state.apply(&outcome.changes).map_err(failed)?;
        self.files.add(file.clone());
        let tree = self.dressed_with(outcome.tree, &state, &memories)?;
        self.secrets = secrets;
        if is_event && outcome.changes.is_empty() {
            self.idle_events += 1;
            self.show(tree);
            return Ok(());
        }
        self.idle_events = 0;

        let last_gesture = self
            .staged
            .iter()
            .rfind(|it| !it.is_tick())
            .map_or(self.saved_gesture, |it| it.inputs[0].gesture);
        let mut step = Step::by_user(
            summary(control, &logged),
            Cause::Action(logged),
            handler,
            moment,
            outcome.changes,
        );
        step.continues = input.gesture.is_some() && input.gesture == last_gesture;
        step.is_repeatable = is_repeatable;
        if input.is_by_plugin {
            step.author = Author::Plugin;
        }
        if control.is(Role::Timer) {
            (step.author, step.cause, step.is_repeatable) =
                (Author::Plugin, Cause::Other(Kind::Tick), false);
        }
        let input = Input {
            target: action.target.0,
            value: if file.is_some() {
                input.value
            } else {
                action.value
            },
            ..input
        };
        step.files.extend(file.into_iter().chain(memories));
        self.push(Staged {
            inputs: vec![input],
            step,
            state,
            tree,
            details,
        })
    }

    /// Stages a step, as part of the one before if both are ticks or fall within one gesture.
    fn push(&mut self, mut next: Staged) -> Result<(), Error> {
        let is_same = |last: &mut Staged| {
            let takes_ticks = last.is_tick() || last.inputs[0].gesture.is_some();
            (takes_ticks && next.is_tick()) || next.inputs[0].follows(&last.inputs[0])
        };
        if let Some(last) = self.staged.pop_if(is_same) {
            let changes = self.state().changes_to(&next.state);
            // Row ids that came and went in between are not in the log, and so are free again.
            next.state = self.state().clone();
            next.state.apply(&changes).map_err(Error::BadProgram)?;
            let mut files = [&last.step.files[..], &next.step.files].concat();
            files.retain(|file| frames::is_remembered(&next.state, file));
            let (moment, continues) = (next.step.moment, last.step.continues);
            let is_replaced = next.inputs[0].replaces(&last.inputs[0]);
            next.step = Step {
                changes,
                files,
                moment,
                continues,
                is_repeatable: false,
                ..if is_replaced { next.step } else { last.step }
            };
            next.details = next.details.or(last.details);
            next.inputs = last.inputs.into_iter().chain(next.inputs).collect();
        }
        self.staged.push(next);
        Ok(())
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
                    for staged in std::mem::take(&mut self.staged) {
                        // The other writer may have stopped the timer, and ticks must not undo an undo.
                        let has_ticks = staged.is_tick() || staged.inputs.len() > 1;
                        for input in staged.inputs {
                            let is_tick = has_ticks && input.gesture.is_none();
                            if is_tick && self.head.event != self.head.tip {
                                continue;
                            }
                            if let (Err(error), false) =
                                (self.stage_as(input, false).await, is_tick)
                            {
                                self.staged.clear();
                                return Err(error);
                            }
                        }
                    }
                }
                appended => {
                    let head = appended?;
                    if let Some(own) = self.staged.iter().rfind(|it| !it.is_tick()) {
                        self.saved_gesture = own.inputs[0].gesture;
                    }
                    let saved: Vec<_> = self
                        .staged
                        .iter_mut()
                        .filter_map(|it| it.details.take())
                        .collect();
                    if let Some(last) = std::mem::take(&mut self.staged).pop() {
                        self.arrive(head, last.state, last.tree)?;
                    }
                    for details in &saved {
                        self.host.observe(Event::ACTION, details).await;
                    }
                }
            }
        }
        Ok(())
    }
}
