//! Writes what `export` asks for, from the command line or the window. The name's ending says what.

use std::borrow::Cow;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};
use diorama_display::Offscreen;
use diorama_session::data::Format;
use diorama_session::{EventId, Host, World, count};
use diorama_tree::{Node, style};

#[derive(Clone, Debug)]
pub struct Export {
    pub path: PathBuf,
    pub at: Option<EventId>,
    pub table: Option<String>,
    pub with_data: bool,
    pub overwrites: Overwriting,
    pub picture: Picture,
}

/// Which files may be written over. A world never is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overwriting {
    Nothing,
    /// The one that a file dialog has asked about, and not the pictures of further pages.
    Chosen,
    All,
}

#[derive(Clone, Copy, Debug, Default, clap::Args)]
pub struct Picture {
    /// The width of a picture in points; it has two pixels to a point
    #[arg(long, value_parser = clap::value_parser!(u16).range(240..=4000))]
    pub width: Option<u16>,
    /// Use the dark theme in a picture
    #[arg(long)]
    pub dark: bool,
    /// Use the plain theme in a picture, whatever the world's look
    #[arg(long)]
    pub plain: bool,
}

impl Picture {
    pub fn png(self, offscreen: &Offscreen, host: &Arc<Host>, tree: &Node) -> Result<Vec<u8>> {
        let mut tree = Cow::Borrowed(tree);
        if self.plain {
            let mut settings = tree.property("style").clone();
            settings.set_field("look", style::PLAIN.into());
            tree.to_mut().set("style", settings);
        }
        let shot = offscreen.render(&tree, host.clone(), self.width.map(f32::from), self.dark)?;
        if let Some(why) = shot.unpainted {
            bail!("the world's look cannot be painted: {why}. `--plain` draws it without");
        }
        let mut png = Cursor::new(Vec::new());
        shot.image.write_to(&mut png, image::ImageFormat::Png)?;
        Ok(png.into_inner())
    }
}

pub fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case(ending))
}

impl Export {
    pub fn to(path: PathBuf) -> Self {
        Self {
            path,
            at: None,
            table: None,
            with_data: true,
            overwrites: Overwriting::Nothing,
            picture: Picture::default(),
        }
    }

    /// Returns the files that were written, and a line about them.
    pub async fn run(&self, world: &mut World) -> Result<(Vec<PathBuf>, String)> {
        let path = &self.path;
        if has_ending(path, "world") {
            world.share(path, self.at, self.with_data).await?;
            let what = if self.with_data {
                "with every field of the variables that its program names, and without its history"
            } else {
                "without its data or its history"
            };
            return Ok((vec![path.clone()], format!("Exported the world {what}")));
        }
        if !self.with_data {
            bail!("--no-data is for a copy of the world, whose name ends in .world");
        }
        if let Some(format) = Format::of(path) {
            let exported = world
                .export_rows(self.at, self.table.as_deref(), format)
                .await?;
            self.write(vec![(path.clone(), exported.bytes)])?;
            let hidden = if exported.left_out > 0 {
                format!("; the table's search hides {} more", exported.left_out)
            } else {
                String::new()
            };
            return Ok((
                vec![path.clone()],
                format!("Exported {}{hidden}", count(exported.rows)),
            ));
        }
        if !has_ending(path, "png") {
            bail!(
                "{} must end in .world for a copy, in .csv, .tsv or .json for rows, or in .png for pictures",
                path.display()
            );
        }
        let (pages, offscreen) = (world.pages(self.at).await?, Offscreen::new()?);
        let mut files = Vec::new();
        for (number, (name, tree)) in (1..).zip(&pages) {
            let words: Vec<_> = name
                .split(|it: char| !it.is_alphanumeric())
                .filter(|it| !it.is_empty())
                .take(6)
                .collect();
            let name = format!(
                "{}-{number}-{:.40}.png",
                path.file_stem().unwrap_or_default().display(),
                words.join("-").to_lowercase()
            );
            files.push((
                if pages.len() == 1 {
                    path.clone()
                } else {
                    path.with_file_name(name)
                },
                self.picture.png(&offscreen, world.host(), tree)?,
            ));
        }
        let paths = files.iter().map(|(path, _)| path.clone()).collect();
        self.write(files)?;
        Ok((
            paths,
            format!(
                "Exported a picture of {}",
                if pages.len() == 1 {
                    "the world".to_owned()
                } else {
                    format!("each of {} pages", pages.len())
                }
            ),
        ))
    }

    /// Each file appears whole or not at all.
    fn write(&self, files: Vec<(PathBuf, Vec<u8>)>) -> Result<()> {
        let may_go = |path: &Path| {
            self.overwrites == Overwriting::All
                || (self.overwrites == Overwriting::Chosen && path == self.path)
        };
        if let Some((path, _)) = files
            .iter()
            .find(|(path, _)| !may_go(path) && path.symlink_metadata().is_ok())
        {
            bail!(
                "{} already exists and was left as it is; choose another name, or pass --force",
                path.display()
            );
        }
        for (path, bytes) in files {
            let write = || {
                let folder = std::path::absolute(&path)?.with_file_name("");
                let mut scratch = tempfile::Builder::new()
                    .prefix(".diorama-")
                    .make_in(folder, |it| std::fs::File::create_new(it))?;
                scratch.write_all(&bytes)?;
                scratch.persist(&path).map_err(|failure| failure.error)
            };
            write()
                .map_err(|error| anyhow!("cannot write {}: {}", path.display(), error.kind()))?;
        }
        Ok(())
    }
}
