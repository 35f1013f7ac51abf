//! Actions on controls, and the checks that every one passes before a program sees it.

use std::num::IntErrorKind::{NegOverflow, PosOverflow};

use crate::{Node, NodeId, Role, Value};

/// The controls that a refusal lists, so that its reader can try again.
const LISTED_CONTROLS: usize = 12;

/// Something done to a control.
#[derive(Clone, Debug, PartialEq)]
pub struct Action {
    pub target: NodeId,
    /// The new value of an input, or `None` to press a button.
    pub value: Option<Value>,
}

/// Why an action does not fit the tree.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("no control has the id or label `{target}`; {hint}")]
    Unknown { target: String, hint: String },
    #[error("several controls are labelled `{label}`; use one of the ids {ids}")]
    Ambiguous { label: String, ids: String },
    #[error("`{0}` is a button: it can be clicked, not set")]
    NotAnInput(String),
    #[error("`{0}` is an input: it can be set, not clicked")]
    NotAButton(String),
    #[error("`{label}` takes {expected}, not `{given}`")]
    BadValue {
        label: String,
        expected: String,
        given: String,
    },
}

impl Action {
    pub fn click(target: NodeId) -> Self {
        Self {
            target,
            value: None,
        }
    }

    pub fn set(target: NodeId, value: Value) -> Self {
        Self {
            target,
            value: Some(value),
        }
    }
}

impl Node {
    pub fn controls(&self) -> impl Iterator<Item = &Self> {
        self.walk()
            .filter(|node| node.role().is_some_and(Role::is_control))
    }

    /// The control with this id or, failing that, this exact label. Where an input and a button
    /// share the label, `is_click` says which is meant.
    pub fn control(&self, target: &str, is_click: bool) -> Result<&Self, Refusal> {
        if let Some(node) = self.controls().find(|node| node.id.0 == target) {
            return Ok(node);
        }
        let mut labelled: Vec<_> = self
            .controls()
            .filter(|node| node.label == target)
            .collect();
        if labelled
            .iter()
            .any(|node| node.is(Role::Button) == is_click)
        {
            labelled.retain(|node| node.is(Role::Button) == is_click);
        }
        match labelled[..] {
            [node] => Ok(node),
            [] => Err(Refusal::Unknown {
                target: target.to_owned(),
                hint: match id_list(self.controls()) {
                    ids if ids.is_empty() => "this world shows no controls".to_owned(),
                    ids => format!("the ids are {ids}"),
                },
            }),
            _ => Err(Refusal::Ambiguous {
                label: target.to_owned(),
                ids: id_list(labelled.into_iter()),
            }),
        }
    }

    /// The action on this control, with its value in the form that the control holds. A value may
    /// be given as the text that a person would type.
    pub fn action(&self, value: Option<&Value>) -> Result<Action, Refusal> {
        let name = || match self.label.as_str() {
            "" => self.id.0.clone(),
            label => label.to_owned(),
        };
        match (self.is(Role::Button), value) {
            (true, None) => Ok(Action::click(self.id.clone())),
            (true, Some(_)) => Err(Refusal::NotAnInput(name())),
            (false, None) => Err(Refusal::NotAButton(name())),
            (false, Some(value)) => match self.read(&value.to_string()) {
                Ok(value) => Ok(Action::set(self.id.clone(), value)),
                Err(expected) => Err(Refusal::BadValue {
                    label: name(),
                    expected,
                    given: value.to_string(),
                }),
            },
        }
    }

    /// Reads typed text as this input's value, or says what was expected.
    fn read(&self, typed: &str) -> Result<Value, String> {
        let trimmed = typed.trim();
        match self.role() {
            Some(Role::NumberInput | Role::Slider) => self.read_number(trimmed),
            Some(Role::Checkbox) => match trimmed.to_lowercase().as_str() {
                "true" | "yes" | "on" | "1" => Ok(Value::Bool(true)),
                "false" | "no" | "off" | "0" => Ok(Value::Bool(false)),
                _ => Err("true or false".to_owned()),
            },
            Some(Role::Select) => self.read_option(typed),
            Some(Role::DateInput) => match jiff::civil::Date::strptime("%Y-%m-%d", trimmed) {
                Ok(date) if date.year() >= 1000 => Ok(date.to_string().into()),
                _ => Err("a date as YYYY-MM-DD".to_owned()),
            },
            _ => Ok(typed.into()),
        }
    }

