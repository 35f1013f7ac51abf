//! The commands. Results go to standard output, and all else to standard error.

pub mod act;
pub mod config;
pub mod doctor;
pub mod export;
pub mod functions;
pub mod history;
pub mod import;
pub mod model;
pub mod navigate;
pub mod open;
pub mod plugin;
pub mod secret;
pub mod shot;
pub mod show;
pub mod state;
pub mod style;
pub mod verify;
pub mod watch;
pub mod write;

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use diorama_session::{EventId, Home, Host, Place as Placed, World};
use diorama_tree::Node;

use crate::cli::Place;
use crate::terminal::{Terminal, one_line};

pub struct Context {
    pub host: Arc<Host>,
    terminal: Arc<Terminal>,
}

impl Context {
    pub fn new(home: Home) -> Result<Self> {
        let terminal = Arc::new(Terminal::default());
        Ok(Self {
            host: Host::new(home, terminal.clone())?,
            terminal,
        })
    }

    /// The model that was named, or else the chosen one.
    pub fn model(&self, named: Option<String>) -> Result<String> {
        named.map_or_else(|| Ok(self.host.choices()?.chosen().to_owned()), Ok)
    }

    fn open(&self, path: &Path) -> Result<World> {
        Ok(World::open(&self.host, path)?)
    }

    /// A world, and the step that `--at` names.
    fn open_at(&self, place: &Place) -> Result<(World, Option<EventId>)> {
        let world = self.open(&place.world)?;
        let at = place
            .at
            .as_ref()
            .map(|it| world.log().resolve(it))
            .transpose()?;
        Ok((world, at))
    }

    async fn tree(&self, place: &Place) -> Result<Arc<Node>> {
        Ok(match self.open_at(place)? {
            (mut world, Some(step)) => world.tree_at(step).await?,
            (mut world, None) => world.tree().await?,
        })
    }

    /// After a step has been saved, says so if the program does not cope with it.
    async fn note_error(&self, world: &mut World) -> Result<()> {
        if let Some(fault) = world.tree().await?.first_error() {
            self.note(format!("Saved, but the world now shows an error: {fault}"));
        }
        Ok(())
    }

    /// Ends a command.
    pub fn finish(&self, result: Result<()>) -> Result<()> {
        self.terminal.clear();
        let mut places: Vec<_> = self.host.places().into_values().collect();
        places.dedup();
        for place in places
            .iter()
            .filter(|it| result.is_ok() && matches!(it, Placed::Processor(Some(_))))
        {
            self.note(format!("Ran on {place}"));
        }
        self.terminal.warn_unless_in(
            &result
                .as_ref()
                .err()
                .map(ToString::to_string)
                .unwrap_or_default(),
        );
        result
    }

    /// Prints a line of the result.
    fn print(&self, line: impl Display) -> Result<()> {
        self.terminal.clear();
        Ok(writeln!(io::stdout(), "{line}")?)
    }

    /// Tells the user something that is not the result.
    fn note(&self, line: impl Display) {
        self.terminal.clear();
        let _ = writeln!(io::stderr(), "{}", one_line(line));
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        self.terminal.clear();
    }
}
