//! Diorama's front ends: the command line and the window.

mod cli;
mod commands;
mod terminal;
pub mod window;

pub use cli::run;
