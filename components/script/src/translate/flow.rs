//! Which names of a program depend on chance, on the user, or on a button.
//!
//! The analysis ignores order and scope: a name depends on whatever flows into it anywhere.

use std::collections::{BTreeSet, HashMap};

use ruff_python_ast::visitor::source_order::{SourceOrderVisitor, TraversalSignal, walk_node};
use ruff_python_ast::{AnyNodeRef, Expr, ExprContext, Stmt};

use crate::functions::{CONTROLS, FORMULAS, Function, ROWS, STATE};

/// What draws on randomness or the clock, as [`Names::read`] spells it.
const CHANCE: &[&str] = &[
    "random", "randint", "choice", "shuffle", "today()", "now()", ".today", ".now", ".time",
];

/// Methods that change the object that they are called on.
const MUTATORS: &[&str] = &[
    "append",
    "extend",
    "insert",
    "pop",
    "remove",
    "clear",
    "sort",
    "reverse",
    "update",
    "add",
    "discard",
    "setdefault",
];

/// The names in a piece of a program.
#[derive(Default)]
pub struct Names {
    /// Variables as `name`, called names also as `name()`, and attributes as `.name`.
    pub read: BTreeSet<String>,
    pub assigned: BTreeSet<String>,
    /// Variables whose object is changed in place.
    pub mutated: BTreeSet<String>,
    /// Each `items[index]` in which both are variables.
    pub indexed: Vec<(String, String)>,
}

impl Names {
    pub fn of<'a>(node: impl Into<AnyNodeRef<'a>>) -> Self {
        let mut names = Self::default();
        walk_node(&mut names, node.into());
        names
    }

    pub fn written(&self) -> impl Iterator<Item = &String> {
        self.assigned.union(&self.mutated)
    }

    fn mutate(&mut self, target: &Expr) {
        match target {
            Expr::Name(name) => drop(self.mutated.insert(name.id.to_string())),
            Expr::Subscript(part) => self.mutate(&part.value),
            Expr::Attribute(part) => self.mutate(&part.value),
            _ => {}
        }
    }
}

impl<'a> SourceOrderVisitor<'a> for Names {
    fn enter_node(&mut self, node: AnyNodeRef<'a>) -> TraversalSignal {
        match node {
            AnyNodeRef::ExprName(name) if name.ctx == ExprContext::Load => {
                self.read.insert(name.id.to_string());
            }
            AnyNodeRef::ExprName(name) => drop(self.assigned.insert(name.id.to_string())),
            AnyNodeRef::ExprAttribute(part) => drop(self.read.insert(format!(".{}", part.attr))),
            AnyNodeRef::ExprSubscript(part) => {
                if part.ctx != ExprContext::Load {
                    self.mutate(&part.value);
                }
                if let (Expr::Name(items), Expr::Name(index)) = (&*part.value, &*part.slice) {
                    self.indexed
                        .push((items.id.to_string(), index.id.to_string()));
                }
            }
            AnyNodeRef::ExprCall(call) => match &*call.func {
                Expr::Name(name) => drop(self.read.insert(format!("{}()", name.id))),
                Expr::Attribute(method) if MUTATORS.contains(&method.attr.as_str()) => {
                    self.mutate(&method.value);
                }
                Expr::Attribute(method) if method.attr.as_str() == "shuffle" => {
                    call.arguments
                        .args
                        .iter()
                        .for_each(|list| self.mutate(list));
                }
                _ => {}
            },
            _ => {}
        }
        TraversalSignal::Traverse
    }
}

/// The names that depend on something.
#[derive(Default)]
pub struct Dependents(BTreeSet<String>);

impl Dependents {
    pub fn reach<'a>(&self, node: impl Into<AnyNodeRef<'a>>) -> bool {
        !self.0.is_disjoint(&Names::of(node).read)
    }
}

#[derive(Default)]
pub struct Flow {
    all: Names,
    /// What is read, and what that is written to.
    edges: Vec<(BTreeSet<String>, Vec<String>)>,
    /// Calls by name, with what their arguments read.
    calls: Vec<(String, BTreeSet<String>)>,
    /// Functions and classes that the program defines, with their parameters.
    definitions: HashMap<String, Vec<String>>,
    imported: BTreeSet<String>,
    pub state_names: BTreeSet<String>,
    /// On randomness or the clock.
    pub by_chance: Dependents,
    /// On state or an input.
    pub by_user: Dependents,
    /// On whether a button was pressed.
    pub by_press: Dependents,
    /// On the helpers for rows and the formulas, which may call into Rust.
    pub helpers: Dependents,
    /// Calls that may draw a control.
    pub controls: Dependents,
    /// Calls that do.
    pub direct_controls: Dependents,
}

