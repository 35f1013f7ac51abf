//! Plain data: what controls hold, outputs show and worlds store.

use std::fmt;

use serde_json::Value as Json;

/// A tree of plain data.
#[derive(Clone, Debug, Default)]
pub enum Value {
    #[default]
    None,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(String),
    List(Vec<Value>),
    /// Entries keep their order.
    Map(Vec<(Value, Value)>),
    /// A value with a name that says how to read it, such as `date` or `tuple`.
    Tagged(String, Box<Value>),
}

impl Value {
    /// The deepest nesting that may cross to or from a plugin. It keeps every recursive walk, and
    /// the stored encoding, clear of the stack's limit.
    pub const MAX_DEPTH: usize = 32;

    pub fn tagged(tag: &str, value: impl Into<Self>) -> Self {
        Self::Tagged(tag.to_owned(), Box::new(value.into()))
    }

    /// A map with text keys.
    pub fn record<'a>(fields: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        let entries = fields.into_iter().map(|(name, value)| (name.into(), value));
        Self::Map(entries.collect())
    }

    /// The value under any tags.
    pub fn untagged(&self) -> &Self {
        match self {
            Self::Tagged(_, inner) => inner.untagged(),
            plain => plain,
        }
    }

    pub fn as_number(&self) -> Option<f64> {
        match self {
            Self::Int(number) => Some(*number as f64),
            Self::Float(number) => Some(*number),
            _ => None,
        }
    }

    pub fn as_text(&self) -> Option<&str> {
        match self.untagged() {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn is_true(&self) -> bool {
        matches!(self, Self::Bool(true))
    }

    /// The entries of a map, and none for anything else.
    pub fn entries(&self) -> &[(Self, Self)] {
        match self {
            Self::Map(entries) => entries,
            _ => &[],
        }
    }

    /// Replaces or adds the entry of a map under a text key. Anything else becomes a map first.
    pub fn set_field(&mut self, name: &str, value: Self) {
        let Self::Map(entries) = self else {
            return *self = Self::record([(name, value)]);
        };
        match entries
            .iter_mut()
            .find(|(key, _)| key.as_text() == Some(name))
        {
            Some((_, old)) => *old = value,
            None => entries.push((name.into(), value)),
        }
    }

    /// What a person would call a row: its first text, or else all of it.
    pub fn title(&self) -> &Self {
        let mut parts = self.entries().iter().map(|(_, it)| it).chain(self.items());
        parts
            .find(|it| matches!(it, Self::Text(text) if !text.is_empty()))
            .unwrap_or(self)
    }

    /// This value and all inside it, keys too.
    pub fn walk(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let value = pending.pop()?.untagged();
            pending.extend(value.items().iter().rev());
            pending.extend(
                value
                    .entries()
                    .iter()
                    .flat_map(|(key, value)| [key, value])
                    .rev(),
            );
            Some(value)
        })
    }

    /// The items of a list, and none for anything else.
    pub fn items(&self) -> &[Self] {
        match self.untagged() {
            Self::List(items) => items,
            _ => &[],
        }
    }

    /// The entry of a map under a text key, or [`Value::None`].
    pub fn field(&self, name: &str) -> &Self {
        self.get(name).unwrap_or(&Self::None)
    }

    /// The entry of a map under a text key, if there is one.
    pub fn get(&self, name: &str) -> Option<&Self> {
        let mut entries = self.entries().iter();
        let entry = entries.find(|(key, _)| matches!(key, Self::Text(key) if key == name));
        entry.map(|(_, value)| value)
    }

    pub fn from_json(json: &Json) -> Self {
        match json {
            Json::Null => Self::None,
            Json::Bool(flag) => Self::Bool(*flag),
            // As a float it would lose digits.
            Json::Number(number) if number.is_u64() && !number.is_i64() => {
                number.to_string().into()
            }
            Json::Number(number) => number.as_i64().map_or(number.as_f64().into(), Self::Int),
            Json::String(text) => text.as_str().into(),
            Json::Array(items) => Self::List(items.iter().map(Self::from_json).collect()),
            Json::Object(fields) => Self::record(
                fields
                    .iter()
                    .map(|(name, it)| (name.as_str(), Self::from_json(it))),
            ),
        }
    }

    /// The value as outside programs read it. Tags are dropped, and lists end after `page` items.
    pub fn to_json(&self, page: usize) -> Json {
        match self {
            Self::None => Json::Null,
            Self::Bool(flag) => (*flag).into(),
            Self::Int(number) => (*number).into(),
            Self::Float(number) if number.is_finite() => (*number).into(),
            Self::Float(_) | Self::Text(_) => self.to_string().into(),
            Self::List(items) => items
                .iter()
                .take(page)
                .map(|item| item.to_json(page))
                .collect(),
            Self::Map(entries) => entries
                .iter()
                .map(|(key, value)| (key.to_string(), value.to_json(page)))
                .collect(),
            Self::Tagged(_, inner) => inner.to_json(page),
        }
    }
}

/// Two values are equal when they would be stored alike: `1` is not `1.0`, and NaN is NaN.
impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::None, Self::None) => true,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Float(a), Self::Float(b)) => {
                a.to_bits() == b.to_bits() || (a.is_nan() && b.is_nan())
            }
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::List(a), Self::List(b)) => a == b,
            (Self::Map(a), Self::Map(b)) => a == b,
            (Self::Tagged(tag_a, a), Self::Tagged(tag_b, b)) => tag_a == tag_b && a == b,
            _ => false,
        }
    }
}

/// The value as a person would write it.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => Ok(()),
            Self::Bool(flag) => write!(f, "{flag}"),
            Self::Int(number) => write!(f, "{number}"),
            Self::Float(number) if *number != 0.0 && !(1e-7..1e18).contains(&number.abs()) => {
                write!(f, "{number:e}")
            }
            Self::Float(number) => write!(f, "{number}"),
            Self::Text(text) => f.write_str(text),
            Self::List(items) => {
                let items: Vec<_> = items.iter().map(Self::to_string).collect();
                f.write_str(&items.join(", "))
            }
            Self::Map(entries) => {
                let entries: Vec<_> = entries.iter().map(|(k, v)| format!("{k}: {v}")).collect();
                f.write_str(&entries.join(", "))
            }
            Self::Tagged(tag, inner) => match (tag.as_str(), inner.as_text()) {
                ("datetime" | "time", Some(text)) => {
                    let text = text.strip_suffix(".000000").unwrap_or(text);
                    let has_seconds = text.matches(':').count() == 2;
                    f.write_str(
                        text.strip_suffix(":00")
                            .filter(|_| has_seconds)
                            .unwrap_or(text),
                    )
                }
                _ => inner.fmt(f),
            },
        }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<Vec<Value>> for Value {
    fn from(items: Vec<Value>) -> Self {
        Self::List(items)
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Bool(flag)
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Float(number)
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::Int(count as i64)
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::None, Into::into)
    }
}
