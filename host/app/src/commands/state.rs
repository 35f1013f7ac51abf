//! `diorama state`, `diff` and `bring`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use diorama_session::{Difference, Part, count};
use diorama_tree::{RowId, Slot};
use serde_json::{Value as Json, json};

use super::show::LISTED_ROWS;
use super::{Context, one_line};
use crate::cli::Place;

pub async fn list(context: &Context, place: &Place, as_json: bool) -> Result<()> {
    let (mut world, at) = context.open_at(place)?;
    let values = world.values(at).await?;
    let variables = values
        .state
        .0
        .iter()
        .filter(|(name, _)| !name.contains('/'));
    if as_json {
        let describe = |(name, slot): (&String, &Slot)| match slot {
            Slot::Single(value) => {
                json!({"name": name, "named": values.is_named(name), "value": value.to_json(usize::MAX)})
            }
            Slot::Many(rows) => {
                let (ids, rows): (Vec<_>, Vec<_>) = rows
                    .items
                    .iter()
                    .map(|row| (row.id.0, row.value.to_json(usize::MAX)))
                    .unzip();
                json!({"name": name, "named": values.is_named(name), "value": rows, "row_ids": ids})
            }
        };
        return context.print(format_args!(
            "{:#}",
            variables.map(describe).collect::<Json>()
        ));
    }
    for (name, slot) in variables {
        let mark = if values.is_named(name) {
            ""
        } else {
            " (the program no longer names it)"
        };
        match slot {
            Slot::Single(value) => context.print(one_line(format!(
                "{name}{mark} = {}",
                value.to_json(LISTED_ROWS)
            )))?,
            Slot::Many(rows) => {
                context.print(one_line(format!(
                    "{name}{mark}: {}",
                    count(rows.items.len())
                )))?;
                rows.items.iter().take(LISTED_ROWS).try_for_each(|row| {
                    context.print(one_line(format!("  [{}] {}", row.id.0, row.value)))
                })?;
            }
        }
    }
    Ok(())
}

pub async fn diff(context: &Context, path: &Path, from: &str, to: Option<&str>) -> Result<()> {
    let mut world = context.open(path)?;
    let to = to.map_or(Ok(world.head().event), |it| world.log().resolve(it))?;
    let comparison = world.compare(world.log().resolve(from)?, to).await?;
    comparison
        .program
        .lines()
        .try_for_each(|line| context.print(one_line(line)))?;
    for Difference {
        name,
        row,
        before,
        after,
    } in &comparison.values
    {
        let place = row.map_or(name.clone(), |row| format!("{name}[{}]", row.0));
        for (sign, value) in [('-', before), ('+', after)] {
            value.iter().try_for_each(|value| {
                context.print(one_line(format!("{sign} {place} = {value}")))
            })?;
        }
    }
    if comparison.program.is_empty() && comparison.values.is_empty() {
        context.note("The two points are the same");
    }
    Ok(())
}

#[derive(Args)]
#[command(group = clap::ArgGroup::new("part").required(true))]
pub struct Bring {
    world: PathBuf,
    /// An event's number, a checkpoint or a branch, instead of the present
    #[arg(long, value_name = "EVENT")]
    from: Option<String>,
    /// The program
    #[arg(long, group = "part")]
    program: bool,
    /// A value or a whole list
    #[arg(long, group = "part", value_name = "NAME")]
    value: Option<String>,
    /// Only the row of that list with this id, as `state` and `diff` print it
    #[arg(long, value_name = "ID", requires = "value", conflicts_with_all = ["field", "into", "program"])]
    row: Option<u64>,
    /// Only this field of each row
    #[arg(
        long,
        value_name = "NAME",
        requires = "value",
        conflicts_with = "program"
    )]
    field: Option<String>,
    /// The name that the value or the field has now
    #[arg(
        long = "as",
        value_name = "NAME",
        requires = "value",
        conflicts_with = "program"
    )]
    into: Option<String>,
}

pub async fn bring(context: &Context, bring: Bring) -> Result<()> {
    let (mut world, from) = context.open_at(&Place {
        world: bring.world,
        at: bring.from,
    })?;
    let part = match (bring.value, bring.row, bring.field) {
        (None, ..) => Part::Program,
        (Some(list), Some(id), _) => Part::Row {
            list,
            id: RowId(id),
        },
        (Some(list), _, Some(field)) => Part::Field {
            list,
            into: bring.into.unwrap_or(field.clone()),
            field,
        },
        (Some(name), ..) => Part::Value {
            into: bring.into.unwrap_or(name.clone()),
            name,
        },
    };
    world
        .bring(from.unwrap_or(world.head().event), &part)
        .await?;
    context.note(match part {
        Part::Value { into, .. } => format!(
            "Brought it back in place of what `{into}` held; `diorama undo` takes that back"
        ),
        _ => "Brought it back; `diorama undo` takes that back".to_owned(),
    });
    context.note_error(&mut world).await
}
