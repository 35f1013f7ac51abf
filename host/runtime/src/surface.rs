//! Runs a world's program on the surface that its state names, and records the plugins that took part.

use std::collections::BTreeMap;
use std::sync::Arc;

use diorama_tree::{Action, Change, Moment, Node, Operation, Role, State, Value};

use crate::widgets::Widgets;
use crate::{Error, Function, Outcome, Plugin, Runner, Variable};

/// Where a world's state names its surface, and the start of the names of its pins.
const SURFACE: &str = "surface/";
const PIN: &str = "plugin/";

/// The version of an outside plugin that a world uses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pin {
    pub hash: String,
    /// Where others can get it, if it came from a registry.
    pub source: Option<String>,
}

impl Pin {
    /// Whether the host keeps this part of a state for itself.
    pub fn is_slot(name: &str) -> bool {
        name == SURFACE || name.starts_with(PIN)
    }

    /// By the plugin's name.
    pub fn all(state: &State) -> BTreeMap<String, Self> {
        let names = state
            .0
            .range(PIN.to_owned()..)
            .map_while(|(name, _)| Some((name.strip_prefix(PIN)?, name)));
        let read = |(plugin, slot): (&str, &String)| {
            let text = |field| Some(state.single(slot)?.field(field).as_text()?.to_owned());
            Some((
                plugin.to_owned(),
                Self {
                    hash: text("digest")?,
                    source: text("source"),
                },
            ))
        };
        names.filter_map(read).collect()
    }

    pub fn store(&self, plugin: &str) -> Change {
        let fields = [
            ("digest", self.hash.as_str().into()),
            ("source", self.source.clone().into()),
        ];
        Change::new(
            format!("{PIN}{plugin}"),
            Operation::Put(Value::record(fields)),
        )
    }
}

/// Finds surfaces by name. It is asked at every event, so a plugin can be swapped between any two.
pub trait Surfaces: Send + Sync {
    /// The plugin to run for a world that has this pin, and the pin that it should have from now on.
    fn find(&self, name: &str, pinned: Option<&Pin>) -> Result<(Plugin, Option<Pin>), Error>;
}

pub struct Surface {
    surfaces: Arc<dyn Surfaces>,
    runner: Option<Runner>,
    /// The name and the pin of the surface that was last looked for.
    chosen: (String, Option<Pin>),
}

impl Surface {
    /// The surface of a world that names none.
    pub const DEFAULT: &str = "script";

    pub fn new(surfaces: Arc<dyn Surfaces>) -> Self {
        Self {
            surfaces,
            runner: None,
            chosen: (Self::DEFAULT.to_owned(), None),
        }
    }

    pub fn name_in(state: &State) -> &str {
        state
            .single(SURFACE)
            .and_then(Value::as_text)
            .unwrap_or(Self::DEFAULT)
    }

    /// The change that gives a world to the surface of this name.
    pub fn choice(name: &str) -> Change {
        Change::new(SURFACE, Operation::Put(name.into()))
    }

    /// The name and the hash of the surface that was last used. The hash is empty if it was missing.
    pub fn last(&self) -> (&str, &str) {
        (
            &self.chosen.0,
            self.runner.as_ref().map_or("", |it| it.plugin.hash()),
        )
    }

    /// The surface that draws `state`.
    pub fn select(&mut self, state: &State) -> Result<&mut Runner, Error> {
        let (name, last) = (Self::name_in(state), self.runner.take());
        self.chosen = (name.to_owned(), None);
        let (plugin, pin) = self.surfaces.find(name, Pin::all(state).get(name))?;
        self.chosen.1 = pin;
        Ok(self.runner.insert(
            last.filter(|it| it.plugin == plugin)
                .unwrap_or_else(|| Runner::new(plugin)),
        ))
    }

    fn ready(&mut self, state: &State, moment: Moment) -> Result<&mut Runner, Error> {
        let surfaces = Arc::clone(&self.surfaces);
        let runner = self.select(state)?;
        runner.widgets = Some(Widgets::new(
            surfaces,
            Pin::all(state),
            moment,
            runner.widgets.take(),
        ));
        Ok(runner)
    }

    pub async fn describe(&mut self, state: &State) -> Result<Vec<Function>, Error> {
        self.select(state)?.describe().await
    }

    pub async fn render(
        &mut self,
        program: &str,
        state: &State,
        moment: Moment,
    ) -> Result<Node, Error> {
        self.ready(state, moment)?
            .render(program, state, moment)
            .await
    }

    pub async fn variables(
        &mut self,
        program: &str,
        state: &State,
        moment: Moment,
    ) -> Result<Vec<Variable>, Error> {
        self.ready(state, moment)?
            .variables(program, state, moment)
            .await
    }

    async fn step(
        &mut self,
        program: &str,
        state: &State,
        moment: Moment,
        action: Option<&Action>,
    ) -> Result<Outcome, Error> {
        let runner = self.ready(state, moment)?;
        let mut outcome = runner.step(program, state, moment, action).await?;
        let mut used = BTreeMap::new();
        if let Some(widgets) = &mut runner.widgets {
            (used, outcome.is_repeatable) =
                (std::mem::take(&mut widgets.used), widgets.failed.is_empty());
        }
        used.extend(
            self.chosen
                .1
                .clone()
                .map(|pin| (self.chosen.0.clone(), pin)),
        );
        let pinned = Pin::all(state);
        used.retain(|name, pin| pinned.get(name).is_none_or(|old| old.hash != pin.hash));
        outcome
            .changes
            .extend(used.iter().map(|(name, pin)| pin.store(name)));
        Ok(outcome)
    }

    /// Starts `program` over the state that its predecessor left.
    pub async fn adopt(
        &mut self,
        program: &str,
        state: &State,
        moment: Moment,
    ) -> Result<Outcome, Error> {
        self.step(program, state, moment, None).await
    }

    /// Like [`Self::adopt`], but fails if the program shows an error that `before` does not.
    pub async fn accept(
        &mut self,
        program: &str,
        state: &State,
        moment: Moment,
        before: &Node,
    ) -> Result<Outcome, Error> {
        let outcome = self.adopt(program, state, moment).await?;
        let is_old = |error: &Node| {
            before
                .walk()
                .any(|old| old.is(Role::Error) && old.value == error.value)
        };
        let new_error = outcome
            .tree
            .walk()
            .find(|node| node.is(Role::Error) && !is_old(node));
        match new_error.and_then(Node::first_error) {
            Some(fault) => Err(fault.into()),
            None => Ok(outcome),
        }
    }

    pub async fn handle(
        &mut self,
        program: &str,
        state: &State,
        moment: Moment,
        action: &Action,
    ) -> Result<Outcome, Error> {
        self.step(program, state, moment, Some(action)).await
    }
}
