//! What all worlds in a process share: the runtime, the plugins and the models.

use std::path::PathBuf;
use std::sync::Arc;

use diorama_inference::{Embedder, Hub, Installed, Library, Model, Monitor, Progress, Store};
use diorama_plugins::Plugins;
use diorama_runtime::Line;
use diorama_tree::Node;
use parking_lot::Mutex;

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
    library: Arc<Library>,
    /// Builds take turns. Two at once would each throw away the other's key-value cache at every token.
    pub(crate) building: tokio::sync::Mutex<()>,
    /// Only one model is in memory at a time.
    loaded: Mutex<Option<(PathBuf, Arc<Model>)>>,
}

impl Host {
    pub fn new(home: Home, observer: Arc<dyn Observer>) -> Result<Arc<Self>, Error> {
        let (library, listener) = (Arc::new(Library::new(&home.data)), Arc::clone(&observer));
        let graphs = OnnxGraphs {
            library: Arc::clone(&library),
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
            library,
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
        self.shared.library.load(&watch)?;
        // Requests work without it, and each one tries again.
        let _ = self.shared.store.pull_embedder(&watch);
        Ok(installed)
    }

    /// Where ONNX Runtime is, if it has been fetched or installed.
    pub fn inference_library(&self) -> Option<PathBuf> {
        self.shared.library.find()
    }

    /// Where ONNX Runtime is, once it is shown to load; `None` if it has yet to be fetched.
    pub fn check_inference_library(&self) -> Result<Option<PathBuf>, Error> {
        let Some(path) = self.inference_library() else {
            return Ok(None);
        };
        self.shared.library.load(&Watch::new(&self.observer))?;
        Ok(Some(path))
    }

    /// How near in meaning each of `texts` is to `query`.
    pub(crate) fn likeness(
        &self,
        query: &str,
        texts: &[String],
        monitor: &dyn Monitor,
    ) -> Result<Vec<f32>, diorama_inference::Error> {
        let mut embedder = self.shared.embedder.lock();
        let embedder = match &mut *embedder {
            Some(embedder) => embedder,
            empty => empty.insert(Embedder::load(
                self.shared.library.load(monitor)?,
                &self.shared.store.pull_embedder(monitor)?,
            )?),
        };
        embedder.compare(query, texts, monitor)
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
        let environment = self.shared.library.load(monitor)?;
        monitor.proceed(Progress::stage("Loading the model"))?;
        let model = Arc::new(Model::load(environment, &folder)?);
        *loaded = Some((folder, Arc::clone(&model)));
        Ok(model)
    }
}
