//! A running plugin, and the limit on each call into it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use diorama_grants::Authority;
use wasmtime::{Store, UpdateDeadline};

use crate::deadline::Deadline;
use crate::sandbox::Sandbox;
use crate::wasi::output::Output;
use crate::{Error, Line, Plugin, limits};

/// How often a running call looks whether its grants still stand.
const GRANT_POLL: Duration = Duration::from_millis(20);

/// After a failed or cancelled call it must be dropped.
pub struct Instance {
    pub store: Store<Sandbox>,
    pub exports: wasmtime::component::Instance,
}

impl Instance {
    /// Initialisation runs under the same limits and grants as a call that may take `time`.
    pub async fn start(sandbox: Sandbox, time: Duration) -> Result<Self, Error> {
        let plugin = sandbox.plugin.clone();
        let mut store = Store::new(plugin.compiled.component.engine(), sandbox);
        store.limiter(|sandbox| &mut sandbox.cap);
        store.set_hostcall_fuel(limits::bytes(plugin.setup.limits.transfer_mib));
        store.set_max_component_handles(plugin.setup.limits.handles as usize);
        // At each yield, `Limit::on` looks at the clock and the grants.
        store.epoch_deadline_callback(|_| Ok(UpdateDeadline::Yield(1)));
        let exports = Limit::of(&mut store, time)
            .on(plugin.ready.instantiate_async(&mut store))
            .await?;
        Ok(Self { store, exports })
    }

    /// The limit for the next call. It borrows nothing, so that the call can borrow the store.
    pub fn limit(&mut self, time: Duration) -> Limit {
        Limit::of(&mut self.store, time)
    }

    /// Whether it may be called again. It may have files open under a grant that has since ended.
    pub fn stands(&self) -> bool {
        self.store.data().stands()
    }
}

pub struct Limit {
    plugin: Plugin,
    deadline: Deadline,
    authority: Arc<Authority>,
    output: Output,
    time: Duration,
    stands: bool,
    ends_call: bool,
}

impl Limit {
    fn of(store: &mut Store<Sandbox>, time: Duration) -> Self {
        store.set_epoch_deadline(1);
        let sandbox = store.data();
        Self {
            plugin: sandbox.plugin.clone(),
            deadline: sandbox.deadline.clone(),
            authority: Arc::clone(&sandbox.authority),
            output: sandbox.output.clone(),
            time,
            stands: sandbox.stands(),
            ends_call: true,
        }
    }

    /// Makes the call a part of one that lasts as long as the instance, and so do its grants for one call.
    pub fn in_part(mut self) -> Self {
        self.ends_call = false;
        self
    }

    pub async fn on<R>(self, call: impl Future<Output = wasmtime::Result<R>>) -> Result<R, Error> {
        let (started, _ticking) = (Instant::now(), self.plugin.runtime.ticker.tick());
        self.deadline.set(started + self.time);
        let revoked = async {
            while self.authority.stands() {
                tokio::time::sleep(GRANT_POLL).await;
            }
        };
        let result = tokio::select! {
            biased;
            () = async {}, if !self.stands => Err(Error::Revoked),
            result = call => result.map_err(Error::from),
            () = self.deadline.passed() => Err(Error::Timeout(self.time)),
            () = revoked => Err(Error::Revoked),
        };
        let setup = &self.plugin.setup;
        setup.health.count(started.elapsed());
        self.output.end_call();
        result.map_err(|error| {
            let error = if setup.is_built_in {
                error
            } else {
                error.in_plugin(&setup.name)
            };
            setup.health.note(Line::Error(error.to_string()));
            error
        })
    }
}

impl Drop for Limit {
    fn drop(&mut self) {
        if self.ends_call {
            self.authority.end_call();
        }
    }
}
