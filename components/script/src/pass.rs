//! One run of a program, from the side of the functions that it calls.

use std::collections::BTreeSet;

use diorama_sdk::tree::{Action, Change, Fault, Node, Operation, RowId, State, Value};
use monty_types::{CallArgs, MontyObject, ObjectRef};

use crate::functions::Function;
use crate::page::Page;
use crate::shown::Shown;
use crate::values::{self, UNKNOWN};
use crate::variables::Variables;

/// The start of the name under which an input's value is stored.
const INPUT: &str = "input/";

/// The start of the name under which an input remembers the value that state last gave it.
const GIVEN: &str = "given/";

/// How a call ends when it returns no value.
pub enum Interruption {
    /// With a Python exception, which the program may catch.
    Raise(String),
    /// With the end of the pass.
    Stop(Fault),
}

impl From<String> for Interruption {
    fn from(message: String) -> Self {
        Self::Raise(message)
    }
}

pub struct Pass<'a> {
    pub page: Page,
    state: &'a State,
    action: Option<&'a Action>,
    /// Once the acted control is drawn: the stored rows that it belongs to.
    acted_rows: Option<Vec<(String, RowId)>>,
    variables: Variables<'a>,
    shown: Shown<'a>,
    input_changes: Vec<Change>,
    errors: BTreeSet<(u32, String)>,
    writers: BTreeSet<u32>,
}

/// What a pass found.
pub struct Report {
    pub tree: Node,
    /// Changes that are not the program's own: inputs, fixed initial values, what a block showed.
    pub bookkeeping: Vec<Change>,
    /// What the program did to the wanted variables.
    pub writes: Vec<Change>,
    pub acted_rows: Vec<(String, RowId)>,
    pub controls_in_block: Vec<Node>,
    /// The statements that changed a watched variable.
    pub writers: BTreeSet<u32>,
}

impl<'a> Pass<'a> {
    pub fn new(state: &'a State, action: Option<&'a Action>) -> Self {
        Self {
            page: Page::new(),
            state,
            action,
            acted_rows: None,
            variables: Variables::new(state),
            shown: Shown::new(state, action.is_some()),
            input_changes: Vec::new(),
            errors: BTreeSet::new(),
            writers: BTreeSet::new(),
        }
    }

    /// Serves a call from the program, or returns `None` if there is no such function.
    pub fn call(
        &mut self,
        name: &str,
        given: &CallArgs,
    ) -> Result<Option<MontyObject>, Interruption> {
        let Some(name) = name.strip_prefix("_ui_").or(name.strip_prefix("_host_")) else {
            return Ok(None);
        };
        if let Some(function) = Function::named(name) {
            return Ok(Some(function.call(self, given)?));
        }
        let arguments: Vec<_> = given.args().collect();
        let text = |object: &ObjectRef| object.as_str().unwrap_or_default().to_owned();
        let number = |object: &ObjectRef| object.as_int().unwrap_or_default() as u32;
        let numbers = |list: &ObjectRef| {
            list.items()
                .iter()
                .flatten()
                .map(number)
                .collect::<Vec<_>>()
        };
        let mut result = MontyObject::none();
        match (name, &arguments[..]) {
            ("enter", [index]) => self.page.enter(number(index) as usize),
            ("leave", []) => self.page.leave(),
            ("enter_row", [lists, items, identities]) => {
                self.enter_row(&text(lists), *items, *identities)
            }
            ("leave_row", []) => self.page.leave_row(),
            ("enter_block", [block]) => {
                let is_pressed = self.is_pressed();
                self.shown
                    .enter_block(number(block), is_pressed, &self.page);
                result = MontyObject::bool(is_pressed);
            }
            ("is_under_press", []) => result = MontyObject::bool(self.shown.is_recording()),
            ("leave_block", []) => self.shown.leave_block(&self.page),
            ("is_shown", [blocks]) => {
                result = MontyObject::bool(self.shown.is_due(&numbers(blocks), &self.page));
            }
            ("replay", [blocks]) => self.shown.replay(&numbers(blocks), &mut self.page),
            ("failed", [line, kind, message, in_block]) => {
                self.failed(
                    number(line),
                    &text(kind),
                    &text(message),
                    in_block.is_truthy(),
                )?;
            }
            ("stored", [name]) => result = self.variables.stored(&text(name)),
            ("declare", [name, by_chance, initial, identities]) => {
                let identities = values::identities(*identities);
                self.variables
                    .declare(text(name), by_chance.is_truthy(), *initial, identities)?;
            }
            ("keep", [name, value, identities]) => {
                let own_rows = self.acted_rows.as_deref().unwrap_or_default();
                let kept = self.variables.keep(
                    &text(name),
                    *value,
                    &values::identities(*identities),
                    own_rows,
                );
                result =
                    kept.or_else(|message| self.unstorable(message).map(|()| MontyObject::none()))?;
            }
            ("refuse", [name, kind]) => {
                self.unstorable(values::unstorable(&text(name), &text(kind)))?
            }
            ("wrote", [statement]) => drop(self.writers.insert(number(statement))),
            _ => return Ok(None),
        }
        Ok(Some(result))
    }

    fn is_pressed(&self) -> bool {
        self.acted_rows.is_some() && self.action.is_some_and(|action| action.value.is_none())
    }

    /// Fails the action. An input that only made the program raise is still kept.
    fn unstorable(&self, message: String) -> Result<(), Interruption> {
        let follows_error = message.contains(UNKNOWN) && !self.is_pressed();
        if self.action.is_none() || follows_error {
            return Ok(());
        }
        Err(Interruption::Stop(self.explain(Fault::new(message))))
    }

