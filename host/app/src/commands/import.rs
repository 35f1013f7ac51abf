//! `diorama import`.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};
use diorama_session::data::{DateOrder, DecimalMark, Options};
use diorama_session::{Dataset, Imported, Placement, count, is_picture};

use super::Context;

#[derive(Clone, Copy, ValueEnum)]
enum Dates {
    DayFirst,
    MonthFirst,
}

#[derive(Clone, Copy, ValueEnum)]
enum Decimal {
    Point,
    Comma,
}

/// Answers to what a file may leave open.
#[derive(Args)]
pub struct Reading {
    /// How to read a date such as 01/02/2027
    #[arg(long)]
    dates: Option<Dates>,
    /// The decimal mark in a number such as 1,234
    #[arg(long)]
    decimal: Option<Decimal>,
    /// The sheet of a workbook
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
}

impl Reading {
    pub fn read(&self, context: &Context, path: &std::path::Path) -> Result<Dataset> {
        let options = Options {
            dates: self.dates.map(|it| match it {
                Dates::DayFirst => DateOrder::DayFirst,
                Dates::MonthFirst => DateOrder::MonthFirst,
            }),
            decimal: self.decimal.map(|it| match it {
                Decimal::Point => DecimalMark::Point,
                Decimal::Comma => DecimalMark::Comma,
            }),
            sheet: self.sheet.clone(),
        };
        let data = Dataset::read(path, &options)?;
        data.table.notes.iter().for_each(|note| context.note(note));
        Ok(data)
    }
}

#[derive(Args)]
pub struct Import {
    world: PathBuf,
    /// A CSV, TSV, xlsx or JSON file, or a picture
    file: PathBuf,
    /// The list `NAME = state([])` that takes the rows, or the variable that takes a picture
    #[arg(long = "as", value_name = "NAME")]
    name: String,
    /// Add the rows to those that the list has
    #[arg(long, group = "placement")]
    append: bool,
    /// Add only the rows that the list does not hold yet
    #[arg(long, group = "placement")]
    append_new: bool,
    /// Put the rows in place of those that the list has
    #[arg(long, group = "placement")]
    replace: bool,
    /// Only say how the file fits the list
    #[arg(long)]
    preview: bool,
    #[command(flatten)]
    reading: Reading,
}

pub async fn run(context: &Context, import: Import) -> Result<()> {
    let mut world = context.open(&import.world)?;
    if is_picture(&import.file) && !import.preview {
        world.import_picture(&import.file, &import.name).await?;
        context.note(format!("Imported the picture as `{}`", import.name));
        return Ok(());
    }
    let data = import.reading.read(context, &import.file)?;
    if import.preview {
        return context.print(world.values(None).await?.preview(&data, &import.name)?);
    }
    let placements = [
        (import.append, Placement::Append),
        (import.append_new, Placement::AppendNew),
        (import.replace, Placement::Replace),
    ];
    let placement = placements
        .into_iter()
        .find_map(|(is_chosen, placement)| is_chosen.then_some(placement));
    let Imported { added, fit } = world.import(&data, &import.name, placement).await?;
    fit.lines().for_each(|line| context.note(line));
    context.note(format!(
        "Imported {}; `diorama undo` takes that back",
        count(added)
    ));
    context.note_error(&mut world).await
}
