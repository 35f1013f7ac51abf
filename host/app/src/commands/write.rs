//! `diorama new`, `edit` and `retry`.

use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use diorama_session::{Dataset, Origin, Surface, World, restyle_in};

use super::{Context, one_line};

pub async fn new(
    context: &Context,
    path: &Path,
    surface: Option<&str>,
    origin: Origin,
    data: Option<(&Dataset, Option<&str>)>,
) -> Result<()> {
    let mut surface = surface.unwrap_or(Surface::DEFAULT).to_owned();
    if surface.ends_with(".wasm") {
        let entry = context.host.plugins().inspect(Path::new(&surface))?;
        ensure!(
            entry.row.name != surface,
            "{surface} is not installed; `diorama plugin add` installs it, and prints the name to give to --surface"
        );
        surface = entry.row.name;
    }
    let world = World::create_on(&context.host, Some(path), &surface, origin, data).await?;
    world.notes.iter().for_each(|note| context.note(note));
    context.print(world.path().display())
}

pub async fn retry(context: &Context, path: &Path, model: &str, is_dry: bool) -> Result<()> {
    let mut world = context.open(path)?;
    if !is_dry {
        world
            .try_again(model)
            .await?
            .iter()
            .for_each(|note| context.note(note));
        return Ok(());
    }
    match world.outgoing(model).await? {
        Some(messages) => messages
            .lines()
            .try_for_each(|line| context.print(one_line(line)))?,
        None => context.note(format!(
            "{model} runs on this machine, so nothing would be sent"
        )),
    }
    Ok(())
}

pub async fn edit(
    context: &Context,
    path: &Path,
    mut origin: Origin,
    control: Option<&str>,
) -> Result<()> {
    let mut world = context.open(path)?;
    if let Origin::Request { words, about, .. } = &mut origin {
        if let Some(target) = control {
            let tree = world.tree().await?;
            let labelled = || {
                tree.controls()
                    .chain(tree.walk().skip(1))
                    .find(|it| it.label == target)
            };
            let node = tree.walk().find(|it| it.id.0 == target).or_else(labelled);
            let node = node.ok_or_else(|| {
                anyhow!("nothing has the id or label `{target}`; `diorama show --json` lists them")
            })?;
            *about = Some(Box::new(node.clone()));
        } else if let Some(restyle) = restyle_in(words, false) {
            return super::style::apply(context, world, restyle).await;
        }
    }
    world
        .edit(origin)
        .await?
        .iter()
        .for_each(|note| context.note(note));
    context.note("Changed the program; `diorama undo` takes that back");
    Ok(())
}
