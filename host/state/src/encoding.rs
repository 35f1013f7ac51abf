//! Values and changes as the JSON that a world file holds. docs/file-format.md describes it.

use std::mem::take;

use diorama_tree::{Change, Operation, Row, RowId, Value};
use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Value as Json, json};

use crate::Error;

/// The key of an object that is not a plain map.
const MARK: &str = "$";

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

pub fn decode_value(text: &str) -> Result<Value, Error> {
    let decoded = serde_json::from_str(text).map(|Decoded(value)| value);
    decoded.map_err(|error| Error::Damaged(format!("a stored value cannot be read ({error})")))
}

/// A value read straight from the text: a tree of JSON in between would triple the time to open a
/// large list.
struct Decoded(Value);

struct Decoder;

impl<'de> Deserialize<'de> for Decoded {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Decoder).map(Self)
    }
}

impl<'de> Visitor<'de> for Decoder {
    type Value = Value;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("a value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::None)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(Value::Bool(flag))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(Value::Int(number))
    }

    /// Only a row id can be too large for a signed number, and [`RowId::of`] turns it back.
    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(Value::Int(number.cast_signed()))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(Value::Float(number))
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(Decoded(item)) = access.next_element()? {
            items.push(item);
        }
        Ok(Value::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let mut entries = Vec::new();
        while let Some((Decoded(key), Decoded(value))) = access.next_entry()? {
            entries.push((key, value));
        }
        entries.shrink_to_fit();
        unmarked(Value::Map(entries)).ok_or_else(|| serde::de::Error::custom("unknown form"))
    }
}

fn unmarked(object: Value) -> Option<Value> {
    let Some(mark) = object.get(MARK) else {
        return Some(object);
    };
    Some(match mark.as_text()? {
        "float" => Value::Float(object.field("text").as_text()?.parse().ok()?),
        "tagged" => Value::tagged(
            object.field("tag").as_text()?,
            object.field("value").clone(),
        ),
        "map" => {
            let entry =
                |pair: &Value| Some((pair.items().first()?.clone(), pair.items().get(1)?.clone()));
            Value::Map(
                object
                    .get("entries")?
                    .items()
                    .iter()
                    .map(entry)
                    .collect::<Option<_>>()?,
            )
        }
        _ => return None,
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
    let changes = match decode_value(text)? {
        Value::List(changes) => changes.into_iter().map(change).collect(),
        _ => None,
    };
    changes.ok_or_else(|| Error::Damaged("a stored change cannot be read".to_owned()))
}

fn change(encoded: Value) -> Option<Change> {
    let Value::List(mut parts) = encoded else {
        return None;
    };
    let [Value::Text(verb), Value::Text(name), arguments @ ..] = &mut parts[..] else {
        return None;
    };
    let operation = match (verb.as_str(), arguments) {
        ("put", [value]) => Operation::Put(take(value)),
        ("clear", []) => Operation::Clear,
        ("start", []) => Operation::StartRows,
        ("insert", [id, value, Value::Int(at)]) => Operation::InsertRow(
            (*at).try_into().ok()?,
            Row::new(RowId::of(id)?, take(value)),
        ),
        ("update", [id, value]) => Operation::UpdateRow(Row::new(RowId::of(id)?, take(value))),
        ("remove", [ids]) => Operation::RemoveRows(RowId::all_in(ids)),
        ("order", [ids]) => Operation::OrderRows(RowId::all_in(ids)),
        _ => return None,
    };
    Some(Change::new(take(name), operation))
}
