//! The JSON Schema of a WIT type.

use serde_json::{Map, Value as Json, json};
use wasmtime::component::Type;

use super::{NOT_FINITE, bounds, cases};

/// An object with these fields. One whose type is an option may be left out.
pub fn object<'a>(fields: impl Iterator<Item = (&'a str, Type)>) -> Json {
    let (mut properties, mut required) = (Map::new(), Vec::new());
    for (name, ty) in fields {
        properties.insert(name.to_owned(), of(&ty));
        required.extend((!matches!(ty, Type::Option(_))).then_some(name));
    }
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

fn tagged(name: &str, inner: Json) -> Json {
    json!({"type": "object", "properties": {name: inner}, "required": [name], "additionalProperties": false})
}

pub fn of(ty: &Type) -> Json {
    if let Some((minimum, maximum)) = bounds(ty) {
        return json!({"type": "integer", "minimum": minimum, "maximum": maximum});
    }
    let null = json!({"type": "null"});
    match ty {
        Type::Bool => json!({"type": "boolean"}),
        Type::Float32 | Type::Float64 => {
            json!({"anyOf": [{"type": "number"}, {"enum": NOT_FINITE}]})
        }
        Type::Char => json!({"type": "string", "minLength": 1, "maxLength": 1}),
        Type::String => json!({"type": "string"}),
        Type::List(list) => json!({"type": "array", "items": of(&list.ty())}),
        Type::Record(record) => object(record.fields().map(|it| (it.name, it.ty))),
        Type::Tuple(tuple) => {
            let items: Vec<_> = tuple.types().map(|it| of(&it)).collect();
            json!({"type": "array", "minItems": items.len(), "maxItems": items.len(), "prefixItems": items})
        }
        Type::Enum(names) => json!({"type": "string", "enum": names.names().collect::<Vec<_>>()}),
        Type::Flags(names) => {
            json!({"type": "array", "uniqueItems": true, "items": {"enum": names.names().collect::<Vec<_>>()}})
        }
        Type::Option(option) => match option.ty() {
            inner @ Type::Option(_) => json!({"anyOf": [null, tagged("some", of(&inner))]}),
            inner => json!({"anyOf": [null, of(&inner)]}),
        },
        Type::Variant(_) | Type::Result(_) => {
            let case = |(name, inner): (&str, Option<Type>)| {
                tagged(name, inner.as_ref().map_or(null.clone(), of))
            };
            json!({"oneOf": cases(ty).into_iter().map(case).collect::<Vec<_>>()})
        }
        Type::Own(_) | Type::Borrow(_) => {
            tagged("handle", json!({"type": "integer", "minimum": 0}))
        }
        // The engine compiles no component with a type from after WASI 0.2.
        _ => json!(false),
    }
}
