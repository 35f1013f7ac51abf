//! Runs plugin components on wasmtime, with no ambient authority and under limits.

mod agent;
mod bindings;
mod deadline;
mod error;
mod lists;
mod model;
mod plugin;
mod sandbox;
mod server;
mod surface;
mod transcript;
mod workbench;

pub use agent::{Build, Built, Likeness};
pub use bindings::chat::{Constraint, Sampling, TokenCounts};
pub use bindings::inference::{LoadedModel, Segment};
pub use bindings::server::Settings as ServerSettings;
pub use bindings::types::Function;
pub use bindings::{Sample, Task, Written};
pub use error::Error;
pub use model::{Backend, Decoder, Inference, ask};
pub use plugin::{FirstParty, Plugin, Runtime};
pub use server::{Response, Server};
pub use surface::{Outcome, Surface, Variable};
