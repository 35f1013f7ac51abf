//! Prints statements again, with the marks and guards that a pass needs around them.

use ruff_python_ast::{ExceptHandler, Expr, Stmt, StmtFor, StmtIf, StmtTry};
use ruff_text_size::{Ranged, TextRange, TextSize};

use super::flow::{Names, declarations};
use super::{Translator, Variant};

/// Where a statement stands.
#[derive(Clone, Copy)]
pub struct Place {
    depth: usize,
    /// Whether the program goes on after the statement fails. Not so where the failure must reach
    /// a handler or a caller, or where going on could keep a `while` loop from ending.
    guarded: bool,
    in_function: bool,
}

impl Place {
    pub const TOP: Self = Self {
        depth: 0,
        guarded: true,
        in_function: false,
    };

    fn deeper(self) -> Self {
        Self {
            depth: self.depth + 1,
            ..self
        }
    }

    fn unguarded(self) -> Self {
        Self {
            guarded: false,
            ..self
        }
    }
}

impl Translator<'_> {
    pub(super) fn body(&mut self, body: &[Stmt], place: Place) {
        for statement in body {
            let cannot_fail = matches!(
                statement,
                Stmt::FunctionDef(_)
                    | Stmt::Global(_)
                    | Stmt::Break(_)
                    | Stmt::Continue(_)
                    | Stmt::Pass(_)
            );
            let is_future = matches!(statement, Stmt::ImportFrom(it) if it.module.as_deref() == Some("__future__"));
            if is_future {
                // It would have to come before the prelude, and changes nothing in Monty.
            } else if place.guarded && !cannot_fail {
                self.guard(statement, place);
            } else {
                self.statement(statement, place);
            }
        }
    }

    fn guard(&mut self, statement: &Stmt, place: Place) {
        let line = self.line(statement.start());
        self.emit(place.depth, line, "try:");
        self.statement(statement, place.deeper());
        self.emit(place.depth, line, "except Exception as _error:");
        self.emit(place.depth + 1, line, &format!("_failed({line}, _error)"));
        for name in Names::of(statement).written() {
            if !self.flow.state_names.contains(name) {
                self.emit(
                    place.depth + 1,
                    line,
                    &format!("{} = _UNKNOWN", self.variable(name)),
                );
            }
        }
    }

    fn statement(&mut self, statement: &Stmt, place: Place) {
        let start = statement.start();
        match statement {
            Stmt::If(choice) => self.choice(statement, choice, place),
            Stmt::For(each) => self.each(statement, each, place),
            Stmt::Try(attempt) => self.attempt(statement, attempt, place),
            Stmt::With(it) => self.clause(statement, start, &it.body, place),
            Stmt::While(it) => {
                self.clause(statement, start, &it.body, place.unguarded());
                self.keyword_clause("else:", &it.orelse, place);
            }
            Stmt::FunctionDef(it) => self.definition(statement, &it.body, place),
            Stmt::ClassDef(it) => self.definition(statement, &it.body, place),
            Stmt::Match(it) => {
                let end = it.cases.first().map_or(statement.end(), Ranged::start);
                self.header(statement, TextRange::new(start, end), None, place);
                for case in &it.cases {
                    self.clause(statement, case.start(), &case.body, place.deeper());
                }
            }
            _ => self.simple(statement, place),
        }
    }

    fn header(&mut self, statement: &Stmt, range: TextRange, test: Option<&Expr>, place: Place) {
        let text = self.splice(statement, range, |part| self.part_or_test(part, test));
        // A decorator is a line of its own, which must be indented like the definition.
        let margin = self.source[..range.start().to_usize()]
            .rsplit('\n')
            .next()
            .unwrap_or_default();
        let text = match text.starts_with('@') {
            true => text.replace(
                &format!("\n{margin}"),
                &format!("\n{}", " ".repeat(place.depth)),
            ),
            false => text,
        };
        self.emit(place.depth, self.line(range.start()), text.trim_end());
    }

    fn clause(&mut self, statement: &Stmt, start: TextSize, body: &[Stmt], place: Place) {
        self.header(statement, header_range(start, body), None, place);
        self.body(body, place.deeper());
    }

    fn keyword_clause(&mut self, header: &str, body: &[Stmt], place: Place) {
        if let Some(first) = body.first() {
            self.emit(place.depth, self.line(first.start()), header);
            self.body(body, place.deeper());
        }
    }

    fn definition(&mut self, statement: &Stmt, body: &[Stmt], place: Place) {
        let place = Place {
            in_function: true,
            ..place.unguarded()
        };
        self.header(
            statement,
            header_range(statement.start(), body),
            None,
            place,
        );
        // State declared in a function is still read when the whole program has run.
        for (name, _) in body.iter().flat_map(|it| declarations(it.into())) {
            self.emit(
                place.depth + 1,
                0,
                &format!("global {}", self.variable(name)),
            );
        }
        self.body(body, place.deeper());
    }

    fn choice(&mut self, statement: &Stmt, choice: &StmtIf, place: Place) {
        let first = (choice.start(), Some(&*choice.test), &choice.body[..]);
        let others = choice.elif_else_clauses.iter();
        let others = others.map(|it| (it.start(), it.test.as_ref(), &it.body[..]));
        let mut blocks = Vec::new();
        for (start, test, body) in std::iter::once(first).chain(others) {
            let only_shows = |it: &Stmt| it.is_expr_stmt() && !self.flow.controls.reach(it);
            if test.is_none() && !blocks.is_empty() && body.iter().all(only_shows) {
                // "Press the button" must not stand beside what the button showed.
                let header = format!("elif not _host_is_shown({blocks:?}):");
                self.keyword_clause(&header, body, place);
                continue;
            }
            self.header(statement, header_range(start, body), test, place);
            if test.is_some_and(|test| self.flow.by_press.reach(test)) {
                blocks.push(start.to_u32());
                self.keyword_clause(
                    &format!("with _Block({}):", start.to_u32()),
                    body,
                    place.deeper(),
                );
            } else {
                self.body(body, place.deeper());
            }
        }
        if !blocks.is_empty() {
            self.emit(place.depth, 0, &format!("_host_replay({blocks:?})"));
        }
    }

    fn each(&mut self, statement: &Stmt, each: &StmtFor, place: Place) {
        self.header(
            statement,
            header_range(each.start(), &each.body),
            None,
            place,
        );
        if each.body.iter().any(|it| self.flow.controls.reach(it)) {
            let header = format!("with _Row({}):", self.row(&each.target, &each.iter));
            self.keyword_clause(&header, &each.body, place.deeper());
        } else {
            self.body(&each.body, place.deeper());
        }
        self.keyword_clause("else:", &each.orelse, place);
    }

    fn attempt(&mut self, statement: &Stmt, attempt: &StmtTry, place: Place) {
        let place = place.unguarded();
        self.keyword_clause("try:", &attempt.body, place);
        for ExceptHandler::ExceptHandler(handler) in &attempt.handlers {
            self.clause(statement, handler.start(), &handler.body, place);
        }
        self.keyword_clause("else:", &attempt.orelse, place);
        self.keyword_clause("finally:", &attempt.finalbody, place);
    }

    fn simple(&mut self, statement: &Stmt, place: Place) {
        let (number, line) = (statement.start().to_u32(), self.line(statement.start()));
        if matches!(self.variant, Variant::Without(numbers) if numbers.contains(&number)) {
            return self.emit(place.depth, line, "pass");
        }
        let declared = declarations(statement.into());
        let text = match statement {
            _ if !declared.is_empty() => join(
                declared
                    .iter()
                    .map(|(name, initial)| self.declaration(name, *initial)),
                "; ",
            ),
            Stmt::Delete(delete) => join(delete.targets.iter().map(|it| self.deletion(it)), "; "),
            Stmt::Global(it) => format!(
                "global {}",
                join(it.names.iter().map(|it| self.variable(it)), ", ")
            ),
            _ => self.splice(statement, statement.range(), |part| self.expression(part)),
        };
        self.emit(place.depth, line, &text);
        if let (Variant::Watching(names), false) = (self.variant, place.in_function) {
            for name in names {
                let watch = format!("_watch({number}, {name:?}, {})", self.variable(name));
                self.emit(
                    place.depth,
                    line,
                    &format!("if {name:?} in _declared: {watch}"),
                );
            }
        }
    }

    fn declaration(&self, name: &str, initial: Option<&Expr>) -> String {
        let by_chance = match initial.is_some_and(|it| self.flow.by_chance.reach(it)) {
            true => "True",
            false => "False",
        };
        let initial = initial.map_or("None".to_owned(), |it| self.expression(it));
        let variable = self.variable(name);
        let first = format!("_state({name:?}, {by_chance}, lambda: ({initial}))");
        format!("{variable} = {variable} if {name:?} in _declared else {first}")
    }

    /// Monty has no `del`.
    fn deletion(&self, target: &Expr) -> String {
        let Expr::Subscript(item) = target else {
            return "pass".to_owned();
        };
        let (items, key) = (self.expression(&item.value), self.expression(&item.slice));
        if item.slice.is_slice_expr() {
            format!(
                "[_delete({items}, _at) for _at in sorted(range(len({items}))[{key}], reverse=True)]"
            )
        } else {
            format!("_delete(({items}), ({key}))")
        }
    }
}

fn header_range(start: TextSize, body: &[Stmt]) -> TextRange {
    TextRange::new(start, body.first().map_or(start, Ranged::start))
}

fn join(parts: impl Iterator<Item = String>, separator: &str) -> String {
    parts.collect::<Vec<_>>().join(separator)
}
