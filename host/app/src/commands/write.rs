//! `diorama new` and `diorama edit`.

use std::path::Path;

use anyhow::Result;
use diorama_session::{Origin, World};

use super::Context;

pub async fn new(context: &Context, path: &Path, origin: Origin) -> Result<()> {
    let world = World::create(&context.host, Some(path), origin).await?;
    context.print(world.path().display())
}

pub async fn edit(context: &Context, path: &Path, origin: Origin) -> Result<()> {
    context.open(path)?.edit(origin).await?;
    context.note("Changed the program; `diorama undo` takes that back");
    Ok(())
}
