//! Leaves large lists with the host wherever the program's use of them allows it.
//!
//! Monty cannot call the host from `__iter__` or `__len__`, so a handle cannot pass for a list by
//! itself. Instead, each use that works on a handle is rewritten, and any other reads the whole list.

use std::collections::BTreeSet;

use ruff_python_ast::visitor::source_order::{SourceOrderVisitor, TraversalSignal};
use ruff_python_ast::{AnyNodeRef, Expr, ExprCall, ExprContext, Stmt, UnaryOp};
use ruff_text_size::Ranged;

use super::Translator;
use super::flow::Names;

/// Helpers that turn rows into other rows, and those that turn them into something else.
const SELECTING: &[&str] = &["where", "search", "order"];
const CONSUMING: &[&str] = &["total", "average", "group", "column", "distinct", "table"];

/// What decides which names may hold a handle.
#[derive(Default)]
struct Uses<'a> {
    assignments: Vec<(&'a str, &'a Expr)>,
    /// Read by a callback, which cannot call the host, or changed by an operator such as `+=`.
    whole: BTreeSet<String>,
    read_by_functions: BTreeSet<String>,
    functions: BTreeSet<String>,
    /// Names that are handed to a call or read by a lambda, as a callback would be.
    handed_on: BTreeSet<String>,
}

impl<'a> SourceOrderVisitor<'a> for Uses<'a> {
    fn enter_node(&mut self, node: AnyNodeRef<'a>) -> TraversalSignal {
        match node {
            AnyNodeRef::StmtAssign(it) => {
                if let [Expr::Name(name)] = &it.targets[..] {
                    self.assignments.push((&name.id, &it.value));
                }
            }
            AnyNodeRef::StmtAugAssign(it) => self.whole.extend(Names::of(&*it.target).assigned),
            AnyNodeRef::ExprLambda(_) | AnyNodeRef::StmtClassDef(_) => {
                self.whole.extend(Names::of(node).read);
                self.handed_on.extend(Names::of(node).read);
            }
            AnyNodeRef::StmtFunctionDef(it) => {
                self.functions.insert(it.name.to_string());
                self.read_by_functions.extend(Names::of(node).read);
            }
            AnyNodeRef::ExprCall(it) => {
                let arguments = it
                    .arguments
                    .args
                    .iter()
                    .chain(it.arguments.keywords.iter().map(|it| &it.value));
                self.handed_on
                    .extend(arguments.filter_map(|it| Some(it.as_name_expr()?.id.to_string())));
            }
            _ => {}
        }
        TraversalSignal::Traverse
    }
}

