//! From JSON to WIT values. An error says where, and what was expected there.

use serde_json::Value as Json;
use wasmtime::component::{ResourceAny, Type, Val};

use super::{NOT_FINITE, bounds, cases};

/// The fields of a record, or the parameters of a function, from an object.
pub fn fields<'a>(
    types: impl Iterator<Item = (&'a str, Type)>,
    json: &Json,
    handles: &[ResourceAny],
) -> Result<Vec<(String, Val)>, String> {
    let types: Vec<_> = types.collect();
    let names: Vec<_> = types.iter().map(|it| it.0).collect();
    let object = json
        .as_object()
        .ok_or_else(|| mismatch(&format!("an object of {names:?}"), json))?;
    if let Some(key) = object.keys().find(|key| !names.contains(&key.as_str())) {
        return Err(format!("`{key}` is none of {names:?}"));
    }
    let read = |(name, ty): &(&str, Type)| match object.get(*name) {
        Some(json) => Ok((
            name.to_string(),
            value(ty, json, handles).map_err(|why| format!("in `{name}`, {why}"))?,
        )),
        None if matches!(ty, Type::Option(_)) => Ok((name.to_string(), Val::Option(None))),
        None => Err(format!("`{name}` is missing")),
    };
    types.iter().map(read).collect()
}

fn mismatch(expected: &str, json: &Json) -> String {
    format!("expected {expected}, not {:.80}", json.to_string())
}

fn items(
    types: impl Iterator<Item = Type>,
    json: &[Json],
    handles: &[ResourceAny],
) -> Result<Vec<Val>, String> {
    let read =
        |(at, (ty, json))| value(&ty, json, handles).map_err(|why| format!("at [{at}], {why}"));
    types.zip(json).enumerate().map(read).collect()
}

fn integer(ty: &Type, json: &Json) -> Option<Val> {
    // Past 2^53 a float stands for several integers.
    let exact = json
        .as_f64()
        .filter(|it| it.fract() == 0.0 && it.abs() < 2_f64.powi(53));
    let number = json.as_number()?.as_i128().or(exact.map(|it| it as i128))?;
    Some(match ty {
        Type::S8 => Val::S8(number.try_into().ok()?),
        Type::S16 => Val::S16(number.try_into().ok()?),
        Type::S32 => Val::S32(number.try_into().ok()?),
        Type::S64 => Val::S64(number.try_into().ok()?),
        Type::U8 => Val::U8(number.try_into().ok()?),
        Type::U16 => Val::U16(number.try_into().ok()?),
        Type::U32 => Val::U32(number.try_into().ok()?),
        _ => Val::U64(number.try_into().ok()?),
    })
}

/// A case of a variant or a result. One that holds nothing may be given as its name alone.
fn case(ty: &Type, json: &Json, handles: &[ResourceAny]) -> Result<Val, String> {
    let given = match json {
        Json::String(name) => Some((name, &Json::Null)),
        Json::Object(object) if object.len() == 1 => object.iter().next(),
        _ => None,
    };
    let cases = cases(ty);
    let found =
        given.and_then(|(name, inner)| Some((cases.iter().find(|it| it.0 == name)?, inner)));
    let Some(((name, inner_ty), inner)) =
        found.filter(|((_, ty), inner)| ty.is_some() || inner.is_null())
    else {
        let names: Vec<_> = cases.iter().map(|it| it.0).collect();
        return Err(mismatch(
            &format!("an object with one of the keys {names:?}"),
            json,
        ));
    };
    let inner = inner_ty
        .as_ref()
        .map(|ty| value(ty, inner, handles).map(Box::new))
        .transpose();
    let inner = inner.map_err(|why| format!("in `{name}`, {why}"))?;
    Ok(match (ty, *name) {
        (Type::Variant(_), _) => Val::Variant(name.to_string(), inner),
        (_, "ok") => Val::Result(Ok(inner)),
        _ => Val::Result(Err(inner)),
    })
}

fn value(ty: &Type, json: &Json, handles: &[ResourceAny]) -> Result<Val, String> {
    let or = |read: Option<Val>, expected: &str| read.ok_or_else(|| mismatch(expected, json));
    if let Some((least, greatest)) = bounds(ty) {
        return integer(ty, json)
            .ok_or_else(|| mismatch(&format!("an integer from {least} to {greatest}"), json));
    }
    let float = || {
        json.as_f64().or_else(|| {
            json.as_str()
                .filter(|it| NOT_FINITE.contains(it))?
                .parse()
                .ok()
        })
    };
    match (ty, json) {
        (Type::Bool, _) => or(json.as_bool().map(Val::Bool), "true or false"),
        (Type::Float32, _) => {
            let fitting = float().filter(|it| it.is_finite() == (*it as f32).is_finite());
            or(
                fitting.map(|it| Val::Float32(it as f32)),
                "a number that fits 32 bits",
            )
        }
        (Type::Float64, _) => or(float().map(Val::Float64), "a number"),
        (Type::Char, _) => or(
            json.as_str().and_then(|it| it.parse().ok()).map(Val::Char),
            "one character",
        ),
        (Type::String, _) => or(
            json.as_str().map(|it| Val::String(it.to_owned())),
            "a string",
        ),
        (Type::List(list), Json::Array(json)) => {
            items(std::iter::repeat(list.ty()), json, handles).map(Val::List)
        }
        (Type::List(_), _) => or(None, "an array"),
        (Type::Tuple(tuple), Json::Array(json)) if json.len() == tuple.types().len() => {
            items(tuple.types(), json, handles).map(Val::Tuple)
        }
        (Type::Tuple(tuple), _) => or(None, &format!("an array of {} items", tuple.types().len())),
        (Type::Record(record), _) => {
            fields(record.fields().map(|it| (it.name, it.ty)), json, handles).map(Val::Record)
        }
        (Type::Enum(names), _) => {
            let names: Vec<_> = names.names().collect();
            let name = json.as_str().filter(|it| names.contains(it));
            or(
                name.map(|it| Val::Enum(it.to_owned())),
                &format!("one of {names:?}"),
            )
        }
        (Type::Flags(names), _) => {
            let names: Vec<_> = names.names().collect();
            let name = |it: &Json| {
                it.as_str()
                    .filter(|it| names.contains(it))
                    .map(str::to_owned)
            };
            let set = json
                .as_array()
                .and_then(|set| set.iter().map(name).collect());
            or(
                set.map(Val::Flags),
                &format!("an array of any of {names:?}"),
            )
        }
        (Type::Option(_), Json::Null) => Ok(Val::Option(None)),
        (Type::Option(option), _) => {
            let inner = match option.ty() {
                Type::Option(_) => json
                    .get("some")
                    .ok_or_else(|| mismatch("null or an object with `some`", json))?,
                _ => json,
            };
            Ok(Val::Option(Some(Box::new(value(
                &option.ty(),
                inner,
                handles,
            )?))))
        }
        (Type::Variant(_) | Type::Result(_), _) => case(ty, json, handles),
        _ => {
            let handle = json["handle"]
                .as_u64()
                .and_then(|at| handles.get(at as usize));
            or(
                handle.copied().map(Val::Resource),
                "a handle that an earlier call returned",
            )
        }
    }
}
