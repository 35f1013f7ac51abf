//! Diorama's front ends: the command line and the window.

mod cli;
mod commands;
mod export;
mod terminal;
mod watched;
pub mod window;

pub use cli::run;