impl Translator<'_> {
    pub(super) fn find_handles(&mut self, body: &[Stmt]) {
        if self.large.is_empty() {
            return;
        }
        let mut uses = Uses::default();
        uses.visit_body(body);
        if !uses.functions.is_disjoint(&uses.handed_on) {
            uses.whole.append(&mut uses.read_by_functions);
        }
        self.handles = self.large.difference(&uses.whole).cloned().collect();
        uses.whole.extend(self.flow.state_names.iter().cloned());
        let may_hold = |name: &str, handles: &BTreeSet<String>| {
            !uses.whole.contains(name) && !handles.contains(name)
        };
        while let Some((name, _)) = uses
            .assignments
            .iter()
            .find(|(name, value)| may_hold(name, &self.handles) && self.handle(value).is_some())
        {
            self.handles.insert((*name).to_owned());
        }
    }

    /// The global `name` as a Python list, if it is a list at all.
    pub(super) fn whole(&self, name: &str) -> String {
        match self.handles.contains(name) {
            true => format!("_whole({})", self.global(name)),
            false => self.global(name),
        }
    }

    fn called<'c>(&self, call: &'c ExprCall) -> Option<&'c str> {
        let name = call.func.as_name_expr()?.id.as_str();
        (!self.flow.defines(name)).then_some(name)
    }

    /// The call of a helper on a handle.
    fn helper(&self, call: &ExprCall, among: &[&str]) -> Option<String> {
        let name = self.called(call).filter(|name| among.contains(name))?;
        let rows = call
            .arguments
            .args
            .iter()
            .find(|it| !it.is_string_literal_expr())?;
        let handle = self.handle(rows)?;
        let argument = |it: &Expr| match it.range() == rows.range() {
            true => handle.clone(),
            false => format!("_plain({})", self.expression(it)),
        };
        let has_star = call.arguments.args.iter().any(Expr::is_starred_expr);
        let prefix = if name == "table" { "_large_" } else { "_ui_" };
        (!has_star).then(|| {
            format!(
                "{prefix}{name}{}",
                self.splice(&call.arguments, call.arguments.range(), argument)
            )
        })
    }

    /// An expression that may give a handle, translated so that it does.
    pub(super) fn handle(&self, expression: &Expr) -> Option<String> {
        if self.handles.is_empty() {
            return None;
        }
        match expression {
            Expr::Name(name)
                if name.ctx == ExprContext::Load && self.handles.contains(name.id.as_str()) =>
            {
                Some(self.variable(&name.id, name.start()))
            }
            Expr::Call(call) => self.helper(call, SELECTING),
            Expr::ListComp(it) => self.pushed_filter(&it.elt, &it.generators),
            Expr::Subscript(it) if it.ctx == ExprContext::Load => {
                let slice = it.slice.as_slice_expr().filter(|it| it.step.is_none())?;
                let [start, end] = [&slice.lower, &slice.upper].map(|it| {
                    it.as_ref()
                        .map_or("None".to_owned(), |it| self.expression(it))
                });
                Some(format!(
                    "_slice({}, ({start}), ({end}))",
                    self.handle(&it.value)?
                ))
            }
            Expr::If(it) => {
                let branches = [&it.body, &it.orelse].map(|it| (self.handle(it), it));
                branches
                    .iter()
                    .any(|(handle, _)| handle.is_some())
                    .then(|| {
                        let [first, second] = branches
                            .map(|(handle, it)| handle.unwrap_or_else(|| self.expression(it)));
                        format!("(({first}) if ({}) else ({second}))", self.test(&it.test))
                    })
            }
            _ => None,
        }
    }

    /// An expression that gives or uses a handle, translated so that its result is none.
    pub(super) fn on_handle(&self, expression: &Expr) -> Option<String> {
        if self.handles.is_empty() {
            return None;
        }
        if let Some(handle) = self.handle(expression) {
            return Some(format!("_whole({handle})"));
        }
        match expression {
            Expr::Call(call) => match (&*call.func, &call.arguments.args[..]) {
                (Expr::Attribute(method), [row])
                    if method.attr.as_str() == "append" && !row.is_starred_expr() =>
                {
                    Some(format!(
                        "_append({}, ({}))",
                        self.handle(&method.value)?,
                        self.expression(row)
                    ))
                }
                (_, [rows]) if self.called(call) == Some("len") => {
                    Some(format!("_length({})", self.handle(rows)?))
                }
                (_, [terms])
                    if self.called(call) == Some("sum") && call.arguments.keywords.is_empty() =>
                {
                    self.pushed("sum", terms)
                }
                _ => self.helper(call, CONSUMING),
            },
            Expr::Subscript(it) if it.ctx == ExprContext::Load && !it.slice.is_slice_expr() => {
                Some(format!(
                    "_row_at({}, ({}))",
                    self.handle(&it.value)?,
                    self.expression(&it.slice)
                ))
            }
            _ => self.pushed("values", expression),
        }
    }

    /// An expression of which only the truth matters.
    pub(super) fn test(&self, test: &Expr) -> String {
        match (self.handle(test), test) {
            (Some(handle), _) => format!("_has_rows({handle})"),
            (_, Expr::BoolOp(_)) => self.splice(test, test.range(), |part| self.test(part)),
            (_, Expr::UnaryOp(it)) if it.op == UnaryOp::Not => {
                self.splice(test, test.range(), |part| self.test(part))
            }
            _ => self.known(test),
        }
    }
}
