//! Draws a semantic tree with egui. It holds no truth: all that a person does leaves as actions.

mod arrange;
mod card;
pub mod format;
pub mod icons;
mod offscreen;
mod pictures;
pub mod theme;
mod view;
mod widgets;

pub use offscreen::{GraphicsError, Offscreen};
pub use view::{Interaction, WorldView};
pub use widgets::code::highlighted;
