//! Steps in which the host changes the state itself, and the values that it works from.

use std::path::Path;

use diorama_runtime::{Outcome, Variable};
use diorama_state::{Cause, EventId, Kind, Point, Step};
use diorama_tree::style::Look;
use diorama_tree::{Change, Node, Operation, Slot, State, Value, style};

use crate::files::{self, File};
use crate::world::{after, handler};
use crate::{Error, FileError, Gesture, World};

/// A world's values at some point, as its program sees them.
#[derive(Clone, Debug, Default)]
pub struct Values {
    /// What is stored, and the program's initial values for what is not.
    pub state: State,
    /// The variables of the program, each with the fields that it seems to use.
    pub named: Vec<(String, Vec<String>)>,
}

impl Values {
    pub(crate) fn of(mut state: State, variables: Vec<Variable>) -> Self {
        let mut named = Vec::new();
        for Variable {
            name,
            initial,
            fields,
        } in variables
        {
            if let Some(initial) = initial {
                state.0.entry(name.clone()).or_insert(initial);
            }
            named.push((name, fields));
        }
        Self { state, named }
    }

    pub fn is_named(&self, name: &str) -> bool {
        self.named.iter().any(|(it, _)| it == name)
    }

    /// Stored values that were variables of an earlier program.
    pub fn unnamed(&self) -> impl Iterator<Item = (&String, &Slot)> {
        self.state
            .0
            .iter()
            .filter(|(name, _)| !name.contains('/') && !self.is_named(name))
    }

    /// The variables that hold lists.
    pub fn lists(&self) -> Vec<String> {
        let names = self.named.iter().map(|(name, _)| name);
        names
            .filter(|name| self.state.rows(name).is_some())
            .cloned()
            .collect()
    }
}

/// What a step of the host's does.
pub(crate) struct Plan {
    pub summary: String,
    /// Changes to [`Values::state`].
    pub changes: Vec<Change>,
    pub files: Vec<File>,
    pub gesture: Option<Gesture>,
}

impl Plan {
    pub fn new(summary: String, changes: Vec<Change>) -> Self {
        Self {
            summary,
            changes,
            files: Vec::new(),
            gesture: None,
        }
    }
}

/// `changes`, after those that store the initial rows which they build on.
pub(crate) fn from_stored(
    stored: &State,
    values: &Values,
    mut changes: Vec<Change>,
) -> Vec<Change> {
    let list = changes.first().filter(|it| {
        !stored.0.contains_key(&it.name)
            && !matches!(it.operation, Operation::Put(_) | Operation::StartRows)
    });
    if let Some((name, slot)) = list.and_then(|it| values.state.0.get_key_value(&it.name)) {
        changes.splice(..0, Change::all(name, slot.creation()));
    }
    changes
}

/// A change to a world's style.
#[derive(Clone, Debug, Default)]
pub struct Restyle {
    /// From [`style::read`].
    pub settings: Vec<(&'static str, Value)>,
    /// A picture, or an empty path for no logo.
    pub logo: Option<std::path::PathBuf>,
    pub gesture: Option<Gesture>,
}

impl World {
    /// The values after a step, or at the head.
    pub async fn values(&mut self, step: Option<EventId>) -> Result<Values, Error> {
        let point = match step {
            Some(step) => self.log.point(step)?,
            None => Point {
                state: self.state().clone(),
                ..self.point.clone()
            },
        };
        let variables = self
            .surface
            .variables(&point.program, &point.state, point.event.moment)
            .await;
        // A program that does not run must not stand between the user and the data.
        Ok(Values::of(point.state, variables.unwrap_or_default()))
    }

