//! Models on ONNX Runtime: fetching them, turning them into 4-bit graphs, choosing a device, decoding,
//! and comparing texts.

mod cache;
mod catalogue;
mod contents;
mod decoder;
mod draft;
mod embedder;
mod engine;
mod error;
mod gpu;
pub mod graph;
mod hub;
mod import;
mod kept;
mod library;
mod monitor;
mod network;
mod prefix;
mod raw;
mod sample;
mod store;
mod vocabulary;
mod wheel;

pub use catalogue::default_model;
pub use decoder::{Constraint, Decoder, Model, Usage};
pub use embedder::Embedder;
pub use engine::{Device, Engine, Place, Placed, is_gpu_busy, wait_for_gpu};
pub use error::Error;
pub use hub::{Hub, http_config};
pub use import::{ChatFormat, Precision, import};
pub use library::Library;
pub use monitor::{Monitor, Progress, Quiet};
pub use network::Network;
pub use sample::Sampling;
pub use store::{Installed, Store};
pub use vocabulary::{Segment, Vocabulary};
