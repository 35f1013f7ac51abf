//! Sets the builder to work with the chosen model, and decides how much of the data it may see.

use std::sync::Arc;

use diorama_plugins::Event;
use diorama_runtime::{Backend, Build, Built, Pin, Plugin, Sample, Surface, Task};
use diorama_state::Point;
use diorama_tree::{Moment, Node, Slot, State, Value};

use crate::inference::{ChosenModel, Watch};
use crate::offers::Offers;
use crate::remote::Remote;
use crate::world::now;
use crate::{Error, Host, Server, Unobserved, World};

/// The rows of the configuration that write: the agent, and the plugins for a model here and on a server.
const BUILDER: &str = "builder";
pub(crate) const LOCAL: &str = "local";
pub(crate) const REMOTE: &str = "openai-compatible";

/// The rows of a file on which a model's program is tried while it is being written.
const TRIAL_ROWS: usize = 200;

/// A request for a model, and what it is about.
pub(crate) struct Commission<'a> {
    pub words: String,
    pub model: String,
    pub moment: Moment,
    /// The world to change, and its tree.
    pub world: Option<(Point, Arc<Node>)>,
    /// For a new world, a list that it is to be built over.
    pub data: Option<(String, &'a [Value])>,
    pub refused: Vec<String>,
}

impl Commission<'_> {
    pub fn new(words: &str, model: &str, moment: Moment) -> Self {
        Self {
            words: words.trim().to_owned(),
            model: model.to_owned(),
            moment,
            world: None,
            data: None,
            refused: Vec::new(),
        }
    }

    pub async fn build(self, host: &Arc<Host>) -> Result<Built, Error> {
        if self.words.is_empty() {
            return Err(Error::EmptyRequest);
        }
        let _turn = host.shared.building.lock().await;
        let watch = Watch::new(&host.observer);
        let _cancel = watch.cancel_on_drop();
        let (this, details) = self.intercepted(host).await?;
        let built = this.assemble(host, &watch).await?.run().await?;
        host.observe(Event::REQUEST, &details).await;
        Ok(built)
    }

    /// As the hooks leave it, and as they see it.
    async fn intercepted(mut self, host: &Host) -> Result<(Self, Value), Error> {
        let mut details = Event::REQUEST.with(self.words.as_str());
        if let Some(words) = host.intercept(Event::REQUEST, &mut details).await? {
            self.words = words.to_string();
        }
        Ok((self, details))
    }

    /// The messages that would go to the model's server, which is not reached. `None` for a model
    /// on this machine.
    pub async fn outgoing(self, host: &Arc<Host>) -> Result<Option<String>, Error> {
        let Some(server) = host.choices()?.server(&self.model) else {
            return Ok(None);
        };
        let watch = Watch::new(&host.observer);
        let _cancel = watch.cancel_on_drop();
        let remote = Arc::new(Remote::held_back(server, watch.clone()));
        let build = Build {
            backend: Some(Backend::Remote(remote.clone())),
            ..self
                .intercepted(host)
                .await?
                .0
                .assemble(host, &watch)
                .await?
        };
        let failure = build.run().await?.written.err();
        match remote.held_messages() {
            None => failure.map_or(Ok(None), |error| Err(error.into())),
            messages => Ok(messages),
        }
    }

    async fn assemble(self, host: &Arc<Host>, watch: &Watch) -> Result<Build, Error> {
        let server = host.choices()?.server(&self.model);
        // Samples and the errors of trials both reach the model. Without the grant, the builder is
        // given no data in the first place.
        let sees_data = host.sees_data(&self.model)?;
        let agent = host.plugin(BUILDER)?;
        let (mut state, mut tree, mut program, mut data) =
            (State::default(), Node::default(), None, None);
        if let Some((point, shown)) = self.world {
            let surface = Surface::name_in(&point.state);
            if surface != Surface::DEFAULT && agent.setup.is_built_in {
                return Err(Error::NotScripted(surface.to_owned()));
            }
            (program, state) = (Some(point.program), point.state);
            match sees_data {
                true => tree = (*shown).clone(),
                false => state.0.retain(|name, _| Pin::is_slot(name)),
            }
        }
        if let Some((name, all)) = self.data {
            let rows: Vec<_> = all
                .iter()
                .take(TRIAL_ROWS)
                .map(|row| if sees_data { row.clone() } else { made_up(row) })
                .collect();
            data = Some(Sample {
                count: all.len() as u32,
                ..Sample::of(&name, &rows)
            });
            state.0.insert(name, Slot::of(Value::List(rows)));
        }
        let (model, backend) = backend(host, &self.model, server, watch)?;
        let offers = Offers::of(host).await;
        let (observer, comparing, watch) =
            (Arc::clone(&host.observer), Arc::clone(host), watch.clone());
        Ok(Build {
            task: Task {
                request: self.words,
                program,
                data,
                model: self.model,
                skills: [host.home.skills()?, offers.skills].concat(),
                refused: self.refused,
            },
            agent,
            surfaces: Arc::<Host>::clone(host),
            widgets: offers.widgets,
            tools: offers.tools,
            // Offline and without that model, the builder does without chosen examples.
            likeness: Arc::new(move |query, texts| {
                comparing
                    .with_embedder(&watch, |it| it.compare(query, texts, &watch))
                    .unwrap_or_default()
            }),
            preview: Box::new(move |tree| observer.preview(tree)),
            moment: self.moment,
            model,
            backend,
            state,
            tree,
        })
    }
}

