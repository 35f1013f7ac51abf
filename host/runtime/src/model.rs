//! Runs a model plugin, and serves it the host's decoder.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use wasmtime::component::{HasSelf, Resource};

use crate::bindings::inference;
use crate::bindings::model::ModelPlugin;
use crate::sandbox::{self, Limited, Sandbox};
use crate::{ChatFormat, Constraint, Error, Plugin, Sampling, Segment, TokenCounts};

/// A model plugin's own time in one call. Waiting for [`Inference`] does not count.
const TIME_LIMIT: Duration = Duration::from_secs(10);

/// The `inference` interface of the WIT. Calls may block for minutes.
pub trait Inference: Send + Sync {
    fn load(&self, name: &str) -> Result<ChatFormat, String>;

    fn read(
        &self,
        name: &str,
        segments: Vec<Segment>,
        fixed_segments: usize,
    ) -> Result<Box<dyn Decoder>, String>;
}

/// The `decoder` resource of the WIT.
pub trait Decoder: Send {
    fn next(&mut self, sampling: Sampling) -> Result<Option<String>, String>;
    fn force(&mut self, text: &str);
    fn rewind(&mut self, length: usize);
    fn draft(&mut self, text: &str);
    fn constrain(&mut self, constraint: Constraint);
    fn usage(&self) -> TokenCounts;
}

pub type SharedDecoder = Arc<Mutex<Box<dyn Decoder>>>;

/// What a model plugin may call.
pub struct Services(Arc<dyn Inference>);

type Host = Sandbox<Services>;

pub struct Model {
    pub limited: Limited<Services>,
    pub guest: ModelPlugin,
}

impl Model {
    pub async fn start(plugin: &Plugin, inference: Arc<dyn Inference>) -> Result<Self, Error> {
        let mut linker = sandbox::linker(plugin)?;
        inference::add_to_linker::<_, HasSelf<Host>>(&mut linker, |host| host)?;
        let mut limited = Limited::new(plugin, Services(inference), TIME_LIMIT);
        let limit = limited.limit();
        let guest = limit
            .on(ModelPlugin::instantiate_async(
                &mut limited.store,
                &plugin.component,
                &linker,
            ))
            .await?;
        Ok(Self { limited, guest })
    }
}

impl Host {
    async fn blocking<T: Send + 'static>(
        &mut self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> wasmtime::Result<T> {
        Ok(self
            .deadline
            .paused(tokio::task::spawn_blocking(work))
            .await?)
    }
}

impl inference::Host for Host {
    async fn load(&mut self, name: String) -> wasmtime::Result<Result<ChatFormat, String>> {
        let inference = Arc::clone(&self.services.0);
        self.blocking(move || inference.load(&name)).await
    }

    async fn read(
        &mut self,
        name: String,
        segments: Vec<Segment>,
        fixed_segments: u32,
    ) -> wasmtime::Result<Result<Resource<SharedDecoder>, String>> {
        let inference = Arc::clone(&self.services.0);
        Ok(
            match self
                .blocking(move || inference.read(&name, segments, fixed_segments as usize))
                .await?
            {
                Ok(decoder) => Ok(self.table.push(Arc::new(Mutex::new(decoder)))?),
                Err(message) => Err(message),
            },
        )
    }
}

impl inference::HostDecoder for Host {
    async fn next(
        &mut self,
        decoder: Resource<SharedDecoder>,
        sampling: Sampling,
    ) -> wasmtime::Result<Result<Option<String>, String>> {
        let decoder = Arc::clone(self.table.get(&decoder)?);
        self.blocking(move || decoder.lock().next(sampling)).await
    }

    async fn force(
        &mut self,
        decoder: Resource<SharedDecoder>,
        text: String,
    ) -> wasmtime::Result<Result<(), String>> {
        self.table.get(&decoder)?.lock().force(&text);
        Ok(Ok(()))
    }

    async fn rewind(
        &mut self,
        decoder: Resource<SharedDecoder>,
        length: u32,
    ) -> wasmtime::Result<Result<(), String>> {
        self.table.get(&decoder)?.lock().rewind(length as usize);
        Ok(Ok(()))
    }

    async fn draft(
        &mut self,
        decoder: Resource<SharedDecoder>,
        text: String,
    ) -> wasmtime::Result<()> {
        self.table.get(&decoder)?.lock().draft(&text);
        Ok(())
    }

    async fn constrain(
        &mut self,
        decoder: Resource<SharedDecoder>,
        constraint: Constraint,
    ) -> wasmtime::Result<Result<(), String>> {
        self.table.get(&decoder)?.lock().constrain(constraint);
        Ok(Ok(()))
    }

    async fn usage(&mut self, decoder: Resource<SharedDecoder>) -> wasmtime::Result<TokenCounts> {
        Ok(self.table.get(&decoder)?.lock().usage())
    }

    async fn drop(&mut self, decoder: Resource<SharedDecoder>) -> wasmtime::Result<()> {
        self.table.delete(decoder)?;
        Ok(())
    }
}
