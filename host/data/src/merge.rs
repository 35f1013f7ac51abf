//! Fits a file's table to a list that already has rows.

use std::collections::{HashMap, HashSet};

use diorama_tree::Value;
use jiff::civil::DateTime;
use unicode_normalization::UnicodeNormalization;

use crate::field_type::FieldType;
use crate::number::is_whole;
use crate::table::field_at;
use crate::{Error, Table, date};

/// How a file's table fits a list that already has rows.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Merge {
    /// The file's rows under the list's field names: the list's fields first, then the others.
    pub rows: Vec<Value>,
    /// Each column of the file that has a field in the list or the program, with that field.
    pub matched: Vec<(String, String)>,
    /// The columns that match no field. They keep their names.
    pub added: Vec<String>,
    /// The fields of the list's rows that the file lacks.
    pub missing: Vec<String>,
    /// The positions in `rows` that the list already holds, judged by the fields that both have.
    pub duplicates: Vec<usize>,
    /// The first text in a field that holds numbers or flags, where it would spoil sums and tests.
    pub misfit: Option<String>,
}

/// A field of the merged rows.
struct Field<'a> {
    name: &'a str,
    /// Its position among the file's columns.
    column: Option<usize>,
    kind: FieldType,
}

/// Matches the file's columns to the fields of `existing`, and then to `expected_fields`, which
/// are names that the program uses.
pub fn merge(
    table: &Table,
    existing: &[&Value],
    expected_fields: &[String],
) -> Result<Merge, Error> {
    if !existing.iter().all(|row| matches!(row, Value::Map(_))) {
        return merge_bare(table, existing);
    }
    let own = field_names(existing);
    let expected: Vec<&str> = expected_fields.iter().map(String::as_str).collect();
    let targets = match_columns(&table.columns, [&own, &expected]);

    let mut merge = Merge::default();
    let mut fields = Vec::new();
    for (position, &name) in own.iter().enumerate() {
        let column = targets.iter().position(|&target| target == Some(name));
        let kind = FieldType::of(existing.iter().map(|row| field_at(row, position, name)));
        fields.push(Field { name, column, kind });
        if column.is_none() {
            merge.missing.push(name.to_owned());
        }
    }
    for (position, (column, target)) in table.columns.iter().zip(targets).enumerate() {
        match target {
            Some(field) => merge.matched.push((column.clone(), field.to_owned())),
            None => merge.added.push(column.clone()),
        }
        let name = target.unwrap_or(column);
        if !own.contains(&name) {
            fields.push(Field {
                name,
                column: Some(position),
                kind: FieldType::Other,
            });
        }
    }
    merge.rows = (0..table.rows.len())
        .map(|at| fit(table, at, &fields))
        .collect();
    merge.misfit = merge.rows.iter().enumerate().find_map(|(at, row)| {
        let (field, (_, cell)) = fields
            .iter()
            .zip(row.entries())
            .find(|(field, (_, cell))| field.kind.refuses(cell))?;
        Some(format!(
            "row {} has `{cell}` for `{}`, which holds {} in the list",
            at + 1,
            field.name,
            field.kind.plural()
        ))
    });

    let own_fields = fields[..own.len()].iter().enumerate();
    let shared: Vec<_> = own_fields.filter(|(_, it)| it.column.is_some()).collect();
    if !shared.is_empty() {
        merge.duplicates = duplicates(&merge.rows, existing, |row| {
            let values = shared
                .iter()
                .map(|(position, it)| field_at(row, *position, it.name));
            Key::Many(values.map(Key::of).collect())
        });
    }
    Ok(merge)
}

/// A list of plain values takes the values of a file with one column.
fn merge_bare(table: &Table, existing: &[&Value]) -> Result<Merge, Error> {
    let [column] = table.columns.as_slice() else {
        let columns = table.columns.len();
        return Err(Error::NotRecords { columns });
    };
    let kind = FieldType::of(existing.iter().copied());
    let rows: Vec<Value> = table
        .rows
        .iter()
        .map(|row| kind.adopt(row.field(column)))
        .collect();
    Ok(Merge {
        duplicates: duplicates(&rows, existing, Key::of),
        rows,
        ..Merge::default()
    })
}

