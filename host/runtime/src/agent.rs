//! Runs an agent plugin, and connects its `model` import to a model plugin.

use std::sync::Arc;
use std::time::Duration;

use diorama_tree::{Fault, Moment, Node, State, Value};
use wasmtime::component::{Resource, ResourceAny};

use crate::bindings::agent::AgentPlugin;
use crate::bindings::chat::{Profile, Prompt};
use crate::bindings::model_import;
use crate::bindings::wire::Wire;
use crate::instance::{Instance, Limit};
use crate::model::Model;
use crate::sandbox::Sandbox;
use crate::transcript::Transcript;
use crate::{
    Backend, Constraint, Error, Function, Plugin, Sample, Sampling, Surface, Surfaces, Task,
    TokenCounts, Written,
};

/// The `likeness` function of the WIT. It may block.
pub type Likeness = dyn Fn(&str, &[String]) -> Vec<f32> + Send + Sync;

/// All that an agent is given to write a program with.
pub struct Build {
    pub task: Task,
    pub agent: Plugin,
    pub model: Plugin,
    pub backend: Option<Backend>,
    pub likeness: Arc<Likeness>,
    /// They run the trials.
    pub surfaces: Arc<dyn Surfaces>,
    /// What installed plugins offer.
    pub widgets: Vec<Function>,
    pub tools: Vec<Function>,
    /// The world's data and its tree as they are now; both empty for a new world.
    pub state: State,
    pub tree: Node,
    pub moment: Moment,
    /// Called with each tree that the agent wants the user to see.
    pub preview: Box<dyn Fn(&Node) + Send + Sync>,
}

pub struct Built {
    pub written: Result<Written, Error>,
    /// JSON of all that the model saw and wrote, if it was reached.
    pub transcript: Option<String>,
}

pub struct Services {
    pub build: Build,
    pub surface: Surface,
    pub transcript: Transcript,
    model: Model,
}

/// A completion that lives in the model plugin's store.
pub struct Completion(ResourceAny);

impl Sample {
    /// Rows that a model is shown.
    const ROWS: usize = 2;

    pub fn of(name: &str, rows: &[Value]) -> Self {
        let first: Vec<_> = rows.iter().take(Self::ROWS).cloned().collect();
        Self {
            name: name.to_owned(),
            count: rows.len() as u32,
            rows: Value::List(first).lower(),
        }
    }
}

impl Build {
    /// Dropping the future cancels the build.
    pub async fn run(self) -> Result<Built, Error> {
        let task = self.task.clone();
        let (mut instance, limit, guest) = self.start().await?;
        let built = limit
            .on(guest
                .diorama_plugin_agent()
                .call_build(&mut instance.store, &task))
            .await;
        let services = instance.store.into_data().agent;
        Ok(Built {
            written: built.and_then(|built| Ok(built.map_err(Fault::from)?)),
            transcript: services.and_then(|it| it.transcript.into_json()),
        })
    }

    /// Has the model read ahead for a request that is still being typed.
    pub async fn prepare(self) -> Result<(), Error> {
        let task = self.task.clone();
        let (mut instance, limit, guest) = self.start().await?;
        limit
            .on(guest
                .diorama_plugin_agent()
                .call_prepare(&mut instance.store, &task))
            .await
    }

    /// Waiting for the model and for trials does not count against the limit.
    async fn start(self) -> Result<(Instance, Limit, AgentPlugin), Error> {
        let plugin = self.agent.clone();
        plugin.require("agent")?;
        let mut sandbox = Sandbox::new(&plugin, false, None);
        sandbox.agent = Some(Box::new(Services {
            model: Model::start(&self.model, self.backend.clone()).await?,
            surface: Surface::new(Arc::clone(&self.surfaces)),
            transcript: Transcript::default(),
            build: self,
        }));
        let time = Duration::from_secs_f32(plugin.setup.limits.build_seconds);
        let mut instance = Instance::start(sandbox, time).await?;
        let guest = AgentPlugin::new(&mut instance.store, &instance.exports)
            .map_err(|cause| plugin.unfit(cause))?;
        let limit = instance.limit(time);
        Ok((instance, limit, guest))
    }
}