    fn read_number(&self, typed: &str) -> Result<Value, String> {
        let typed = typed.replace('\u{2212}', "-");
        let value = match (typed.parse::<i64>(), typed.parse::<f64>()) {
            (Ok(whole), _) => Value::Int(whole),
            (Err(error), _)
                if matches!(error.kind(), PosOverflow | NegOverflow)
                    && !typed.contains(['.', 'e', 'E']) =>
            {
                return Err("a number of at most 18 digits, or one with an exponent".to_owned());
            }
            (_, Ok(real)) if real.fract() == 0.0 && real.abs() < 1e15 => Value::Int(real as i64),
            (_, Ok(real)) if real.is_finite() => Value::Float(real),
            // 1,250 is a thousand and more in one country and a fraction in the next.
            _ if typed.contains(',') => {
                return Err("a number with a point for decimals and no commas".to_owned());
            }
            _ => return Err("a number".to_owned()),
        };
        let number = value.as_number();
        let (min, max) = (self.property("min"), self.property("max"));
        let too_low = min.as_number().is_some_and(|min| number < Some(min));
        let too_high = max.as_number().is_some_and(|max| number > Some(max));
        if too_low || too_high {
            return Err(match (min, max) {
                (min, Value::None) => format!("a number of at least {min}"),
                (Value::None, max) => format!("a number of at most {max}"),
                (min, max) => format!("a number from {min} to {max}"),
            });
        }
        let counts = self.is(Role::Slider) && matches!(self.property("step"), Value::Int(_));
        if counts && matches!(value, Value::Float(_)) {
            return Err("a whole number".to_owned());
        }
        Ok(value)
    }

    fn read_option(&self, typed: &str) -> Result<Value, String> {
        let options = self.property("options").items();
        if let Some(exact) = options.iter().find(|option| option.to_string() == typed) {
            return Ok(exact.clone());
        }
        let folded = typed.trim().to_lowercase();
        let mut alike = options
            .iter()
            .filter(|option| option.to_string().to_lowercase() == folded);
        match (alike.next(), alike.next()) {
            (Some(option), None) => Ok(option.clone()),
            _ => Err(format!("one of [{}]", self.property("options"))),
        }
    }
}

fn id_list<'a>(nodes: impl Iterator<Item = &'a Node>) -> String {
    let mut ids: Vec<_> = nodes
        .take(LISTED_CONTROLS + 1)
        .map(|node| format!("`{}`", node.id))
        .collect();
    if let Some(more) = ids.get_mut(LISTED_CONTROLS) {
        *more = "and more".to_owned();
    }
    ids.join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn typed(node: &Node, text: &str) -> Result<Value, String> {
        match node.action(Some(&text.into())) {
            Ok(action) => Ok(action.value.unwrap()),
            Err(refusal) => Err(refusal.to_string()),
        }
    }

    #[test]
    fn numbers_are_read_as_typed_and_commas_are_not_guessed_at() {
        let node = Node::new(Role::NumberInput, "Price");
        assert_eq!(typed(&node, " 12 "), Ok(Value::Int(12)));
        assert_eq!(typed(&node, "12.0"), Ok(Value::Int(12)));
        assert_eq!(typed(&node, "−.5"), Ok(Value::Float(-0.5)));
        assert!(typed(&node, "1,250").unwrap_err().contains("no commas"));
        assert!(
            typed(&node, "nan")
                .unwrap_err()
                .contains("`Price` takes a number")
        );
    }

    #[test]
    fn a_slider_refuses_what_it_cannot_show() {
        let node = Node::new(Role::Slider, "People")
            .with("min", Value::Int(1))
            .with("max", Value::Int(9))
            .with("step", Value::Int(1));
        assert!(typed(&node, "10").unwrap_err().contains("from 1 to 9"));
        assert!(typed(&node, "2.5").unwrap_err().contains("whole number"));
    }

    #[test]
    fn an_option_is_found_whatever_its_case() {
        let node =
            Node::new(Role::Select, "Size").with("options", vec!["Big".into(), Value::Int(2)]);
        assert_eq!(typed(&node, "big"), Ok("Big".into()));
        assert_eq!(typed(&node, "2"), Ok(Value::Int(2)));
        assert!(typed(&node, "small").unwrap_err().contains("[Big, 2]"));
    }

    #[test]
    fn a_date_must_exist_and_put_its_year_first() {
        let node = Node::new(Role::DateInput, "Day");
        assert_eq!(typed(&node, "2027-3-1"), Ok("2027-03-01".into()));
        for bad in ["2027-02-30", "01/02/2027", "01-02-27"] {
            assert!(typed(&node, bad).unwrap_err().contains("YYYY-MM-DD"));
        }
    }
}
