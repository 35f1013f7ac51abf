//! Worlds through the session's API, on the real components and real files.
#![cfg(test)]

mod examples;
mod generation;
mod history;
mod identity;
mod language;
mod limits;
mod outputs;
mod rules;
mod support;
