//! Values and changes as the JSON that a world file holds. docs/file-format.md describes it.

use diorama_tree::{Change, Operation, Row, RowId, Value};
use serde_json::{Value as Json, json};

use crate::Error;

/// The key of an object that is not a plain map.
const MARK: &str = "$";

pub fn parse(text: &str) -> Result<Json, Error> {
    serde_json::from_str(text)
        .map_err(|error| Error::Damaged(format!("a record is not JSON ({error})")))
}

fn unreadable(what: &str) -> Error {
    Error::Damaged(format!("a stored {what} cannot be read"))
}

pub fn encode_value(value: &Value) -> Json {
    match value {
        Value::Float(number) if !number.is_finite() => {
            json!({ MARK: "float", "text": number.to_string() })
        }
        Value::List(items) => items.iter().map(encode_value).collect(),
        Value::Map(entries) => {
            let field = |(key, value): &(Value, Value)| match key {
                Value::Text(key) if key != MARK => Some((key.clone(), encode_value(value))),
                _ => None,
            };
            let object = entries
                .iter()
                .map(field)
                .collect::<Option<serde_json::Map<_, _>>>();
            object
                .filter(|object| object.len() == entries.len())
                .map(Json::Object)
                .unwrap_or_else(|| {
                    let pairs = entries
                        .iter()
                        .map(|(key, value)| json!([encode_value(key), encode_value(value)]));
                    json!({ MARK: "map", "entries": pairs.collect::<Json>() })
                })
        }
        Value::Tagged(tag, inner) => {
            json!({ MARK: "tagged", "tag": tag, "value": encode_value(inner) })
        }
        plain => plain.to_json(0),
    }
}

pub fn decode_value(json: &Json) -> Result<Value, Error> {
    value(json).ok_or_else(|| unreadable("value"))
}

fn value(json: &Json) -> Option<Value> {
    Some(match json {
        Json::Null => Value::None,
        Json::Bool(flag) => Value::Bool(*flag),
        Json::Number(number) => number
            .as_i64()
            .map(Value::Int)
            .or(number.as_f64().map(Value::Float))?,
        Json::String(text) => text.as_str().into(),
        Json::Array(items) => Value::List(items.iter().map(value).collect::<Option<_>>()?),
        Json::Object(fields) => match fields.get(MARK).map(Json::as_str) {
            None => {
                let entries = fields
                    .iter()
                    .map(|(key, it)| Some((key.as_str().into(), value(it)?)));
                Value::Map(entries.collect::<Option<_>>()?)
            }
            Some(Some("float")) => Value::Float(json["text"].as_str()?.parse().ok()?),
            Some(Some("tagged")) => Value::tagged(json["tag"].as_str()?, value(&json["value"])?),
            Some(Some("map")) => {
                let entries = json["entries"]
                    .as_array()?
                    .iter()
                    .map(|it| Some((value(&it[0])?, value(&it[1])?)));
                Value::Map(entries.collect::<Option<_>>()?)
            }
            Some(_) => return None,
        },
    })
}

pub fn encode_changes(changes: &[Change]) -> String {
    let ids = |ids: &[RowId]| ids.iter().map(|id| id.0).collect::<Json>();
    let encode = |Change { name, operation }: &Change| match operation {
        Operation::Put(value) => json!(["put", name, encode_value(value)]),
        Operation::Clear => json!(["clear", name]),
        Operation::StartRows => json!(["start", name]),
        Operation::InsertRow(at, row) => {
            json!(["insert", name, row.id.0, encode_value(&row.value), at])
        }
        Operation::UpdateRow(row) => json!(["update", name, row.id.0, encode_value(&row.value)]),
        Operation::RemoveRows(rows) => json!(["remove", name, ids(rows)]),
        Operation::OrderRows(rows) => json!(["order", name, ids(rows)]),
    };
    changes.iter().map(encode).collect::<Json>().to_string()
}

pub fn decode_changes(text: &str) -> Result<Vec<Change>, Error> {
    let changes = parse(text)?
        .as_array()
        .and_then(|changes| changes.iter().map(change).collect());
    changes.ok_or_else(|| unreadable("change"))
}

fn change(json: &Json) -> Option<Change> {
    let id = |json: &Json| json.as_u64().map(RowId);
    let ids = || -> Option<Vec<_>> { json[2].as_array()?.iter().map(id).collect() };
    let row = || {
        Some(Row {
            id: id(&json[2])?,
            value: value(json.get(3)?)?,
        })
    };
    let operation = match json[0].as_str()? {
        "put" => Operation::Put(value(json.get(2)?)?),
        "clear" => Operation::Clear,
        "start" => Operation::StartRows,
        "insert" => Operation::InsertRow(json[4].as_u64()?.try_into().ok()?, row()?),
        "update" => Operation::UpdateRow(row()?),
        "remove" => Operation::RemoveRows(ids()?),
        "order" => Operation::OrderRows(ids()?),
        _ => return None,
    };
    Some(Change {
        name: json[1].as_str()?.to_owned(),
        operation,
    })
}
