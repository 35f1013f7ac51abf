//! Plugins as worlds and front ends use them: hooks, tools, commands, and the versions that a world needs.

use std::sync::Arc;

use diorama_inference::Progress;
use diorama_plugins::{Event, Plugins};
use diorama_runtime::{Answer, Function, Pin, Plugin, Surface, Surfaces, Tool, Tools};
use diorama_state::Kind;
use diorama_tree::{Node, State, Value};
use serde_json::Value as Json;

use crate::change::Plan;
use crate::{Error, Host, Input, World};

/// An outside plugin that a world uses.
#[derive(Clone, Debug, PartialEq)]
pub struct Need {
    pub name: String,
    pub hash: String,
    /// Why the world's version cannot run here, if it cannot.
    pub problem: Option<String>,
    /// Another version that is installed under its name.
    pub other: Option<Pin>,
}

impl Surfaces for Host {
    fn find(
        &self,
        name: &str,
        pinned: Option<&Pin>,
    ) -> Result<(Plugin, Option<Pin>), diorama_runtime::Error> {
        self.plugins().surface(name, pinned, || self.compiling())
    }
}

impl Host {
    pub fn plugins(&self) -> &Plugins {
        &self.shared.plugins
    }

    fn compiling(&self) {
        self.observer
            .progress(Progress::stage("Preparing for first use"));
    }

    /// Blocks for some seconds the first time that a version of the component is used.
    pub fn plugin(&self, name: &str) -> Result<Plugin, Error> {
        Ok(self.plugins().plugin(name, || self.compiling())?)
    }

    pub(crate) fn surface(self: &Arc<Self>) -> Surface {
        Surface::new(Arc::<Self>::clone(self))
    }

    /// The functions that world programs may call, and a call for each installed widget.
    pub async fn functions(self: &Arc<Self>) -> Result<Vec<Function>, Error> {
        let mut functions = self.surface().describe(&State::default()).await?;
        for entry in &self.plugins().mounted().entries {
            if let Some(active) = entry.active() {
                functions.extend(active.widget().await.cloned());
            }
        }
        Ok(functions)
    }

    pub(crate) async fn intercept(
        &self,
        event: Event,
        details: &mut Value,
    ) -> Result<Option<Value>, Error> {
        Ok(self.plugins().mounted().intercept(event, details).await?)
    }

    pub(crate) async fn observe(&self, event: Event, details: &Value) {
        self.plugins().mounted().observe(event, details).await;
    }

    /// Calls a tool of the plugin `name`, with an array or an object of arguments.
    pub async fn call_tool(
        &self,
        name: &str,
        tools: &mut Tools,
        tool: &Tool,
        arguments: Json,
    ) -> Result<Json, Error> {
        let arguments = tool.named(arguments)?;
        let mut details = Value::record([
            ("plugin", name.into()),
            ("name", tool.name.as_str().into()),
            ("arguments", Value::from_json(&arguments)),
        ]);
        let changed = self.intercept(Event::TOOL, &mut details).await?;
        let result = tools
            .call(
                tool,
                &changed.map_or(arguments, |it| it.to_json(usize::MAX)),
            )
            .await?;
        self.observe(Event::TOOL, &details).await;
        Ok(result)
    }

    /// Runs a plugin's command. Its actions are for the caller to do.
    pub async fn run_command(
        &self,
        plugin: &str,
        command: &str,
        shown: Option<&Node>,
    ) -> Result<Answer, Error> {
        self.plugin(plugin)?.require("extension")?;
        let active = self
            .plugins()
            .mounted()
            .entry(plugin)
            .and_then(|it| it.active().cloned());
        let active = active.ok_or_else(|| diorama_plugins::Error::Unknown(plugin.to_owned()))?;
        Ok(active.run(command, shown).await?)
    }
}

impl World {
    /// Runs a plugin's command on this world, and does all its actions or none. Returns its message.
    pub async fn run_command(
        &mut self,
        plugin: &str,
        command: &str,
    ) -> Result<Option<String>, Error> {
        self.save().await?;
        let tree = self.tree().await?;
        let answer = self.host.run_command(plugin, command, Some(&tree)).await?;
        for action in answer.actions {
            let input = Input {
                value: action.value,
                is_by_plugin: true,
                ..Input::click(&action.target.0)
            };
            self.stage(input)
                .await
                .inspect_err(|_| self.staged.clear())?;
        }
        self.save().await?;
        Ok(answer.message)
    }

    pub fn needs(&self) -> Vec<Need> {
        let need = |(name, pin): (String, Pin)| {
            let mounted = self.host.plugins().mounted();
            let installed = mounted
                .entry(&name)
                .filter(|it| it.active().is_some() && !it.row.is_in_dev());
            Need {
                problem: self
                    .host
                    .find(&name, Some(&pin))
                    .err()
                    .map(|it| it.to_string()),
                other: installed
                    .and_then(|it| it.pin())
                    .filter(|it| it.hash != pin.hash),
                hash: pin.hash,
                name,
            }
        };
        Pin::all(self.state()).into_iter().map(need).collect()
    }

    /// Moves to the installed versions of its plugins, or of one, in one step. If the world would then
    /// show a new error, it stays as it is. Returns the names of those that changed.
    pub async fn upgrade(&mut self, only: Option<&str>) -> Result<Vec<String>, Error> {
        self.refresh().await?;
        let needs = self
            .needs()
            .into_iter()
            .filter(|it| only.is_none_or(|name| it.name == name));
        let (names, changes): (Vec<_>, Vec<_>) = needs
            .filter_map(|it| Some((it.name.clone(), it.other?.store(&it.name))))
            .unzip();
        if names.is_empty() {
            return Ok(names);
        }
        let (before, mut state) = (self.tree().await?, self.state().clone());
        state.apply(&changes).map_err(Error::BadProgram)?;
        let tried = self
            .surface
            .accept(
                &self.point.program,
                &state,
                self.point.event.moment,
                &before,
            )
            .await;
        tried.map_err(|error| Error::BadUpgrade(error.into_fault()))?;
        let summary = format!("Upgrade {}", names.join(", "));
        self.change(Kind::Upgrade, |_| {
            Ok(Plan::new(summary.clone(), changes.clone()))
        })
        .await?;
        Ok(names)
    }
}
