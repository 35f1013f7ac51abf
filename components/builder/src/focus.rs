//! A request about one control is first tried as a change to the one statement that draws it. A
//! small model does that far more surely than it finds the place in a whole program.

use diorama_sdk::agent::Task;
use diorama_sdk::chat::Constraint;

use crate::exercise::exercise;
use crate::python::{self, assignment, indent, is_header};
use crate::review::asks;
use crate::writer::{Writer, Written};
use crate::{examples, prompt};

/// Words that ask for more than one statement can do.
const WIDER: &[&str] = &["add", "another", "delete", "hide", "move", "remove", "when"];

/// The changed program, if that was enough. An error is the model's.
pub fn attempt(task: &Task) -> Result<Option<String>, String> {
    let (Some(program), Some(subject)) = (&task.program, &task.subject) else {
        return Ok(None);
    };
    let mut lines = python::statements(program);
    let is_title = |line: &str| python::calls(line, "title") || python::calls(line, "heading");
    let draws = |line: &String| {
        line.contains(&format!("({:?}", subject.label))
            && is_title(line) == (subject.role == "heading")
    };
    let Some(at) = lines.iter().position(draws).filter(|_| !asks(task, WIDER)) else {
        return Ok(None);
    };
    let old = lines[at].clone();
    let alone = Task {
        request: subject.words.clone(),
        program: Some(old.trim().to_owned()),
        data: None,
        subject: None,
        model: task.model.clone(),
    };
    let mut writer = Writer::start(
        &task.model,
        &prompt::prompt(&alone, &examples::of_lines()),
        old.trim(),
        0,
    )?;
    // The rest of the program still needs the variable.
    let opening = assignment(old.trim())
        .map(|(name, _)| format!("{name} ="))
        .unwrap_or_default();
    let Written::Statement(new) = writer.write(
        "",
        &opening,
        0.0,
        &Constraint {
            may_end: false,
            avoid: Vec::new(),
        },
    )?
    else {
        return Ok(None);
    };
    lines[at] = format!("{}{}", &old[..indent(&old)], new.trim_start());
    let is_fit = lines[at].trim() != old.trim()
        && is_header(&new) == is_header(&old)
        && exercise(&lines.concat(), true).is_ok();
    Ok(is_fit.then(|| lines.concat()))
}
