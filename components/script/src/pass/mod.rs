//! One run of a program, from the side of the functions that it calls.

mod calls;
mod report;

use std::collections::{BTreeMap, BTreeSet};

use diorama_sdk::tree::{Action, Change, Fault, Node, NodeId, Role, RowId, TableAction, Value};
use monty_types::ObjectRef;

pub use self::report::Report;
use crate::direct::Direct;
use crate::page::Page;
use crate::shown::Shown;
use crate::stored::Stored;
use crate::values::{self, UNKNOWN};
use crate::variables::Variables;
use crate::{inputs, navigation};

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
    pub state: &'a Stored,
    action: Option<&'a Action>,
    /// Once the acted control is drawn: the stored rows that it belongs to.
    acted_rows: Option<Vec<(String, RowId)>>,
    /// The page that the acted control is on.
    acted_page: Option<usize>,
    pub variables: Variables<'a>,
    pub shown: Shown<'a>,
    input_changes: Vec<Change>,
    /// The selections of the tables so far.
    selections: Vec<Value>,
    /// Each error, with the page that it is on.
    errors: Vec<(Fault, Option<usize>)>,
    failure: Option<Fault>,
    /// Why a widget was last not drawn. That is no mistake in the call, and so is shown as it is.
    pub widget_fault: Option<String>,
    writers: BTreeSet<u32>,
    steps: Vec<navigation::Step>,
    /// The pages that call `go` whatever the action.
    leading_pages: Vec<usize>,
    /// What [`crate::translate::Variant::Defaults`] reports, by the number of the field: its value in
    /// a new row, and whether that is a default.
    pub defaults: BTreeMap<usize, (Value, bool)>,
}

/// A tick is no action of the user's, so what a button showed outlasts it.
fn ends_showing(action: Option<&Action>) -> bool {
    action.is_some_and(|action| Page::role_in(&action.target) != Some(Role::Timer))
}

impl<'a> Pass<'a> {
    pub fn new(state: &'a Stored, action: Option<&'a Action>) -> Self {
        Self {
            page: Page::new(),
            state,
            action,
            // A change to a table's rows has been made by now, and may have taken the table away.
            acted_rows: action.and_then(Direct::of).map(|_| Vec::new()),
            acted_page: None,
            variables: Variables::new(state),
            shown: Shown::new(state, ends_showing(action)),
            input_changes: Vec::new(),
            selections: Vec::new(),
            errors: Vec::new(),
            failure: None,
            widget_fault: None,
            steps: Vec::new(),
            leading_pages: Vec::new(),
            defaults: BTreeMap::new(),
            writers: BTreeSet::new(),
        }
    }

    /// A requirement that is not met stops a press, holds back a form, or else shows as a warning.
    fn require(&mut self, message: String) -> Result<(), Interruption> {
        if self.shown.is_recording() {
            return Err(Interruption::Stop(Fault::new(message)));
        }
        match self.page.inside(Role::Form) {
            Some(form) => {
                let form = self.page.node_mut(form);
                form.set(
                    "problems",
                    [form.property("problems").items(), &[message.into()]].concat(),
                );
            }
            None => drop(
                self.page.add(
                    Node::new(Role::Alert, "")
                        .with_value(message)
                        .with("kind", "warning"),
                ),
            ),
        }
        Ok(())
    }

    /// Takes a step between pages if the acted control can have caused it.
    pub fn navigate(&mut self, step: navigation::Step) {
        let page = self.page.inside(Role::Page);
        let is_after_control =
            self.acted_rows.is_some() && (page.is_none() || page == self.acted_page);
        match self.shown.is_recording() || is_after_control {
            true => self.steps.push(step),
            false => self.leading_pages.extend(page),
        }
    }

