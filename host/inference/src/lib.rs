//! Language models on ONNX Runtime: fetching them, turning them into 4-bit graphs, and decoding.

mod catalogue;
mod decoder;
mod draft;
mod error;
mod hub;
mod import;
mod library;
mod monitor;
mod network;
mod prefix;
mod sample;
mod store;
mod vocabulary;

pub use catalogue::default_model;
pub use decoder::{Constraint, Decoder, Model, Usage};
pub use error::Error;
pub use hub::Hub;
pub use import::{ChatFormat, Precision, import};
pub use library::Library;
pub use monitor::{Monitor, Progress, Quiet};
pub use network::Network;
pub use sample::Sampling;
pub use store::{Installed, Store};
pub use vocabulary::{Segment, Vocabulary};
