//! JSON in the shapes that programs give a table. JSON has types, so little is guessed here.

use std::collections::HashMap;

use diorama_tree::Value;
use serde_json::{Map, Value as Json};

use crate::cell::{Class, Kind, normalize};
use crate::number::is_whole;
use crate::table::{counted, distinct_names};
use crate::{Error, Table, date};

/// How many lists and objects may lie within each other in one cell.
pub(crate) const MAX_NESTING: usize = 8;

/// Names, each with a column of the same length.
type Columns = Vec<(String, Vec<Json>)>;

pub(crate) fn read(text: &str) -> Result<Table, Error> {
    let stream = serde_json::Deserializer::from_str(text).into_iter();
    let documents = stream
        .collect::<Result<Vec<Json>, _>>()
        .map_err(|cause| syntax_error(text, cause))?;
    let mut notes = Vec::new();
    let columns = match <[Json; 1]>::try_from(documents) {
        Ok([Json::Array(items)]) | Err(items) => from_list(items, &mut notes)?,
        Ok([Json::Object(object)]) => from_object(object, &mut notes)?,
        Ok(_) => return Err(Error::NotATable("it is a single value".to_owned())),
    };
    let (written, columns): (Vec<_>, Vec<_>) = columns.into_iter().unzip();
    let names = distinct_names(&written, &mut notes);
    let values = (names.iter().zip(columns))
        .map(|(name, column)| typed_column(name, column, &mut notes))
        .collect::<Result<_, _>>()?;
    Ok(Table::new(names, values, notes))
}

/// Quotes the place, since "expected value" alone does not tell that the trouble is a `NaN`.
fn syntax_error(text: &str, cause: serde_json::Error) -> Error {
    let line = text
        .lines()
        .nth(cause.line().saturating_sub(1))
        .unwrap_or_default();
    let start = line.floor_char_boundary(cause.column().saturating_sub(20));
    let near = line[start..].trim().chars().take(40).collect();
    Error::Json { cause, near }
}

fn from_list(mut items: Vec<Json>, notes: &mut Vec<String>) -> Result<Columns, Error> {
    let shape = |item: &Json| (item.is_object(), item.is_array());
    let Some(first) = items.iter().find(|item| !item.is_null()).map(shape) else {
        return Ok(Columns::new());
    };
    if let Some(odd) = items
        .iter()
        .position(|it| !it.is_null() && shape(it) != first)
    {
        let cause = format!("item {} is of another kind than those before it", odd + 1);
        return Err(Error::NotATable(cause));
    }
    items.retain(|item| !item.is_null());
    match first {
        (true, _) => Ok(from_records(items)),
        (_, true) => from_lists(items, notes),
        _ => Ok(vec![(String::new(), items)]),
    }
}

fn from_records(records: Vec<Json>) -> Columns {
    let height = records.len();
    let mut columns = Columns::new();
    let mut positions: HashMap<String, usize> = HashMap::new();
    for (row, record) in records.into_iter().enumerate() {
        let Json::Object(fields) = record else {
            continue;
        };
        for (name, value) in fields {
            let position = *positions.entry(name).or_insert_with_key(|name| {
                columns.push((name.clone(), vec![Json::Null; height]));
                columns.len() - 1
            });
            columns[position].1[row] = value;
        }
    }
    columns
}

fn from_lists(lists: Vec<Json>, notes: &mut Vec<String>) -> Result<Columns, Error> {
    let mut lists: Vec<Vec<Json>> = lists.into_iter().map(into_items).collect();
    let has_header = lists
        .first()
        .is_some_and(|it| it.iter().all(Json::is_string));
    let names: Vec<String> = if has_header {
        let name = |name: &Json| name.as_str().unwrap_or_default().to_owned();
        lists.remove(0).iter().map(name).collect()
    } else {
        notes.push("Found no header, so the columns are numbered".to_owned());
        vec![String::new(); lists.iter().map(Vec::len).max().unwrap_or(0)]
    };
    let mut columns: Columns = names.into_iter().map(|it| (it, Vec::new())).collect();
    for (row, list) in lists.into_iter().enumerate() {
        if list.len() > columns.len() {
            let cause = format!("item {} has more values than the header has names", row + 2);
            return Err(Error::NotATable(cause));
        }
        let mut values = list.into_iter();
        for (_, column) in &mut columns {
            column.push(values.next().unwrap_or_default());
        }
    }
    Ok(columns)
}

fn into_items(list: Json) -> Vec<Json> {
    match list {
        Json::Array(items) => items,
        _ => Vec::new(),
    }
}

