//! Actions on controls, and the checks that every one passes before a program sees it.

use crate::{CanvasEvent, Node, NodeId, Role, TableAction, Value};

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
    #[error("`{0}` can be clicked, not set")]
    NotAnInput(String),
    #[error("`{0}` can be set, not clicked")]
    NotAButton(String),
    #[error("`{label}` is behind the dialog `{dialog}`; clicking a dialog closes it")]
    Covered { label: String, dialog: String },
    #[error("`{0}` is disabled")]
    Disabled(String),
    #[error("`{label}` cannot be pressed yet: {problems}")]
    Incomplete { label: String, problems: String },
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
    /// The inputs and buttons.
    pub fn controls(&self) -> impl Iterator<Item = &Self> {
        self.walk()
            .filter(|node| node.role().is_some_and(Role::is_control))
    }

    fn targets(&self) -> impl Iterator<Item = &Self> {
        self.walk()
            .filter(|node| node.role().is_some_and(Role::is_target))
    }

    /// What has this id or, failing that, this exact label, and can be acted on. A table also
    /// answers to the name of its list. Where several share the label, `is_click` says which is meant.
    pub fn control(&self, target: &str, is_click: bool) -> Result<&Self, Refusal> {
        let dialog = self
            .walk()
            .filter(|it| it.is(Role::Dialog) && it.property("open").is_true())
            .last();
        match dialog.map(|dialog| (dialog, dialog.target(target, is_click))) {
            Some((dialog, Err(Refusal::Unknown { .. }))) => match self.target(target, is_click)? {
                timer if timer.is(Role::Timer) => Ok(timer),
                covered => Err(Refusal::Covered {
                    label: covered.name().to_owned(),
                    dialog: dialog.label.clone(),
                }),
            },
            Some((_, found)) => found,
            None => self.target(target, is_click),
        }
    }

    fn target(&self, target: &str, is_click: bool) -> Result<&Self, Refusal> {
        if let Some(node) = self.targets().find(|node| node.id.0 == target) {
            return Ok(node);
        }
        let is_named =
            |node: &&Self| node.label == target || node.property("list").as_text() == Some(target);
        let mut labelled: Vec<_> = self.targets().filter(is_named).collect();
        let fits = |node: &&Self| match is_click {
            true => node.is(Role::Button),
            false => node.role().is_some_and(Role::is_input),
        };
        if labelled.iter().any(fits) {
            labelled.retain(fits);
        } else if labelled.iter().any(|node| !node.is(Role::Button)) && !is_click {
            labelled.retain(|node| !node.is(Role::Button));
        }
        match labelled[..] {
            [node] => Ok(node),
            [] => Err(Refusal::Unknown {
                target: target.to_owned(),
                hint: match id_list(self.targets()) {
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

    pub fn is_disabled(&self) -> bool {
        self.property("disabled").is_true()
    }

    /// The action on this control, with its value in the form that the control holds. A value may
    /// be given as the text that a person would type.
    pub fn action(&self, value: Option<&Value>) -> Result<Action, Refusal> {
        let label = || self.name().to_owned();
        if self.is_disabled() {
            return Err(Refusal::Disabled(label()));
        }
        let problems: Vec<_> = self
            .property("problems")
            .items()
            .iter()
            .map(Value::to_string)
            .collect();
        let read = match (self.role(), value) {
            (Some(Role::Button), None) if !problems.is_empty() => {
                return Err(Refusal::Incomplete {
                    label: label(),
                    problems: problems.join("; "),
                });
            }
            (Some(Role::Button | Role::Dialog), None) => return Ok(Action::click(self.id.clone())),
            (Some(Role::Button | Role::Dialog), Some(_)) => {
                return Err(Refusal::NotAnInput(label()));
            }
            (Some(Role::Timer), None) => Ok(self.property("seconds").clone()),
            (_, None) => return Err(Refusal::NotAButton(label())),
            (Some(Role::Table), Some(value)) => TableAction::read(self, value).map(Value::from),
            (Some(role), Some(value)) if role.is_scene() => CanvasEvent::read(value)
                .and_then(|it| it.on(self))
                .map(Value::from),
            (_, Some(value)) => self.read(value),
        };
        match read {
            Ok(value) => Ok(Action::set(self.id.clone(), value)),
            Err(expected) => Err(Refusal::BadValue {
                label: label(),
                expected,
                given: value.map(Value::to_string).unwrap_or_default(),
            }),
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
