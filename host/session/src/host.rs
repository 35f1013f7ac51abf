//! What all worlds in a process share: the runtime, the plugins and the models.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use diorama_inference::{
    Device, Embedder, Engine, Hub, Installed, Model, Monitor, Place, Progress, Store,
};
use diorama_plugins::Plugins;
use diorama_runtime::Line;
use diorama_tree::Node;
use diorama_tree::studio::Studio;
use diorama_tree::style::Look;
use parking_lot::Mutex;

use crate::frames::Frames;
use crate::graphs::OnnxGraphs;
use crate::inference::Watch;
use crate::{Error, Home};

/// How a front end follows slow work.
pub trait Observer: Send + Sync {
    fn progress(&self, progress: Progress);

    /// The interface of a program that a model is still writing.
    fn preview(&self, tree: &Node);

    /// From an outside plugin of this name or, with no name, of the configuration. Only the observer
    /// that a host was made with hears these.
    fn plugin_said(&self, _name: &str, _line: &Line) {}
}

/// An observer for work that nobody watches.
pub struct Unobserved;

impl Observer for Unobserved {
    fn progress(&self, _: Progress) {}

    fn preview(&self, _: &Node) {}
}

pub struct Host {
    pub home: Home,
    pub(crate) observer: Arc<dyn Observer>,
    pub(crate) shared: Arc<Shared>,
}

pub(crate) struct Shared {
    pub(crate) plugins: Plugins,
    pub(crate) store: Store,
    embedder: Mutex<Option<Embedder>>,
    pub(crate) engine: Arc<Engine>,
    pub(crate) frames: Frames,
    /// Builds take turns. Two at once would each throw away the other's key-value cache at every token.
    pub(crate) building: tokio::sync::Mutex<()>,
    /// Only one model is in memory at a time.
    loaded: Mutex<Option<(PathBuf, Arc<Model>)>>,
}

impl Host {
    pub fn new(home: Home, observer: Arc<dyn Observer>) -> Result<Arc<Self>, Error> {
        let (engine, listener) = (Engine::new(&home.data, home.device), Arc::clone(&observer));
        let graphs = OnnxGraphs {
            engines: [Engine::new(&home.data, Device::Cpu), Arc::clone(&engine)],
            watch: Watch::new(&observer),
        };
        let listener = Arc::new(move |name: &str, line: &Line| listener.plugin_said(name, line));
        let shared = Arc::new(Shared {
            plugins: Plugins::new(
                &home.data,
                &home.cache,
                home.layers.clone(),
                Arc::new(graphs),
                listener,
            )?,
            store: Store::new(home.data.join("models"), Hub::from_environment()),
            engine,
            frames: Frames::default(),
            building: tokio::sync::Mutex::default(),
            loaded: Mutex::default(),
            embedder: Mutex::default(),
        });
        Ok(Arc::new(Self {
            home,
            observer,
            shared,
        }))
    }

    /// The same plugins and model, for work that someone else watches.
    pub fn observed_by(&self, observer: Arc<dyn Observer>) -> Arc<Self> {
        Arc::new(Self {
            home: self.home.clone(),
            observer,
            shared: Arc::clone(&self.shared),
        })
    }

    pub fn models(&self) -> Vec<Installed> {
        self.shared.store.list()
    }

    /// Fetches a model, and ONNX Runtime to run it.
    pub fn pull_model(&self, name: &str) -> Result<Installed, Error> {
        let watch = Watch::new(&self.observer);
        let installed = self.shared.store.pull(name, &watch)?;
        let has_gpu = self.shared.engine.has_gpu(&watch)?;
        // Requests work without it, and each one tries again.
        let _ = self.shared.store.pull_embedder(has_gpu, &watch);
        Ok(installed)
    }

    /// Where ONNX Runtime is, if it has been fetched or installed.
    pub fn inference_library(&self) -> Option<PathBuf> {
        self.shared.engine.library.find()
    }

    /// Where ONNX Runtime is, once it is shown to load; `None` if it has yet to be fetched.
    pub fn check_inference_library(&self) -> Result<Option<PathBuf>, Error> {
        let Some(path) = self.inference_library() else {
            return Ok(None);
        };
        self.shared
            .engine
            .library
            .load(&Watch::new(&self.observer))?;
        Ok(Some(path))
    }

    /// Where each model that has been loaded runs, by what it is for.
    pub fn places(&self) -> BTreeMap<String, Place> {
        self.shared.engine.places()
    }

    /// The time that models on the chosen device have run for.
    pub fn inference_time(&self) -> std::time::Duration {
        *self.shared.engine.busy.lock()
    }

    /// Loads the models that are installed, so that [`Self::places`] has them. Without those, says
    /// where a model would run.
    pub fn try_models(&self, language_model: &str) -> Result<Place, Error> {
        let (watch, store) = (Watch::new(&self.observer), &self.shared.store);
        if store.find(language_model).is_ok_and(|it| it.is_some()) {
            self.model(language_model, &watch)?;
        }
        if store.has_embedder() {
            let look = Look {
                words: "paper".to_owned(),
                seed: 0,
            };
            let painted = self
                .painter(&look)
                .and_then(|mut it| it.paint([1.0; 2], Vec::new()));
            painted.map_err(diorama_runtime::Error::Unavailable)?;
        }
        Ok(self.shared.engine.first_choice(&watch)?)
    }

    pub(crate) fn with_embedder<R>(
        &self,
        monitor: &dyn Monitor,
        work: impl FnOnce(&mut Embedder) -> Result<R, diorama_inference::Error>,
    ) -> Result<R, diorama_inference::Error> {
        match &mut *self.shared.embedder.lock() {
            Some(embedder) => work(embedder),
            empty => work(empty.insert(Embedder::load(
                &self.shared.engine,
                &self.shared.store,
                monitor,
            )?)),
        }
    }

    pub(crate) fn model(
        &self,
        name: &str,
        monitor: &dyn Monitor,
    ) -> Result<Arc<Model>, diorama_inference::Error> {
        let mut loaded = self.shared.loaded.lock();
        let folder = self.shared.store.pull(name, monitor)?.folder;
        if let Some((_, model)) = loaded.as_ref().filter(|(from, _)| *from == folder) {
            return Ok(Arc::clone(model));
        }
        *loaded = None;
        self.shared.engine.has_gpu(monitor)?;
        monitor.proceed(Progress::stage("Loading the model"))?;
        let model = Arc::new(Model::load(&self.shared.engine, &folder, monitor)?);
        *loaded = Some((folder, Arc::clone(&model)));
        Ok(model)
    }
}
