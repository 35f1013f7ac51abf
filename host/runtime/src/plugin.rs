//! Compiles components, and links them to the host and to their providers.

use std::ops::Deref;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use diorama_grants::{Holder, Ledger};
use diorama_tree::Value;
use wasmtime::component::{Component, InstancePre, Linker};
use wasmtime::{Config, Engine};

use crate::cache::Cache;
use crate::deadline::Ticker;
use crate::sandbox::{self, Sandbox};
use crate::{Error, Graphs, Health, Limits, Shape, services};

/// How a component starts, and how a core module does.
const COMPONENT: &[u8] = b"\0asm\x0d\0\x01\0";
const MODULE: &[u8] = b"\0asm\x01\0\0\0";

/// A component that is built into the binary.
#[derive(Clone, Copy)]
pub struct FirstParty {
    pub name: &'static str,
    /// The component, compressed with zstd.
    pub packed: &'static [u8],
    /// The SHA-256 of the component, so that a start from the cache need not unpack it.
    pub hash: &'static str,
}

macro_rules! first_party {
    ($name:literal) => {
        Self {
            name: $name,
            packed: include_bytes!(concat!("../../../components/prebuilt/", $name, ".wasm.zst")),
            hash: include_str!(concat!("../../../components/prebuilt/", $name, ".sha256"))
                .trim_ascii(),
        }
    };
}

impl FirstParty {
    pub const ALL: [Self; 5] = [
        first_party!("script"),
        first_party!("local"),
        first_party!("openai-compatible"),
        first_party!("builder"),
        first_party!("neural"),
    ];
}

#[derive(Clone)]
pub struct Compiled {
    /// The SHA-256 of the component, in hex.
    pub hash: String,
    pub shape: Arc<Shape>,
    pub(crate) component: Component,
}

/// What a component is given to run with.
#[derive(Clone)]
pub struct Setup {
    /// What it is installed as, or its file.
    pub name: String,
    /// Whose private storage it has.
    pub owner: String,
    pub is_built_in: bool,
    pub limits: Limits,
    pub settings: Value,
    pub health: Arc<Health>,
    /// One for each of [`Shape::needs`].
    pub providers: Vec<Plugin>,
}

pub struct Linked {
    pub compiled: Compiled,
    pub setup: Setup,
    pub(crate) ready: InstancePre<Sandbox>,
    pub(crate) runtime: Arc<Runtime>,
}

/// A component that is ready to be started. Clones are equal.
#[derive(Clone)]
pub struct Plugin(Arc<Linked>);

impl Deref for Plugin {
    type Target = Linked;

    fn deref(&self) -> &Linked {
        &self.0
    }
}

impl PartialEq for Plugin {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Plugin {
    pub fn name(&self) -> &str {
        &self.setup.name
    }

    pub fn hash(&self) -> &str {
        &self.compiled.hash
    }

    pub fn shape(&self) -> &Shape {
        &self.compiled.shape
    }

    pub fn holder(&self) -> Holder {
        Holder::new(self.name(), self.hash())
    }

    /// Fails unless it exports this interface of `diorama:plugin`.
    pub fn require(&self, kind: &str) -> Result<(), Error> {
        match self.shape().is(kind) {
            true => Ok(()),
            false => Err(Error::Unavailable(format!(
                "the plugin `{}` is no {kind}; it offers: {}",
                self.name(),
                self.shape().kinds().join(", ")
            ))),
        }
    }

    pub(crate) fn unfit(&self, cause: wasmtime::Error) -> Error {
        Error::load(self.name(), cause)
    }
}

pub struct Runtime {
    engine: Engine,
    cache: Cache,
    linker: OnceLock<Result<Linker<Sandbox>, Error>>,
    pub(crate) ticker: Ticker,
    pub ledger: Arc<Ledger>,
    pub(crate) graphs: Arc<dyn Graphs>,
}

impl Runtime {
    /// A runtime that keeps compiled code in the folder `cache`.
    pub fn new(
        cache: PathBuf,
        ledger: Arc<Ledger>,
        graphs: Arc<dyn Graphs>,
    ) -> Result<Arc<Self>, Error> {
        let mut config = Config::new();
        config
            .epoch_interruption(true)
            .wasm_backtrace_max_frames(None);
        let engine = Engine::new(&config).map_err(|cause| Error::load("wasmtime", cause))?;
        Ok(Arc::new(Self {
            ticker: Ticker::start(engine.clone()),
            cache: Cache::new(cache, &engine),
            linker: OnceLock::new(),
            engine,
            ledger,
            graphs,
        }))
    }

    /// The component with this hash. If it is not in the cache, `read` is called for its bytes, and
    /// this blocks for some seconds.
    pub fn compile(
        &self,
        name: &str,
        hash: &str,
        read: impl FnOnce() -> Result<Vec<u8>, String>,
    ) -> Result<Compiled, Error> {
        let failed = |cause: &str| Error::load(name, cause);
        let component = match self.cache.load(&self.engine, hash) {
            Some(component) => component,
            None => {
                let bytes = read().map_err(|cause| failed(&cause))?;
                if bytes.starts_with(MODULE) {
                    return Err(failed(
                        "it is a core module, and no component; build it for WASI 0.2, or wrap it with `wasm-tools component new`",
                    ));
                } else if !bytes.starts_with(COMPONENT) {
                    return Err(failed(
                        "it is no WebAssembly component; code that was compiled elsewhere is never loaded",
                    ));
                }
                let component = Component::from_binary(&self.engine, &bytes)
                    .map_err(|cause| Error::load(name, cause))?;
                // Without room for it the next start is slower, and nothing more.
                let _ = component
                    .serialize()
                    .map(|code| self.cache.save(hash, &code));
                component
            }
        };
        let shape = Shape::of(&component);
        match shape.mismatch() {
            Some(mismatch) => Err(failed(&mismatch)),
            None => Ok(Compiled {
                hash: hash.to_owned(),
                shape: Arc::new(shape),
                component,
            }),
        }
    }

    pub fn first_party(
        &self,
        built_in: FirstParty,
        compiling: impl FnOnce(),
    ) -> Result<Compiled, Error> {
        self.compile(built_in.name, built_in.hash, || {
            compiling();
            zstd::decode_all(built_in.packed).map_err(|error| error.to_string())
        })
    }

    /// Removes the compiled code of a component.
    pub fn forget(&self, hash: &str) {
        self.cache.forget(hash);
    }

    pub fn link(self: &Arc<Self>, compiled: Compiled, setup: Setup) -> Result<Plugin, Error> {
        let host = self
            .linker
            .get_or_init(|| Ok(sandbox::linker(&self.engine)?));
        let host = host.as_ref().map_err(Error::clone)?;
        let ready = match setup.providers.is_empty() {
            true => host.instantiate_pre(&compiled.component),
            false => services::linker(host.clone(), &compiled.shape, &setup.providers)
                .and_then(|linker| linker.instantiate_pre(&compiled.component)),
        };
        Ok(Plugin(Arc::new(Linked {
            ready: ready.map_err(|cause| Error::load(&setup.name, cause))?,
            runtime: Arc::clone(self),
            compiled,
            setup,
        })))
    }
}
