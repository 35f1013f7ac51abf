//! Rows from a file, into one of a world's lists.

use std::collections::HashSet;
use std::fmt;
use std::path::Path;

use diorama_data::{Merge, Options, Table};
use diorama_state::Kind;
use diorama_tree::{Change, Operation, Rows};

use crate::change::{Plan, Values};
use crate::{Error, World};

/// Words that Python keeps for itself and that a file could be named after.
const KEYWORDS: &[&str] = &[
    "and", "as", "assert", "async", "await", "break", "class", "continue", "def", "del", "elif",
    "else", "except", "finally", "for", "from", "global", "if", "import", "in", "is", "lambda",
    "nonlocal", "not", "or", "pass", "raise", "return", "try", "while", "with", "yield",
];

/// A file that has been read.
#[derive(Debug)]
pub struct Dataset {
    pub file_name: String,
    pub table: Table,
}

impl Dataset {
    pub fn read(path: &Path, options: &Options) -> Result<Self, Error> {
        let file_name = path
            .file_name()
            .unwrap_or(path.as_os_str())
            .to_string_lossy()
            .into_owned();
        match diorama_data::read(path, options) {
            Ok(table) => Ok(Self { file_name, table }),
            Err(cause) => Err(Error::Data {
                file: file_name,
                cause,
            }),
        }
    }

    /// A name for a list of these rows, from the first word of the file's name.
    pub fn list_name(&self) -> String {
        let stem = Path::new(&self.file_name)
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        let word = stem
            .split(|it: char| !it.is_ascii_alphabetic())
            .find(|word| word.len() > 2);
        word.filter(|word| !KEYWORDS.contains(word))
            .unwrap_or("rows")
            .to_owned()
    }
}

/// Where a file's rows go in a list that has some.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    Append,
    /// Leaves out the rows that the list already holds.
    AppendNew,
    Replace,
}

#[derive(Debug, Default)]
pub struct Imported {
    pub added: usize,
    /// The text of the [`Preview`], if the list had rows.
    pub fit: String,
}

/// How a file fits a list.
#[derive(Debug)]
pub struct Preview {
    pub list: String,
    /// The rows that the list has.
    pub existing: usize,
    pub merge: Merge,
}

/// The lines that tell of columns and of rows already there.
impl fmt::Display for Preview {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        /// Rows already there that are named by their number.
        const LISTED: usize = 10;
        let Merge {
            rows,
            matched,
            added,
            missing,
            duplicates,
            misfit,
        } = &self.merge;
        write!(
            f,
            "The file has {}, and `{}` has {}.",
            count(rows.len()),
            self.list,
            count(self.existing)
        )?;
        let matched = matched.iter().map(|(column, field)| {
            if column == field {
                column.clone()
            } else {
                format!("{column} as {field}")
            }
        });
        let numbers = duplicates
            .iter()
            .take(LISTED)
            .map(|at| (at + 1).to_string());
        let numbers = numbers.chain((duplicates.len() > LISTED).then(|| "…".to_owned()));
        for (heading, names) in [
            ("Matching columns".to_owned(), matched.collect()),
            ("New columns".to_owned(), added.clone()),
            (
                "Of another type".to_owned(),
                misfit.iter().cloned().collect(),
            ),
            (
                "Not in the file, and left empty".to_owned(),
                missing.clone(),
            ),
            (
                format!("Already in the list ({})", count(duplicates.len())),
                numbers.map(|it| format!("row {it}")).collect::<Vec<_>>(),
            ),
        ] {
            if !names.is_empty() {
                write!(f, "\n{heading}: {}", names.join(", "))?;
            }
        }
        Ok(())
    }
}

pub fn count(rows: usize) -> String {
    format!("{rows} {}", if rows == 1 { "row" } else { "rows" })
}

impl Values {
    fn list(&self, name: &str) -> Result<(&Rows, &[String]), Error> {
        let fields = self
            .named
            .iter()
            .find(|(it, _)| it == name)
            .map(|(_, fields)| &fields[..]);
        let rows = self.state.rows(name).map(|rows| &**rows);
        rows.zip(fields).ok_or_else(|| Error::NoSuchList {
            name: name.to_owned(),
            lists: self.lists(),
        })
    }

    pub fn preview(&self, data: &Dataset, list: &str) -> Result<Preview, Error> {
        let (rows, fields) = self.list(list)?;
        let existing: Vec<_> = rows.items.iter().map(|row| &*row.value).collect();
        let merge =
            diorama_data::merge(&data.table, &existing, fields).map_err(|cause| Error::Data {
                file: data.file_name.clone(),
                cause,
            })?;
        Ok(Preview {
            list: list.to_owned(),
            existing: existing.len(),
            merge,
        })
    }

    /// The changes that put a file into a list, and what is to be said of them.
    pub(crate) fn importing(
        &self,
        data: &Dataset,
        list: &str,
        placement: Option<Placement>,
    ) -> Result<(Vec<Change>, Imported), Error> {
        let preview = self.preview(data, list)?;
        if placement.is_none() && preview.existing > 0 {
            return Err(Error::ListHasRows(Box::new(preview)));
        }
        let Merge {
            matched,
            missing,
            misfit,
            rows,
            ..
        } = &preview.merge;
        let problem = match placement {
            Some(Placement::Replace) => (rows.is_empty() && preview.existing > 0)
                .then(|| "the file has no rows, and would only empty the list".to_owned()),
            _ if matched.is_empty() && !missing.is_empty() => Some(format!(
                "none of its columns has the name of a field of `{list}` ({})",
                missing.join(", ")
            )),
            _ => misfit.clone(),
        };
        if let Some(problem) = problem {
            return Err(Error::UnfitFile {
                file: data.file_name.clone(),
                problem,
            });
        }
        let fit = if preview.existing > 0 {
            preview.to_string()
        } else {
            String::new()
        };
        let Merge {
            rows: mut new,
            duplicates,
            ..
        } = preview.merge;
        if placement == Some(Placement::AppendNew) {
            let duplicates: HashSet<_> = duplicates.into_iter().collect();
            new = new
                .into_iter()
                .enumerate()
                .filter(|(at, _)| !duplicates.contains(at))
                .map(|(_, row)| row)
                .collect();
        }
        let mut rows = self.list(list)?.0.clone();
        let replaced = (placement == Some(Placement::Replace))
            .then(|| Operation::RemoveRows(rows.items.drain(..).map(|row| row.id).collect()));
        let added = new.len();
        Ok((
            Change::all(list, replaced.into_iter().chain(rows.appending(new))).collect(),
            Imported { added, fit },
        ))
    }
}

impl World {
    /// A list that has rows needs a `placement`.
    pub async fn import(
        &mut self,
        data: &Dataset,
        list: &str,
        placement: Option<Placement>,
    ) -> Result<Imported, Error> {
        let mut imported = Imported::default();
        self.change(Kind::Import, |values| {
            let changes;
            (changes, imported) = values.importing(data, list, placement)?;
            Ok(Plan::new(
                format!("Import {} from {}", count(imported.added), data.file_name),
                changes,
            ))
        })
        .await?;
        Ok(imported)
    }
}