    /// A failure for want of a value is explained by the error that left the value unknown.
    fn explain(&self, fault: Fault) -> Fault {
        match self.errors.first() {
            Some((line, message)) if fault.message.contains(UNKNOWN) => Fault::at(*line, message),
            _ => fault,
        }
    }

    fn failed(
        &mut self,
        line: u32,
        kind: &str,
        message: &str,
        in_block: bool,
    ) -> Result<(), Interruption> {
        let fault = Fault::at(
            line,
            format!("{kind}: {message}").trim_end_matches([':', ' ']),
        );
        if in_block || self.shown.is_recording() {
            return Err(Interruption::Stop(self.explain(fault)));
        }
        let follows_error = message.contains(UNKNOWN) && !self.errors.is_empty();
        if !follows_error && self.errors.insert((line, fault.message.clone())) {
            self.page.add(Node::error(&fault));
        }
        Ok(())
    }

    fn enter_row(&mut self, lists: &str, items: ObjectRef, identities: ObjectRef) {
        let items = items.items().unwrap_or_default();
        let mut candidates = items.iter().zip(values::identities(identities));
        let stored = candidates.find_map(|(item, identity)| {
            // Equal numbers are one object, so a number is a row only of a list that the loop reads.
            let is_number = item.as_float().is_some() || item.as_bool().is_some();
            let is_eligible = |list: &str| !is_number || lists.split(' ').any(|it| it == list);
            let rows = self
                .variables
                .rows_with(identity)
                .filter(|(list, _)| is_eligible(list));
            self.page.unvisited_row(lists, rows)
        });
        match stored {
            Some(row) => self.page.enter_stored_row(row),
            None => self
                .page
                .enter_row(items.iter().find_map(|item| values::name_of(*item))),
        }
    }

    /// Draws a button and says whether this is the pass in which it is pressed.
    pub fn button(&mut self, node: Node) -> bool {
        let index = self.page.add(node);
        self.reach(index).is_some()
    }

    /// Draws an input whose value the program gave as `node.value`, and returns the value that it
    /// has. `fit` makes a stored value fit the input as it is now, if it can.
    pub fn input(
        &mut self,
        node: Node,
        follows: bool,
        fit: impl Fn(&Value) -> Option<Value>,
    ) -> Value {
        let given = node.value.clone();
        let index = self.page.add(node);
        let id = &self.page.node(index).id;
        let names = [format!("{INPUT}{id}"), format!("{GIVEN}{id}")];
        let [mut value, last_given] = names.each_ref().map(|name| self.state.single(name));
        let mut operations = [None, None];
        if let Some(set) = self.reach(index).and_then(|action| action.value.as_ref()) {
            operations[0] = Some(Operation::Put(set.clone()));
            operations[1] = match follows {
                true => Some(Operation::Put(given.clone())),
                false => last_given.map(|_| Operation::Clear),
            };
            value = Some(set);
        } else if follows && last_given.is_some_and(|last| *last != given) {
            operations = [Some(Operation::Clear), Some(Operation::Clear)];
            value = None;
        } else if follows && value.is_some() && last_given.is_none() {
            operations[1] = Some(Operation::Put(given.clone()));
        }
        let changes = names.into_iter().zip(operations);
        let changes = changes.filter_map(|(name, it)| {
            Some(Change {
                name,
                operation: it?,
            })
        });
        self.input_changes.extend(changes);
        let value = value.and_then(fit).unwrap_or(given);
        self.page.node_mut(index).value = value.clone();
        value
    }

    /// The action, if it is on the control just drawn at `index`.
    fn reach(&mut self, index: usize) -> Option<&'a Action> {
        let action = self
            .action
            .filter(|action| action.target == self.page.node(index).id)?;
        self.acted_rows = Some(self.page.stored_rows());
        Some(action)
    }

    pub fn finish(mut self) -> Result<Report, Fault> {
        if let (Some(action), None) = (self.action, &self.acted_rows) {
            return Err(Fault::new(format!(
                "the program no longer shows `{}`",
                action.target
            )));
        }
        let mut bookkeeping = self.input_changes;
        let (fixed, writes) = self.variables.into_changes();
        bookkeeping.extend(fixed);
        let (shown, controls_in_block) = self.shown.finish(self.action, &mut self.page);
        bookkeeping.extend(shown);
        Ok(Report {
            tree: self.page.finish()?,
            bookkeeping,
            writes,
            acted_rows: self.acted_rows.unwrap_or_default(),
            controls_in_block,
            writers: self.writers,
        })
    }
}

/// Clears the inputs of rows that `writes` remove.
pub fn orphaned_inputs(state: &State, bookkeeping: &[Change], writes: &[Change]) -> Vec<Change> {
    let mut removed = BTreeSet::new();
    for change in writes {
        if let Operation::RemoveRows(ids) = &change.operation {
            removed.extend(ids.iter().map(|id| Page::row_key(&change.name, *id)));
        }
    }
    if removed.is_empty() {
        return Vec::new();
    }
    let names = state
        .0
        .keys()
        .chain(bookkeeping.iter().map(|change| &change.name));
    let orphans = names.filter(|name| Page::row_keys(name).any(|key| removed.contains(key)));
    let clear = |name: &String| Change {
        name: name.clone(),
        operation: Operation::Clear,
    };
    orphans.map(clear).collect()
}
