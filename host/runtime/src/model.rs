//! Runs a model plugin, and serves it the host's decoder.

use std::sync::Arc;
use std::time::Duration;

use diorama_tree::Fault;
use parking_lot::Mutex;
use wasmtime::component::{HasSelf, Resource};

use crate::bindings::chat::{Message, Prompt, Speaker};
use crate::bindings::model::ModelPlugin;
use crate::bindings::{inference, server};
use crate::sandbox::{self, Limited, Sandbox};
use crate::{Constraint, Error, LoadedModel, Plugin, Sampling, Segment, Server, TokenCounts};

/// A model plugin's own time in one call. Waiting for its [`Backend`] does not count.
const TIME_LIMIT: Duration = Duration::from_secs(10);

/// The `inference` interface of the WIT. Calls may block for minutes.
pub trait Inference: Send + Sync {
    fn load(&self, name: &str) -> Result<LoadedModel, String>;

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
#[derive(Clone)]
pub enum Backend {
    Local(Arc<dyn Inference>),
    Remote(Arc<dyn Server>),
}

pub type Host = Sandbox<Backend>;

pub struct Model {
    pub limited: Limited<Backend>,
    pub guest: ModelPlugin,
}

impl Model {
    pub async fn start(plugin: &Plugin, backend: Backend) -> Result<Self, Error> {
        let mut linker = sandbox::linker(plugin)?;
        inference::add_to_linker::<_, HasSelf<Host>>(&mut linker, |host| host)?;
        server::add_to_linker::<_, HasSelf<Host>>(&mut linker, |host| host)?;
        let mut limited = Limited::new(plugin, backend, TIME_LIMIT);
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

/// The first `pieces` of a model's answer to a question, after `begun` if that is not empty.
pub async fn ask(
    plugin: &Plugin,
    backend: Backend,
    name: &str,
    question: &str,
    begun: &str,
    pieces: usize,
) -> Result<String, Error> {
    let Model { mut limited, guest } = Model::start(plugin, backend).await?;
    let prompt = Prompt {
        messages: vec![Message {
            speaker: Speaker::User,
            text: question.to_owned(),
        }],
        fixed_messages: 0,
    };
    let (limit, model, store) = (
        limited.limit(),
        guest.diorama_plugin_model(),
        &mut limited.store,
    );
    let failed = |message| Error::from(Fault::new(message));
    let work = async {
        let reply = model
            .call_complete(&mut *store, name, &prompt)
            .await?
            .map_err(failed)?;
        if !begun.is_empty() {
            model
                .completion()
                .call_force(&mut *store, reply, begun)
                .await?
                .map_err(failed)?;
        }
        let mut text = String::new();
        for _ in 0..pieces {
            let sampling = Sampling {
                temperature: 0.0,
                seed: 0,
            };
            match model
                .completion()
                .call_next(&mut *store, reply, sampling)
                .await?
                .map_err(failed)?
            {
                Some(piece) => text += &piece,
                None => break,
            }
        }
        Ok(text)
    };
    limit.on(work).await
}

impl Host {
    fn inference(&self) -> Result<Arc<dyn Inference>, String> {
        match &self.services {
            Backend::Local(inference) => Ok(Arc::clone(inference)),
            Backend::Remote(_) => Err("the chosen model is not on this machine".to_owned()),
        }
    }
}

impl inference::Host for Host {
    async fn load(&mut self, name: String) -> wasmtime::Result<Result<LoadedModel, String>> {
        let inference = self.inference();
        self.blocking(move || inference?.load(&name)).await
    }

    async fn read(
        &mut self,
        name: String,
        segments: Vec<Segment>,
        fixed_segments: u32,
    ) -> wasmtime::Result<Result<Resource<SharedDecoder>, String>> {
        let inference = self.inference();
        Ok(
            match self
                .blocking(move || inference?.read(&name, segments, fixed_segments as usize))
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
        let decoder = Arc::clone(self.table.get(&decoder)?);
        self.blocking(move || decoder.lock().draft(&text)).await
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
