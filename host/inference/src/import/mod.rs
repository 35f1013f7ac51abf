//! Turns Llama-family safetensors into an ONNX graph, one tensor at a time.

mod config;
mod llama;
mod onnx;
mod quantise;
mod tensors;

use std::fs;
use std::io::Write;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use self::config::ChatFormat;
use self::config::Config;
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

/// Imports the model in the folder `source` into the folder `destination`.
pub fn import(
    source: &Path,
    destination: &Path,
    precision: Precision,
    monitor: &dyn Monitor,
) -> Result<(), Error> {
    let config = Config::read(source)?;
    let manifest = Manifest {
        layers: config.num_hidden_layers,
        cache_heads: config.cache_heads(),
        head_size: config.head_size(),
        context: config.context(),
        end_tokens: config.end_tokens(),
        chat: ChatFormat::read(source)?,
    };
    let tensors = Tensors::open(source)?;
    fs::create_dir_all(destination).at(destination)?;
    let tokenizer = source.join(TOKENIZER_FILE);
    write(
        &destination.join(TOKENIZER_FILE),
        &fs::read(&tokenizer).at(&tokenizer)?,
    )?;
    llama::write_graph(&config, &tensors, precision, destination, monitor)?;
    write_json(&destination.join(MANIFEST_FILE), &manifest)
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
