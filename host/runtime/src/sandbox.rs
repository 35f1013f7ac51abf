//! The data of the store in which a plugin runs: what it may reach, and how much it may use.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use diorama_grants::Authority;
use wasmtime::component::{HasSelf, Linker, ResourceTable};
use wasmtime::{Engine, ResourceLimiter};
use wasmtime_wasi::WasiCtx;
use wasmtime_wasi_http::WasiHttpCtx;

use crate::agent::Services;
use crate::bindings::{inference, lists, model_import, own_data, server, widgets, workbench};
use crate::deadline::Deadline;
use crate::instance::Instance;
use crate::lists::Lists;
use crate::wasi::http::Network;
use crate::wasi::output::Output;
use crate::widgets::Widgets;
use crate::{Backend, Error, Health, Line, Plugin, limits, wasi};

/// Core instances, and tables, of one store.
const MAX_INSTANCES: usize = 256;

pub struct Sandbox {
    pub plugin: Plugin,
    pub authority: Arc<Authority>,
    pub table: ResourceTable,
    pub deadline: Deadline,
    pub cap: Cap,
    pub output: Output,
    pub wasi: WasiCtx,
    pub http: (WasiHttpCtx, Network),
    /// The absolute path of each descriptor that the guest has.
    pub paths: HashMap<u32, PathBuf>,
    /// Its own instances of the plugins whose services it imports, by name.
    pub providers: HashMap<String, Instance>,
    pub lists: Lists,
    /// A painter has no grants, but may read its settings: no world records what it makes.
    pub is_painter: bool,
    /// Whether it has loaded a graph for the target `gpu`.
    pub wants_gpu: bool,
    /// Each of these is there only while the plugin runs as the kind that may call it.
    pub widgets: Option<Widgets>,
    pub backend: Option<Backend>,
    pub agent: Option<Box<Services>>,
}

/// A linker with all that the host provides.
pub fn linker(engine: &Engine) -> wasmtime::Result<Linker<Sandbox>> {
    type Whole = HasSelf<Sandbox>;
    let mut linker = wasi::linker(engine)?;
    lists::add_to_linker::<_, HasSelf<Lists>>(&mut linker, |it| &mut it.lists)?;
    widgets::add_to_linker::<_, Whole>(&mut linker, |it| it)?;
    own_data::add_to_linker::<_, Whole>(&mut linker, |it| it)?;
    inference::add_to_linker::<_, Whole>(&mut linker, |it| it)?;
    server::add_to_linker::<_, Whole>(&mut linker, |it| it)?;
    model_import::add_to_linker::<_, Whole>(&mut linker, |it| it)?;
    workbench::add_to_linker::<_, Whole>(&mut linker, |it| it)?;
    Ok(linker)
}

impl Sandbox {
    /// `caller` is the authority of the instance that this one serves.
    pub fn new(plugin: &Plugin, is_pure: bool, caller: Option<&Authority>) -> Self {
        let (limits, health) = (&plugin.setup.limits, &plugin.setup.health);
        let told = Arc::clone(health);
        let authority = Arc::new(Authority::new(
            Arc::clone(&plugin.runtime.ledger),
            plugin.holder(),
            is_pure,
            caller,
            move |refusal| told.note(Line::Refusal(refusal.clone())),
        ));
        let output = Output::new(Arc::clone(health), limits.log_kib as usize * 1024);
        let network = Network::new(Arc::clone(&authority), limits::bytes(limits.transfer_mib));
        let mut table = ResourceTable::new();
        table.set_max_capacity(limits.handles as usize);
        Self {
            wasi: wasi::context(authority.is_pure, &output),
            cap: Cap {
                memory: 0,
                memory_limit: limits::bytes(limits.memory_mib),
                elements: 0,
                element_limit: limits.table_elements as usize,
                health: Arc::clone(health),
            },
            plugin: plugin.clone(),
            http: (WasiHttpCtx::new(), network),
            deadline: Deadline::default(),
            paths: HashMap::new(),
            providers: HashMap::new(),
            lists: Lists::default(),
            is_painter: false,
            wants_gpu: false,
            widgets: None,
            backend: None,
            agent: None,
            authority,
            output,
            table,
        }
    }

    /// Whether the grants that it and its providers have used still stand.
    pub fn stands(&self) -> bool {
        self.authority.stands() && self.providers.values().all(Instance::stands)
    }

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

/// Counts all the memories of a store together, and all its tables.
pub struct Cap {
    memory: usize,
    pub memory_limit: usize,
    elements: usize,
    element_limit: usize,
    health: Arc<Health>,
}

impl Cap {
    pub fn charge(&mut self, bytes: usize) -> Result<(), Error> {
        if self.memory.saturating_add(bytes) > self.memory_limit {
            return Err(Error::Memory(self.memory_limit));
        }
        self.memory += bytes;
        self.health.memory.fetch_add(bytes, Relaxed);
        Ok(())
    }

    pub fn refund(&mut self, bytes: usize) {
        self.memory -= bytes;
        self.health.memory.fetch_sub(bytes, Relaxed);
    }
}

impl Drop for Cap {
    fn drop(&mut self) {
        self.refund(self.memory);
    }
}

impl ResourceLimiter for Cap {
    fn memory_growing(
        &mut self,
        current: usize,
        desired: usize,
        _: Option<usize>,
    ) -> wasmtime::Result<bool> {
        self.charge(desired - current)?;
        Ok(true)
    }

    fn table_growing(
        &mut self,
        current: usize,
        desired: usize,
        _: Option<usize>,
    ) -> wasmtime::Result<bool> {
        self.elements = self.elements.saturating_add(desired - current);
        wasmtime::ensure!(
            self.elements <= self.element_limit,
            "its tables are over the limit of {} entries",
            self.element_limit
        );
        Ok(true)
    }

    fn instances(&self) -> usize {
        MAX_INSTANCES
    }

    fn tables(&self) -> usize {
        MAX_INSTANCES
    }
}
