//! Adds a statement to a program as the model meant it, where it is clear what that was.

use crate::python::{assignment, calls, creates_input, enclosing, indent, is_header, target};

/// `lines` with `statement` added, or why it cannot be.
pub fn extend(lines: &[String], statement: &str) -> Result<Vec<String>, String> {
    let mut lines = lines.to_vec();
    let headers = enclosing(&lines, indent(statement));
    let Some(&block) = headers
        .iter()
        .rev()
        .find(|at| calls(&lines[**at], "button"))
    else {
        lines.push(statement.to_owned());
        return Ok(lines);
    };
    if creates_input(statement) || calls(statement, "state") {
        // Nobody could fill in an input that exists only while its button is pressed.
        if is_header(statement)
            || assignment(statement).is_none()
            || lines[block].trim().starts_with("elif")
        {
            return Err("an input was created inside a button's block".to_owned());
        }
        let margin = &lines[block][..indent(&lines[block])];
        lines.insert(block, format!("{margin}{}", statement.trim_start()));
        return Ok(lines);
    }
    if let Some(name) = target(statement) {
        let declares = |line: &&mut String| {
            indent(line) == 0 && assignment(line).is_some_and(|(it, _)| it == name)
        };
        if let Some(line) = lines[..block].iter_mut().rfind(declares) {
            keep_as_state(line, assignment(statement).is_some())?;
        }
    }
    lines.push(statement.to_owned());
    Ok(lines)
}

/// What a button changes must be state, or the change is gone when the program next runs.
fn keep_as_state(declaration: &mut String, is_reassigned: bool) -> Result<(), String> {
    let Some((name, value)) = assignment(declaration).filter(|(_, value)| !calls(value, "state"))
    else {
        return Ok(());
    };
    if creates_input(value) && !is_reassigned {
        return Err(format!(
            "a button changed `{name}`, which is an input and not state"
        ));
    }
    let is_literal = value.starts_with(|it: char| it.is_ascii_digit() || "[{\"'-".contains(it))
        || matches!(value, "None" | "True" | "False");
    if is_literal && !value.contains('#') {
        *declaration = format!("{name} = state({value})\n");
    }
    Ok(())
}
