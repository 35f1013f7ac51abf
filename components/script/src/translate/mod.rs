//! Rewrites a world program into the Python that Monty runs.
//!
//! The rewrite gives `state` its variable's name, marks loops and buttons' blocks, lets the
//! program carry on after a statement fails, and fills in what Monty lacks.

mod expressions;
mod fields;
mod flow;
mod large;
mod loops;
mod prelude;
mod pushdown;
mod scopes;
mod statements;
mod tail;
mod working;

use std::collections::BTreeSet;

use diorama_sdk::tree::Fault;
use ruff_python_ast::Stmt;
use ruff_text_size::TextSize;

use self::flow::Flow;
use self::scopes::Scopes;

/// Names that work without an import, and the import that provides each.
const IMPLICIT_IMPORTS: &[(&str, &[&str])] = &[
    (
        "import",
        &["math", "random", "re", "json", "datetime", "time"],
    ),
    ("from datetime import", &["date", "timedelta"]),
    (
        "from math import",
        &["pi", "sqrt", "sin", "cos", "tan", "floor", "ceil"],
    ),
    ("from random import", &["randint", "choice", "shuffle"]),
];

/// A form of the program. Statements are identified by their offset in the source.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Variant {
    /// Runs these statements only under a pressed button.
    Without(BTreeSet<u32>),
    /// Reports each statement that changes one of these state variables.
    Watching(Vec<String>, Watch),
    /// Reports a default for each of [`Translation::fields`].
    Defaults,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Watch {
    AnyChange,
    /// Only a change that makes the variable shorter.
    Loss,
}

impl Variant {
    pub const WHOLE: Self = Self::Without(BTreeSet::new());
}

#[derive(Default)]
pub struct Translation {
    pub code: String,
    /// For each line of `code`, the line of the source that it came from, or 0.
    pub lines: Vec<u32>,
    pub state_names: Vec<String>,
    /// The fields that the program gives all rows of a list, each after the name of the list.
    pub fields: Vec<(String, String)>,
    /// The fields that it reads, of whichever list.
    pub keys: Vec<String>,
}

struct Translator<'a> {
    source: &'a str,
    line_starts: Vec<usize>,
    body: &'a [Stmt],
    flow: Flow,
    scopes: Scopes,
    variant: &'a Variant,
    /// The state lists that are large, and the names that may hold a handle to rows of one.
    large: &'a BTreeSet<String>,
    handles: BTreeSet<String>,
    output: Translation,
}

pub fn translate(
    source: &str,
    variant: &Variant,
    large: &BTreeSet<String>,
) -> Result<Translation, Fault> {
    let line_starts: Vec<_> = source.match_indices('\n').map(|(at, _)| at + 1).collect();
    let module = ruff_python_parser::parse_module(source).map_err(|error| {
        // An error at the very end belongs to the last line, not to the empty one after it.
        let at = error
            .location
            .start()
            .to_usize()
            .min(source.trim_end().len());
        Fault::at(
            line_of(&line_starts, at),
            format!("SyntaxError: {}", error.error),
        )
    })?;
    let mut translator = Translator {
        source,
        line_starts,
        body: module.suite(),
        flow: Flow::of(module.suite()),
        scopes: Scopes::of(module.suite()),
        variant,
        large,
        handles: BTreeSet::new(),
        output: Translation::default(),
    };
    translator.module(module.suite());
    let mut output = translator.output;
    let prelude = prelude::reached_by(&output.code);
    output.lines.splice(..0, prelude.lines().map(|_| 0));
    output.code.insert_str(0, &prelude);
    Ok(output)
}

fn line_of(line_starts: &[usize], offset: usize) -> u32 {
    line_starts.partition_point(|start| *start <= offset) as u32 + 1
}

impl Translator<'_> {
    fn module(&mut self, body: &[Stmt]) {
        self.find_handles(body);
        for (import, names) in IMPLICIT_IMPORTS {
            for name in *names {
                if self.flow.reads(name) && !self.scopes.is_global(name) {
                    self.emit(0, 0, &format!("{import} {name}"));
                }
            }
        }
        for builtin in expressions::BUILTINS {
            let variable = self.global(builtin);
            if variable != *builtin {
                self.emit(0, 0, &format!("{variable} = {builtin}"));
            }
        }
        if let Variant::Watching(names, watch) = self.variant {
            let function = if *watch == Watch::Loss {
                "_watch_length"
            } else {
                "_watch"
            };
            self.emit(0, 0, "def _after(_statement):");
            for name in names {
                let line = format!(
                    "if {name:?} in _declared: {function}(_statement, {name:?}, {})",
                    self.whole(name)
                );
                self.emit(1, 0, &line);
            }
        }
        let (acting, showing) = body.split_at(self.tail(body));
        self.body(acting, statements::Place::TOP);
        // Monty cannot jump over more than some hundreds of statements at once.
        for showing in showing.chunks(64) {
            self.emit(0, 0, "if _draws:");
            self.emit(1, 0, "pass");
            self.body(showing, statements::Place::TOP.deeper());
        }
        self.fields(body, *self.variant == Variant::Defaults);
        self.output.state_names = self.flow.state_names.iter().cloned().collect();
        for name in self.output.state_names.clone() {
            let variable = self.global(&name);
            let keep = if self.large.contains(&name) {
                "_keep_large"
            } else {
                "_keep"
            };
            let line = format!(
                "if {name:?} in _wanted and {name:?} in _declared: {keep}({name:?}, {variable})"
            );
            self.emit(0, 0, &line);
        }
    }

    fn line(&self, offset: TextSize) -> u32 {
        line_of(&self.line_starts, offset.to_usize())
    }

    /// Only the first line of `text` is indented: the others are inside brackets or a string.
    fn emit(&mut self, depth: usize, line: u32, text: &str) {
        let Translation { code, lines, .. } = &mut self.output;
        code.extend(std::iter::repeat_n(' ', depth));
        code.push_str(text);
        code.push('\n');
        let count = text.split('\n').count() as u32;
        lines.extend((0..count).map(|more| if line == 0 { 0 } else { line + more }));
    }
}
