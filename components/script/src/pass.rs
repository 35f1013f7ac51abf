//! One run of a program, from the side of the functions that it calls.

use std::collections::{BTreeMap, BTreeSet};

use diorama_sdk::tree::{Action, Change, Fault, Node, Role, RowId, Slot, TableAction, Value};
use monty_types::{CallArgs, MontyObject, ObjectRef};

use crate::direct::{self, Direct};
use crate::functions::Function;
use crate::page::Page;
use crate::shown::Shown;
use crate::stored::Stored;
use crate::values::{self, UNKNOWN};
use crate::variables::Variables;
use crate::{defaults, forms, inputs, large, navigation};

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
    /// Each error, with the page that it is on.
    errors: Vec<(Fault, Option<usize>)>,
    writers: BTreeSet<u32>,
    steps: Vec<navigation::Step>,
    /// The pages that call `go` whatever the action.
    leading_pages: Vec<usize>,
    /// What [`crate::translate::Variant::Defaults`] reports, by the number of the field.
    pub defaults: BTreeMap<usize, Value>,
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
    /// The values of the variables for which nothing is stored.
    pub initial: BTreeMap<String, Slot>,
    pub errors: Vec<Fault>,
    /// Whether an action only gave an input its value, so that its tree is the one to show.
    pub is_as_drawn: bool,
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
            errors: Vec::new(),
            steps: Vec::new(),
            leading_pages: Vec::new(),
            defaults: BTreeMap::new(),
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
        if let Some(function) = Function::native(name) {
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
            ("leave", [index]) => self.page.leave(number(index) as usize),
            ("enter_row", [lists, items, identities]) => {
                self.enter_row(&text(lists), items.items().unwrap_or_default(), *identities)
            }
            ("begin_loop", []) => self.page.begin_loop(),
            ("next_row", [lists, items @ .., identities]) => {
                self.page.end_turn();
                self.enter_row(&text(lists), items.to_vec(), *identities);
            }
            ("end_loop", []) => self.page.end_loop(),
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
            ("declare", [name, by_chance, initial, identity, identities]) => {
                let (identity, identities) =
                    (values::identity(*identity), values::identities(*identities));
                self.variables.declare(
                    text(name),
                    by_chance.is_truthy(),
                    *initial,
                    identity,
                    identities,
                )?;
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
            ("require", [message]) => self.require(text(message))?,
            ("field", [field, value, is_default]) => {
                let value = values::to_exact(*value)?;
                let default = if is_default.is_truthy() {
                    value
                } else {
                    defaults::neutral(&value)
                };
                self.defaults.insert(number(field) as usize, default);
            }
            _ => return self.call_on_list(name, &arguments),
        }
        Ok(Some(result))
    }

    fn call_on_list(
        &mut self,
        function: &str,
        arguments: &[ObjectRef],
    ) -> Result<Option<MontyObject>, Interruption> {
        let Some((first, arguments)) = arguments.split_first() else {
            return Ok(None);
        };
        let name = first.as_str().unwrap_or_default();
        Ok(Some(match (function, arguments) {
            ("pick", [query]) => large::pick(*first, *query)?,
            ("compute", [query]) => large::compute(*first, *query)?,
            ("selection", []) => large::to_python(self.variables.large(name)?.selection()?),
            ("read", [rows]) => self.variables.large(name)?.read(large::selection(*rows))?,
            ("identify", [rows]) => {
                self.variables.identify(name, values::identities(*rows))?;
                MontyObject::none()
            }
            ("take_over", [list, rows]) => {
                self.variables.take_over(
                    name,
                    values::identity(*list),
                    values::identities(*rows),
                )?;
                MontyObject::none()
            }
            ("append", [row]) => {
                let id = self
                    .variables
                    .large(name)?
                    .append(values::to_stored(name, *row)?);
                MontyObject::int(id.0.cast_signed())
            }
            ("check_rows", [ids, rows]) => {
                let changed = self.variables.large(name)?.changed(name, *ids, *rows);
                MontyObject::bool(!changed.is_ok_and(|changed| changed.is_empty()))
            }
            ("keep_rows", [ids, rows]) => {
                let kept = self.variables.keep_rows(name, *ids, *rows);
                kept.or_else(|message| self.unstorable(message).map(|()| MontyObject::list([])))?
            }
            _ => return Ok(None),
        }))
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
        let fault = Fault::at(
            line,
            format!("{kind}: {message}").trim_end_matches([':', ' ']),
        );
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
            self.acted_rows = Some(self.page.stored_rows());
            self.acted_page = self.page.inside(Role::Page);
        }
        (index, action)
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
        let value = inputs::resolve(
            self.state,
            &node.id,
            &node.value,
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
        (node, selected.map(RowId::all_in).unwrap_or_default())
    }

    pub fn finish(mut self) -> Result<Report, Fault> {
        if let (Some(action), None) = (self.action, &self.acted_rows) {
            return Err(vanished(action));
        }
        let (state, is_pressed) = (self.state, self.is_pressed());
        let mut bookkeeping = self.input_changes;
        let kept = self.variables.finish();
        bookkeeping.extend(kept.fixed);
        let (shown, controls_in_block) =
            self.shown.finish(ends_showing(self.action), &mut self.page);
        bookkeeping.extend(shown);
        let leading: Vec<_> = self
            .leading_pages
            .iter()
            .map(|at| self.page.node(*at).id.clone())
            .collect();
        let mut tree = self.page.finish()?;
        tree.visit(&mut |node| match node.role() {
            Some(Role::Form) => forms::check(node),
            Some(Role::Table) => direct::arrange(node, state),
            _ => {}
        });
        if let Some(action) = self.action.filter(|_| is_pressed) {
            bookkeeping.extend(
                forms::cleared_by(&tree, &action.target)
                    .flat_map(|it| inputs::clear(state, &it.id)),
            );
        }
        let trail = navigation::trail(state);
        let is_staying = self.steps.is_empty();
        if !is_staying {
            let followed = navigation::follow(&tree, trail.clone(), self.steps)?;
            bookkeeping.extend((followed != trail).then(|| navigation::store(followed)));
        }
        navigation::show(&mut tree, &trail);
        // A selection that leads to another page is let go on coming back.
        for page in tree
            .walk()
            .filter(|it| self.action.is_none() && leading.contains(&it.id))
        {
            bookkeeping.extend(
                page.walk()
                    .filter(|it| it.is(Role::Table))
                    .flat_map(|it| inputs::clear(state, &it.id)),
            );
        }
        let is_set = self
            .action
            .and_then(|action| Page::role_in(&action.target))
            .is_some_and(|role| role.is_input() || role == Role::Table);
        Ok(Report {
            tree,
            bookkeeping,
            is_as_drawn: is_set && is_staying && kept.writes.is_empty(),
            writes: kept.writes,
            initial: kept.initial,
            errors: self.errors.into_iter().map(|(fault, _)| fault).collect(),
            acted_rows: self.acted_rows.unwrap_or_default(),
            controls_in_block,
            writers: self.writers,
        })
    }
}

pub fn vanished(action: &Action) -> Fault {
    Fault::new(format!("the program no longer shows `{}`", action.target))
}
