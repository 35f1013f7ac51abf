//! Calls into an extension plugin.

use diorama_tree::{Action, Fault, Node, Value};

use crate::bindings::extension::ExtensionPlugin;
use crate::bindings::extension::exports::diorama::plugin::extension as wit;
use crate::bindings::wire::Wire;
use crate::instance::Instance;
use crate::sandbox::Sandbox;
use crate::{Contributions, Error, Plugin};

pub enum Verdict {
    Proceed,
    Change(Value),
    Refuse(String),
}

/// What a command gave.
pub struct Answer {
    pub message: Option<String>,
    pub actions: Vec<Action>,
}

/// An extension, and an instance of it that is kept while its calls end well.
pub struct Extension {
    plugin: Plugin,
    resident: Option<(Instance, ExtensionPlugin)>,
}

macro_rules! call {
    ($extension:ident, $time:ident, $function:ident($($argument:expr),*)) => {{
        if !$extension.resident.as_ref().is_some_and(|(instance, _)| instance.stands()) {
            $extension.start().await?;
        }
        let (mut instance, guest) = $extension.resident.take().expect("it was just started");
        let limit = instance.limit($extension.plugin.setup.limits.$time());
        let result = limit.on(guest.diorama_plugin_extension().$function(&mut instance.store, $($argument),*)).await?;
        $extension.resident = Some((instance, guest));
        result
    }};
}

impl Extension {
    pub fn new(plugin: Plugin) -> Self {
        Self {
            plugin,
            resident: None,
        }
    }

    /// Starts a new instance.
    pub async fn start(&mut self) -> Result<Contributions, Error> {
        self.resident = None;
        let (plugin, time) = (&self.plugin, self.plugin.setup.limits.event_time());
        let mut instance = Instance::start(Sandbox::new(plugin, false, None), time).await?;
        let guest = ExtensionPlugin::new(&mut instance.store, &instance.exports)
            .map_err(|cause| plugin.unfit(cause))?;
        let started = instance
            .limit(time)
            .on(guest
                .diorama_plugin_extension()
                .call_start(&mut instance.store))
            .await?;
        let contributions = started.map_err(Fault::from)?;
        self.resident = Some((instance, guest));
        Ok(contributions)
    }

    pub async fn run(&mut self, name: &str, shown: Option<&Node>) -> Result<Answer, Error> {
        let shown = shown.map(Node::lower);
        let answer = call!(self, call_time, call_run(name, shown.as_ref())).map_err(Fault::from)?;
        Ok(Answer {
            message: answer.message,
            actions: Wire::lift(answer.actions)?,
        })
    }

    pub async fn tick(&mut self, name: &str) -> Result<(), Error> {
        Ok(call!(self, call_time, call_tick(name)).map_err(Fault::from)?)
    }

    pub async fn observe(&mut self, event: &str, details: &Value) -> Result<(), Error> {
        call!(self, event_time, call_observe(event, &details.lower()));
        Ok(())
    }

    pub async fn intercept(&mut self, event: &str, details: &Value) -> Result<Verdict, Error> {
        Ok(
            match call!(self, event_time, call_intercept(event, &details.lower())) {
                wit::Verdict::Proceed => Verdict::Proceed,
                wit::Verdict::Change(value) => Verdict::Change(Value::lift(value)?),
                wit::Verdict::Refuse(why) => Verdict::Refuse(why),
            },
        )
    }
}
