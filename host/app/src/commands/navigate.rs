//! `diorama undo`, `redo`, `fork`, `switch`, `checkpoint` and `restore`.

use std::path::Path;

use anyhow::Result;
use diorama_session::{EventId, Move};

use super::{Context, one_line};

/// `to` is given the step that `at` names, or else the head.
pub async fn run(
    context: &Context,
    path: &Path,
    at: Option<String>,
    to: impl FnOnce(EventId) -> Move,
) -> Result<()> {
    let mut world = context.open(path)?;
    let step = at.map_or(Ok(world.head().event), |reference| {
        world.log().resolve(&reference)
    })?;
    world.navigate(&to(step)).await?;
    let head = world.head();
    let summary = world.log().event(head.event)?.summary;
    context.note(one_line(format!(
        "On {} at event {}: {summary}",
        head.branch, head.event
    )));
    Ok(())
}
