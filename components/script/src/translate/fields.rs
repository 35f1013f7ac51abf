//! The fields that a program gives the rows of its lists, and what an older row should get for each.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use ruff_python_ast::visitor::source_order::{SourceOrderVisitor, TraversalSignal};
use ruff_python_ast::{AnyNodeRef, Expr, Stmt};

use super::Translator;
use super::flow::declarations;
use crate::functions::{CONTROLS, Function, ROWS};

#[derive(Default)]
struct Literals<'a> {
    assigned: HashMap<&'a str, &'a Expr>,
    added: BTreeMap<&'a str, Vec<&'a Expr>>,
    samples: BTreeMap<&'a str, Vec<&'a Expr>>,
    /// Text that is used as a key, or given to a helper for rows.
    keys: BTreeSet<&'a str>,
}

impl<'a> SourceOrderVisitor<'a> for Literals<'a> {
    fn enter_node(&mut self, node: AnyNodeRef<'a>) -> TraversalSignal {
        for (name, initial) in declarations(node) {
            let rows = initial.and_then(Expr::as_list_expr).into_iter().flatten();
            self.samples.insert(name, rows.collect());
        }
        if let AnyNodeRef::StmtAssign(it) = node
            && let [Expr::Name(name)] = &it.targets[..]
        {
            self.assigned.insert(&name.id, &it.value);
        }
        if let AnyNodeRef::ExprCall(call) = node
            && let Expr::Attribute(method) = &*call.func
            && let (Expr::Name(list), "append" | "insert") = (&*method.value, method.attr.as_str())
        {
            self.added
                .entry(&list.id)
                .or_default()
                .extend(call.arguments.args.last());
        }
        let text = |it: &'a Expr| Some(it.as_string_literal_expr()?.value.to_str());
        let is_helper = |it: &Expr| {
            it.as_name_expr()
                .and_then(|it| Function::named(&it.id))
                .is_some_and(|it| it.group == ROWS)
        };
        match node {
            AnyNodeRef::ExprSubscript(it) => self.keys.extend(text(&it.slice)),
            AnyNodeRef::ExprCall(it) if is_helper(&it.func) => {
                self.keys.extend(it.arguments.args.iter().filter_map(text));
                self.keys.extend(
                    it.arguments
                        .keywords
                        .iter()
                        .filter_map(|it| it.arg.as_deref()),
                );
            }
            _ => {}
        }
        TraversalSignal::Traverse
    }
}

impl<'a> Literals<'a> {
    fn resolved(&self, expression: &'a Expr) -> &'a Expr {
        let assigned = expression
            .as_name_expr()
            .and_then(|name| self.assigned.get(name.id.as_str()));
        assigned.copied().unwrap_or(expression)
    }
}

/// The fields of a row that is written as `{...}` or as `dict(...)`.
fn entries(row: &Expr) -> Option<Vec<(&str, &Expr)>> {
    Some(match row {
        Expr::Dict(row) => row
            .iter()
            .filter_map(|item| {
                Some((
                    item.key.as_ref()?.as_string_literal_expr()?.value.to_str(),
                    &item.value,
                ))
            })
            .collect(),
        Expr::Call(call) if call.func.as_name_expr()?.id.as_str() == "dict" => call
            .arguments
            .keywords
            .iter()
            .filter_map(|it| Some((it.arg.as_deref()?, &it.value)))
            .collect(),
        _ => return None,
    })
}

impl Translator<'_> {
    /// Records the fields that every row written for a list has. With `reports`, the program ends
    /// by reporting a default for each.
    pub(super) fn fields(&mut self, body: &[Stmt], reports: bool) {
        let mut literals = Literals::default();
        literals.visit_body(body);
        self.output.keys = literals.keys.iter().map(|it| (*it).to_owned()).collect();
        for (list, samples) in &literals.samples {
            let added = literals.added.get(list);
            let rows = added
                .unwrap_or(samples)
                .iter()
                .map(|row| entries(literals.resolved(row)));
            let Some(rows) = rows
                .collect::<Option<Vec<_>>>()
                .filter(|rows| !rows.is_empty())
            else {
                continue;
            };
            let is_common = |(field, _): &(&str, _)| {
                rows.iter().all(|row| row.iter().any(|(it, _)| it == field))
            };
            for (field, value) in rows[0].iter().copied().filter(is_common) {
                self.output
                    .fields
                    .push(((*list).to_owned(), field.to_owned()));
                if !reports {
                    continue;
                }
                let source = literals.resolved(value);
                let function = source
                    .as_call_expr()
                    .and_then(|call| Function::named(&call.func.as_name_expr()?.id));
                let is_default = added.is_some()
                    && (value.is_literal_expr() || function.is_some_and(|it| it.group == CONTROLS));
                let report = |value: &str, is_default| {
                    format!(
                        "_host_field({}, ({value}), {is_default})",
                        self.output.fields.len() - 1
                    )
                };
                let is_arithmetic = source.is_bin_op_expr() || source.is_call_expr();
                let lines = [
                    (0, "try:".to_owned()),
                    (1, report(&self.expression(value), u8::from(is_default))),
                    (0, "except Exception:".to_owned()),
                    (1, report(if is_arithmetic { "0" } else { "''" }, 0)),
                ];
                lines
                    .iter()
                    .for_each(|(depth, line)| self.emit(*depth, 0, line));
            }
        }
    }
}
