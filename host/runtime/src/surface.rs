//! Calls into a surface plugin.

use std::time::Duration;

use diorama_tree::{Action, Change, Fault, Moment, Node, Role, Slot, State};

use wasmtime::component::HasSelf;

use crate::bindings::surface::diorama::plugin::lists;
use crate::bindings::surface::exports::diorama::plugin::surface as wit;
use crate::bindings::surface::{SurfacePlugin, SurfacePluginPre};
use crate::bindings::wire::Wire;
use crate::lists::Lists;
use crate::sandbox::{self, Limited, Sandbox};
use crate::{Error, Function, Plugin};

/// The time for one event, with all its passes.
const TIME_LIMIT: Duration = Duration::from_secs(5);

/// A program may go through all its rows in Python, so each whole ten thousand of them adds time
/// and memory, up to this many times.
const ALLOWANCE: (usize, Duration, usize) = (10_000, Duration::from_secs(1), 100 << 20);
const MAX_ALLOWANCES: usize = 25;

/// What an event did.
pub struct Outcome {
    pub changes: Vec<Change>,
    pub tree: Node,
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
pub struct Surface {
    plugin: Plugin,
    linked: SurfacePluginPre<Sandbox<Lists>>,
    resident: Option<(Limited<Lists>, SurfacePlugin)>,
}

/// Calls a function of the guest. The instance is put back only if the call ends well, so neither a
/// trap nor a cancellation leaves one that is half-way through something.
macro_rules! call {
    ($surface:ident.$function:ident($program:ident, $state:ident, $moment:ident $(, $more:expr)?)) => {{
        let mut resident = $surface.instance().await?;
        let (rows, time, bytes) = ALLOWANCE;
        let allowances = ($state.size() / rows).min(MAX_ALLOWANCES);
        resident.0.allow(TIME_LIMIT + time * allowances as u32, bytes * allowances);
        let state = resident.0.store.data_mut().services.lower($state);
        $surface.resident = Some(resident);
        call!($surface.$function($program, &state, lower($moment) $(, $more)?)).map_err(Fault::from)?
    }};
    ($surface:ident.$function:ident($($argument:expr),*)) => {{
        let (mut limited, guest) = $surface.instance().await?;
        let limit = limited.limit();
        let result = limit.on(guest.diorama_plugin_surface().$function(&mut limited.store, $($argument),*)).await?;
        $surface.resident = Some((limited, guest));
        result
    }};
}

impl Surface {
    pub fn new(plugin: Plugin) -> Result<Self, Error> {
        let mut linker = sandbox::linker(&plugin)?;
        lists::add_to_linker::<_, HasSelf<Lists>>(&mut linker, |it: &mut Sandbox<Lists>| {
            &mut it.services
        })?;
        let linked = linker.instantiate_pre(&plugin.component);
        Ok(Self {
            linked: linked
                .and_then(SurfacePluginPre::new)
                .map_err(|cause| plugin.unfit(cause))?,
            plugin,
            resident: None,
        })
    }

    pub fn plugin(&self) -> &Plugin {
        &self.plugin
    }

    async fn instance(&mut self) -> Result<(Limited<Lists>, SurfacePlugin), Error> {
        if let Some(resident) = self.resident.take() {
            return Ok(resident);
        }
        let mut limited = Limited::new(&self.plugin, Lists::default(), TIME_LIMIT);
        let guest = limited
            .limit()
            .on(self.linked.instantiate_async(&mut limited.store))
            .await?;
        Ok((limited, guest))
    }

    pub async fn describe(&mut self) -> Result<Vec<Function>, Error> {
        Ok(call!(self.call_describe()))
    }

    pub async fn render(
        &mut self,
        program: &str,
        state: &State,
        moment: Moment,
    ) -> Result<Node, Error> {
        let tree = call!(self.call_render(program, state, moment));
        self.lift_tree(tree)
    }

    pub async fn variables(
        &mut self,
        program: &str,
        state: &State,
        moment: Moment,
    ) -> Result<Vec<Variable>, Error> {
        let lift = |wit::Variable {
                        name,
                        initial,
                        fields,
                    }| {
            Ok(Variable {
                name,
                initial: initial.map(Slot::lift).transpose()?,
                fields,
            })
        };
        call!(self.call_variables(program, state, moment))
            .into_iter()
            .map(lift)
            .collect()
    }

    /// Ends a call, and lets go of its selections.
    fn lift_tree(&mut self, tree: wit::Tree) -> Result<Node, Error> {
        let lists = self
            .resident
            .as_mut()
            .map(|(limited, _)| std::mem::take(&mut limited.store.data_mut().services));
        Ok(lists.unwrap_or_default().lift(tree)?)
    }

    fn lift(&mut self, outcome: wit::Outcome) -> Result<Outcome, Error> {
        Ok(Outcome {
            tree: self.lift_tree(outcome.tree)?,
            changes: Wire::lift(outcome.changes)?,
        })
    }

    /// Starts `program` over the state that its predecessor left.
    pub async fn adopt(
        &mut self,
        program: &str,
        state: &State,
        moment: Moment,
    ) -> Result<Outcome, Error> {
        let outcome = call!(self.call_adopt(program, state, moment));
        self.lift(outcome)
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
        let outcome = call!(self.call_handle(program, state, moment, &action.lower()));
        self.lift(outcome)
    }
}

fn lower(moment: Moment) -> wit::Moment {
    wit::Moment {
        seed: moment.seed,
        unix_milliseconds: moment.unix_milliseconds,
        utc_offset_seconds: moment.utc_offset_seconds,
    }
}
