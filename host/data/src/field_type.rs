//! The type that a list's field has, which imported values take on where nothing is lost.

use diorama_tree::Value;
use jiff::civil::Time;

use crate::date;
use crate::number::is_whole;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum FieldType {
    Text,
    Bool,
    Int,
    Float,
    Decimal,
    Date,
    DateTime,
    List,
    /// Mixed, without values, or of a type that files do not have.
    Other,
}

impl FieldType {
    pub fn of<'a>(values: impl Iterator<Item = &'a Value>) -> Self {
        let mut found = None;
        let mut has_empty_text = false;
        for value in values {
            let this = match value {
                Value::None => continue,
                // Programs leave "" in fields of any type.
                Value::Text(text) if text.is_empty() => {
                    has_empty_text = true;
                    continue;
                }
                Value::Text(_) => Self::Text,
                Value::Bool(_) => Self::Bool,
                Value::Int(_) => Self::Int,
                Value::Float(_) => Self::Float,
                Value::List(_) => Self::List,
                Value::Tagged(tag, _) if tag == "decimal" => Self::Decimal,
                Value::Tagged(tag, _) if tag == "date" => Self::Date,
                Value::Tagged(tag, _) if tag == "datetime" => Self::DateTime,
                Value::Tagged(..) | Value::Map(_) => Self::Other,
            };
            found = Some(match (found.unwrap_or(this), this) {
                (Self::Int, wider @ (Self::Float | Self::Decimal))
                | (wider @ (Self::Float | Self::Decimal), Self::Int) => wider,
                (known, _) if known == this => this,
                _ => return Self::Other,
            });
        }
        found.unwrap_or(if has_empty_text {
            Self::Text
        } else {
            Self::Other
        })
    }

    /// What a row gets when the file lacks the field.
    pub fn neutral(self) -> Value {
        match self {
            Self::Text => "".into(),
            Self::Bool => Value::Bool(false),
            Self::Int => Value::Int(0),
            Self::Float => Value::Float(0.0),
            Self::Decimal => Value::tagged("decimal", "0"),
            Self::List => Value::List(Vec::new()),
            Self::Date | Self::DateTime | Self::Other => Value::None,
        }
    }

    pub fn refuses(self, cell: &Value) -> bool {
        match (self, cell) {
            (Self::Bool, Value::Text(_)) => true,
            (Self::Int | Self::Float | Self::Decimal, Value::Text(text)) => {
                text.parse::<f64>().is_err()
            }
            _ => false,
        }
    }

    pub fn plural(self) -> &'static str {
        if self == Self::Bool {
            "true or false"
        } else {
            "numbers"
        }
    }

    /// The value in this type, or as it is if that would change its meaning.
    pub fn adopt(self, value: &Value) -> Value {
        self.convert(value).unwrap_or_else(|| value.clone())
    }

    fn convert(self, value: &Value) -> Option<Value> {
        Some(match (self, value) {
            (Self::Other, _) | (_, Value::List(_) | Value::Map(_)) => return None,
            (Self::Text, Value::Tagged(tag, text)) if tag == "datetime" => {
                date::shorten(text.as_text()?).into()
            }
            (Self::Text, _) => value.to_string().into(),
            (_, Value::Text(text)) if text.is_empty() => Value::None,
            (Self::Bool, Value::Int(flag @ (0 | 1))) => Value::Bool(*flag == 1),
            (Self::Bool, Value::Text(text)) => Value::Bool(match text.to_lowercase().as_str() {
                "yes" | "y" | "true" | "x" | "on" => true,
                "no" | "n" | "false" | "off" => false,
                _ => return None,
            }),
            (Self::Int, Value::Float(number)) if is_whole(*number) => Value::Int(*number as i64),
            (Self::Float, Value::Int(number)) if is_whole(*number as f64) => {
                Value::Float(*number as f64)
            }
            (Self::Decimal, Value::Int(_) | Value::Float(_)) => {
                Value::tagged("decimal", value.to_string())
            }
            // Only text that the number would print as, so that `007` keeps its zeros.
            (Self::Int | Self::Float, Value::Text(text)) => {
                let whole = text.parse().map(Value::Int);
                let number = whole.or_else(|_| text.parse().map(Value::Float)).ok()?;
                let is_faithful = number.to_string() == *text && number.as_number()?.is_finite();
                self.adopt(is_faithful.then_some(&number)?)
            }
            (Self::Date | Self::DateTime, _) => {
                let (moment, _) = date::parse_iso(value.as_text()?)?;
                let with_time = self == Self::DateTime || moment.time() != Time::midnight();
                date::to_value(moment, with_time)
            }
            _ => return None,
        })
    }
}
