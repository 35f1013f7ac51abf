//! Serves an agent its trial runs, on a scratch copy of the world's data.

use std::sync::Arc;

use diorama_tree::{Action, Fault, Moment, Node, State};
use wasmtime::component::Resource;

use crate::agent::{Services, services};
use crate::bindings::wire::Wire;
use crate::bindings::{types, workbench};
use crate::sandbox::Sandbox;
use crate::{Error, Function};

pub struct Trial {
    program: String,
    state: State,
    tree: Node,
    moment: Moment,
}

impl Services {
    async fn start(&mut self, program: String) -> Result<Trial, Error> {
        let (mut state, moment) = (self.build.state.clone(), self.build.moment);
        let outcome = self
            .surface
            .accept(&program, &state, moment, &self.build.tree)
            .await?;
        state.apply(&outcome.changes)?;
        Ok(Trial {
            program,
            state,
            tree: outcome.tree,
            moment,
        })
    }

    async fn act(&mut self, trial: &mut Trial, action: types::Action) -> Result<bool, Error> {
        let Action { target, value } = Action::lift(action)?;
        let control = trial.tree.control(&target.0, value.is_none());
        let action = control
            .and_then(|it| it.action(value.as_ref()))
            .map_err(|it| Fault::new(it.to_string()))?;
        trial.moment.seed = trial.moment.seed.wrapping_add(1);
        let outcome = self
            .surface
            .handle(&trial.program, &trial.state, trial.moment, &action)
            .await?;
        trial.state.apply(&outcome.changes)?;
        trial.tree = outcome.tree;
        Ok(!outcome.changes.is_empty())
    }

    fn failed(&mut self, error: Error) -> types::Fault {
        self.transcript.note("trial_failed", error.to_string());
        error.into_fault().into()
    }
}

impl workbench::Host for Sandbox {
    async fn functions(&mut self) -> wasmtime::Result<Vec<Function>> {
        let Services { surface, build, .. } = services(&mut self.agent)?;
        let own = self.deadline.paused(surface.describe(&build.state)).await?;
        Ok([own, build.widgets.clone()].concat())
    }

    async fn tools(&mut self) -> wasmtime::Result<Vec<Function>> {
        Ok(services(&mut self.agent)?.build.tools.clone())
    }

    async fn likeness(&mut self, query: String, texts: Vec<String>) -> wasmtime::Result<Vec<f32>> {
        let likeness = Arc::clone(&services(&mut self.agent)?.build.likeness);
        self.blocking(move || likeness(&query, &texts)).await
    }

    async fn try_program(
        &mut self,
        program: String,
    ) -> wasmtime::Result<Result<Resource<Trial>, types::Fault>> {
        Ok(
            match self
                .deadline
                .paused(services(&mut self.agent)?.start(program))
                .await
            {
                Ok(trial) => Ok(self.table.push(trial)?),
                Err(error) => Err(services(&mut self.agent)?.failed(error)),
            },
        )
    }
}

impl workbench::HostTrial for Sandbox {
    async fn tree(&mut self, trial: Resource<Trial>) -> wasmtime::Result<types::Tree> {
        Ok(self.table.get(&trial)?.tree.lower())
    }

    async fn act(
        &mut self,
        trial: Resource<Trial>,
        action: types::Action,
    ) -> wasmtime::Result<Result<bool, types::Fault>> {
        let acted = self
            .deadline
            .paused(services(&mut self.agent)?.act(self.table.get_mut(&trial)?, action))
            .await;
        let services = services(&mut self.agent)?;
        Ok(acted.map_err(|error| services.failed(error)))
    }

    async fn preview(&mut self, trial: Resource<Trial>) -> wasmtime::Result<()> {
        (services(&mut self.agent)?.build.preview)(&self.table.get(&trial)?.tree);
        Ok(())
    }

    async fn drop(&mut self, trial: Resource<Trial>) -> wasmtime::Result<()> {
        self.table.delete(trial)?;
        Ok(())
    }
}
