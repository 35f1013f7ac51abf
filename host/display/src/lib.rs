//! Draws a semantic tree with egui. It holds no truth: all that a person does leaves as actions.

mod format;
mod offscreen;
pub mod theme;
mod view;
mod widgets;

pub use offscreen::{GraphicsError, Offscreen};
pub use view::{Interaction, WorldView};
