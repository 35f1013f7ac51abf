//! Python objects as Diorama values, to be stored or shown, and back.

use std::hash::{DefaultHasher, Hash, Hasher};

use diorama_sdk::tree::Value;
use monty_types::unstable::{self, MontyNode};
use monty_types::{MontyDate, MontyDateTime, MontyObject, MontyTime, MontyTimeDelta, ObjectRef};

/// The prelude's class for a value that an error left unknown. Errors that mention it are echoes.
pub const UNKNOWN: &str = "_Unknown";

/// Leaves room under [`Value::MAX_DEPTH`] for tags, and for the records that hold shown values.
const MAX_NESTING: usize = 11;

/// Significant digits that a shown number keeps. Those beyond are the noise of binary arithmetic.
const SHOWN_DIGITS: usize = 12;

/// The result of Python's `id()`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Identity(u64);

pub fn identity(object: ObjectRef) -> Identity {
    Identity(object.as_int().map(|id| id as u64).unwrap_or_else(|| {
        let mut hasher = DefaultHasher::new();
        object.py_repr().hash(&mut hasher);
        hasher.finish()
    }))
}

pub fn identities(list: ObjectRef) -> Vec<Identity> {
    list.items().into_iter().flatten().map(identity).collect()
}

pub fn unstorable(name: &str, kind: &str) -> String {
    format!(
        "`{name}` cannot be stored because of a value of type {kind}; state holds numbers, text, \
         dates, and lists, tuples, sets and dicts of those"
    )
}

/// The value of the state variable `name`, if it would be read back the same.
pub fn to_stored(name: &str, object: ObjectRef) -> Result<Value, String> {
    convert(object, true, 0).map_err(|kind| unstorable(name, &kind))
}

/// The value exactly, for a query.
pub fn to_exact(object: ObjectRef) -> Result<Value, String> {
    convert(object, true, 0)
        .map_err(|kind| format!("cannot filter or total a value of type {kind}"))
}

/// The value as an output shows it.
pub fn to_shown(object: ObjectRef) -> Result<Value, String> {
    convert(object, false, 0).map_err(|kind| format!("cannot show a value of type {kind}"))
}

/// What names a row that is not stored: the item itself, or its first text.
pub fn name_of(object: ObjectRef) -> Option<String> {
    if matches!(unstable::node(object), MontyNode::ClassInstance { .. }) {
        return None;
    }
    match to_shown(object).ok()? {
        row @ (Value::Map(_) | Value::List(_)) => crate::rows::name(&row).map(str::to_owned),
        value => Some(value.to_string()),
    }
}

/// Fails with the name of the type that does not fit.
fn convert(object: ObjectRef, exact: bool, depth: usize) -> Result<Value, String> {
    if depth > MAX_NESTING {
        return Err(format!(
            "{} nested more than {MAX_NESTING} deep",
            object.type_name()
        ));
    }
    let child = |id: &_| convert(unstable::child(object, *id), exact, depth + 1);
    let list = |ids: &[_]| {
        ids.iter()
            .map(child)
            .collect::<Result<_, _>>()
            .map(Value::List)
    };
    let map = |entries: &[(_, _)]| {
        let entries = entries
            .iter()
            .map(|(key, value)| Ok((child(key)?, child(value)?)));
        entries.collect::<Result<_, String>>().map(Value::Map)
    };
    let tag = |tag, value| {
        if exact {
            Value::tagged(tag, value)
        } else {
            value
        }
    };
    let clock = |hour: u8, minute: u8, second: u8, microsecond: u32| match (exact, second) {
        (true, _) => format!("{hour:02}:{minute:02}:{second:02}.{microsecond:06}"),
        (false, 0) => format!("{hour:02}:{minute:02}"),
        (false, _) => format!("{hour:02}:{minute:02}:{second:02}"),
    };
    let day = |year: i32, month: u8, day: u8| format!("{year:04}-{month:02}-{day:02}");
    Ok(match unstable::node(object) {
        MontyNode::None => Value::None,
        MontyNode::Bool(flag) => Value::Bool(*flag),
        MontyNode::Int(number) => Value::Int(*number),
        MontyNode::Float(number) if exact => Value::Float(*number),
        MontyNode::Float(number) => tidy(*number),
        MontyNode::String(text) => text.as_str().into(),
        MontyNode::BigInt(number) => tag("integer", number.to_string().into()),
        MontyNode::Decimal(text) if exact => Value::tagged("decimal", text.as_str()),
        MontyNode::Decimal(text) => text.parse().map_or(text.as_str().into(), Value::Float),
        MontyNode::List(ids) => list(ids)?,
        MontyNode::Tuple(ids) => tag("tuple", list(ids)?),
        MontyNode::Set(ids) => tag("set", list(ids)?),
        MontyNode::FrozenSet(ids) => tag("frozenset", list(ids)?),
        MontyNode::Dict(entries) => map(entries)?,
        MontyNode::Date(it) => Value::tagged("date", day(it.year, it.month, it.day)),
        MontyNode::DateTime(it) if it.offset_seconds.is_none() || !exact => {
            let time = clock(it.hour, it.minute, it.second, it.microsecond);
            tag(
                "datetime",
                format!("{} {time}", day(it.year, it.month, it.day)).into(),
            )
        }
        MontyNode::DateTime(_) => return Err("datetime with a time zone".to_owned()),
        MontyNode::Time(it) if it.offset_seconds.is_none() || !exact => tag(
            "time",
            clock(it.hour, it.minute, it.second, it.microsecond).into(),
        ),
        MontyNode::TimeDelta(it) if exact => {
            let parts = [it.days, it.seconds, it.microseconds].map(|part| Value::Int(part.into()));
            Value::tagged("timedelta", parts.to_vec())
        }
        MontyNode::Repr(text) if exact => {
            return Err(text
                .split(['(', ' '])
                .next()
                .unwrap_or_default()
                .replace('<', ""));
        }
        _ if exact || object.type_name() == UNKNOWN => return Err(object.type_name().to_owned()),
        MontyNode::TimeDelta(it) => {
            let hours = i64::from(it.days) * 24 + i64::from(it.seconds) / 3600;
            match it.seconds {
                0 => format!("{} days", it.days),
                seconds => format!("{hours}:{:02}:{:02}", seconds / 60 % 60, seconds % 60),
            }
            .into()
        }
        MontyNode::NamedTuple {
            field_names,
            values,
            ..
        } => {
            let values = values.iter().map(child).collect::<Result<Vec<_>, _>>()?;
            Value::record(field_names.iter().map(String::as_str).zip(values))
        }
        MontyNode::ClassInstance { attrs, .. } => map(attrs)?,
        _ => object.py_repr().into(),
    })
}

