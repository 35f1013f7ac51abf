//! One open world, and all that can be done to it. Every front end goes through here.

mod act;
mod edit;
mod error;
mod home;
mod host;
mod inference;
mod verify;
mod world;

pub use act::{Gesture, Input};
pub use diorama_inference::{Error as ModelError, Installed, Progress, default_model};
pub use diorama_runtime::Function;
pub use diorama_state::{
    Author, Branch, Error as FileError, Event, EventId, Head, Kind, Log, Move,
};
pub use edit::{Origin, read_program};
pub use error::Error;
pub use home::Home;
pub use host::{Host, Observer, Unobserved};
pub use verify::Verdict;
pub use world::World;