/// The fields of all rows, in the order in which they first occur.
fn field_names<'a>(rows: &[&'a Value]) -> Vec<&'a str> {
    let entries = rows.iter().flat_map(|row| match row {
        Value::Map(entries) => entries.as_slice(),
        _ => &[],
    });
    let mut seen = HashSet::new();
    let names = entries.filter_map(|(key, _)| key.as_text());
    names.filter(|name| seen.insert(*name)).collect()
}

/// The field of each column. A field takes one column, and an exact name comes before a like one.
fn match_columns<'a>(columns: &[String], groups: [&[&'a str]; 2]) -> Vec<Option<&'a str>> {
    let mut targets = vec![None; columns.len()];
    let mut taken = HashSet::new();
    for names in groups {
        for spelling in [str::to_owned, letters_and_digits] {
            let spelled: Vec<(String, &str)> = names.iter().map(|&it| (spelling(it), it)).collect();
            for (column, target) in columns.iter().zip(&mut targets) {
                let wanted = spelling(column);
                if target.is_some() || wanted.is_empty() {
                    continue;
                }
                let mut free = spelled.iter().filter(|(_, name)| !taken.contains(name));
                *target = free.find(|(it, _)| *it == wanted).map(|(_, name)| *name);
                taken.extend(*target);
            }
        }
    }
    // An unmatched column keeps its name, so no other column may take that name.
    for (position, column) in columns.iter().enumerate() {
        if targets[position].is_none()
            && let Some(rival) = targets.iter().position(|&it| it == Some(column.as_str()))
        {
            targets.swap(position, rival);
        }
    }
    targets
}

fn letters_and_digits(name: &str) -> String {
    let kept = name.nfkc().filter(|character| character.is_alphanumeric());
    kept.flat_map(char::to_lowercase).collect()
}

fn fit(table: &Table, at: usize, fields: &[Field]) -> Value {
    let value = |field: &Field| match field.column {
        Some(position) => {
            let column = &table.columns[position];
            match (field.kind == FieldType::Text)
                .then(|| table.written.get(column))
                .flatten()
            {
                Some(cells) => cells[at].as_str().into(),
                None => field
                    .kind
                    .adopt(field_at(&table.rows[at], position, column)),
            }
        }
        None => field.kind.neutral(),
    };
    Value::record(fields.iter().map(|field| (field.name, value(field))))
}

/// Each existing row accounts for one new row, since two equal purchases on a day are both real.
fn duplicates<'a>(
    rows: &'a [Value],
    existing: &[&'a Value],
    key: impl Fn(&'a Value) -> Key<'a>,
) -> Vec<usize> {
    let mut held: HashMap<Key, usize> = HashMap::with_capacity(existing.len());
    for row in existing {
        *held.entry(key(row)).or_default() += 1;
    }
    let mut positions = Vec::new();
    for (position, row) in rows.iter().enumerate() {
        if let Some(count @ 1..) = held.get_mut(&key(row)) {
            *count -= 1;
            positions.push(position);
        }
    }
    positions
}

/// A value as a person compares it: 1 is 1.0, "" is nothing, and a date is its text.
#[derive(PartialEq, Eq, Hash)]
enum Key<'a> {
    Empty,
    Bool(bool),
    Whole(i64),
    Fraction(u64),
    Moment(DateTime),
    Text(&'a str),
    Many(Vec<Key<'a>>),
}

impl<'a> Key<'a> {
    fn of(value: &'a Value) -> Self {
        match value {
            Value::None => Self::Empty,
            Value::Bool(flag) => Self::Bool(*flag),
            Value::Int(number) => Self::Whole(*number),
            Value::Float(number) => Self::number(*number),
            Value::Text(text) => match (text.trim(), date::parse_iso(text)) {
                ("", _) => Self::Empty,
                (_, Some((moment, _))) => Self::Moment(moment),
                (text, None) => Self::Text(text),
            },
            Value::List(items) => Self::Many(items.iter().map(Self::of).collect()),
            Value::Map(entries) => {
                let parts = entries.iter().flat_map(|(key, value)| [key, value]);
                Self::Many(parts.map(Self::of).collect())
            }
            Value::Tagged(tag, inner) => {
                let digits = inner.as_text().filter(|_| tag == "decimal");
                let number = digits.and_then(|digits| digits.parse().ok());
                number.map_or_else(|| Self::of(inner), Self::number)
            }
        }
    }

    fn number(number: f64) -> Self {
        if is_whole(number) {
            Self::Whole(number as i64)
        } else {
            Self::Fraction(number.to_bits())
        }
    }
}