    /// Makes one undoable step of a plan. If another writer comes first, `plan` is asked again.
    pub(crate) async fn change(
        &mut self,
        kind: Kind,
        mut plan: impl FnMut(&Values) -> Result<Plan, Error>,
    ) -> Result<(), Error> {
        self.refresh().await?;
        loop {
            let values = self.values(None).await?;
            let Plan {
                summary,
                changes,
                files,
                gesture,
            } = plan(&values)?;
            let mut changes = from_stored(&self.point.state, &values, changes);
            let mut state = self.point.state.clone();
            state.apply(&changes).map_err(Error::BadProgram)?;
            let (surface, moment) = (&mut self.surface, after(self.point.event.moment));
            let adopted = surface.adopt(&self.point.program, &state, moment).await;
            let outcome = adopted.unwrap_or_else(|error| Outcome {
                changes: Vec::new(),
                tree: Node::failed_world(&error.into_fault()),
                is_repeatable: false,
            });
            state.apply(&outcome.changes).map_err(Error::BadProgram)?;
            changes.extend(outcome.changes);
            let step = Step {
                files: files.clone(),
                continues: gesture.is_some() && gesture == self.saved_gesture,
                ..Step::by_user(
                    summary,
                    Cause::Other(kind),
                    handler(surface),
                    moment,
                    changes,
                )
            };
            match self.log.append(self.head.generation, &[step], &state) {
                Err(FileError::Conflict) => self.move_to(self.log.head()?)?,
                appended => {
                    self.saved_gesture = gesture;
                    let (head, tree) = (appended?, self.dressed(outcome.tree, &state)?);
                    self.arrive(head, state, tree)?;
                    return self.show_secrets().await;
                }
            }
        }
    }

    pub async fn restyle(&mut self, restyle: Restyle) -> Result<(), Error> {
        let describe = |(name, value): &(&str, Value)| match value {
            Value::None => format!("reset {name}"),
            value => format!("{name} {value}"),
        };
        let mut parts: Vec<_> = restyle.settings.iter().map(describe).collect();
        let (mut settings, mut files) = (restyle.settings, Vec::new());
        // The latest choice shows: a look takes the place of an accent, and a ground that of a look.
        let sets = |names: &[&str]| {
            settings.iter().any(|(name, value)| {
                names.contains(name) && ![Value::None, style::PLAIN.into()].contains(value)
            })
        };
        let is_painted = Look::of(self.tree().await?.property("style")).is_some();
        if sets(&["look"]) && !sets(&["accent"]) {
            settings.push(("accent", Value::None));
        } else if is_painted && !sets(&["look"]) && sets(&["background", "surface", "text"]) {
            settings.push(("look", style::PLAIN.into()));
        }
        if let Some(path) = &restyle.logo {
            let logo = (path != Path::new("")).then(|| picture(path)).transpose()?;
            parts.push(describe(&(
                "logo",
                logo.as_ref()
                    .map(|(record, _)| record.field("name").clone())
                    .into(),
            )));
            settings.push((
                "logo",
                logo.as_ref()
                    .map(|(record, _)| record.field("hash").clone())
                    .into(),
            ));
            files.extend(logo.map(|(_, file)| file));
        }
        self.change(Kind::Style, |values| {
            let mut stored = values
                .state
                .single(style::SLOT)
                .cloned()
                .unwrap_or_default();
            settings
                .iter()
                .for_each(|(name, value)| stored.set_field(name, value.clone()));
            let kept = stored
                .entries()
                .iter()
                .filter(|(_, value)| *value != Value::None)
                .cloned();
            let change = Change::new(style::SLOT, Operation::Put(Value::Map(kept.collect())));
            Ok(Plan {
                files: files.clone(),
                gesture: restyle.gesture,
                ..Plan::new(format!("Style: {}", parts.join(", ")), vec![change])
            })
        })
        .await
    }

    /// Puts a picture into a variable, as a file input would give it.
    pub async fn import_picture(&mut self, path: &Path, name: &str) -> Result<(), Error> {
        let (record, file) = picture(path)?;
        self.change(Kind::Import, |values| {
            if !values.is_named(name) || values.state.rows(name).is_some() {
                return Err(Error::NoPlaceForPicture(name.to_owned()));
            }
            let change = Change::new(name, Operation::Put(record.clone()));
            Ok(Plan {
                files: vec![file.clone()],
                ..Plan::new(
                    format!("Import {} as {name}", record.field("name")),
                    vec![change],
                )
            })
        })
        .await
    }
}

fn picture(path: &Path) -> Result<(Value, File), Error> {
    match files::is_picture(path) {
        true => files::read(path),
        false => Err(Error::NotAPicture(path.to_owned())),
    }
}
