//! What a running plugin contributes. It is asked once, when that is first needed.

use std::time::Duration;

use diorama_runtime::{
    Answer, Contributions, Error, Extension, Function, Line, Plugin, Runner, Tool, Tools,
};
use diorama_tree::Node;
use futures_util::future::join_all;
use tokio::sync::{Mutex, OnceCell};

use crate::Mounted;

const MIN_INTERVAL: Duration = Duration::from_millis(100);

/// Of each kind of contribution, no more than this are taken from one plugin.
const MAX_CONTRIBUTIONS: usize = 100;

#[derive(Clone, Debug, PartialEq)]
pub struct Command {
    pub plugin: String,
    pub name: String,
    pub title: String,
}

pub struct Active {
    pub plugin: Plugin,
    pub(crate) extension: Mutex<Extension>,
    started: OnceCell<Result<Contributions, String>>,
    tools: OnceCell<Vec<Tool>>,
    widget: OnceCell<Option<Function>>,
}

impl Active {
    pub(crate) fn new(plugin: Plugin) -> Self {
        Self {
            extension: Mutex::new(Extension::new(plugin.clone())),
            started: OnceCell::new(),
            tools: OnceCell::new(),
            widget: OnceCell::new(),
            plugin,
        }
    }

    /// Why it failed to start as an extension, if it did.
    pub(crate) fn failure(&self) -> Option<&str> {
        self.started.get()?.as_ref().err().map(String::as_str)
    }

    /// Puts a failure that nobody waits for into the plugin's log. A crash is there already.
    pub(crate) fn report<T>(&self, result: Result<T, Error>) -> Result<T, String> {
        result.map_err(|error| {
            if !matches!(error, Error::Stopped { .. }) {
                self.plugin.setup.health.note(Line::Error(format!(
                    "the plugin `{}` failed: {error}",
                    self.plugin.name()
                )));
            }
            error.to_string()
        })
    }

    /// What it adds as an extension, if it is one and starts.
    pub async fn contributions(&self) -> Option<&Contributions> {
        let start = async || {
            let mut it = self.report(self.extension.lock().await.start().await)?;
            it.commands.truncate(MAX_CONTRIBUTIONS);
            it.hooks.truncate(MAX_CONTRIBUTIONS);
            it.timers.truncate(MAX_CONTRIBUTIONS);
            it.skills.truncate(MAX_CONTRIBUTIONS);
            for hook in it
                .hooks
                .iter()
                .filter(|hook| crate::Event::ALL.iter().all(|it| it.name != hook.event))
            {
                let _ = self.report::<()>(Err(Error::Unavailable(format!(
                    "there is no event `{}` to hook",
                    hook.event
                ))));
            }
            Ok(it)
        };
        match self.plugin.shape().is("extension") {
            true => self
                .started
                .get_or_init(|| Box::pin(start()))
                .await
                .as_ref()
                .ok(),
            false => None,
        }
    }

    /// Its described tools and its own exported functions.
    pub async fn tools(&self) -> &[Tool] {
        let list = async {
            let tools = self
                .report(Tools::new(self.plugin.clone()).list().await)
                .unwrap_or_default();
            tools.into_iter().filter(|it| !it.is_plumbing).collect()
        };
        self.tools.get_or_init(|| list).await
    }

    /// How a program calls it, if it is a widget.
    pub async fn widget(&self) -> Option<&Function> {
        let describe = async {
            self.plugin.require("surface").ok()?;
            let functions = self
                .report(Runner::new(self.plugin.clone()).describe().await)
                .ok()?;
            functions.into_iter().find_map(|it| {
                let parameters = it.signature.strip_prefix("widget(")?;
                let comma = if parameters.starts_with(')') {
                    ""
                } else {
                    ", "
                };
                let signature = format!("widget({:?}{comma}{parameters}", self.plugin.name());
                Some(Function {
                    group: "Widgets".to_owned(),
                    signature,
                    ..it
                })
            })
        };
        self.widget.get_or_init(|| describe).await.as_ref()
    }

    pub async fn commands(&self) -> Vec<Command> {
        let commands = self
            .contributions()
            .await
            .into_iter()
            .flat_map(|it| &it.commands);
        commands
            .map(|it| Command {
                plugin: self.plugin.name().to_owned(),
                name: it.name.clone(),
                title: it.title.clone(),
            })
            .collect()
    }

    pub async fn run(&self, command: &str, shown: Option<&Node>) -> Result<Answer, Error> {
        let names: Vec<_> = self
            .commands()
            .await
            .into_iter()
            .map(|it| it.name)
            .collect();
        match names.iter().any(|it| it == command) {
            true => self.extension.lock().await.run(command, shown).await,
            false => Err(Error::Unavailable(format!(
                "`{}` has no command `{command}`; its commands are [{}]",
                self.plugin.name(),
                names.join(", ")
            ))),
        }
    }

    /// A timer that fails is reported and stops.
    async fn run_timers(&self) {
        let timers = self
            .contributions()
            .await
            .into_iter()
            .flat_map(|it| &it.timers);
        let run = |(name, milliseconds): (String, u32)| async move {
            loop {
                tokio::time::sleep(Duration::from_millis(milliseconds.into()).max(MIN_INTERVAL))
                    .await;
                if self
                    .report(self.extension.lock().await.tick(&name).await)
                    .is_err()
                {
                    break;
                }
            }
        };
        let timers: Vec<_> = timers
            .map(|it| (it.name.clone(), it.milliseconds))
            .collect();
        join_all(timers.into_iter().map(run)).await;
    }
}

impl Mounted {
    /// Runs all timers until the future is dropped.
    pub async fn run_timers(&self) -> ! {
        join_all(self.active().map(|it| it.run_timers())).await;
        loop {
            std::future::pending::<()>().await;
        }
    }
}
