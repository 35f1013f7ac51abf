//! From WIT values to JSON.

use serde_json::{Value as Json, json};
use wasmtime::component::{ResourceAny, Val};

/// Resources are added to `handles`.
pub fn value(of: &Val, handles: &mut Vec<ResourceAny>) -> Json {
    let mut tagged =
        |name: &str, inner: Option<&Val>| json!({name: inner.map(|it| value(it, handles))});
    // By way of its shortest text, so that 0.1 as a 32-bit float stays 0.1.
    let float = |text: String| {
        text.parse::<f64>()
            .ok()
            .filter(|it| it.is_finite())
            .map_or(json!(text), |it| json!(it))
    };
    match of {
        Val::Bool(it) => json!(it),
        Val::S8(it) => json!(it),
        Val::S16(it) => json!(it),
        Val::S32(it) => json!(it),
        Val::S64(it) => json!(it),
        Val::U8(it) => json!(it),
        Val::U16(it) => json!(it),
        Val::U32(it) => json!(it),
        Val::U64(it) => json!(it),
        Val::Float32(it) => float(it.to_string()),
        Val::Float64(it) => float(it.to_string()),
        Val::Char(it) => json!(it),
        Val::String(it) | Val::Enum(it) => json!(it),
        Val::Flags(names) => json!(names),
        Val::List(items) | Val::Tuple(items) => items.iter().map(|it| value(it, handles)).collect(),
        Val::Record(fields) => fields
            .iter()
            .map(|(name, it)| (name.as_str(), value(it, handles)))
            .collect(),
        Val::Variant(name, inner) => tagged(name, inner.as_deref()),
        Val::Result(Ok(inner)) => tagged("ok", inner.as_deref()),
        Val::Result(Err(inner)) => tagged("err", inner.as_deref()),
        Val::Option(Some(inner)) if matches!(**inner, Val::Option(_)) => {
            tagged("some", Some(inner))
        }
        Val::Option(Some(inner)) => value(inner, handles),
        Val::Resource(resource) => {
            handles.push(*resource);
            json!({"handle": handles.len() - 1})
        }
        _ => Json::Null,
    }
}
