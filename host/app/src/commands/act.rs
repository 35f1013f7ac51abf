//! `diorama act`.

use std::path::Path;

use anyhow::{Result, anyhow};
use clap::ArgMatches;
use diorama_session::Input;
use diorama_tree::{Node, Refusal};

use super::Context;

pub async fn run(context: &Context, path: &Path, matches: &ArgMatches) -> Result<()> {
    let mut world = context.open(path)?;
    for (option, text) in in_order(matches) {
        let input = match option {
            "set" => assignment(&*world.tree().await?, text)?,
            _ => Input::click(text),
        };
        world.stage(input).await?;
    }
    world.save().await?;
    let tree = world.tree().await?;
    if tree.controls().any(|it| it.property("filled").is_true()) {
        context.note("A password lasts only for the command that sets it");
    }
    context.note_error(&mut world).await
}

/// Each `--set` and `--click` with its argument, as they stood on the command line.
fn in_order(matches: &ArgMatches) -> Vec<(&'static str, &str)> {
    let mut actions = Vec::new();
    for (matches, option) in matches
        .subcommand_matches("act")
        .into_iter()
        .flat_map(|it| [(it, "set"), (it, "click")])
    {
        let positions = matches.indices_of(option).into_iter().flatten();
        let texts = matches.get_many::<String>(option).into_iter().flatten();
        actions.extend(
            positions
                .zip(texts)
                .map(|(position, text)| (position, (option, text.as_str()))),
        );
    }
    actions.sort();
    actions.into_iter().map(|(_, action)| action).collect()
}

/// Splits `TARGET=VALUE`. A label may hold `=` too, so the split is where a control is named.
fn assignment(tree: &Node, text: &str) -> Result<Input> {
    let mut splits = text
        .match_indices('=')
        .map(|(at, _)| (&text[..at], &text[at + 1..]));
    let first = splits.clone().next();
    let named = splits
        .find(|(target, _)| !matches!(tree.control(target, false), Err(Refusal::Unknown { .. })));
    let (target, value) = named
        .or(first)
        .ok_or_else(|| anyhow!("--set takes TARGET=VALUE, and `{text}` has no `=`"))?;
    Ok(Input::set(target, value))
}
