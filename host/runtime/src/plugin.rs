//! Compiles components, and keeps the compiled code on disk.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use wasmtime::component::Component;
use wasmtime::{Config, Engine};

use crate::Error;
use crate::deadline::Ticker;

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
    pub const SCRIPT: Self = first_party!("script");
    pub const LOCAL: Self = first_party!("local");
    pub const OPENAI_COMPATIBLE: Self = first_party!("openai-compatible");
    pub const BUILDER: Self = first_party!("builder");
}

/// A compiled component.
#[derive(Clone)]
pub struct Plugin {
    pub name: String,
    /// The SHA-256 of the component, in hex.
    pub hash: String,
    pub(crate) component: Component,
    pub(crate) ticker: Ticker,
}

impl Plugin {
    pub(crate) fn unfit(&self, cause: wasmtime::Error) -> Error {
        load_error(&self.name, cause)
    }
}

#[derive(Clone)]
pub struct Runtime {
    engine: Engine,
    ticker: Ticker,
    cache: PathBuf,
}

impl Runtime {
    /// A runtime that keeps compiled code in the folder `cache`, which only the user may write to.
    pub fn new(cache: PathBuf) -> Result<Self, Error> {
        let mut config = Config::new();
        config
            .epoch_interruption(true)
            .wasm_backtrace_max_frames(None);
        let engine = Engine::new(&config).map_err(|cause| load_error("wasmtime", cause))?;
        Ok(Self {
            ticker: Ticker::start(engine.clone()),
            engine,
            cache,
        })
    }

    /// Loads a built-in component. If it is not in the cache, `compiling` is called and this blocks
    /// for some seconds.
    pub fn first_party(
        &self,
        built_in: FirstParty,
        compiling: impl FnOnce(),
    ) -> Result<Plugin, Error> {
        let FirstParty { name, packed, hash } = built_in;
        let mut settings = DefaultHasher::new();
        self.engine
            .precompile_compatibility_hash()
            .hash(&mut settings);
        let path = self
            .cache
            .join(format!("{hash}-{:016x}.cwasm", settings.finish()));
        // SAFETY: the file is in the user's own cache, under a name that only `save` writes to. It
        // is renamed into place once whole, and never changed after.
        let cached = unsafe { Component::deserialize_file(&self.engine, &path) };
        let component = cached.or_else(|_| {
            compiling();
            let component = Component::from_binary(&self.engine, &zstd::decode_all(packed)?)?;
            // Without room for it the next start is slower, and nothing more.
            let _ = self.save(&component.serialize()?, &path);
            Ok(component)
        });
        Ok(Plugin {
            name: name.to_owned(),
            hash: hash.to_owned(),
            component: component.map_err(|cause| load_error(name, cause))?,
            ticker: self.ticker.clone(),
        })
    }

    fn save(&self, code: &[u8], path: &Path) -> io::Result<()> {
        fs::create_dir_all(&self.cache)?;
        let mut file = tempfile::NamedTempFile::new_in(&self.cache)?;
        file.write_all(code)?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    }
}

fn load_error(name: &str, cause: wasmtime::Error) -> Error {
    Error::Load {
        name: name.to_owned(),
        cause: format!("{cause:#}"),
    }
}