fn from_object(mut object: Map<String, Json>, notes: &mut Vec<String>) -> Result<Columns, Error> {
    let names_where = |test: fn(&Json) -> bool| -> Vec<String> {
        let entries = object.iter().filter(|(_, value)| test(value));
        entries.map(|(name, _)| name.clone()).collect()
    };
    let lists = names_where(Json::is_array);
    let tables = names_where(|value| value[0].is_object() || value[0].is_array());
    let length = |name: &String| object[name].as_array().map(Vec::len);
    let are_columns = lists.len() == object.len() && tables.is_empty() && !lists.is_empty();
    match tables.as_slice() {
        [] if are_columns => {
            if let Some(odd) = lists.iter().find(|it| length(it) != length(&lists[0])) {
                let cause = format!("the lists `{}` and `{odd}` differ in length", lists[0]);
                return Err(Error::NotATable(cause));
            }
            Ok(object
                .into_iter()
                .map(|(name, list)| (name, into_items(list)))
                .collect())
        }
        [] if object.is_empty() => Err(Error::Empty),
        [] => {
            notes.push("Read the file's one object as one row".to_owned());
            Ok(from_records(vec![Json::Object(object)]))
        }
        [name] => {
            if object.len() > 1 {
                notes.push(format!(
                    "Read the list `{name}`, and not the fields beside it"
                ));
            }
            let mut items = into_items(object[name].take());
            // Databases and pandas put the header beside the rows.
            if let Some(header) = object.get_mut("columns").filter(|it| it[0].is_string())
                && items.iter().all(Json::is_array)
            {
                items.insert(0, header.take());
            }
            from_list(items, notes)
        }
        several => {
            let cause = format!("it holds several lists ({})", several.join(", "));
            Err(Error::NotATable(cause))
        }
    }
}

fn typed_column(
    name: &str,
    cells: Vec<Json>,
    notes: &mut Vec<String>,
) -> Result<Vec<Value>, Error> {
    let mut values = Vec::with_capacity(cells.len());
    for (row, cell) in cells.into_iter().enumerate() {
        values.push(convert(cell, MAX_NESTING).ok_or_else(|| Error::TooDeep {
            item: row + 1,
            column: name.to_owned(),
        })?);
    }
    let is_absent = |value: &Value| match value {
        Value::Text(text) => matches!(Kind::of(text), Kind::Empty | Kind::Placeholder),
        other => matches!(other, Value::None),
    };
    let present = || values.iter().filter(|value| !is_absent(value));
    let iso = |value: &Value| date::parse_iso(value.as_text()?);
    let are_dates = present().next().is_some() && present().all(|it| iso(it).is_some());
    if !are_dates && present().all(|value| value.as_text().is_some()) {
        notes.extend(note_on_text(name, present().filter_map(Value::as_text)));
        let fill = |value| {
            if value == Value::None {
                "".into()
            } else {
                value
            }
        };
        return Ok(values.into_iter().map(fill).collect());
    }
    let with_time = are_dates && present().filter_map(iso).any(|(_, has_time)| has_time);
    let has_fraction = present().any(|it| matches!(it, Value::Float(it) if !is_whole(*it)));
    let is_text = |value: &Value| value.as_text().is_some() && !is_absent(value);
    if !are_dates && let Some(row) = values.iter().position(is_text) {
        let (item, text) = (row + 1, &values[row]);
        notes.push(format!(
            "Column `{name}` mixes types: `{text}` in item {item} is text"
        ));
        return Ok(values);
    }

    let mut placeholders = 0;
    for value in &mut values {
        match value {
            Value::Text(text) => {
                let moment = date::parse_iso(text);
                placeholders += usize::from(moment.is_none() && !text.is_empty());
                *value = moment.map_or(Value::None, |(it, _)| date::to_value(it, with_time));
            }
            Value::Int(number) if has_fraction => *value = Value::Float(*number as f64),
            Value::Float(number) if !has_fraction => *value = Value::Int(*number as i64),
            _ => {}
        }
    }
    if placeholders > 0 {
        let cells = counted(placeholders, "placeholder");
        notes.push(format!("Column `{name}`: read {cells} as empty"));
    }
    Ok(values)
}

/// Tells of strings that the user may expect to be numbers or dates.
fn note_on_text<'a>(name: &str, texts: impl Iterator<Item = &'a str>) -> Option<String> {
    let mut classes = texts.map(|text| match Kind::of(text) {
        Kind::Code => None,
        kind => kind.class(),
    });
    let class = classes.next()??;
    let reason = match class {
        Class::Bool | Class::Number => "its values are in quotes",
        Class::Date => "dates in JSON must be written as YYYY-MM-DD",
    };
    let is_uniform = classes.all(|other| other == Some(class));
    is_uniform.then(|| format!("Column `{name}` stays text: {reason}"))
}

/// Returns nothing if lists and objects nest more than `depth` deep.
fn convert(json: Json, depth: usize) -> Option<Value> {
    Some(match json {
        Json::Null => Value::None,
        Json::Bool(flag) => Value::Bool(flag),
        Json::Number(number) => match number.as_i64() {
            Some(whole) => Value::Int(whole),
            // An id too large for an integer would lose digits as a float.
            None if number.is_u64() => number.to_string().into(),
            None => Value::Float(number.as_f64()?),
        },
        Json::String(text) if depth == MAX_NESTING => normalize(&text).into(),
        Json::String(text) => text.into(),
        Json::Array(items) => {
            let depth = depth.checked_sub(1)?;
            let items = items.into_iter().map(|item| convert(item, depth));
            Value::List(items.collect::<Option<_>>()?)
        }
        Json::Object(fields) => {
            let depth = depth.checked_sub(1)?;
            let entry = |(key, value)| Some((Value::Text(key), convert(value, depth)?));
            Value::Map(fields.into_iter().map(entry).collect::<Option<_>>()?)
        }
    })
}
