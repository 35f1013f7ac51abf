//! Runs plugin components on wasmtime, with no ambient authority and under limits.

mod agent;
mod bindings;
mod deadline;
mod error;
mod lists;
mod model;
mod plugin;
mod sandbox;
mod surface;
mod transcript;
mod workbench;

pub use agent::{Build, Built};
pub use bindings::chat::{Constraint, Sampling, TokenCounts};
pub use bindings::inference::{ChatFormat, Segment};
pub use bindings::types::Function;
pub use bindings::{Sample, Subject, Task};
pub use error::Error;
pub use model::{Decoder, Inference};
pub use plugin::{FirstParty, Plugin, Runtime};
pub use surface::{Outcome, Surface, Variable};
