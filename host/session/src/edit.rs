//! Giving a world a changed program.

use std::collections::BTreeSet;

use diorama_plugins::Event;
use diorama_state::{Author, Move};
use diorama_tree::{Change, Node, Operation, State};

use crate::origin::{Candidate, request_about};
use crate::world::after;
use crate::writing::Commission;
use crate::{Error, FileError, Gesture, Origin, World, count};

impl World {
    /// Changes the program and keeps the data. If the new program fails, the old one stays. Returns
    /// what the user should know of the data.
    pub async fn edit(&mut self, origin: Origin) -> Result<Vec<String>, Error> {
        self.refresh().await?;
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
            Origin::Request {
                words,
                model,
                about,
            } => {
                // A name that is not in the program comes from the data.
                let sees_data = self.host.sees_data(&model)?;
                let may_tell = |name: &str| sees_data || self.program().contains(name);
                let words =
                    about.map_or(words.clone(), |node| request_about(&node, &words, may_tell));
                let commission = Commission {
                    world: Some((self.point.clone(), self.tree().await?)),
                    ..Commission::new(&words, &model, after(self.point.event.moment))
                };
                self.commission(commission).await?
            }
        };
        self.adopt(candidate.intercepted(&self.host).await?, gesture)
            .await
    }

    /// Has the model write. If nothing comes of that, the log still keeps what it saw and wrote.
    pub(crate) async fn commission(
        &mut self,
        commission: Commission<'_>,
    ) -> Result<Candidate, Error> {
        let (words, moment) = (commission.words.clone(), commission.moment);
        let built = commission.build(&self.host).await?;
        if let (Err(_), Some(transcript)) = (&built.written, built.transcript.clone()) {
            let rejected = Move::Rejected {
                request: words.clone(),
                transcript,
            };
            let head = self
                .log
                .navigate(&rejected, Author::Model, moment.unix_milliseconds)?;
            self.move_to(head)?;
        }
        Candidate::by_model(&words, built)
    }

    /// Checks a program on the present data, and saves it.
    pub(crate) async fn adopt(
        &mut self,
        candidate: Candidate,
        gesture: Option<Gesture>,
    ) -> Result<Vec<String>, Error> {
        let base = self.point.event.program.clone();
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
            let surface = &mut self.surface;
            let (mut step, mut state, mut tree) = match candidate
                .check(surface, start.clone(), moment, &before)
                .await
            {
                Err(Error::BadProgram(fault)) if start.0.keys().any(|name| !name.contains('/')) => {
                    let mut inputs = start;
                    inputs.0.retain(|name, _| name.contains('/'));
                    let alone = candidate.check(surface, inputs, moment, &before).await;
                    return Err(if alone.is_ok() {
                        Error::UnfitData(fault)
                    } else {
                        Error::BadProgram(fault)
                    });
                }
                checked => checked?,
            };
            let mut notes = [
                candidate.notes.clone(),
                new_fields(&start, &step.changes, &candidate.source),
            ]
            .concat();
            let carried = carried_values(&start, &before, &tree);
            if !carried.is_empty() {
                let mut start = start.clone();
                start.apply(&carried).map_err(Error::BadProgram)?;
                (step, state, tree) = candidate.check(surface, start, moment, &before).await?;
            }
            if run.is_some() || !carried.is_empty() {
                (step.changes, step.continues, step.is_repeatable) =
                    (self.point.state.changes_to(&state), run.is_some(), false);
            }
            match self.log.append(self.head.generation, &[step], &state) {
                Err(FileError::Conflict) => self.move_to(self.log.head()?)?,
                appended => {
                    let head = appended?;
                    self.host
                        .observe(Event::PROGRAM, &candidate.details())
                        .await;
                    self.point.program = candidate.source;
                    self.revision = gesture.map(|gesture| (gesture, head.event, start));
                    let tree = self.dressed(tree, &state)?;
                    self.arrive(head, state, tree)?;
                    self.show_secrets().await?;
                    let values = self.values(None).await?;
                    let dropped = values.unnamed().filter(|(name, _)| old.is_named(name));
                    notes.extend(dropped.map(|(name, _)| format!("The program no longer names `{name}`. It stays stored, and can be brought back under another name.")));
                    return Ok(notes);
                }
            }
        }
    }
}

/// Gives an input that has changed its kind, as from a box to a slider, the value that the user set.
fn carried_values(state: &State, before: &Node, after: &Node) -> Vec<Change> {
    let ids = |tree: &Node| {
        tree.controls()
            .map(|it| it.id.0.clone())
            .collect::<BTreeSet<_>>()
    };
    let (old_ids, new_ids) = (ids(before), ids(after));
    let is_set = |id: &str| state.0.contains_key(&format!("input/{id}"));
    let gone = before
        .controls()
        .filter(|it| !new_ids.contains(&it.id.0) && is_set(&it.id.0));
    let carry = |old: &Node| {
        let rest = old.id.0.strip_prefix(&old.role_name);
        let new = after.controls().find(|it| {
            it.id.0.strip_prefix(&it.role_name) == rest && !old_ids.contains(&it.id.0)
        })?;
        let value = new.action(Some(&old.value)).ok()?.value?;
        Some(Change::new(
            format!("input/{}", new.id.0),
            Operation::Put(value),
        ))
    };
    gone.filter_map(carry).collect()
}

/// Tells of the fields that `changes` give to stored rows, and of those that they may stand for.
fn new_fields(before: &State, changes: &[Change], program: &str) -> Vec<String> {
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
        let is_named = |field: &String| {
            ['"', '\'']
                .iter()
                .any(|quote| program.contains(&format!("{quote}{field}{quote}")))
        };
        let mut unnamed = old
            .value
            .entries()
            .iter()
            .map(|(field, _)| field.to_string())
            .filter(|it| !is_named(it));
        let hint = unnamed.next().map(|field| format!(" They keep `{field}`, which the program does not name; `diorama bring WORLD --value {name} --field {field} --as NEW` copies it to a new name."));
        Some(format!(
            "{} in `{name}` got {}.{}",
            count(changes.len()),
            added.join(", "),
            hint.unwrap_or_default()
        ))
    };
    changes
        .chunk_by(|a, b| a.name == b.name)
        .filter_map(note)
        .collect()
}