/// What an agent may call. It borrows one field of the sandbox, so that the others stay free.
pub fn services(agent: &mut Option<Box<Services>>) -> wasmtime::Result<&mut Services> {
    agent
        .as_deref_mut()
        .ok_or_else(|| wasmtime::format_err!("only an agent may call a model or the workbench"))
}

/// Calls the model plugin on the agent's behalf. If the model traps, so does the agent.
macro_rules! forward {
    ($host:ident, |$model:ident, $store:ident| $call:expr) => {{
        let started = &mut services(&mut $host.agent)?.model;
        let limit = started.limit();
        let ($model, $store) = (started.guest.diorama_plugin_model(), &mut started.instance.store);
        $host.deadline.paused(limit.on($call)).await?
    }};
    ($host:ident, $completion:ident.$function:ident($($argument:expr),*)) => {{
        let Completion(inner) = *$host.table.get(&$completion)?;
        forward!($host, |model, store| model.completion().$function(store, inner, $($argument),*))
    }};
}

impl model_import::Host for Sandbox {
    async fn describe(&mut self, name: String) -> wasmtime::Result<Result<Profile, String>> {
        Ok(forward!(self, |model, store| model.call_describe(store, &name)))
    }

    async fn complete(
        &mut self,
        name: String,
        prompt: Prompt,
    ) -> wasmtime::Result<Result<Resource<Completion>, String>> {
        Ok(
            match forward!(self, |model, store| model
                .call_complete(store, &name, &prompt))
            {
                Ok(inner) => {
                    services(&mut self.agent)?.transcript.prompt(&name, &prompt);
                    Ok(self.table.push(Completion(inner))?)
                }
                Err(message) => Err(message),
            },
        )
    }
}

impl model_import::HostCompletion for Sandbox {
    async fn next(
        &mut self,
        completion: Resource<Completion>,
        sampling: Sampling,
    ) -> wasmtime::Result<Result<Option<String>, String>> {
        let piece = forward!(self, completion.call_next(sampling));
        if let Ok(Some(piece)) = &piece {
            services(&mut self.agent)?.transcript.wrote(piece);
        }
        Ok(piece)
    }

    async fn force(
        &mut self,
        completion: Resource<Completion>,
        text: String,
    ) -> wasmtime::Result<Result<(), String>> {
        services(&mut self.agent)?
            .transcript
            .note("forced", text.as_str());
        Ok(forward!(self, completion.call_force(&text)))
    }

    async fn rewind(
        &mut self,
        completion: Resource<Completion>,
        length: u32,
    ) -> wasmtime::Result<Result<(), String>> {
        services(&mut self.agent)?
            .transcript
            .note("rewound_to", length);
        Ok(forward!(self, completion.call_rewind(length)))
    }

    async fn draft(
        &mut self,
        completion: Resource<Completion>,
        text: String,
    ) -> wasmtime::Result<()> {
        forward!(self, completion.call_draft(&text));
        Ok(())
    }

    async fn constrain(
        &mut self,
        completion: Resource<Completion>,
        constraint: Constraint,
    ) -> wasmtime::Result<Result<(), String>> {
        Ok(forward!(self, completion.call_constrain(&constraint)))
    }

    async fn usage(&mut self, completion: Resource<Completion>) -> wasmtime::Result<TokenCounts> {
        Ok(forward!(self, completion.call_usage()))
    }

    async fn drop(&mut self, completion: Resource<Completion>) -> wasmtime::Result<()> {
        let usage = forward!(self, completion.call_usage());
        services(&mut self.agent)?.transcript.usage(usage);
        let Completion(inner) = self.table.delete(completion)?;
        forward!(self, |_model, store| inner.resource_drop_async(store));
        Ok(())
    }
}
