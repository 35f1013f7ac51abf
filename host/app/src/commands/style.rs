//! `diorama style`.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use clap::Args;
use diorama_session::Restyle;
use diorama_tree::style;

use super::Context;

/// Each setting also takes `default`.
#[derive(Args)]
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
    context.open(&given.world)?.restyle(restyle).await?;
    context.note("Changed the style; `diorama undo` takes that back");
    Ok(())
}
