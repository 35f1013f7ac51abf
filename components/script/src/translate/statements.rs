//! Prints statements again, with the marks and guards that a pass needs around them.

use ruff_python_ast::{ExceptHandler, Expr, Stmt, StmtIf, StmtTry, UnaryOp};
use ruff_text_size::{Ranged, TextRange, TextSize};

use super::flow::{Names, declarations};
use super::{Translator, Variant};

/// Where a statement stands.
#[derive(Clone, Copy)]
pub struct Place {
    pub depth: usize,
    /// Whether the program goes on after the statement fails. Not so where the failure must reach
    /// a handler or a caller, or where going on could keep a `while` loop from ending.
    guarded: bool,
    /// The body of a class holds only definitions.
    in_class: bool,
}

impl Place {
    pub const TOP: Self = Self {
        depth: 0,
        guarded: true,
        in_class: false,
    };

    pub(super) fn deeper(self) -> Self {
        Self {
            depth: self.depth + 1,
            ..self
        }
    }

    pub(super) fn unguarded(self) -> Self {
        Self {
            guarded: false,
            ..self
        }
    }
}

impl Translator<'_> {
    pub(super) fn body(&mut self, body: &[Stmt], place: Place) {
        for (position, statement) in body.iter().enumerate() {
            // After `if not button(...): return`, the rest is the button's block.
            if position > 0 && self.leaves_unless_pressed(&body[position - 1]) {
                return self.block(statement.start(), &body[position..], place);
            }
            let cannot_fail = matches!(
                statement,
                Stmt::FunctionDef(_)
                    | Stmt::Global(_)
                    | Stmt::Nonlocal(_)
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
        // Inside a function, an assignment would make a local of what was only changed in place.
        let names = Names::of(statement);
        let is_own = |name: &&String| {
            names.assigned.contains(*name) || !self.scopes.is_in_function(statement.start())
        };
        let unknown = names
            .written()
            .filter(|name| !self.flow.state_names.contains(*name))
            .filter(is_own);
        for name in unknown
            .map(|name| self.variable(name, statement.start()))
            .collect::<Vec<_>>()
        {
            self.emit(place.depth + 1, line, &format!("{name} = _UNKNOWN"));
        }
        if statement.is_return_stmt() {
            self.emit(place.depth + 1, line, "return _UNKNOWN");
        }
    }

    /// Whether `test` is of the form `not pressed`.
    fn is_unpressed(&self, test: &Expr) -> bool {
        matches!(test, Expr::UnaryOp(it) if it.op == UnaryOp::Not) && self.flow.by_press.reach(test)
    }

    fn leaves_unless_pressed(&self, statement: &Stmt) -> bool {
        statement.as_if_stmt().is_some_and(|choice| {
            let leaves = matches!(
                choice.body.last(),
                Some(Stmt::Return(_) | Stmt::Continue(_))
            );
            leaves && choice.elif_else_clauses.is_empty() && self.is_unpressed(&choice.test)
        })
    }

    fn block(&mut self, start: TextSize, body: &[Stmt], place: Place) {
        self.keyword_clause(&format!("with _Block({}):", start.to_u32()), body, place);
    }

    fn statement(&mut self, statement: &Stmt, place: Place) {
        let start = statement.start();
        match statement {
            Stmt::If(choice) => self.choice(statement, choice, place),
            Stmt::For(each) => self.for_loop(statement, each, place),
            Stmt::Try(attempt) => self.attempt(statement, attempt, place),
            Stmt::With(it) => self.clause(statement, start, &it.body, place),
            Stmt::While(repeat) => self.while_loop(statement, repeat, place),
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

    pub(super) fn header(
        &mut self,
        statement: &Stmt,
        range: TextRange,
        test: Option<&Expr>,
        place: Place,
    ) {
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

    pub(super) fn keyword_clause(&mut self, header: &str, body: &[Stmt], place: Place) {
        if let Some(first) = body.first() {
            self.emit(place.depth, self.line(first.start()), header);
            self.body(body, place.deeper());
        }
    }

    fn definition(&mut self, statement: &Stmt, body: &[Stmt], place: Place) {
        // A function that draws controls is a part of the page, and goes on after a failure like it.
        let in_class = statement.is_class_def_stmt();
        let place = Place {
            depth: place.depth,
            guarded: !in_class && self.flow.direct_controls.reach(statement),
            in_class,
        };
        self.header(
            statement,
            header_range(statement.start(), body),
            None,
            place,
        );
        // State declared in a function is still read when the whole program has run.
        for (name, _) in body.iter().flat_map(|it| declarations(it.into())) {
            self.emit(place.depth + 1, 0, &format!("global {}", self.global(name)));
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
            let is_block = match test {
                Some(test) => self.flow.by_press.reach(test) && !self.is_unpressed(test),
                None => self.is_unpressed(&choice.test) && choice.elif_else_clauses.len() == 1,
            };
            if is_block {
                blocks.push(start.to_u32());
                self.block(start, body, place.deeper());
            } else {
                self.body(body, place.deeper());
            }
        }
        if !blocks.is_empty() {
            self.emit(place.depth, 0, &format!("_host_replay({blocks:?})"));
        }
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
        let mut depth = place.depth;
        if matches!(self.variant, Variant::Without(numbers) if numbers.contains(&number)) {
            self.emit(depth, line, "if _host_is_under_press():");
            depth += 1;
        }
        let declared = declarations(statement.into());
        let text = match statement {
            _ if !declared.is_empty() => join(
                declared
                    .iter()
                    .map(|(name, initial)| self.declaration(name, *initial)),
                "; ",
            ),
            Stmt::Assign(it) if self.may_hold_handle(&it.targets) => {
                self.splice(statement, statement.range(), |part| {
                    self.handle(part).unwrap_or_else(|| self.expression(part))
                })
            }
            Stmt::Delete(delete) => join(delete.targets.iter().map(|it| self.deletion(it)), "; "),
            Stmt::Global(it) => format!(
                "global {}",
                join(it.names.iter().map(|it| self.global(it)), ", ")
            ),
            _ => self.splice(statement, statement.range(), |part| self.expression(part)),
        };
        self.emit(depth, line, &text);
        if matches!(self.variant, Variant::Watching(..)) && !place.in_class {
            self.emit(depth, line, &format!("_after({number})"));
        }
    }

    fn may_hold_handle(&self, targets: &[Expr]) -> bool {
        matches!(targets, [Expr::Name(name)] if self.handles.contains(name.id.as_str()) && !self.large.contains(name.id.as_str()))
    }

    fn declaration(&self, name: &str, initial: Option<&Expr>) -> String {
        let by_chance = match initial.is_some_and(|it| self.flow.by_chance.reach(it)) {
            true => "True",
            false => "False",
        };
        let initial = initial.map_or("None".to_owned(), |it| self.expression(it));
        let variable = self.global(name);
        let first = match (self.large.contains(name), self.handles.contains(name)) {
            (false, _) => format!("_state({name:?}, {by_chance}, lambda: ({initial}))"),
            (true, true) => format!("_large_state({name:?})"),
            (true, false) => format!("_whole(_large_state({name:?}))"),
        };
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

pub(super) fn header_range(start: TextSize, body: &[Stmt]) -> TextRange {
    TextRange::new(start, body.first().map_or(start, Ranged::start))
}

fn join(parts: impl Iterator<Item = String>, separator: &str) -> String {
    parts.collect::<Vec<_>>().join(separator)
}
