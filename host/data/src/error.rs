//! Why a file cannot be read, or does not fit a list.

use std::io;
use std::path::PathBuf;

use crate::json::MAX_NESTING;

/// Lines count from 1. In a spreadsheet, a line is a row of the sheet.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{} does not exist; check the name and the folder", .0.display())]
    Missing(PathBuf),
    #[error("{} is a folder; choose a CSV, TSV, xlsx or JSON file in it", .0.display())]
    Folder(PathBuf),
    #[error("cannot read {}: {cause}", path.display())]
    File { path: PathBuf, cause: io::Error },
    #[error("the file is empty; save or export it again")]
    Empty,
    #[error("the file is neither text nor a spreadsheet; save the table as CSV (UTF-8) or xlsx")]
    Binary,
    #[error("the file holds HTML or XML; open it in a spreadsheet and save it as xlsx or CSV")]
    Markup,
    #[error(
        "the spreadsheet cannot be read ({0}); it may be damaged or have a password. \
         Open it and save it again as xlsx or CSV"
    )]
    Workbook(#[from] calamine::Error),
    #[error("several sheets have data ({}); choose one with `--sheet NAME`", names.join(", "))]
    SeveralSheets { names: Vec<String> },
    #[error("there is no sheet `{name}`; the sheets are {}", names.join(", "))]
    UnknownSheet { name: String, names: Vec<String> },
    #[error("the sheet `{0}` is empty; choose another with `--sheet NAME`")]
    EmptySheet(String),
    #[error(
        "line {line}, column `{column}`: `{value}` could have the day or the month first, and \
         nothing in the file decides; choose with `--dates day-first` or `--dates month-first`"
    )]
    AmbiguousDates {
        line: usize,
        column: String,
        value: String,
    },
    #[error(
        "line {line}, column `{column}`: the mark in `{value}` could separate decimals or \
         thousands, and nothing in the file decides; name the decimal mark with \
         `--decimal point` or `--decimal comma`"
    )]
    AmbiguousDecimal {
        line: usize,
        column: String,
        value: String,
    },
    #[error("line {line} opens a quote (\") that is not closed; close it or remove it")]
    UnclosedQuote { line: usize },
    #[error(
        "line {line} has {found} cells, and the table has {expected} columns; put quotes (\") \
         around any value that holds the separator, or add the missing name to the header"
    )]
    TooManyCells {
        line: usize,
        found: usize,
        expected: usize,
    },
    #[error("the text cannot be split into cells ({0}); save it again as CSV")]
    Delimited(#[from] csv::Error),
    #[error("the file is not valid JSON: {cause}, near `{near}`; correct it or export it again")]
    Json {
        cause: serde_json::Error,
        near: String,
    },
    #[error("the JSON is not a table: {0}. Expected a list of objects, such as [{{\"a\": 1}}]")]
    NotATable(String),
    #[error("item {item}, field `{column}` is nested more than {MAX_NESTING} deep; flatten it")]
    TooDeep { item: usize, column: String },
    #[error(
        "the list has items without named fields, so a file of {columns} column(s) does not fit \
         it; import into another list"
    )]
    NotRecords { columns: usize },
}
