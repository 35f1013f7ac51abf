//! Reads, writes and merges tables through the crate's public functions.
#![cfg(test)]

mod layout;
mod merging;
mod objects;
mod sheets;
mod values;
mod writing;

use diorama_data::{Error, Options, Table};
use diorama_tree::Value;

fn read_with(name: &str, bytes: impl AsRef<[u8]>, options: &Options) -> Result<Table, Error> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    diorama_data::read(&path, options)
}

fn try_csv(bytes: impl AsRef<[u8]>) -> Result<Table, Error> {
    read_with("table.csv", bytes, &Options::default())
}

fn csv(bytes: impl AsRef<[u8]>) -> Table {
    try_csv(bytes).unwrap()
}

fn column(table: &Table, name: &str) -> Vec<Value> {
    assert!(
        table.columns.iter().any(|it| it == name),
        "no `{name}` in {table:?}"
    );
    table
        .rows
        .iter()
        .map(|row| row.field(name).clone())
        .collect()
}

#[track_caller]
fn assert_noted(table: &Table, part: &str) {
    let notes = &table.notes;
    assert!(
        notes.iter().any(|it| it.contains(part)),
        "no `{part}` in {notes:?}"
    );
}

fn texts<const N: usize>(texts: [&str; N]) -> [Value; N] {
    texts.map(Value::from)
}

fn date(text: &str) -> Value {
    Value::tagged("date", text)
}

fn datetime(text: &str) -> Value {
    Value::tagged("datetime", text)
}
