//! The statements at the end of a program that only show things. A press need not run them to find
//! out what it changes, since a drawing pass follows.

use std::collections::BTreeSet;

use ruff_python_ast::visitor::source_order::{SourceOrderVisitor, TraversalSignal, walk_node};
use ruff_python_ast::{AnyNodeRef, Expr, ExprContext, Stmt};

use super::Translator;
use super::expressions::BUILTINS;
use super::flow::Names;
use crate::functions::{CONTROLS, Function};

/// Functions that an action may be aimed at or lead through, or whose result may be stored.
const INVOLVED: &[&str] = &[
    "back", "canvas", "dialog", "form", "frame", "go", "page", "require", "shader", "state",
    "timer",
];

/// Methods that leave their object as it is.
const READING: &[&str] = &[
    "count",
    "endswith",
    "format",
    "get",
    "isoformat",
    "items",
    "join",
    "keys",
    "lower",
    "split",
    "startswith",
    "strftime",
    "strip",
    "title",
    "upper",
    "values",
];

/// Looks for anything that could change an object which the program had before.
struct Changes<'a, 'b> {
    translator: &'a Translator<'b>,
    /// Names that only ever hold a number, a text or a collection that was empty when it was made.
    fresh: &'a BTreeSet<String>,
    is_found: bool,
}

impl<'a> SourceOrderVisitor<'a> for Changes<'_, '_> {
    fn enter_node(&mut self, node: AnyNodeRef<'a>) -> TraversalSignal {
        let is_fresh = |it: &Expr| {
            it.as_name_expr()
                .is_some_and(|name| self.fresh.contains(name.id.as_str()))
        };
        self.is_found |= match node {
            AnyNodeRef::ExprSubscript(it) => it.ctx != ExprContext::Load && !is_fresh(&it.value),
            AnyNodeRef::ExprAttribute(it) => it.ctx != ExprContext::Load,
            AnyNodeRef::StmtAugAssign(it) => !is_fresh(&it.target),
            AnyNodeRef::ExprCall(call) => match &*call.func {
                Expr::Attribute(method) => {
                    !is_fresh(&method.value) && !READING.contains(&method.attr.as_str())
                }
                Expr::Name(name) if self.translator.flow.defines(&name.id) => true,
                Expr::Name(name) => match Function::named(&name.id) {
                    Some(function) => {
                        function.group == CONTROLS || INVOLVED.contains(&function.name())
                    }
                    None => !BUILTINS.contains(&name.id.as_str()),
                },
                _ => true,
            },
            AnyNodeRef::Keyword(it) => {
                it.arg.as_deref() == Some("key") && !it.value.is_lambda_expr()
            }
            _ => false,
        };
        TraversalSignal::Traverse
    }
}

impl Translator<'_> {
    /// The position in `body` from which it only shows things.
    pub(super) fn tail(&self, body: &[Stmt]) -> usize {
        let is_empty = |value: &Expr| {
            value.is_literal_expr()
                || value.as_dict_expr().is_some_and(|it| it.is_empty())
                || value.as_list_expr().is_some_and(|it| it.is_empty())
        };
        let mut fresh = BTreeSet::new();
        let mut others = Rebound::default();
        for statement in body {
            match statement
                .as_assign_stmt()
                .map(|it| (&it.targets[..], &*it.value))
            {
                Some(([Expr::Name(name)], value)) if is_empty(value) => {
                    fresh.extend([name.id.to_string()])
                }
                _ => others.visit_stmt(statement),
            }
        }
        let only_shows = |statement: &Stmt| {
            let mut changes = Changes {
                translator: self,
                fresh: &(&fresh - &others.0),
                is_found: false,
            };
            walk_node(&mut changes, statement.into());
            let assigned = Names::of(statement).assigned;
            !changes.is_found
                && assigned.is_disjoint(&self.flow.state_names)
                && !self.flow.by_press.reach(statement)
        };
        let mut start = body
            .iter()
            .rposition(|it| !only_shows(it))
            .map_or(0, |last| last + 1);
        // What the earlier part has read, it may have stored, so the tail must not change it.
        while let Some(shared) = body[start..].iter().rposition(|late| {
            body[..start].iter().any(|early| {
                Names::of(late)
                    .written()
                    .any(|name| fresh.contains(name) && Names::of(early).read.contains(name))
            })
        }) {
            start += shared + 1;
        }
        start
    }
}

/// The names that are bound other than by an operator such as `+=`.
#[derive(Default)]
struct Rebound(BTreeSet<String>);

impl<'a> SourceOrderVisitor<'a> for Rebound {
    fn enter_node(&mut self, node: AnyNodeRef<'a>) -> TraversalSignal {
        match node {
            AnyNodeRef::StmtAugAssign(_) => return TraversalSignal::Skip,
            AnyNodeRef::ExprName(it) if it.ctx != ExprContext::Load => {
                self.0.extend([it.id.to_string()])
            }
            _ => {}
        }
        TraversalSignal::Traverse
    }
}
