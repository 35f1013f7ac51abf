//! The vocabulary that every part of Diorama shares: values, the semantic tree, actions on it,
//! and the state that they change.

mod action;
mod catalogue;
mod fault;
mod moment;
mod node;
mod state;
mod value;
mod wire;

pub use action::{Action, Refusal};
pub use catalogue::Role;
pub use fault::Fault;
pub use moment::Moment;
pub use node::{Node, NodeId};
pub use state::{Change, Operation, Row, RowId, Rows, Slot, State};
pub use value::Value;
