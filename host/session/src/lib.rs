//! One open world, and all that can be done to it. Every front end goes through here.

mod act;
mod change;
mod compare;
mod create;
mod edit;
mod error;
mod export;
mod files;
mod frames;
mod graphs;
mod home;
mod host;
mod import;
mod inference;
mod look;
mod models;
mod offers;
mod origin;
mod plugins;
mod remote;
mod retry;
mod secrets;
mod share;
mod studio;
mod summary;
mod timers;
mod verify;
mod world;
mod writing;

pub use act::{Gesture, Input};
pub use change::{Restyle, Values};
pub use compare::{Comparison, Difference, Part};
pub use diorama_data as data;
pub use diorama_grants as grants;
pub use diorama_inference::{
    Device, Error as ModelError, Installed, Place, Progress, default_model,
};
pub use diorama_plugins as registry;
pub use diorama_runtime::{Function, Line, Surface, Tool, Tools};
pub use diorama_state::{
    Author, Branch, Error as FileError, Event, EventId, Head, Kind, Log, Move,
};
pub use error::Error;
pub use export::Exported;
pub use files::{PICTURE_ENDINGS, is_picture};
pub use home::Home;
pub use host::{Host, Observer, Unobserved};
pub use import::{Dataset, Imported, Placement, Preview, count};
pub use look::restyle_in;
pub use models::{Choices, Server};
pub use origin::{Origin, read_program};
pub use plugins::Need;
pub use timers::Timers;
pub use verify::Verdict;
pub use world::World;
pub use writing::prepare;
