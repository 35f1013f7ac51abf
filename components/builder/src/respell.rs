//! Slips that can be put right within one statement.

use crate::python::{assignment, call, calls, indent, label};

/// What models call our functions.
const OTHER_NAMES: &[(&str, &str)] = &[
    ("input", "text"),
    ("dropdown", "select"),
    ("progress_bar", "progress"),
    ("chart", "line_chart"),
    ("plot", "line_chart"),
    ("graph", "line_chart"),
];

pub fn respell(statement: &str) -> String {
    with_safe_average(&in_percent(&with_block(&with_our_names(statement))))
}

fn with_our_names(statement: &str) -> String {
    let mut statement = statement.to_owned();
    for (other, ours) in OTHER_NAMES {
        while let Some((at, _)) = call(&statement, other) {
            statement.replace_range(at..at + other.len(), ours);
        }
    }
    statement
}

/// A button on a line of its own could never do anything.
fn with_block(statement: &str) -> String {
    match call(statement, "button") {
        Some((at, button)) if button == statement.trim() => {
            format!("{}if {button}:\n", &statement[..at])
        }
        _ => statement.to_owned(),
    }
}

/// An input that is labelled in percent and set to a fraction would take 20 for 2000%.
fn in_percent(statement: &str) -> String {
    let rewritten = || {
        let (name, value) = assignment(statement)?;
        let label =
            label(value).filter(|it| it.contains('%') || it.to_lowercase().contains("percent"))?;
        let default = value
            .strip_prefix("number(")?
            .strip_prefix(label)?
            .strip_prefix(',')?
            .strip_suffix(')')?;
        let fraction = default
            .trim()
            .parse::<f64>()
            .ok()
            .filter(|it| 0.0 < *it && *it < 1.0)?;
        let percent = (fraction * 1e6).round() / 1e4;
        Some(format!(
            "{}{name} = number({label}, {percent}) / 100\n",
            &statement[..indent(statement)]
        ))
    };
    rewritten().unwrap_or_else(|| statement.to_owned())
}

/// A list starts empty, and its average should then be 0.
fn with_safe_average(statement: &str) -> String {
    let divisor = statement
        .find("/ len(")
        .and_then(|at| call(&statement[at..], "len"));
    match divisor.filter(|_| calls(statement, "sum") && !statement.contains(" if ")) {
        Some((_, length)) => {
            statement.replace(&format!("/ {length}"), &format!("/ max({length}, 1)"))
        }
        None => statement.to_owned(),
    }
}