/// The plugin for a model, and what that may call.
pub(crate) fn backend(
    host: &Arc<Host>,
    name: &str,
    server: Option<Server>,
    watch: &Watch,
) -> Result<(Plugin, Option<Backend>), Error> {
    let watch = watch.clone();
    Ok(match server {
        Some(server) => (
            host.plugin(REMOTE)?,
            Some(Backend::Remote(Arc::new(Remote::new(server, watch)))),
        ),
        None if host.plugins().mounted().entry(name).is_some() => (host.plugin(name)?, None),
        None => {
            let chosen = ChosenModel {
                host: Arc::clone(host),
                name: name.to_owned(),
                watch,
            };
            (host.plugin(LOCAL)?, Some(Backend::Local(Arc::new(chosen))))
        }
    })
}

/// A row with the same fields and kinds of value, and nothing else of it.
fn made_up(row: &Value) -> Value {
    let cell = |cell: &Value| match cell {
        Value::None => Value::None,
        Value::Bool(_) => Value::Bool(true),
        Value::Int(_) => Value::Int(1),
        Value::Tagged(tag, _) if tag == "date" => Value::tagged(tag, "2000-01-01"),
        Value::Tagged(tag, _) if tag == "datetime" => {
            Value::tagged(tag, "2000-01-01 00:00:00.000000")
        }
        number if number.as_number().is_some() => Value::Float(1.5),
        _ => "text".into(),
    };
    Value::Map(
        row.entries()
            .iter()
            .map(|(name, value)| (name.clone(), cell(value)))
            .collect(),
    )
}

/// Loads a model and has it read the prompt for `words`, so that a request that is being typed starts
/// at once. It installs no model and reaches no server, and failures are left for that request to find.
pub fn prepare(
    host: &Host,
    model: &str,
    words: &str,
    world: Option<&World>,
) -> impl Future<Output = ()> + use<> {
    let host = host.observed_by(Arc::new(Unobserved));
    let commission = Commission {
        world: world.map(|it| (it.point.clone(), Arc::default())),
        ..Commission::new(words, model, now(0))
    };
    async move {
        let is_local = host
            .choices()
            .is_ok_and(|it| it.server(&commission.model).is_none());
        if is_local && matches!(host.shared.store.find(&commission.model), Ok(Some(_))) {
            let _turn = host.shared.building.lock().await;
            let watch = Watch::new(&host.observer);
            let _cancel = watch.cancel_on_drop();
            if let Ok(build) = commission.assemble(&host, &watch).await {
                let _ = build.prepare().await;
            }
        }
    }
}
