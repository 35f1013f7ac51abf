//! The binary and the window, as people and scripts use them.
#![cfg(test)]

mod command_line;
mod controls;
mod data;
mod failures;
mod gallery;
mod library;
mod mock;
mod models;
mod panels;
mod plugins;
mod real_window;
mod requests;
mod servers;
mod seven_guis;
mod support;
mod user;
mod window;
