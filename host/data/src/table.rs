//! The rows of a file, and the names of its columns.

use std::collections::{HashMap, HashSet};

use diorama_tree::Value;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    /// No name is empty, and none occurs twice.
    pub columns: Vec<String>,
    /// Each is a [`Value::Map`] with every column, in order, under text keys.
    pub rows: Vec<Value>,
    /// Short things that the user should be told, such as which lines were left out.
    pub notes: Vec<String>,
    /// The cells of each column of numbers as they were written, in case a list takes them as text.
    pub(crate) written: HashMap<String, Vec<String>>,
}

impl Table {
    /// Turns columns of equal length into rows.
    pub(crate) fn new(columns: Vec<String>, values: Vec<Vec<Value>>, notes: Vec<String>) -> Self {
        let height = values.first().map_or(0, Vec::len);
        let mut values: Vec<_> = values.into_iter().map(Vec::into_iter).collect();
        let mut rows = Vec::with_capacity(height);
        for _ in 0..height {
            let keys = columns.iter().map(|name| name.as_str().into());
            let cells = values.iter_mut().map(|it| it.next().unwrap_or_default());
            rows.push(Value::Map(keys.zip(cells).collect()));
        }
        Self {
            columns,
            rows,
            notes,
            written: HashMap::new(),
        }
    }
}

/// Gives each column a name of its own, so that no column hides another.
pub(crate) fn distinct_names(written: &[String], notes: &mut Vec<String>) -> Vec<String> {
    let tidy = |name: &String| name.split_whitespace().collect::<Vec<_>>().join(" ");
    let written: Vec<String> = written.iter().map(tidy).collect();
    let mut taken: HashSet<String> = written.iter().cloned().collect();
    let mut uses: HashMap<&str, usize> = HashMap::new();
    let mut names = Vec::new();
    for (position, name) in written.iter().enumerate() {
        let count = uses.entry(name).or_default();
        *count += 1;
        if *count == 1 && !name.is_empty() {
            names.push(name.clone());
            continue;
        }
        let (stem, mut number) = match name.as_str() {
            "" => ("Column", position + 1),
            repeated => (repeated, *count),
        };
        while !taken.insert(format!("{stem} {number}")) {
            number += 1;
        }
        if !name.is_empty() {
            notes.push(format!("Named a repeated column `{stem} {number}`"));
        }
        names.push(format!("{stem} {number}"));
    }
    names
}

/// A row's field. Rows mostly share one order, so trying `position` first saves a search.
pub(crate) fn field_at<'a>(row: &'a Value, position: usize, name: &str) -> &'a Value {
    if let Value::Map(entries) = row
        && let Some((key, value)) = entries.get(position)
        && key.as_text() == Some(name)
    {
        return value;
    }
    row.field(name)
}

/// `1 line`, `2 lines`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    let ending = if count == 1 { "" } else { "s" };
    format!("{count} {noun}{ending}")
}