impl Flow {
    pub fn of(body: &[Stmt]) -> Self {
        let mut flow = Self::default();
        flow.all.visit_body(body);
        flow.visit_body(body);
        for (function, read) in std::mem::take(&mut flow.calls) {
            if let Some(parameters) = flow.definitions.get(&function) {
                flow.edges.push((read, parameters.clone()));
            }
        }
        let calls_in = |groups: &'static [&str]| {
            let functions = Function::all().filter(|it| groups.contains(&it.group));
            functions.map(|function| format!("{}()", function.name()))
        };
        flow.by_chance = flow.spread(CHANCE.iter().map(|name| name.to_string()));
        flow.by_user = flow
            .spread(calls_in(&[STATE, CONTROLS]).chain(["table()", "canvas()"].map(str::to_owned)));
        flow.helpers = flow.spread(calls_in(&[ROWS, FORMULAS]));
        flow.by_press = flow.spread(["button()".to_owned()].into_iter());
        let own_calls = flow
            .definitions
            .keys()
            .flat_map(|it| [format!("{it}()"), format!(".{it}")]);
        flow.direct_controls = Dependents(calls_in(&[CONTROLS]).collect());
        flow.controls = Dependents(calls_in(&[CONTROLS]).chain(own_calls).collect());
        flow
    }

    pub fn defines(&self, name: &str) -> bool {
        self.definitions.contains_key(name) || (self.imported.contains(name) && name != "datetime")
    }

    pub fn reads(&self, name: &str) -> bool {
        self.all.read.contains(name)
    }

    fn spread(&self, seeds: impl Iterator<Item = String>) -> Dependents {
        let mut found: BTreeSet<_> = seeds.collect();
        loop {
            let before = found.len();
            for (read, written) in &self.edges {
                if !found.is_disjoint(read) {
                    found.extend(written.iter().cloned());
                }
            }
            if found.len() == before {
                return Dependents(found);
            }
        }
    }

    fn connect(&mut self, from: Names, to: &Names) {
        self.edges
            .push((from.read, to.written().cloned().collect()));
    }
}

impl<'a> SourceOrderVisitor<'a> for Flow {
    fn enter_node(&mut self, node: AnyNodeRef<'a>) -> TraversalSignal {
        match node {
            AnyNodeRef::StmtAssign(_)
            | AnyNodeRef::StmtAnnAssign(_)
            | AnyNodeRef::StmtAugAssign(_)
            | AnyNodeRef::StmtExpr(_) => {
                self.connect(Names::of(node), &Names::of(node));
                let names = declarations(node)
                    .into_iter()
                    .map(|(name, _)| name.to_owned());
                self.state_names.extend(names);
                if let AnyNodeRef::StmtAssign(assign) = node
                    && let ([Expr::Name(name)], Expr::Lambda(_)) =
                        (&assign.targets[..], &*assign.value)
                {
                    self.definitions.insert(name.id.to_string(), Vec::new());
                }
            }
            AnyNodeRef::StmtFor(it) => self.connect(Names::of(&*it.iter), &Names::of(&*it.target)),
            AnyNodeRef::Comprehension(it) => {
                self.connect(Names::of(&it.iter), &Names::of(&it.target))
            }
            AnyNodeRef::StmtFunctionDef(function) => {
                let parameters = function.parameters.iter().map(|it| it.name().to_string());
                self.definitions
                    .insert(function.name.to_string(), parameters.collect());
                self.edges
                    .push((Names::of(node).read, vec![function.name.to_string()]));
            }
            AnyNodeRef::StmtClassDef(class) => {
                self.definitions.insert(class.name.to_string(), Vec::new());
            }
            AnyNodeRef::StmtImportFrom(import) => {
                let module = import.module.iter().map(|it| it.to_string());
                let read = module.flat_map(|it| [format!(".{it}"), it]).collect();
                let names = import
                    .names
                    .iter()
                    .map(|it| it.asname.as_ref().unwrap_or(&it.name));
                // `from re import search` means that one, though `date` and `time` serve both ways.
                for name in names
                    .clone()
                    .filter(|it| !["date", "time"].contains(&it.as_str()))
                {
                    self.imported.insert(name.to_string());
                }
                self.edges
                    .push((read, names.map(|it| it.to_string()).collect()));
            }
            AnyNodeRef::Alias(alias) => {
                let names = alias.asname.iter().map(|it| it.to_string());
                self.edges
                    .push(([alias.name.to_string()].into(), names.collect()));
            }
            AnyNodeRef::ExprCall(call) => {
                if let Expr::Name(name) = &*call.func {
                    self.calls
                        .push((name.id.to_string(), Names::of(&call.arguments).read));
                }
            }
            _ => {}
        }
        TraversalSignal::Traverse
    }
}

/// The variables that a statement declares as `name = state(initial)`, with their initial values.
pub fn declarations(node: AnyNodeRef<'_>) -> Vec<(&str, Option<&Expr>)> {
    fn pair<'a>(target: &'a Expr, value: &'a Expr) -> Option<(&'a str, Option<&'a Expr>)> {
        let call = value.as_call_expr()?;
        let is_state = call.func.as_name_expr()?.id.as_str() == "state" && call.arguments.len() < 2;
        let named = call
            .arguments
            .keywords
            .first()
            .map(|keyword| &keyword.value);
        let initial = call.arguments.args.first().or(named);
        is_state.then_some((target.as_name_expr()?.id.as_str(), initial))
    }
    let (target, value) = match node {
        AnyNodeRef::StmtAssign(it) if it.targets.len() == 1 => (&it.targets[0], Some(&it.value)),
        AnyNodeRef::StmtAnnAssign(it) => (&*it.target, it.value.as_ref()),
        _ => return Vec::new(),
    };
    match (target, value.map(|value| &**value)) {
        (Expr::Tuple(targets), Some(Expr::Tuple(values))) if targets.len() == values.len() => {
            let pairs = targets
                .iter()
                .zip(values)
                .map(|(target, value)| pair(target, value));
            pairs.collect::<Option<_>>().unwrap_or_default()
        }
        (_, value) => value
            .and_then(|value| pair(target, value))
            .into_iter()
            .collect(),
    }
}