pub fn to_python(value: &Value) -> MontyObject {
    match value {
        Value::None => MontyObject::none(),
        Value::Bool(flag) => MontyObject::bool(*flag),
        Value::Int(number) => MontyObject::int(*number),
        Value::Float(number) => MontyObject::float(*number),
        Value::Text(text) => MontyObject::string(text),
        Value::List(items) => MontyObject::list(items.iter().map(to_python)),
        Value::Map(entries) => {
            MontyObject::dict(entries.iter().map(|(k, v)| (to_python(k), to_python(v))))
        }
        Value::Tagged(tag, inner) => {
            tagged_to_python(tag, inner).unwrap_or_else(|| to_python(inner))
        }
    }
}

fn tagged_to_python(tag: &str, inner: &Value) -> Option<MontyObject> {
    let items = inner.items().iter().map(to_python);
    let text = inner.as_text().unwrap_or_default();
    let fields: Vec<u32> = text
        .split(['-', ' ', ':', '.'])
        .filter_map(|it| it.parse().ok())
        .collect();
    Some(match (tag, &fields[..]) {
        ("tuple", _) => MontyObject::tuple(items),
        ("set", _) => MontyObject::set(items),
        ("frozenset", _) => MontyObject::frozenset(items),
        ("integer", _) => MontyObject::bigint(text.parse().ok()?),
        ("decimal", _) => MontyObject::decimal(text),
        ("date", &[year, month, day]) => MontyObject::date(MontyDate {
            year: year as i32,
            month: month as u8,
            day: day as u8,
        }),
        ("datetime", &[year, month, day, hour, minute, second, microsecond]) => {
            MontyObject::datetime(MontyDateTime {
                year: year as i32,
                month: month as u8,
                day: day as u8,
                hour: hour as u8,
                minute: minute as u8,
                second: second as u8,
                microsecond,
                offset_seconds: None,
                timezone_name: None,
            })
        }
        ("time", &[hour, minute]) => {
            return tagged_to_python(tag, &format!("{hour}:{minute}:0.0").into());
        }
        ("time", &[hour, minute, second, microsecond]) => MontyObject::time(MontyTime {
            hour: hour as u8,
            minute: minute as u8,
            second: second as u8,
            microsecond,
            offset_seconds: None,
            timezone_name: None,
            fold: 0,
        }),
        ("timedelta", _) => {
            let part = |at: usize| Some(inner.items().get(at)?.as_number()? as i32);
            MontyObject::timedelta(MontyTimeDelta {
                days: part(0)?,
                seconds: part(1)?,
                microseconds: part(2)?,
            })
        }
        _ => return None,
    })
}

/// A number without float noise, and as an integer if it is whole.
pub fn tidy(number: f64) -> Value {
    if number.fract() == 0.0 && number.abs() < 1e12 {
        return Value::Int(number as i64);
    }
    if number.abs() < 1e9 && (number * 100.0).round() / 100.0 == number {
        return Value::Float(number);
    }
    // What is left when nearly equal numbers cancel is tiny, and has only a few binary digits.
    if number.abs() < 1e-10 && number.to_bits().trailing_zeros() >= 44 {
        return Value::Int(0);
    }
    // A large sum of money keeps its cents.
    let text = match number.abs() < 1e9 {
        true => format!("{number:.*e}", SHOWN_DIGITS - 1),
        false => format!("{number:.3}"),
    };
    match text.parse::<f64>() {
        Ok(round) if round.fract() == 0.0 && round.abs() < 1e15 => Value::Int(round as i64),
        Ok(round) => Value::Float(round),
        Err(_) => Value::Float(number),
    }
}

/// Text in which numbers such as 0.30000000000000004 have lost their noise.
pub fn tidy_text(text: &str) -> String {
    if text.len() <= SHOWN_DIGITS || !text.contains('.') {
        return text.to_owned();
    }
    let is_numeral = |character: char| character.is_ascii_digit() || character == '.';
    let mut tidied = String::with_capacity(text.len());
    for piece in text.split_inclusive(|character| !is_numeral(character)) {
        let numeral = piece.trim_end_matches(|character: char| !character.is_ascii_digit());
        let short = numeral
            .parse::<f64>()
            .ok()
            .filter(|number| {
                numeral.len() > SHOWN_DIGITS + 3
                    && numeral.contains('.')
                    && number.to_string() == numeral
            })
            .map(|number| tidy(number).to_string())
            .filter(|short| short.len() < SHOWN_DIGITS - 1);
        tidied += short.as_deref().unwrap_or(numeral);
        tidied += &piece[numeral.len()..];
    }
    tidied
}
