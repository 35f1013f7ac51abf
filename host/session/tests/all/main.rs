//! Worlds through the session's API, on the real components and real files.
#![cfg(test)]

mod catalogue;
mod data;
mod examples;
mod flows;
mod formulas;
mod generation;
mod history;
mod identity;
mod language;
mod large;
mod limits;
mod outputs;
mod passwords;
mod recovery;
mod rules;
mod support;
mod tables;
mod time;
