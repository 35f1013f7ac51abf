//! A table file between being read and being imported.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use diorama_session::data::{DateOrder, DecimalMark, Error as DataError, Options};
use diorama_session::{Dataset, Error, Placement, World, count};
use diorama_tree::{Node, Role, Rows, Value};

use crate::window::status::{Offer, Stage};

/// Rows of the file that the user is shown.
const PREVIEWED_ROWS: usize = 5;

pub struct Importing {
    data: Option<Dataset>,
    pub offer: Arc<Offer>,
}

impl Importing {
    /// `earlier` spares reading the file again when only the list has changed.
    pub async fn read(
        earlier: Option<Self>,
        path: PathBuf,
        options: Options,
        list: Option<String>,
        world: Option<&mut World>,
    ) -> Result<Self> {
        let known = earlier
            .filter(|it| {
                it.offer.path == path && it.offer.options == options && it.offer.list != list
            })
            .and_then(|it| it.data);
        let values = match world {
            Some(world) => world.values(None).await?,
            None => Default::default(),
        };
        let lists = values.lists();
        let data = match known.map_or_else(|| Dataset::read(&path, &options), Ok) {
            Err(Error::Data { cause, .. }) if let Some(stage) = question(&cause, &options) => {
                return Ok(Self {
                    data: None,
                    offer: Arc::new(Offer {
                        path,
                        options,
                        list,
                        lists,
                        stage,
                    }),
                });
            }
            read => read?,
        };
        let fit = |list: &&String| {
            values
                .preview(&data, list)
                .map_or(0, |it| it.merge.matched.len() + 1)
        };
        let list = list.or_else(|| lists.iter().rev().max_by_key(fit).cloned());
        let preview = list
            .as_ref()
            .map(|list| values.preview(&data, list))
            .transpose()?;
        let mut notes = data.table.notes.clone();
        notes.extend(
            preview
                .as_ref()
                .map_or(
                    format!("The file has {}.", count(data.table.rows.len())),
                    |it| it.to_string(),
                )
                .lines()
                .map(str::to_owned),
        );

        let duplicates = preview.as_ref().map_or(&[][..], |it| &it.merge.duplicates);
        let mut first: Vec<_> = data
            .table
            .rows
            .iter()
            .take(PREVIEWED_ROWS)
            .cloned()
            .collect();
        let mut columns: Vec<Value> = data
            .table
            .columns
            .iter()
            .map(|it| it.as_str().into())
            .collect();
        if !duplicates.is_empty() {
            const FLAG: &str = "In the list";
            columns.insert(0, FLAG.into());
            first
                .iter_mut()
                .enumerate()
                .for_each(|(at, row)| row.set_field(FLAG, duplicates.contains(&at).into()));
        }
        let mut rows = Node::new(Role::Table, "The first rows")
            .with_id("preview")
            .with("columns", columns)
            .with("disabled", true);
        rows.fill_table(Some(&Rows::numbered(first).items));
        let stage = Stage::Read {
            rows,
            notes,
            list_name: data.list_name(),
            duplicates: duplicates.len(),
            existing: preview.as_ref().map_or(0, |it| it.existing),
        };
        Ok(Self {
            data: Some(data),
            offer: Arc::new(Offer {
                path,
                options,
                list,
                lists,
                stage,
            }),
        })
    }

    pub fn data(&self) -> Option<&Dataset> {
        self.data.as_ref()
    }

    /// Returns what to tell the user.
    pub async fn finish(self, world: &mut World, placement: Placement) -> Result<String> {
        let (Some(data), Some(list)) = (&self.data, &self.offer.list) else {
            return Ok(String::new());
        };
        let imported = world.import(data, list, Some(placement)).await?;
        Ok(format!(
            "Imported {} from {}.",
            count(imported.added),
            data.file_name
        ))
    }
}

fn question(cause: &DataError, options: &Options) -> Option<Stage> {
    let given = || options.clone();
    Some(match cause {
        DataError::AmbiguousDates { column, value, .. } => Stage::Question(
            format!(
                "The column “{column}” has dates such as {value}, and nothing in the file says whether the day or the month comes first."
            ),
            [
                ("Day first", DateOrder::DayFirst),
                ("Month first", DateOrder::MonthFirst),
            ]
            .map(|(name, order)| {
                (
                    name.to_owned(),
                    Options {
                        dates: Some(order),
                        ..given()
                    },
                )
            })
            .into(),
        ),
        DataError::AmbiguousDecimal { column, value, .. } => Stage::Question(
            format!(
                "The column “{column}” has numbers such as {value}, and nothing in the file says which mark sets off the decimals."
            ),
            [
                ("Decimal point", DecimalMark::Point),
                ("Decimal comma", DecimalMark::Comma),
            ]
            .map(|(name, mark)| {
                (
                    name.to_owned(),
                    Options {
                        decimal: Some(mark),
                        ..given()
                    },
                )
            })
            .into(),
        ),
        DataError::SeveralSheets { names } => Stage::Question(
            "Several sheets have data. Which one should be read?".to_owned(),
            names
                .iter()
                .map(|name| {
                    (
                        name.clone(),
                        Options {
                            sheet: Some(name.clone()),
                            ..given()
                        },
                    )
                })
                .collect(),
        ),
        _ => return None,
    })
}
