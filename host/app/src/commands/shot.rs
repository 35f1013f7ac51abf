//! `diorama shot`.

use std::io::Cursor;
use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use diorama_display::Offscreen;

use super::Context;
use crate::cli::Place;

pub async fn run(
    context: &Context,
    place: &Place,
    output: &Path,
    width: u16,
    dark: bool,
) -> Result<()> {
    // Among other things, this keeps a slip of the hand from writing over a world.
    let is_png = output
        .extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("png"));
    ensure!(
        is_png,
        "the picture's name must end in .png, and {} does not",
        output.display()
    );
    let tree = context.tree(place).await?;
    let mut png = Cursor::new(Vec::new());
    Offscreen::new()?
        .render(&tree, width.into(), dark)?
        .write_to(&mut png, image::ImageFormat::Png)?;
    std::fs::write(output, png.into_inner())
        .map_err(|error| anyhow!("cannot write {}: {error}", output.display()))?;
    context.print(output.display())
}