    /// Whether the outputs of this pass may be shown, or be what the action is aimed at.
    pub fn needs_outputs(&self) -> bool {
        self.action.is_none_or(|action| action.value.is_some())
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
            Some((first, _)) if fault.message.contains(UNKNOWN) => first.clone(),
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
        let fault = match self
            .widget_fault
            .take_if(|it| message.ends_with(it.as_str()))
        {
            Some(own) => Fault::at(line, own),
            None => Fault::at(
                line,
                format!("{kind}: {message}").trim_end_matches([':', ' ']),
            ),
        };
        if in_block || self.shown.is_recording() {
            return Err(Interruption::Stop(self.explain(fault)));
        }
        // An echo of an error shows only where that error does not, as on another page.
        let page = self.page.inside(Role::Page);
        let mut visible = self
            .errors
            .iter()
            .filter(|(_, on)| on.is_none() || *on == page);
        if !visible.any(|(shown, _)| *shown == fault || message.contains(UNKNOWN)) {
            let fault = self.explain(fault);
            self.page.add(Node::error(&fault));
            self.errors.push((fault, page));
        }
        Ok(())
    }

    fn enter_row(&mut self, lists: &str, items: Vec<ObjectRef>, identities: ObjectRef) {
        let mut candidates = items.iter().zip(values::identities(identities));
        let stored = candidates.find_map(|(item, identity)| {
            // Equal numbers are one object, so a number is a row only of a list that the loop reads.
            let is_number = item.as_float().is_some() || item.as_bool().is_some();
            let is_eligible = |list: &str| !is_number || lists.split(' ').any(|it| it == list);
            let rows = self
                .variables
                .rows_with(identity)
                .iter()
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

    /// Draws a node, and returns its index and the action if that is aimed at it.
    pub fn target(&mut self, node: Node) -> (usize, Option<&'a Action>) {
        let index = self.page.add(node);
        let action = self
            .action
            .filter(|action| action.target == self.page.node(index).id);
        if action.is_some() {
            self.reach_acted();
        }
        (index, action)
    }

    fn reach_acted(&mut self) {
        self.acted_rows = Some(self.page.stored_rows());
        self.acted_page = self.page.inside(Role::Page);
    }

    /// The rest of the action's target and its value, if the target starts like this.
    pub fn action_within(&mut self, start: &str) -> Option<(String, Option<Value>)> {
        let action = self.action?;
        let target = action.target.0.strip_prefix(start)?;
        self.reach_acted();
        Some((target.to_owned(), action.value.clone()))
    }

    /// Fails the action even if the program catches the exception, whose message this returns.
    pub fn fail_action(&mut self, fault: Fault) -> String {
        self.failure.insert(fault).message.clone()
    }

    /// Reads a widget's state, or replaces it.
    pub fn widget_state(&mut self, id: &NodeId, set: Option<&Value>) -> Option<Value> {
        inputs::resolve(
            self.state,
            id,
            &Value::None,
            false,
            set,
            &mut self.input_changes,
        )
        .cloned()
    }

    /// Draws an input whose value the program gave as `node.value`, and returns it as it is now. `fit`
    /// makes a stored value fit the input as it is now, if it can.
    pub fn input(
        &mut self,
        node: Node,
        follows: bool,
        fit: impl Fn(&Value) -> Option<Value>,
    ) -> &mut Node {
        let (index, action) = self.target(node);
        let node = self.page.node_mut(index);
        let set = action.and_then(|action| action.value.as_ref());
        // What was typed for one selected row is not for the next, though both may give the same value.
        let for_rows = (follows && !self.selections.is_empty()).then(|| {
            Value::List([std::slice::from_ref(&node.value), &self.selections[..]].concat())
        });
        let given = for_rows.as_ref().unwrap_or(&node.value);
        let value = inputs::resolve(
            self.state,
            &node.id,
            given,
            follows,
            set,
            &mut self.input_changes,
        );
        if let Some(value) = value.and_then(fit) {
            node.value = value;
        }
        node
    }

    /// Draws a table, and returns it with the ids of its selected rows.
    pub fn table(&mut self, node: Node) -> (&mut Node, Vec<RowId>) {
        let (index, action) = self.target(node);
        let node = self.page.node_mut(index);
        let set = match action.and_then(|action| TableAction::of(action.value.as_ref()?)) {
            Some(TableAction::Select(rows)) => Some(RowId::list(rows)),
            _ => None,
        };
        let selected = inputs::resolve(
            self.state,
            &node.id,
            &Value::None,
            false,
            set.as_ref(),
            &mut self.input_changes,
        );
        self.selections.extend(selected.cloned());
        (node, selected.map(RowId::all_in).unwrap_or_default())
    }
}

pub fn vanished(action: &Action) -> Fault {
    Fault::new(format!("the program no longer shows `{}`", action.target))
}
