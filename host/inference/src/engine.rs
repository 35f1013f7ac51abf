//! Puts each model on the device that the user chose, and moves it to the processor if the GPU fails.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::{Deref, DerefMut};
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use ort::session::Session;
use ort::session::builder::SessionBuilder;
use parking_lot::{Mutex, ReentrantMutex};

use crate::gpu::Gpu;
use crate::{Error, Library, Monitor, Quiet};

/// The WebGPU provider's sessions share one device, and can crash if two threads use it at once.
static GPU_TURN: ReentrantMutex<()> = ReentrantMutex::new(());

pub fn is_gpu_busy() -> bool {
    GPU_TURN.is_locked()
}

/// Returns once what the GPU is doing is done, so that a time limit need not count that.
pub fn wait_for_gpu() {
    drop(GPU_TURN.lock());
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Device {
    /// A real GPU for as long as that works, and else the processor.
    Auto,
    Cpu,
    /// A GPU or nothing.
    Gpu,
}

impl Device {
    pub const VARIABLE: &str = "DIORAMA_DEVICE";

    pub fn from_environment() -> Result<Self, Error> {
        let named = std::env::var(Self::VARIABLE)
            .ok()
            .filter(|it| !it.is_empty());
        named.map_or(Ok(Self::Auto), |it| it.parse())
    }
}

impl FromStr for Device {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name.to_lowercase().as_str() {
            "auto" => Ok(Self::Auto),
            "cpu" => Ok(Self::Cpu),
            "gpu" => Ok(Self::Gpu),
            _ => Err(Error::BadDevice(name.to_owned())),
        }
    }
}

/// Where a model runs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    Gpu(String),
    /// With the reason, unless the user chose it.
    Processor(Option<String>),
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Gpu(name) => f.write_str(name),
            Self::Processor(None) => f.write_str("the processor"),
            Self::Processor(Some(why)) => write!(f, "the processor, since {why}"),
        }
    }
}

pub struct Engine {
    pub library: Library,
    device: Device,
    /// Once it has been looked for: the GPU, or why there is none.
    gpu: Mutex<Option<Result<Arc<Gpu>, String>>>,
    places: Mutex<BTreeMap<String, Place>>,
    /// The time that its models have run for.
    pub busy: Mutex<Duration>,
}

type Open<T> = dyn Fn(SessionBuilder, Option<&Gpu>) -> Result<T, Error> + Send + Sync;

/// A loaded model, and the means to load it again.
pub struct Placed<T> {
    /// It is there until this is dropped.
    loaded: Option<T>,
    is_on_gpu: bool,
    /// Whether the GPU failed under it, and it has not moved to the processor.
    is_stale: bool,
    name: String,
    open: Box<Open<T>>,
    engine: Arc<Engine>,
}

impl Engine {
    /// An engine that fetches what it needs into a folder under `data_folder`.
    pub fn new(data_folder: &Path, device: Device) -> Arc<Self> {
        Arc::new(Self {
            library: Library::new(data_folder),
            device,
            gpu: Mutex::default(),
            places: Mutex::default(),
            busy: Mutex::default(),
        })
    }

    /// An engine on the same GPU that falls back as [`Device::Auto`] does. It lets that be tried on a
    /// software adapter.
    pub fn with_fallback(&self) -> Arc<Self> {
        Arc::new(Self {
            library: self.library.clone(),
            device: Device::Auto,
            gpu: Mutex::new(self.gpu.lock().clone()),
            places: Mutex::default(),
            busy: Mutex::default(),
        })
    }

    /// Where each model that was loaded runs, by its name.
    pub fn places(&self) -> BTreeMap<String, Place> {
        self.places.lock().clone()
    }

    /// The GPU, or why models run on the processor unasked.
    fn gpu(&self, monitor: &dyn Monitor) -> Result<Result<Arc<Gpu>, Option<String>>, Error> {
        self.library.load(monitor)?;
        if self.device == Device::Cpu {
            return Ok(Err(None));
        }
        let mut known = self.gpu.lock();
        let found = match known.clone() {
            Some(found) => found,
            None => match Gpu::find(&self.library, self.device == Device::Gpu, monitor) {
                Ok(gpu) => Ok(Arc::new(gpu)),
                Err(Error::Cancelled) => return Err(Error::Cancelled),
                Err(Error::Gpu(why) | Error::Run(why) | Error::NoLibrary(why)) => Err(why),
                Err(error) => Err(error.to_string()),
            },
        };
        match known.insert(found).clone() {
            Err(why) if self.device == Device::Gpu => Err(Error::Gpu(why)),
            found => Ok(found.map_err(Some)),
        }
    }

