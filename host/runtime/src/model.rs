//! Runs a model plugin, and serves it the host's decoder.

use std::sync::Arc;
use std::time::Duration;

use diorama_tree::Fault;
use parking_lot::Mutex;
use wasmtime::component::Resource;

use crate::bindings::chat::{Message, Prompt, Speaker};
use crate::bindings::inference;
use crate::bindings::model::ModelPlugin;
use crate::instance::{Instance, Limit};
use crate::sandbox::Sandbox;
use crate::{Constraint, Error, LoadedModel, Plugin, Sampling, Segment, Server, TokenCounts};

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

pub struct Model {
    pub instance: Instance,
    pub guest: ModelPlugin,
}

impl Model {
    /// A plugin that brings its own model has no `backend`.
    pub async fn start(plugin: &Plugin, backend: Option<Backend>) -> Result<Self, Error> {
        plugin.require("model")?;
        let mut sandbox = Sandbox::new(plugin, false, None);
        sandbox.backend = backend;
        let mut instance = Instance::start(sandbox, plugin.setup.limits.call_time()).await?;
        let guest = ModelPlugin::new(&mut instance.store, &instance.exports)
            .map_err(|cause| plugin.unfit(cause))?;
        Ok(Self { instance, guest })
    }

    /// Waiting for the backend does not count against it. To its grants, a whole reply is one call.
    pub fn limit(&mut self) -> Limit {
        let seconds = self.instance.store.data().plugin.setup.limits.model_seconds;
        self.instance
            .limit(Duration::from_secs_f32(seconds))
            .in_part()
    }
}

/// The first `pieces` of a model's answer to a question, after `begun` if that is not empty.
pub async fn ask(
    plugin: &Plugin,
    backend: Option<Backend>,
    name: &str,
    question: &str,
    begun: &str,
    pieces: usize,
) -> Result<String, Error> {
    let mut started = Model::start(plugin, backend).await?;
    let prompt = Prompt {
        messages: vec![Message {
            speaker: Speaker::User,
            text: question.to_owned(),
        }],
        fixed_messages: 0,
    };
    let (limit, model, store) = (
        started.limit(),
        started.guest.diorama_plugin_model(),
        &mut started.instance.store,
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

impl Sandbox {
    fn inference(&self) -> Result<Arc<dyn Inference>, String> {
        match &self.backend {
            Some(Backend::Local(inference)) => Ok(Arc::clone(inference)),
            _ => Err("the chosen model is none that the host runs".to_owned()),
        }
    }
}

impl inference::Host for Sandbox {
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

impl inference::HostDecoder for Sandbox {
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
