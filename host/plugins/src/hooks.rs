//! Passes events through interceptors, and tells observers of them.

use diorama_runtime::Verdict;
use diorama_tree::Value;

use crate::{Active, Error, Mounted};

/// A kind of event.
#[derive(Clone, Copy)]
pub struct Event {
    pub(crate) name: &'static str,
    /// The entry of its details that an interceptor may change.
    changeable: &'static str,
}

impl Event {
    pub const ACTION: Self = Self {
        name: "action",
        changeable: "value",
    };
    pub const REQUEST: Self = Self {
        name: "request",
        changeable: "words",
    };
    pub const PROGRAM: Self = Self {
        name: "program",
        changeable: "source",
    };
    pub const TOOL: Self = Self {
        name: "tool",
        changeable: "arguments",
    };
    pub(crate) const ALL: [Self; 4] = [Self::ACTION, Self::REQUEST, Self::PROGRAM, Self::TOOL];

    /// The details of an event that has nothing but its changeable entry.
    pub fn with(self, value: impl Into<Value>) -> Value {
        Value::record([(self.changeable, value.into())])
    }
}

impl Mounted {
    /// The hooks on an event: the observers, then the interceptors in their order.
    async fn hooks(&self, event: Event) -> Vec<(Option<i32>, &Active)> {
        let mut hooks = Vec::new();
        for entry in &self.entries {
            if let Some(active) = entry.active()
                && let Some(contributions) = active.contributions().await
            {
                hooks.extend(
                    contributions
                        .hooks
                        .iter()
                        .filter(|it| it.event == event.name)
                        .map(|it| (it.order, &**active)),
                );
            }
        }
        hooks.sort_by_key(|(order, _)| *order);
        hooks
    }

    /// Lets each interceptor change `details` or refuse the event. Returns the changeable entry if one changed it.
    pub async fn intercept(
        &self,
        event: Event,
        details: &mut Value,
    ) -> Result<Option<Value>, Error> {
        let mut changed = None;
        for (order, active) in self.hooks(event).await {
            if order.is_none() {
                continue;
            }
            let plugin = active.plugin.name().to_owned();
            match active
                .extension
                .lock()
                .await
                .intercept(event.name, details)
                .await
            {
                Ok(Verdict::Proceed) => {}
                Ok(Verdict::Change(value)) => {
                    details.set_field(event.changeable, changed.insert(value).clone())
                }
                Ok(Verdict::Refuse(why)) => return Err(Error::Refused { plugin, why }),
                Err(cause) => {
                    return Err(Error::HookFailed {
                        plugin,
                        event: event.name,
                        cause: cause.to_string(),
                    });
                }
            }
        }
        Ok(changed)
    }

    /// An observer's failure is reported, and changes nothing.
    pub async fn observe(&self, event: Event, details: &Value) {
        for (order, active) in self.hooks(event).await {
            if order.is_none() {
                let _ = active.report(
                    active
                        .extension
                        .lock()
                        .await
                        .observe(event.name, details)
                        .await,
                );
            }
        }
    }
}
