//! Draws a semantic tree with egui. It holds no truth: all that a person does leaves as actions.

mod arrange;
mod card;
pub mod format;
mod gpu;
pub mod icons;
mod offscreen;
pub mod paint;
mod pictures;
mod scenes;
mod shader;
pub mod theme;
mod threads;
mod view;
mod widgets;

pub use offscreen::{GraphicsError, Offscreen, Shot};
pub use threads::wait_for_threads;
pub use view::{Interaction, WorldView};
pub use widgets::code::highlighted;
