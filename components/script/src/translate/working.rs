//! Finds the formula and the inputs behind a metric, so that a reader can check its number.

use std::collections::BTreeSet;

use ruff_python_ast::{Expr, ExprCall, Stmt};
use ruff_text_size::Ranged;

use super::Translator;
use super::flow::Names;
use crate::functions::{CONTROLS, Function};

/// Steps of a working. Each costs time on every drawing, so those furthest back are left out.
const MAX_STEPS: usize = 16;

/// Characters of one step.
const MAX_LENGTH: usize = 400;

impl Translator<'_> {
    /// Python for a list of `[text, value]`: each step that leads to the value of a `metric` call,
    /// and last the expression that it shows. `None` for a constant.
    pub(super) fn working(&self, call: &ExprCall) -> Option<String> {
        let shown = call
            .arguments
            .find_argument_value("value", 1)
            .filter(|it| !it.is_literal_expr())?;
        // A keyword could not be added after a comment.
        if self.source[call.arguments.range()].lines().last()?.trim() == ")"
            && self.source[call.arguments.range()].contains('#')
        {
            return None;
        }
        let mut steps = vec![format!("[{}, None]", literal(&self.source[shown.range()]))];
        let mut wanted = Names::of(shown).read;
        wanted.extend(shown.as_name_expr().map(|name| name.id.to_string()));
        wanted.retain(|name| !self.scopes.is_local(name, call.start()));
        let mut told = BTreeSet::new();
        // What is typed as a password may pass through any text, and must not reach the tree.
        let shows_text = if self.flow.reads("password()") {
            "False"
        } else {
            "True"
        };
        let mut earlier = Vec::new();
        before(self.body, call, &mut earlier);
        for statement in earlier.into_iter().rev() {
            let names = Names::of(statement);
            let defined = statement
                .as_function_def_stmt()
                .map(|it| it.name.to_string());
            let written = defined
                .iter()
                .chain(names.written().filter(|_| defined.is_none()));
            let Some(name) = written
                .into_iter()
                .find(|name| wanted.contains(*name))
                .cloned()
            else {
                continue;
            };
            let text = if self.flow.state_names.contains(&name) {
                match names.read.contains("state()") {
                    true => format!("{name}, as stored"),
                    false => continue,
                }
            } else if let Some(label) = input_label(statement) {
                format!("{name}, from “{label}”")
            } else {
                wanted.extend(names.read);
                self.source[statement.range()].to_owned()
            };
            // The value is that of now, so it goes with the last step that changed it.
            let value = match told.insert(name.clone()) {
                true => format!(
                    "_glance(lambda: {}, {shows_text})",
                    self.variable(&name, call.start())
                ),
                false => "None".to_owned(),
            };
            if steps.len() == MAX_STEPS {
                steps.push(format!("[{}, None]", literal("…")));
                break;
            }
            steps.push(format!("[{}, {value}]", literal(&text)));
        }
        steps.reverse();
        Some(format!("[{}]", steps.join(", ")))
    }
}

/// Adds the statements that come before `call`. Layouts, and the blocks around the call, are opened.
fn before<'a>(body: &'a [Stmt], call: &ExprCall, found: &mut Vec<&'a Stmt>) {
    for statement in body.iter().take_while(|it| it.start() <= call.start()) {
        match statement {
            Stmt::With(layout) => before(&layout.body, call, found),
            _ if statement.end() <= call.start() => found.push(statement),
            Stmt::If(choice) => {
                let clauses = choice
                    .elif_else_clauses
                    .iter()
                    .rfind(|it| it.start() <= call.start());
                before(clauses.map_or(&choice.body, |it| &it.body), call, found);
            }
            Stmt::For(each) => before(&each.body, call, found),
            Stmt::FunctionDef(function) => before(&function.body, call, found),
            _ => {}
        }
    }
}

/// The label, if the statement is `name = input("label", ...)`.
fn input_label(statement: &Stmt) -> Option<&str> {
    let call = statement.as_assign_stmt()?.value.as_call_expr()?;
    Function::named(&call.func.as_name_expr()?.id).filter(|it| it.group == CONTROLS)?;
    Some(
        call.arguments
            .args
            .first()
            .and_then(Expr::as_string_literal_expr)?
            .value
            .to_str(),
    )
}

fn literal(text: &str) -> String {
    let escape = |character: char| match character.is_control() || "\"\\".contains(character) {
        true => format!("\\x{:02x}", u32::from(character)),
        false => character.to_string(),
    };
    let end = if text.chars().count() > MAX_LENGTH {
        "…"
    } else {
        ""
    };
    format!(
        "\"{}{end}\"",
        text.chars()
            .take(MAX_LENGTH)
            .map(escape)
            .collect::<String>()
    )
}
