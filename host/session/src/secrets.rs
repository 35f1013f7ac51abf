//! What is typed into password inputs. It lives only in memory, reaches only the surface, and is
//! kept out of what the surface returns.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use diorama_tree::{
    Action, Change, Content, Fault, Node, NodeId, Operation, Role, Row, Slot, State, Value,
};

const PREFIX: &str = "secret/";
const MASK: &str = "••••";

/// A shorter password is part of too many words, and is looked for only as a whole text.
const MIN_PART: usize = 4;

#[derive(Clone, Default)]
pub struct Secrets(BTreeMap<String, String>);

/// The passwords that must not be seen. One that the program itself spells out is no secret.
struct Guard<'a>(Vec<&'a str>);

/// Where a password stands in a text, in any case and not as a part of a longer word. A PIN does
/// not count as a part of a date either.
fn places(secret: &str, text: &str) -> Vec<usize> {
    let is_pin = secret.bytes().all(|it| it.is_ascii_digit());
    let is_joined = |beside: Option<char>| {
        beside.is_some_and(|it| it.is_alphanumeric() || (is_pin && "-/".contains(it)))
    };
    let counts = |at: &usize| match secret.len() < MIN_PART {
        true => text == secret,
        false => {
            !is_joined(text[..*at].chars().last())
                && !is_joined(text[at + secret.len()..].chars().next())
        }
    };
    let folded = text.to_ascii_lowercase();
    folded
        .match_indices(&secret.to_ascii_lowercase())
        .map(|(at, _)| at)
        .filter(counts)
        .collect()
}

impl Guard<'_> {
    fn is_number(&self, value: &Value) -> bool {
        value.as_number().is_some()
            && self
                .0
                .iter()
                .any(|secret| secret.len() >= MIN_PART && **secret == value.to_string())
    }

    fn is_in(&self, value: &Value) -> bool {
        let is_in_text = |text| self.0.iter().any(|secret| !places(secret, text).is_empty());
        value
            .walk()
            .any(|part| self.is_number(part) || part.as_text().is_some_and(is_in_text))
    }

    fn mask_text(&self, text: &mut String) {
        for secret in &self.0 {
            for at in places(secret, text).into_iter().rev() {
                text.replace_range(at..at + secret.len(), MASK);
            }
        }
    }

    fn mask(&self, value: &mut Value) {
        match value {
            Value::Text(text) => self.mask_text(text),
            Value::List(items) => items.iter_mut().for_each(|it| self.mask(it)),
            Value::Map(entries) => entries
                .iter_mut()
                .flat_map(|(key, it)| [key, it])
                .for_each(|it| self.mask(it)),
            Value::Tagged(_, inner) => self.mask(inner),
            _ => {}
        }
    }
}

impl Secrets {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn set(&mut self, input: &NodeId, typed: String) {
        self.0.insert(format!("{PREFIX}{input}"), typed);
        self.0.retain(|_, typed| !typed.is_empty());
    }

    fn guard(&self, program: &str) -> Guard<'_> {
        let is_literal = |secret: &str| match secret.len() >= MIN_PART {
            true => program.contains(secret),
            false => ['"', '\'']
                .iter()
                .any(|quote| program.contains(&format!("{quote}{secret}{quote}"))),
        };
        Guard(
            self.0
                .values()
                .map(|it| it.trim())
                .filter(|it| !it.is_empty() && !is_literal(it))
                .collect(),
        )
    }

    /// The state as a surface is given it.
    pub fn added_to<'a>(&self, state: &'a State) -> Cow<'a, State> {
        let mut state = Cow::Borrowed(state);
        for (name, typed) in &self.0 {
            state
                .to_mut()
                .0
                .insert(name.clone(), Slot::Single(typed.as_str().into()));
        }
        state
    }

    /// The secrets that are left after `changes`, which lose all trace of them. Fails if a variable
    /// would hold one, since masking it there would lose it in silence.
    pub fn after(&self, changes: &mut Vec<Change>, program: &str) -> Result<Self, Fault> {
        let mut left = self.clone();
        for cleared in changes.extract_if(.., |change| change.name.starts_with(PREFIX)) {
            left.0.remove(&cleared.name);
        }
        let guard = self.guard(program);
        for Change { name, operation } in changes.iter_mut().filter(|_| !guard.0.is_empty()) {
            let is_leak = match operation {
                Operation::Put(value) if name.contains('/') => {
                    guard.mask(value);
                    false
                }
                Operation::Put(value) => guard.is_in(value),
                Operation::InsertRow(_, row) | Operation::UpdateRow(row) => guard.is_in(&row.value),
                _ => false,
            };
            if is_leak {
                return Err(Fault::new(format!(
                    "`{name}` would keep what was typed as a password, and a world's file never holds that; store only whether it was right"
                )));
            }
        }
        Ok(left)
    }

    pub fn hide_in_text(&self, mut text: String, program: &str) -> String {
        self.guard(program).mask_text(&mut text);
        text
    }

    pub fn hide_in_action(&self, mut action: Action, program: &str) -> Action {
        action
            .value
            .iter_mut()
            .for_each(|value| self.guard(program).mask(value));
        action
    }

    pub fn hide_in(&self, tree: &mut Node, program: &str) {
        let guard = self.guard(program);
        if guard.0.is_empty() {
            return;
        }
        tree.visit(&mut |node| {
            guard.mask_text(&mut node.label);
            guard.mask_text(&mut node.id.0);
            guard.mask(&mut node.value);
            if node.is(Role::Metric) && guard.is_number(&node.value) {
                node.value = MASK.into();
            }
            node.properties
                .iter_mut()
                .for_each(|(_, value)| guard.mask(value));
            if node.rows().iter().any(|row| guard.is_in(&row.value)) {
                let mut rows: Vec<Row> = node.rows().to_vec();
                rows.iter_mut()
                    .for_each(|row| guard.mask(Arc::make_mut(&mut row.value)));
                node.content = Content::Rows(rows.into());
            }
        });
    }
}
