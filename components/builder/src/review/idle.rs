//! Parts of a program that do no work: values that never show, and outputs that say nothing new.

use std::collections::BTreeSet;

use diorama_sdk::agent::Task;
use diorama_sdk::tree::{Node, Role};

use super::{Flaw, Remedy, flaw, only_table};
use crate::exercise::Findings;
use crate::python::{self, assignment, indent, input_call, label, names};
use crate::repair;
use crate::words::{as_label, asks};

/// A flaw if a metric only repeats a number box of the same name, where a result was surely meant.
pub fn echo(findings: &Findings) -> Option<Flaw> {
    let nodes = |role| {
        findings
            .trees
            .iter()
            .take(1)
            .flat_map(Node::walk)
            .filter(move |node| node.is(role))
    };
    let repeats = |metric: &&Node| {
        nodes(Role::NumberInput).any(|input| {
            input.label.starts_with(&metric.label)
                && input.value.as_number() == metric.value.as_number()
        })
    };
    let metric = nodes(Role::Metric).find(repeats)?;
    Some(flaw(
        format!("`{}` only repeats an input", metric.label),
        None,
    ))
}

/// A flaw if the metric at `at` shows, under another label, just what the one before it does.
pub fn twin(lines: &[String], at: usize) -> Option<Flaw> {
    let parts = |line: &'_ str| {
        let call = line.starts_with("metric(").then_some(line)?;
        Some((
            label(call)?.to_owned(),
            call.split_once(label(call)?)?.1.to_owned(),
        ))
    };
    let ((name, value), (earlier, same)) = (parts(&lines[at])?, parts(lines[..at].last()?)?);
    let is_computed = value.contains(char::is_alphabetic)
        && !value.starts_with(", \"")
        && !value.contains("random");
    (value == same && is_computed)
        .then(|| flaw(format!("{name} shows the same as {earlier}"), None))
}

/// A flaw if there is a search box, and the one table shows a whole list.
pub fn idle_search(lines: &[String]) -> Option<Flaw> {
    let at = only_table(lines)?;
    let narrowed = lines[..at]
        .iter()
        .find_map(|search| repair::narrowed(lines, &lines[at], search))?;
    Some(flaw(
        "the search box does not narrow the table".to_owned(),
        [Remedy::Rewrite(at, narrowed)],
    ))
}

/// A flaw if a counter was asked for, and what its button counts up is not shown as it is.
pub fn unseen_count(task: &Task, lines: &[String]) -> Option<Flaw> {
    let program = lines.concat();
    let is_shown = |name: &str| {
        [
            ", {})", ", {},", "({})", "{{}}", ": {},", ": {}}", "[{},", ", {}]",
        ]
        .iter()
        .any(|it| program.contains(&it.replace("{}", name)))
    };
    let name = python::state_names(lines)
        .find(|name| program.contains(&format!(" {name} += 1\n")) && !is_shown(name))?;
    let line = format!("metric({:?}, {name})\n", as_label(name));
    asks(&task.request, &["counter", "tally"]).then(|| {
        flaw(
            format!("the count `{name}` is not shown"),
            [Remedy::Append(line)],
        )
    })
}

/// A flaw if the program keeps a list, and text that was entered never showed.
pub fn unseen_entries(lines: &[String], findings: &Findings) -> Option<Flaw> {
    let typed = findings.typed.as_ref()?.to_lowercase();
    let (list, _) = lines
        .iter()
        .filter_map(|line| assignment(line))
        .find(|(_, value)| *value == "state([])")?;
    let mut outputs = findings
        .trees
        .iter()
        .flat_map(Node::walk)
        .filter(|node| !node.is(Role::TextInput));
    let is_seen = outputs.any(|node| {
        format!("{} {}", node.label, node.value)
            .to_lowercase()
            .contains(&typed)
    });
    (!is_seen).then(|| {
        flaw(
            "what is entered is never shown".to_owned(),
            [Remedy::Append(format!("table({list})"))],
        )
    })
}

/// A flaw if the line at `at` makes something that nothing shows or computes with.
pub fn unused(lines: &[String], at: usize) -> Option<Flaw> {
    let line = &lines[at];
    if line.starts_with("number(") || line.starts_with("slider(") {
        return Some(flaw(
            format!("the input {} affects nothing", label(line)?),
            None,
        ));
    }
    let definition = line
        .strip_prefix("def ")
        .and_then(|rest| Some((*names(rest).first()?, "")));
    let (name, value) = definition
        .or(assignment(line))
        .filter(|_| indent(line) == 0)?;
    if lines[at + 1..]
        .iter()
        .any(|later| python::target(later) != Some(name) && names(later).contains(&name))
        || lines[..at]
            .iter()
            .any(|earlier| names(earlier).contains(&name))
    {
        return None;
    }
    if let Some(label) = input_call(value).and_then(label) {
        return Some(flaw(
            format!("the input {label} affects nothing"),
            [Remedy::Append("metric(\"".to_owned())],
        ));
    }
    let opening = match value {
        "" => None,
        _ if value.starts_with("state([") => Some(format!("table({name})")),
        _ => Some("metric(\"".to_owned()),
    };
    Some(flaw(
        format!("`{name}` affects nothing that is shown"),
        opening.map(Remedy::Append),
    ))
}

/// Whether `statement` only shows again, with no new working, what metrics in `lines` already show.
pub fn says_nothing_new(lines: &[String], statement: &str) -> bool {
    let variables: BTreeSet<_> = lines
        .iter()
        .filter_map(|line| Some(assignment(line)?.0))
        .collect();
    let plainly_shown = |line: &str| -> Option<BTreeSet<String>> {
        let used = names(line);
        let is_plain = used.iter().all(|it| {
            variables.contains(it) || ["show", "metric", "table", "round", "f", "2"].contains(it)
        });
        let computes = [" * ", " / ", " - ", " + ", " % "]
            .iter()
            .any(|sign| line.split('"').step_by(2).any(|it| it.contains(sign)));
        let shown = used
            .into_iter()
            .filter(|it| variables.contains(it))
            .map(str::to_owned);
        (is_plain && !computes).then(|| shown.collect())
    };
    let metrics = lines.iter().filter(|line| line.starts_with("metric("));
    let before: BTreeSet<_> = metrics
        .filter_map(|line| plainly_shown(line))
        .flatten()
        .collect();
    let is_output = ["show(", "metric(", "table(["]
        .iter()
        .any(|it| statement.starts_with(it));
    is_output
        && plainly_shown(statement)
            .is_some_and(|shown| !shown.is_empty() && shown.is_subset(&before))
}

/// A flaw if two neighbouring buttons count up the same variable by the same step.
pub fn twin_buttons(lines: &[String]) -> Option<Flaw> {
    let button = |line| label(python::call(line, "button")?.1);
    lines.windows(5).find_map(|it| {
        let (first, second) = (button(&it[0])?, button(&it[2])?);
        let is_same = it[1] == it[3] && it[1].contains(" += ") && indent(&it[4]) < indent(&it[3]);
        is_same.then(|| flaw(format!("{first} and {second} do the same"), None))
    })
}
