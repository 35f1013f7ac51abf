//! `diorama watch`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use diorama_session::{Origin, World, read_program};

use super::Context;
use crate::watched::{INTERVAL, Watched};

#[derive(Args)]
pub struct Watch {
    #[arg(value_name = "FILE.py")]
    pub file: PathBuf,
    /// The world that keeps the data; without it, FILE.world. It is made if it does not exist
    world: Option<PathBuf>,
    /// Report on the terminal, and open no window
    #[arg(long)]
    pub no_window: bool,
}

pub async fn prepare(context: &Context, watch: &Watch) -> Result<World> {
    let source = read_program(&watch.file)?;
    let path = watch
        .world
        .clone()
        .unwrap_or_else(|| watch.file.with_extension("world"));
    let world = match path.exists() {
        true => context.open(&path)?,
        false => World::create(&context.host, Some(&path), Origin::Example(source)).await?,
    };
    context.note(format!(
        "Watching {} for {}",
        watch.file.display(),
        path.display()
    ));
    Ok(world)
}

pub async fn without_window(context: &Context, watch: Watch) -> Result<()> {
    let mut world = prepare(context, &watch).await?;
    let mut watched = Watched::new(watch.file);
    loop {
        match watched.reload(&mut world).await {
            Some(Ok(notes)) => notes
                .iter()
                .map(String::as_str)
                .chain(["The world runs the file"])
                .for_each(|note| context.note(note)),
            Some(Err(error)) => context.note(format!("{}: {error}", watched.path.display())),
            None => {}
        }
        tokio::time::sleep(INTERVAL).await;
    }
}
