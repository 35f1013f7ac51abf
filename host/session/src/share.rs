//! What leaves a world: a copy without its history, and its pages.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use diorama_runtime::Pin;
use diorama_state::{Cause, EventId, Log, Point, Step};
use diorama_tree::{Node, Role, Slot, State, Value, style};

use crate::world::{handler, now};
use crate::{Error, World, frames};

/// Where a surface keeps the pages that the user has gone to.
const TRAIL: &str = "page/";

impl World {
    fn point_at(&self, step: Option<EventId>) -> Result<Point, Error> {
        Ok(step.map_or_else(|| Ok(self.point.clone()), |step| self.log.point(step))?)
    }

    /// The tree of each page and each dialog, with its name. A world without pages has one, unnamed.
    pub async fn pages(
        &mut self,
        step: Option<EventId>,
    ) -> Result<Vec<(String, Arc<Node>)>, Error> {
        self.save().await?;
        let mut point = self.point_at(step)?;
        point.state.0.remove(TRAIL);
        let mut pages = Vec::new();
        let mut trails = vec![Vec::<Value>::new()];
        while let Some(trail) = trails.get(pages.len()).cloned() {
            point
                .state
                .0
                .insert(TRAIL.to_owned(), Slot::Single(trail.clone().into()));
            let tree = self.drawn(&point, point.event.moment).await?;
            let is_open = |node: &Node| node.property("open").is_true();
            let page = tree
                .walk()
                .find(|it| it.is(Role::Page) && is_open(it))
                .map(|it| it.label.clone());
            let name = trail
                .last()
                .map(Value::to_string)
                .or(page.clone())
                .unwrap_or_default();
            pages.push((name, Arc::clone(&tree)));
            for place in tree.walk().filter(|it| {
                (it.is(Role::Page) || it.is(Role::Dialog)) && !is_open(it) && !it.is_disabled()
            }) {
                let name = Value::from(place.label.as_str());
                if pages[0].0 != place.label && trails.iter().all(|it| it.last() != Some(&name)) {
                    trails.push(
                        page.iter()
                            .map(|it| it.as_str().into())
                            .chain([name])
                            .collect(),
                    );
                }
            }
        }
        Ok(pages)
    }

    /// Writes a new world that holds one point of this one and nothing of its past: the program, the
    /// style and, `with_data`, the values that the program names and the inputs that it shows.
    pub async fn share(
        &mut self,
        path: &Path,
        step: Option<EventId>,
        with_data: bool,
    ) -> Result<(), Error> {
        Log::check_free(path)?;
        let (pages, values) = (self.pages(step).await?, self.values(step).await?);
        let Point {
            program, mut state, ..
        } = self.point_at(step)?;
        let shown: HashSet<_> = pages
            .iter()
            // A widget's state is stored like the value of an input.
            .flat_map(|(_, tree)| {
                tree.controls().chain(
                    tree.walk()
                        .filter(|it| it.role().is_none() || it.is_scene()),
                )
            })
            .map(|it| it.id.0.as_str())
            .collect();
        state.0.retain(|name, _| match name.split_once('/') {
            _ if name == style::SLOT || Pin::is_slot(name) => true,
            _ if name.starts_with(frames::SLOT) => {
                with_data
                    && pages
                        .iter()
                        .flat_map(|it| it.1.walk())
                        .any(|it| frames::slot(it) == *name)
            }
            Some((kind, id)) => with_data && kind == "input" && shown.contains(id),
            None => with_data && values.is_named(name),
        });
        // An input that follows state may still hold text that it no longer shows.
        for control in pages
            .iter()
            .flat_map(|(_, tree)| tree.controls())
            .filter(|it| !it.is(Role::FileInput))
        {
            state.0.retain(|name, slot| {
                name.strip_prefix("input/") != Some(&control.id.0)
                    || *slot == Slot::Single(control.value.clone())
            });
        }

        let (surface, moment) = (&mut self.surface, now(fastrand::u64(..)));
        let outcome = surface.adopt(&program, &state, moment).await?;
        let handler = handler(surface);
        state.apply(&outcome.changes).map_err(Error::BadProgram)?;
        let changes = State::default().changes_to(&state);
        // The copy starts its row ids anew, as it will when it is read.
        let mut state = State::default();
        state.apply(&changes).map_err(Error::BadProgram)?;

        let rows = state
            .0
            .values()
            .filter_map(Slot::rows)
            .flat_map(|rows| &rows.items)
            .map(|row| &*row.value);
        let stored = state
            .0
            .keys()
            .filter_map(|name| state.single(name))
            .chain(rows)
            .flat_map(Value::walk);
        let hashes = stored
            .flat_map(|value| [value.get("hash"), value.get("logo")])
            .flatten();
        let mut files = Vec::new();
        for hash in hashes.chain(
            pages
                .iter()
                .flat_map(|(_, tree)| tree.walk())
                .map(|it| it.property("file"))
                .filter(|it| it.as_text().is_some_and(|it| program.contains(it))),
        ) {
            files.extend(self.files.get(&self.log, hash)?);
        }
        let cause = Cause::Program {
            source: program,
            transcript: None,
        };
        let step = Step {
            files,
            is_repeatable: false,
            ..Step::by_user("New world".to_owned(), cause, handler, moment, changes)
        };
        Ok(Log::create(path, &step, &state).map(drop)?)
    }
}
