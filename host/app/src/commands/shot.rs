//! `diorama shot`.

use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use diorama_display::Offscreen;

use super::Context;
use crate::cli::Place;
use crate::export::{Picture, has_ending};

pub async fn run(context: &Context, place: &Place, output: &Path, picture: Picture) -> Result<()> {
    // Among other things, this keeps a slip of the hand from writing over a world.
    ensure!(
        has_ending(output, "png"),
        "the picture's name must end in .png, and {} does not",
        output.display()
    );
    let tree = context.tree(place).await?;
    std::fs::write(
        output,
        picture.png(&Offscreen::new()?, &context.host, &tree)?,
    )
    .map_err(|error| anyhow!("cannot write {}: {error}", output.display()))?;
    context.print(output.display())
}
