//! Matches the arguments of a call to a function's parameters.

use diorama_sdk::tree::{Node, Role, Value};
use monty_types::unstable::{self, MontyNode};
use monty_types::{CallArgs, ObjectRef};

use super::{CONTROLS, Native};
use crate::values::{UNKNOWN, tidy_text, to_shown};

/// Other libraries' names for our parameters.
const SYNONYMS: &[(&str, &str)] = &[
    ("default", "value"),
    ("min_value", "min"),
    ("max_value", "max"),
    ("title", "label"),
    ("value", "fraction"),
    ("label", "title"),
    ("color", "fill"),
    ("color", "stroke"),
    ("color", "kind"),
    ("delta", "change"),
    ("expanded", "open"),
    ("clear_on_submit", "clear"),
];

/// Keywords that every control takes.
const COMMON: &[&str] = &["disabled", "required", "help"];

/// How the parameter of a function that takes any keyword starts.
const ANY: &str = "**";

pub struct Arguments<'a> {
    bound: Vec<(&'a str, ObjectRef<'a>)>,
}

impl<'a> Arguments<'a> {
    pub fn bind(native: &Native, given: &'a CallArgs) -> Result<Self, String> {
        let mut bound = Vec::new();
        let mut parameters = native
            .parameters
            .iter()
            .copied()
            .filter(|it| !it.starts_with(ANY))
            .peekable();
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
            match names.find(|name| {
                name.starts_with('_')
                    || native.parameters.contains(name)
                    || native.parameters.iter().any(|it| it.starts_with(ANY))
                    || (native.function.group == CONTROLS && COMMON.contains(name))
            }) {
                Some(name) if bound.iter().any(|(taken, _)| *taken == name) => {
                    return Err(format!("`{name}` is given twice"));
                }
                Some(name) => bound.push((name, object)),
                None => return Err(format!("there is no parameter `{name}`")),
            }
        }
        Ok(Self { bound })
    }

    pub fn objects(&self, name: &str) -> impl Iterator<Item = ObjectRef<'a>> {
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
                .ok_or_else(|| format!("`{name}` is missing"))?,
        )
    }

    pub fn label(&self, name: &str) -> Result<String, String> {
        Ok(match self.required(name)? {
            Value::Text(text) => tidy_text(&text),
            other => tidy_text(&other.to_string()),
        })
    }

    /// The argument as text, or [`Value::None`] if it was left out.
    pub fn text(&self, name: &str) -> Result<Value, String> {
        Ok(match self.optional(name)? {
            Value::None => Value::None,
            given => tidy_text(&given.to_string()).into(),
        })
    }

    /// The truth of an argument, unless it was left out or an error left it unknown.
    pub fn flag(&self, name: &str) -> Option<bool> {
        let object = self
            .objects(name)
            .next()
            .filter(|it| it.type_name() != UNKNOWN)?;
        Some(object.is_truthy())
    }

    /// The names and values of all arguments but the prelude's own.
    pub fn named(&self) -> impl Iterator<Item = Result<(&'a str, Value), String>> {
        let own = self.bound.iter().filter(|(name, _)| !name.starts_with('_'));
        own.map(|(name, object)| Ok((*name, to_shown(*object)?)))
    }

    /// A control with its label and the keywords that every control takes.
    pub fn control(&self, role: Role) -> Result<Node, String> {
        let node = Node::new(role, self.label("label")?).with("help", self.text("help")?);
        Ok(["disabled", "required"].iter().fold(node, |node, name| {
            node.with(name, self.flag(name).filter(|it| *it))
        }))
    }

    /// Like [`Self::initial`], as a value.
    pub fn initial_value(&self) -> Result<(Value, bool), String> {
        let (object, follows) = self.initial();
        Ok((object.map_or(Ok(Value::None), to_shown)?, follows))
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
