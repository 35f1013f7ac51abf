//! The store in which a plugin runs: what it may reach, and how much it may use.

use std::time::Duration;

use wasmtime::component::{Linker, ResourceTable};
use wasmtime::{ResourceLimiter, Store, UpdateDeadline};
use wasmtime_wasi::{
    Deterministic, HostMonotonicClock, HostWallClock, WasiCtx, WasiCtxView, WasiView,
};

use crate::deadline::{Deadline, Ticker};
use crate::{Error, Plugin};

/// Linear memory of one store, all its memories together. It does not cover the guest's stack of
/// calls, which wasmtime holds to 512 KiB.
const MAX_MEMORY_BYTES: usize = 512 << 20;

/// Entries of one table.
const MAX_TABLE_ELEMENTS: usize = 100_000;

/// Core instances, and tables, of one store.
const MAX_INSTANCES: usize = 64;

/// Handles that a guest holds, and resources that the host keeps for it.
const MAX_HANDLES: usize = 1024;

/// Bytes that a guest hands to the host in one call or result.
const MAX_TRANSFER_BYTES: usize = 256 << 20;

/// Random bytes in one request.
const MAX_RANDOM_BYTES: u64 = 1 << 16;

/// The data of a store. `services` is whatever this kind of plugin may call.
pub struct Sandbox<T> {
    pub services: T,
    pub table: ResourceTable,
    pub deadline: Deadline,
    time_limit: Duration,
    wasi: WasiCtx,
    memory: MemoryCap,
}

impl<T> Sandbox<T> {
    /// Runs a host service that blocks, without charging the guest for the time.
    pub async fn blocking<R: Send + 'static>(
        &mut self,
        work: impl FnOnce() -> R + Send + 'static,
    ) -> wasmtime::Result<R> {
        Ok(self
            .deadline
            .paused(tokio::task::spawn_blocking(work))
            .await?)
    }
}

impl<T: Send> WasiView for Sandbox<T> {
    fn ctx(&mut self) -> WasiCtxView<'_> {
        WasiCtxView {
            ctx: &mut self.wasi,
            table: &mut self.table,
        }
    }
}

/// A store, and the limit on each call into it. After a failed or cancelled call it must be dropped.
pub struct Limited<T: 'static> {
    pub store: Store<Sandbox<T>>,
    ticker: Ticker,
}

/// A linker with WASI, which every language's standard library imports.
pub fn linker<T: Send + 'static>(plugin: &Plugin) -> Result<Linker<Sandbox<T>>, Error> {
    let mut linker = Linker::new(plugin.component.engine());
    wasmtime_wasi::p2::add_to_linker_async(&mut linker)?;
    Ok(linker)
}

impl<T: Send + 'static> Limited<T> {
    pub fn new(plugin: &Plugin, services: T, time_limit: Duration) -> Self {
        let fixed_bytes = || Deterministic::new((1..=251).collect());
        let wasi = WasiCtx::builder()
            .allow_tcp(false)
            .allow_udp(false)
            .allow_ip_name_lookup(false)
            .wall_clock(Stopped)
            .monotonic_clock(Stopped)
            .secure_random(fixed_bytes())
            .insecure_random(fixed_bytes())
            .insecure_random_seed(0)
            .max_random_size(MAX_RANDOM_BYTES)
            .build();
        let mut table = ResourceTable::new();
        table.set_max_capacity(MAX_HANDLES);
        let sandbox = Sandbox {
            services,
            table,
            deadline: Deadline::default(),
            wasi,
            time_limit,
            memory: MemoryCap {
                used: 0,
                limit: MAX_MEMORY_BYTES,
            },
        };
        let mut store = Store::new(plugin.component.engine(), sandbox);
        store.limiter(|sandbox| &mut sandbox.memory);
        store.set_hostcall_fuel(MAX_TRANSFER_BYTES);
        store.set_max_component_handles(MAX_HANDLES);
        store.epoch_deadline_callback(|store| match store.data().deadline.has_passed() {
            true => Err(Error::Timeout(store.data().time_limit).into()),
            false => Ok(UpdateDeadline::Yield(1)),
        });
        Self {
            store,
            ticker: plugin.ticker.clone(),
        }
    }

    /// Sets the time for each call from now on, and allows this much memory beyond the usual.
    pub fn allow(&mut self, time: Duration, more_bytes: usize) {
        let sandbox = self.store.data_mut();
        sandbox.time_limit = time;
        sandbox.memory.limit = MAX_MEMORY_BYTES + more_bytes;
    }

    /// The limit for the next call. It borrows nothing, so that the call can borrow the store.
    pub fn limit(&mut self) -> Limit {
        self.store.set_epoch_deadline(1);
        Limit {
            deadline: self.store.data().deadline.clone(),
            ticker: self.ticker.clone(),
            time: self.store.data().time_limit,
        }
    }
}

pub struct Limit {
    deadline: Deadline,
    ticker: Ticker,
    time: Duration,
}

impl Limit {
    pub async fn on<R>(self, call: impl Future<Output = wasmtime::Result<R>>) -> Result<R, Error> {
        let _ticking = self.ticker.tick();
        self.deadline.set(self.time);
        tokio::select! {
            biased;
            result = call => Ok(result?),
            () = self.deadline.passed() => Err(Error::Timeout(self.time)),
        }
    }
}

struct MemoryCap {
    used: usize,
    limit: usize,
}

impl ResourceLimiter for MemoryCap {
    fn memory_growing(
        &mut self,
        current: usize,
        desired: usize,
        _: Option<usize>,
    ) -> wasmtime::Result<bool> {
        self.used = self.used.saturating_add(desired - current);
        match self.used <= self.limit {
            true => Ok(true),
            false => Err(Error::Memory(self.limit).into()),
        }
    }

    fn table_growing(
        &mut self,
        _: usize,
        desired: usize,
        _: Option<usize>,
    ) -> wasmtime::Result<bool> {
        Ok(desired <= MAX_TABLE_ELEMENTS)
    }

    fn instances(&self) -> usize {
        MAX_INSTANCES
    }

    fn tables(&self) -> usize {
        MAX_INSTANCES
    }
}

/// A clock that always reads zero. Time reaches a plugin in its arguments.
struct Stopped;

impl HostWallClock for Stopped {
    fn resolution(&self) -> Duration {
        Duration::from_secs(1)
    }

    fn now(&self) -> Duration {
        Duration::ZERO
    }
}

impl HostMonotonicClock for Stopped {
    fn resolution(&self) -> u64 {
        1
    }

    fn now(&self) -> u64 {
        0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limit(deadline: &Deadline) -> Limit {
        Limit {
            deadline: deadline.clone(),
            ticker: Ticker::start(wasmtime::Engine::default()),
            time: Duration::from_secs(1),
        }
    }

    #[tokio::test]
    async fn a_call_that_waits_for_ever_is_ended_by_the_wall_clock() {
        let waiting = std::future::pending::<wasmtime::Result<()>>();
        assert!(matches!(
            limit(&Deadline::default()).on(waiting).await,
            Err(Error::Timeout(_))
        ));
    }

    #[tokio::test]
    async fn waiting_for_a_host_service_does_not_count() {
        let deadline = Deadline::default();
        let call = async {
            deadline
                .paused(tokio::time::sleep(Duration::from_millis(1500)))
                .await;
            Ok(deadline.has_passed())
        };
        assert!(!limit(&deadline).on(call).await.unwrap());
    }
}
