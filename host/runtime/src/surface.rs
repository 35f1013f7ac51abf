//! Calls into a surface plugin.

use std::time::Duration;

use diorama_tree::{Action, Change, Fault, Moment, Node, Role, State};

use crate::bindings::surface::exports::diorama::plugin::surface as wit;
use crate::bindings::surface::{SurfacePlugin, SurfacePluginPre};
use crate::bindings::types;
use crate::bindings::wire::Wire;
use crate::sandbox::{self, Limited, Sandbox};
use crate::{Error, Function, Plugin};

/// The time for one event, with all its passes.
const TIME_LIMIT: Duration = Duration::from_secs(5);

/// What an event did.
pub struct Outcome {
    pub changes: Vec<Change>,
    pub tree: Node,
}

/// A surface, and an instance of it that is kept from one call to the next.
pub struct Surface {
    plugin: Plugin,
    linked: SurfacePluginPre<Sandbox<()>>,
    resident: Option<(Limited<()>, SurfacePlugin)>,
}

/// Calls a function of the guest. The instance is put back only if the call ends well, so neither a
/// trap nor a cancellation leaves one that is half-way through something.
macro_rules! call {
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
        let linked = sandbox::linker(&plugin)?.instantiate_pre(&plugin.component);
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

    async fn instance(&mut self) -> Result<(Limited<()>, SurfacePlugin), Error> {
        if let Some(resident) = self.resident.take() {
            return Ok(resident);
        }
        let mut limited = Limited::new(&self.plugin, (), TIME_LIMIT);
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
        let tree = call!(self.call_render(program, &state.lower(), lower(moment)));
        Ok(Node::lift(tree.map_err(Fault::from)?)?)
    }

    /// Starts `program` over the state that its predecessor left.
    pub async fn adopt(
        &mut self,
        program: &str,
        state: &State,
        moment: Moment,
    ) -> Result<Outcome, Error> {
        lift(call!(self.call_adopt(
            program,
            &state.lower(),
            lower(moment)
        )))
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
        lift(call!(self.call_handle(
            program,
            &state.lower(),
            lower(moment),
            &action.lower()
        )))
    }
}

fn lower(moment: Moment) -> wit::Moment {
    wit::Moment {
        seed: moment.seed,
        unix_milliseconds: moment.unix_milliseconds,
        utc_offset_seconds: moment.utc_offset_seconds,
    }
}

fn lift(outcome: Result<wit::Outcome, types::Fault>) -> Result<Outcome, Error> {
    let outcome = outcome.map_err(Fault::from)?;
    Ok(Outcome {
        changes: Wire::lift(outcome.changes)?,
        tree: Node::lift(outcome.tree)?,
    })
}
