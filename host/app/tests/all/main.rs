//! The binary and the window, as people and scripts use them.
#![cfg(test)]

mod command_line;
mod controls;
mod data;
mod failures;
mod gallery;
mod gpu;
mod library;
mod looks;
mod mock;
mod models;
mod onnx;
mod panels;
mod plugins;
mod real_window;
mod requests;
mod scenes;
mod screen;
mod servers;
mod seven_guis;
mod support;
mod user;
mod window;