    /// Where a model is tried first. This loads the libraries, and fetches them if need be.
    pub fn first_choice(&self, monitor: &dyn Monitor) -> Result<Place, Error> {
        Ok(self
            .gpu(monitor)?
            .map_or_else(Place::Processor, |gpu| Place::Gpu(gpu.name.clone())))
    }

    pub fn has_gpu(&self, monitor: &dyn Monitor) -> Result<bool, Error> {
        Ok(self.gpu(monitor)?.is_ok())
    }

    fn open<T: 'static>(&self, open: &Open<T>, gpu: Option<&Gpu>) -> Result<T, Error> {
        let environment = self.library.load(&Quiet)?;
        let _turn = gpu.map(|_| GPU_TURN.lock());
        let builder = gpu.map_or_else(
            || Ok(Session::builder(environment)?),
            |it| it.builder(environment),
        )?;
        open(builder.with_log_level(ort::logging::LogLevel::Fatal)?, gpu)
    }

    pub(crate) fn place<T: 'static>(
        self: &Arc<Self>,
        name: &str,
        monitor: &dyn Monitor,
        open: impl Fn(SessionBuilder, Option<&Gpu>) -> Result<T, Error> + Send + Sync + 'static,
    ) -> Result<Placed<T>, Error> {
        let (loaded, place) = match self.gpu(monitor)? {
            Ok(gpu) => match self.open(&open, Some(&gpu)) {
                Err(Error::Run(why)) => (self.fall_back(&open, &why)?, failed(&why)),
                opened => (opened?, Place::Gpu(gpu.name.clone())),
            },
            Err(why) => (self.open(&open, None)?, Place::Processor(why)),
        };
        let is_on_gpu = matches!(place, Place::Gpu(_));
        self.places.lock().insert(name.to_owned(), place);
        Ok(Placed {
            loaded: Some(loaded),
            is_on_gpu,
            is_stale: false,
            name: name.to_owned(),
            open: Box::new(open),
            engine: Arc::clone(self),
        })
    }

    fn fall_back<T: 'static>(&self, open: &Open<T>, why: &str) -> Result<T, Error> {
        match self.device {
            Device::Gpu => Err(Error::Gpu(brief(why))),
            _ => self.open(open, None),
        }
    }
}

/// The start of a driver's complaint, on one line.
fn brief(why: &str) -> String {
    format!(
        "{:.400}",
        why.split_whitespace().collect::<Vec<_>>().join(" ")
    )
}

fn failed(why: &str) -> Place {
    Place::Processor(Some(format!("the GPU failed: {}", brief(why))))
}

impl<T: 'static> Placed<T> {
    fn renew(&mut self) -> Result<(), Error> {
        if self.is_stale {
            **self = self
                .engine
                .open(&self.open, self.engine.gpu(&Quiet)?.ok().as_deref())?;
            self.is_stale = false;
        }
        Ok(())
    }

    /// Does `work`. If the GPU fails at it and the processor does not, the model stays on that.
    pub fn run<R>(&mut self, mut work: impl FnMut(&mut T) -> Result<R, Error>) -> Result<R, Error> {
        let turn = self.is_on_gpu.then(|| GPU_TURN.lock());
        let started = Instant::now();
        let result = self.renew().and_then(|()| work(self));
        *self.engine.busy.lock() += started.elapsed();
        match result {
            Err(Error::Run(why)) if self.is_on_gpu => {
                self.is_stale = true;
                drop(turn);
                let mut moved = self.engine.fall_back(&self.open, &why)?;
                let result = work(&mut moved)?;
                let _turn = GPU_TURN.lock();
                (self.loaded, self.is_on_gpu, self.is_stale) = (Some(moved), false, false);
                self.engine
                    .places
                    .lock()
                    .insert(self.name.clone(), failed(&why));
                Ok(result)
            }
            result => result,
        }
    }
}

impl<T> Deref for Placed<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.loaded.as_ref().expect("it is not yet dropped")
    }
}

impl<T> DerefMut for Placed<T> {
    fn deref_mut(&mut self) -> &mut T {
        self.loaded.as_mut().expect("it is not yet dropped")
    }
}

impl<T> Drop for Placed<T> {
    fn drop(&mut self) {
        let _turn = self.is_on_gpu.then(|| GPU_TURN.lock());
        self.loaded = None;
    }
}
