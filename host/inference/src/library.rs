//! Finds and loads ONNX Runtime and its WebGPU provider, and fetches them if need be.

use std::path::{Path, PathBuf};

use ort::AsPointer;
use ort::environment::Environment;
use ort::memory::{AllocationDevice, AllocatorType, MemoryInfo, MemoryType};
use parking_lot::Mutex;

use crate::wheel::{RUNTIME, WEBGPU, Wheel};
use crate::{Error, Monitor};

/// The working memory on the processor of all the graphs of plugins and worlds together.
const GRAPH_MEMORY: usize = 2 << 30;

/// ONNX Runtime allows one environment in a process, and a provider is registered with it once.
static ENVIRONMENT: Mutex<Option<&Environment>> = Mutex::new(None);
static HAS_WEBGPU: Mutex<bool> = Mutex::new(false);

#[derive(Clone)]
pub struct Library {
    folder: PathBuf,
}

impl Library {
    /// A library that is fetched, if need be, into a folder under `data_folder`.
    pub fn new(data_folder: &Path) -> Self {
        Self {
            folder: data_folder.join(format!("onnxruntime-{}", RUNTIME.version)),
        }
    }

    /// `ORT_DYLIB_PATH`, else the library beside the executable, else the fetched one.
    pub fn find(&self) -> Option<PathBuf> {
        let named = std::env::var_os("ORT_DYLIB_PATH").filter(|path| !path.is_empty());
        named
            .map(PathBuf::from)
            .or_else(|| self.find_of(&RUNTIME, std::env::current_exe().ok()))
    }

    fn find_of(&self, wheel: &Wheel, beside: Option<PathBuf>) -> Option<PathBuf> {
        let beside = beside.map(|it| it.with_file_name(wheel.file_name()));
        beside
            .into_iter()
            .chain([self.folder.join(wheel.file_name())])
            .find(|path| path.is_file())
    }

    /// Loads the library, fetching it first if there is none.
    pub fn load(&self, monitor: &dyn Monitor) -> Result<&'static Environment, Error> {
        let mut loaded = ENVIRONMENT.lock();
        if let Some(environment) = *loaded {
            return Ok(environment);
        }
        let path = self
            .find()
            .map_or_else(|| RUNTIME.fetch(&self.folder, monitor), Ok)?;
        let builder = ort::init_from(&path).map_err(|error| {
            Error::NoLibrary(format!("{} does not load ({error})", path.display()))
        })?;
        let environment = builder.with_telemetry(false).build()?;
        share_bounded_memory(&environment)?;
        Ok(loaded.insert(Box::leak(Box::new(environment))))
    }

    /// Registers the provider that lies beside the library, or else the fetched one.
    pub(crate) fn load_webgpu(&self, monitor: &dyn Monitor) -> Result<(), Error> {
        let (environment, mut has_webgpu) = (self.load(monitor)?, HAS_WEBGPU.lock());
        if !*has_webgpu {
            let path = self.find_of(&WEBGPU, self.find());
            let path = path.map_or_else(|| WEBGPU.fetch(&self.folder, monitor), Ok)?;
            environment.register_ep_library("webgpu", path)?;
            *has_webgpu = true;
        }
        Ok(())
    }
}

/// Registers the allocator that sessions get if they ask for the environment's.
fn share_bounded_memory(environment: &Environment) -> ort::Result<()> {
    let memory = MemoryInfo::new(
        AllocationDevice::CPU,
        0,
        AllocatorType::Arena,
        MemoryType::Default,
    )?;
    let (api, mut arena) = (ort::api(), std::ptr::null_mut());
    // SAFETY: The pointers are live through each call, and the settings are copied before they are
    // released. An argument of -1 asks for the default.
    unsafe {
        ort::Error::result_from_status((api.CreateArenaCfg)(GRAPH_MEMORY, -1, -1, -1, &mut arena))?;
        let status =
            (api.CreateAndRegisterAllocator)(environment.ptr().cast_mut(), memory.ptr(), arena);
        (api.ReleaseArenaCfg)(arena);
        ort::Error::result_from_status(status)
    }
}
