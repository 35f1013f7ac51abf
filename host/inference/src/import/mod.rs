//! Makes a model ready to load: turns Llama-family safetensors into an ONNX graph, one tensor at a
//! time, or takes an export as it is.

mod config;
pub mod export;
mod llama;
mod onnx;
mod quantise;
mod tensors;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use self::config::ChatFormat;
use self::config::{Config, Sizes};
pub use self::quantise::Precision;
use self::tensors::Tensors;
use crate::Monitor;
use crate::error::{At, Error};

pub const GRAPH_FILE: &str = "model.onnx";
pub const MANIFEST_FILE: &str = "manifest.json";
pub const TOKENIZER_FILE: &str = "tokenizer.json";

/// What is needed, besides the graph and the tokenizer, to run an imported model.
#[derive(Serialize, Deserialize)]
pub struct Manifest {
    /// From the installed folder, or absolute.
    pub graph: PathBuf,
    /// Whether the graph can write its cache to the memory from which it reads it.
    pub shares_cache: bool,
    /// Whether the adapter for writing world programs is merged into it.
    pub is_tuned: bool,
    pub layers: usize,
    pub cache_heads: usize,
    pub head_size: usize,
    /// The most tokens that the model holds at once.
    pub context: usize,
    pub end_tokens: Vec<u32>,
    pub chat: ChatFormat,
}

/// Refuses a model that cannot be imported, by its small files alone.
pub fn check(source: &Path) -> Result<(), Error> {
    Config::read(source)?;
    ChatFormat::read(source).map(drop)
}

impl Manifest {
    fn of(sizes: &Sizes, source: &Path, graph: PathBuf, shares_cache: bool) -> Result<Self, Error> {
        Ok(Self {
            graph,
            shares_cache,
            is_tuned: false,
            layers: sizes.num_hidden_layers,
            cache_heads: sizes.cache_heads(),
            head_size: sizes.head_size(),
            context: sizes.context(),
            end_tokens: sizes.end_tokens(),
            chat: ChatFormat::read(source)?,
        })
    }

    /// Writes this, and the tokenizer from `source`, into `destination`.
    fn save(&self, source: &Path, destination: &Path) -> Result<(), Error> {
        fs::create_dir_all(destination).at(destination)?;
        let tokenizer = source.join(TOKENIZER_FILE);
        write(
            &destination.join(TOKENIZER_FILE),
            &fs::read(&tokenizer).at(&tokenizer)?,
        )?;
        write_json(&destination.join(MANIFEST_FILE), self)
    }
}

/// Imports the model in the folder `source` into the folder `destination`, with a LoRA `adapter`
/// in the safetensors format merged into it.
pub fn import(
    source: &Path,
    destination: &Path,
    precision: Precision,
    adapter: Option<&[u8]>,
    monitor: &dyn Monitor,
) -> Result<(), Error> {
    let config = Config::read(source)?;
    let mut manifest = Manifest::of(&config.sizes, source, GRAPH_FILE.into(), true)?;
    if adapter.is_some() {
        (manifest.is_tuned, manifest.chat) = (true, manifest.chat.tuned());
    }
    let tensors = Tensors::open(source, adapter)?;
    manifest.save(source, destination)?;
    llama::write_graph(&config, &tensors, precision, destination, monitor)
}

pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, Error> {
    let text = fs::read_to_string(path).at(path)?;
    serde_json::from_str(text.trim_start_matches('\u{FEFF}'))
        .map_err(std::io::Error::from)
        .at(path)
}

pub fn write_json(path: &Path, value: &impl Serialize) -> Result<(), Error> {
    write(
        path,
        &serde_json::to_vec_pretty(value)
            .map_err(std::io::Error::from)
            .at(path)?,
    )
}

fn write(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let mut file = fs::File::create(path).at(path)?;
    file.write_all(bytes)
        .and_then(|()| file.sync_all())
        .at(path)
}
