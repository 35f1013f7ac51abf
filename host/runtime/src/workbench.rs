//! Serves an agent its trial runs, on a scratch copy of the world's data.

use std::sync::Arc;

use diorama_tree::{Action, Fault, Moment, Node, State};
use wasmtime::component::Resource;

use crate::agent::{Host, Services};
use crate::bindings::wire::Wire;
use crate::bindings::{types, workbench};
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

impl workbench::Host for Host {
    async fn functions(&mut self) -> wasmtime::Result<Vec<Function>> {
        Ok(self
            .deadline
            .paused(self.services.surface.describe())
            .await?)
    }

    async fn likeness(&mut self, query: String, texts: Vec<String>) -> wasmtime::Result<Vec<f32>> {
        let likeness = Arc::clone(&self.services.build.likeness);
        self.blocking(move || likeness(&query, &texts)).await
    }

    async fn try_program(
        &mut self,
        program: String,
    ) -> wasmtime::Result<Result<Resource<Trial>, types::Fault>> {
        Ok(
            match self.deadline.paused(self.services.start(program)).await {
                Ok(trial) => Ok(self.table.push(trial)?),
                Err(error) => Err(self.services.failed(error)),
            },
        )
    }
}

impl workbench::HostTrial for Host {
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
            .paused(self.services.act(self.table.get_mut(&trial)?, action))
            .await;
        Ok(acted.map_err(|error| self.services.failed(error)))
    }

    async fn preview(&mut self, trial: Resource<Trial>) -> wasmtime::Result<()> {
        (self.services.build.preview)(&self.table.get(&trial)?.tree);
        Ok(())
    }

    async fn drop(&mut self, trial: Resource<Trial>) -> wasmtime::Result<()> {
        self.table.delete(trial)?;
        Ok(())
    }
}
