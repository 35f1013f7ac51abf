//! `diorama export`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::Context;
use crate::cli::Place;
use crate::export::{self, Overwriting, Picture};

#[derive(Args)]
pub struct Export {
    #[command(flatten)]
    place: Place,
    /// NAME.world for a copy without history; .csv, .tsv or .json for rows; .png for each page
    #[arg(value_name = "OUT")]
    output: PathBuf,
    /// The name of a list, or a table's id or label, where the world has several
    #[arg(long, value_name = "TARGET")]
    table: Option<String>,
    /// Leave the data out of a copy
    #[arg(long)]
    no_data: bool,
    /// Write over rows or pictures that were exported before
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    picture: Picture,
}

pub async fn run(context: &Context, given: Export) -> Result<()> {
    let (mut world, at) = context.open_at(&given.place)?;
    let export = export::Export {
        path: given.output,
        at,
        table: given.table,
        with_data: !given.no_data,
        overwrites: if given.force {
            Overwriting::All
        } else {
            Overwriting::Nothing
        },
        picture: given.picture,
    };
    let (paths, note) = export.run(&mut world).await?;
    context.note(note);
    paths
        .iter()
        .try_for_each(|path| context.print(path.display()))
}
