//! `diorama style`.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use clap::Args;
use diorama_session::{Restyle, World};
use diorama_tree::style;

use super::Context;

/// Each setting also takes `default`.
#[derive(Args, Default)]
#[command(group = clap::ArgGroup::new("settings").required(true).multiple(true))]
pub struct Style {
    world: PathBuf,
    /// The colour of buttons, marks and charts, as CSS writes it
    #[arg(long, group = "settings", value_name = "COLOUR")]
    accent: Option<String>,
    #[arg(long, group = "settings", value_name = "COLOUR")]
    background: Option<String>,
    /// The colour of cards and inputs
    #[arg(long, group = "settings", value_name = "COLOUR")]
    surface: Option<String>,
    #[arg(long, group = "settings", value_name = "COLOUR")]
    text: Option<String>,
    /// sans, serif, mono or the name of an installed font
    #[arg(long, group = "settings")]
    font: Option<String>,
    /// phone, tablet, column or desktop
    #[arg(long, group = "settings")]
    size: Option<String>,
    /// Words to paint the world in, such as "brushed copper at dusk", or `plain`
    #[arg(
        long,
        group = "settings",
        value_name = "TEXT",
        allow_hyphen_values = true
    )]
    look: Option<String>,
    /// Another number gives another picture of the same look
    #[arg(long, group = "settings", value_name = "NUMBER")]
    seed: Option<String>,
    /// A picture to show above the world
    #[arg(long, group = "settings", value_name = "FILE")]
    logo: Option<PathBuf>,
}

pub async fn run(context: &Context, given: Style) -> Result<()> {
    let typed = [
        given.accent,
        given.background,
        given.surface,
        given.text,
        given.font,
        given.size,
        given.look,
        given.seed,
    ];
    let settings = style::SETTINGS
        .into_iter()
        .zip(typed)
        .filter_map(|(name, typed)| Some(style::read(name, &typed?).map(|value| (name, value))));
    let restyle = Restyle {
        settings: settings
            .collect::<Result<_, _>>()
            .map_err(|problem| anyhow!(problem))?,
        logo: given.logo.map(|path| {
            if path.as_os_str() == "default" {
                PathBuf::new()
            } else {
                path
            }
        }),
        gesture: None,
    };
    apply(context, context.open(&given.world)?, restyle).await
}

/// `diorama edit --look`.
pub async fn look(context: &Context, world: PathBuf, look: String) -> Result<()> {
    run(
        context,
        Style {
            world,
            look: Some(look),
            ..Style::default()
        },
    )
    .await
}

pub async fn apply(context: &Context, mut world: World, restyle: Restyle) -> Result<()> {
    world.restyle(restyle).await?;
    context.note("Changed the style; `diorama undo` takes that back");
    Ok(())
}
