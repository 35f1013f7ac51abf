//! The binary and the window, as people and scripts use them.
#![cfg(test)]

mod command_line;
mod failures;
mod real_window;
mod support;
mod window;
