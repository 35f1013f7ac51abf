//! Calls into one surface plugin.

use std::time::Duration;

use diorama_tree::{Action, Change, Fault, Moment, Node, Slot, State};

use crate::bindings::surface::SurfacePlugin;
use crate::bindings::surface::exports::diorama::plugin::surface as wit;
use crate::bindings::wire::Wire;
use crate::instance::Instance;
use crate::sandbox::Sandbox;
use crate::widgets::Widgets;
use crate::{Error, Function, Line, Pin, Plugin, limits};

/// A program may go through all its rows in Python, so each whole ten thousand of them adds time
/// and memory, up to this many times.
const ALLOWANCE: (usize, Duration, usize) = (10_000, Duration::from_secs(1), 100 << 20);
const MAX_ALLOWANCES: usize = 25;

/// What an event did.
pub struct Outcome {
    pub changes: Vec<Change>,
    pub tree: Node,
    /// Whether the same event would give it again. Not so if a widget was missing or was stopped.
    pub is_repeatable: bool,
}

/// A stored value that a program names.
pub struct Variable {
    pub name: String,
    /// What it holds while nothing is stored under its name.
    pub initial: Option<Slot>,
    /// The fields that the program seems to use, if it is a list of records.
    pub fields: Vec<String>,
}

/// A surface, and an instance of it that is kept from one call to the next.
pub struct Runner {
    pub plugin: Plugin,
    resident: Option<(Instance, SurfacePlugin)>,
    /// Lent to the instance for each call. A widget has none of its own.
    pub(crate) widgets: Option<Widgets>,
}

/// Calls a function of the guest. The instance is put back only if the call ends well, so neither a
/// trap nor a cancellation leaves one that is half-way through something.
macro_rules! call {
    ($runner:ident, $state:ident, |$guest:ident, $store:ident, $lowered:pat_param| $call:expr) => {{
        let (mut instance, guest) = $runner.instance().await?;
        let (limits, (rows, time, bytes)) = (&$runner.plugin.setup.limits, ALLOWANCE);
        let allowances = ($state.size() / rows).min(MAX_ALLOWANCES);
        let sandbox = instance.store.data_mut();
        sandbox.cap.memory_limit = limits::bytes(limits.memory_mib) + bytes * allowances;
        sandbox.widgets = $runner.widgets.take();
        let $lowered = &sandbox.lists.lower($state);
        let limit = instance.limit(limits.event_time() + time * allowances as u32);
        let ($guest, $store) = (guest.diorama_plugin_surface(), &mut instance.store);
        let result = limit.on($call).await?;
        $runner.widgets = instance.store.data_mut().widgets.take();
        $runner.resident = Some((instance, guest));
        result
    }};
}

impl Runner {
    pub fn new(plugin: Plugin) -> Self {
        Self {
            plugin,
            resident: None,
            widgets: None,
        }
    }

    async fn instance(&mut self) -> Result<(Instance, SurfacePlugin), Error> {
        if let Some(resident) = self.resident.take() {
            return Ok(resident);
        }
        let plugin = &self.plugin;
        plugin.require("surface")?;
        let mut instance = Instance::start(
            Sandbox::new(plugin, true, None),
            plugin.setup.limits.event_time(),
        )
        .await?;
        let guest = SurfacePlugin::new(&mut instance.store, &instance.exports)
            .map_err(|cause| plugin.unfit(cause))?;
        Ok((instance, guest))
    }

    pub async fn describe(&mut self) -> Result<Vec<Function>, Error> {
        let state = &State::default();
        Ok(call!(self, state, |guest, store, _| guest.call_describe(store)))
    }

    pub(crate) async fn render(
        &mut self,
        program: &str,
        state: &State,
        moment: Moment,
    ) -> Result<Node, Error> {
        let tree = call!(self, state, |guest, store, state| guest.call_render(
            store,
            program,
            state,
            lower(moment)
        ));
        self.lift_tree(tree.map_err(Fault::from)?)
    }

    pub(crate) async fn variables(
        &mut self,
        program: &str,
        state: &State,
        moment: Moment,
    ) -> Result<Vec<Variable>, Error> {
        let lift = |it: wit::Variable| {
            Ok(Variable {
                name: it.name,
                initial: it.initial.map(Slot::lift).transpose()?,
                fields: it.fields,
            })
        };
        let variables = call!(self, state, |guest, store, state| guest.call_variables(
            store,
            program,
            state,
            lower(moment)
        ));
        variables
            .map_err(Fault::from)?
            .into_iter()
            .map(lift)
            .collect()
    }

    /// Handles an action or, without one, starts the program over the state that another left.
    pub(crate) async fn step(
        &mut self,
        program: &str,
        state: &State,
        moment: Moment,
        action: Option<&Action>,
    ) -> Result<Outcome, Error> {
        let moment = lower(moment);
        let outcome = match action.map(Action::lower) {
            Some(action) => call!(self, state, |guest, store, state| guest
                .call_handle(store, program, state, moment, &action)),
            None => call!(self, state, |guest, store, state| guest
                .call_adopt(store, program, state, moment)),
        };
        let outcome = outcome.map_err(Fault::from)?;
        let changes: Vec<Change> = Wire::lift(outcome.changes)?;
        if let Some(change) = changes.iter().find(|it| Pin::is_slot(&it.name)) {
            return Err(Fault::new(format!("only the host may change `{}`", change.name)).into());
        }
        Ok(Outcome {
            tree: self.lift_tree(outcome.tree)?,
            changes,
            is_repeatable: true,
        })
    }

    /// Checks the tree that ends a call, and lets go of the call's selections.
    fn lift_tree(&mut self, tree: wit::Tree) -> Result<Node, Error> {
        let lists = self
            .resident
            .as_mut()
            .map(|(instance, _)| std::mem::take(&mut instance.store.data_mut().lists));
        let setup = &self.plugin.setup;
        let checked = lists.unwrap_or_default().lift(tree).and_then(|mut tree| {
            setup.limits.check_tree(&tree)?;
            tree.visit(&mut diorama_shader::vet);
            Ok(tree)
        });
        checked.map_err(|fault| match setup.is_built_in {
            true => fault.into(),
            false => {
                let error = Error::Stopped {
                    name: setup.name.clone(),
                    what: format!("gave a tree that cannot be drawn: {fault}"),
                };
                setup.health.note(Line::Error(error.to_string()));
                error
            }
        })
    }
}

fn lower(moment: Moment) -> wit::Moment {
    wit::Moment {
        seed: moment.seed,
        unix_milliseconds: moment.unix_milliseconds,
        utc_offset_seconds: moment.utc_offset_seconds,
    }
}
