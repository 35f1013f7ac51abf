//! The vocabulary that every part of Diorama shares: values, the semantic tree, actions on it,
//! and the state that they change.

mod action;
mod canvas;
mod catalogue;
mod difference;
mod fault;
mod moment;
mod node;
pub mod query;
mod state;
pub mod studio;
pub mod style;
mod table;
pub mod typed;
mod value;
mod wire;

pub use action::{Action, Refusal};
pub use canvas::CanvasEvent;
pub use catalogue::Role;
pub use fault::Fault;
pub use moment::Moment;
pub use node::{Content, Node, NodeId};
pub use state::{Change, Operation, Row, RowId, Rows, Slot, State};
pub use table::TableAction;
pub use value::Value;
