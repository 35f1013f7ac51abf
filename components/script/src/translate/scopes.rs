//! Which names are local to a function, a lambda or a class, and which are the program's own.

use std::collections::BTreeSet;

use ruff_python_ast::visitor::source_order::{SourceOrderVisitor, TraversalSignal};
use ruff_python_ast::{AnyNodeRef, ExprContext, Parameters, Stmt};
use ruff_text_size::{Ranged, TextRange, TextSize};

use super::flow::{Names, declarations};

struct Scope {
    range: TextRange,
    parameters: BTreeSet<String>,
    assigned: BTreeSet<String>,
}

#[derive(Default)]
pub struct Scopes {
    scopes: Vec<Scope>,
    globals: BTreeSet<String>,
}

impl Scopes {
    pub fn of(body: &[Stmt]) -> Self {
        let mut scopes = Self::default();
        scopes.visit_body(body);
        scopes
    }

    /// Whether the program assigns `name` outside any function, or through `global`.
    pub fn is_global(&self, name: &str) -> bool {
        self.globals.contains(name)
    }

    pub fn is_local(&self, name: &str, at: TextSize) -> bool {
        self.is_parameter(name, at) || self.around(at).any(|scope| scope.assigned.contains(name))
    }

    pub fn is_parameter(&self, name: &str, at: TextSize) -> bool {
        self.around(at).any(|scope| scope.parameters.contains(name))
    }

    pub fn is_in_function(&self, at: TextSize) -> bool {
        self.around(at).next().is_some()
    }

    fn around(&self, at: TextSize) -> impl Iterator<Item = &Scope> {
        self.scopes
            .iter()
            .filter(move |scope| scope.range.contains(at))
    }

    fn open(&mut self, range: TextRange, parameters: Option<&Parameters>, body: &[Stmt]) {
        let own = body.iter().filter(|it| !it.is_function_def_stmt());
        let mut assigned: BTreeSet<_> = own.flat_map(|it| Names::of(it).assigned).collect();
        for statement in body {
            let shared = statement
                .as_global_stmt()
                .into_iter()
                .flat_map(|it| &it.names)
                .map(|it| it.as_str());
            for name in shared.chain(
                declarations(statement.into())
                    .into_iter()
                    .map(|(name, _)| name),
            ) {
                assigned.remove(name);
            }
        }
        let parameters = parameters
            .into_iter()
            .flatten()
            .map(|it| it.name().to_string());
        self.scopes.push(Scope {
            range,
            parameters: parameters.collect(),
            assigned,
        });
    }
}

impl<'a> SourceOrderVisitor<'a> for Scopes {
    fn enter_node(&mut self, node: AnyNodeRef<'a>) -> TraversalSignal {
        match node {
            AnyNodeRef::StmtFunctionDef(it) => {
                self.open(it.range(), Some(&it.parameters), &it.body)
            }
            AnyNodeRef::StmtClassDef(it) => self.open(it.range(), None, &it.body),
            AnyNodeRef::ExprLambda(it) => self.open(it.range(), it.parameters.as_deref(), &[]),
            AnyNodeRef::ExprName(it)
                if it.ctx != ExprContext::Load && !self.is_local(&it.id, it.start()) =>
            {
                self.globals.insert(it.id.to_string());
            }
            _ => {}
        }
        TraversalSignal::Traverse
    }
}
