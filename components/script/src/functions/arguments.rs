//! Matches the arguments of a call to a function's parameters.

use diorama_sdk::tree::Value;
use monty_types::unstable::{self, MontyNode};
use monty_types::{CallArgs, ObjectRef};

use super::Function;
use crate::values::{UNKNOWN, tidy_text, to_shown};

/// Other libraries' names for our parameters.
const SYNONYMS: &[(&str, &str)] = &[
    ("default", "value"),
    ("min_value", "min"),
    ("max_value", "max"),
    ("title", "label"),
    ("value", "fraction"),
];

pub struct Arguments<'a> {
    bound: Vec<(&'a str, ObjectRef<'a>)>,
}

impl<'a> Arguments<'a> {
    pub fn bind(function: &Function, given: &'a CallArgs) -> Result<Self, String> {
        let mut bound = Vec::new();
        let mut parameters = function.parameters().peekable();
        for object in given.args() {
            let rest = parameters.peek().copied().filter(|it| it.starts_with('*'));
            let name = rest
                .or_else(|| parameters.next())
                .ok_or("too many arguments")?;
            bound.push((name, object));
        }
        for (name, object) in given.kwargs() {
            let name = name.as_str().unwrap_or_default();
            let synonyms = SYNONYMS
                .iter()
                .filter(|(other, _)| *other == name)
                .map(|(_, ours)| *ours);
            let mut names = std::iter::once(name).chain(synonyms);
            match names
                .find(|name| name.starts_with('_') || function.parameters().any(|it| it == *name))
            {
                Some(name) if bound.iter().any(|(taken, _)| *taken == name) => {
                    return Err(format!("`{name}` is given twice"));
                }
                Some(name) => bound.push((name, object)),
                None => return Err(format!("there is no parameter `{name}`")),
            }
        }
        Ok(Self { bound })
    }

    fn objects(&self, name: &str) -> impl Iterator<Item = ObjectRef<'a>> {
        self.bound
            .iter()
            .filter(move |(it, _)| *it == name)
            .map(|(_, object)| *object)
    }

    pub fn has(&self, name: &str) -> bool {
        self.objects(name).next().is_some()
    }

    pub fn all(&self, name: &str) -> Result<Vec<Value>, String> {
        self.objects(name).map(to_shown).collect()
    }

    /// The argument, or [`Value::None`] if it was left out.
    pub fn optional(&self, name: &str) -> Result<Value, String> {
        self.objects(name).next().map_or(Ok(Value::None), to_shown)
    }

    pub fn required(&self, name: &str) -> Result<Value, String> {
        to_shown(
            self.objects(name)
                .next()
                .ok_or(format!("`{name}` is missing"))?,
        )
    }

    pub fn label(&self, name: &str) -> Result<String, String> {
        Ok(tidy_text(&self.required(name)?.to_string()))
    }

    /// A number exactly as the program gave it.
    pub fn number(&self, name: &str) -> Result<Option<Value>, String> {
        let object = match name {
            "value" => self.initial().0,
            _ => self.objects(name).next(),
        };
        let Some(object) = object else {
            return Ok(None);
        };
        let number = match unstable::node(object) {
            MontyNode::None => return Ok(None),
            MontyNode::Int(whole) => Some(Value::Int(*whole)),
            MontyNode::Float(real) => Some(Value::Float(*real)),
            MontyNode::String(text) if text.is_empty() => return Ok(None),
            MontyNode::String(text) | MontyNode::Decimal(text) => text
                .parse()
                .map(Value::Int)
                .or(text.parse().map(Value::Float))
                .ok(),
            _ => None,
        };
        match number.filter(|it| it.as_number().is_some_and(f64::is_finite)) {
            Some(number) => Ok(Some(number)),
            None => Err(format!(
                "`{name}` must be a number, not {}",
                to_shown(object)?
            )),
        }
    }

    /// An input's `value`, and whether it comes from state: the translation passes such a value as
    /// `(..., value)`. One that an error left unknown counts as left out, so the input still shows.
    pub fn initial(&self) -> (Option<ObjectRef<'a>>, bool) {
        let object = self.objects("value").next();
        let (object, follows) = match object.and_then(|it| it.items()).as_deref() {
            Some([mark, value]) if matches!(unstable::node(*mark), MontyNode::Ellipsis) => {
                (Some(*value), true)
            }
            _ => (object, false),
        };
        match object {
            Some(unknown) if unknown.type_name() == UNKNOWN => (None, false),
            object => (object, follows),
        }
    }
}
