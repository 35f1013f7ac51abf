//! Looks at a program that runs for what it still lacks.

use std::collections::BTreeSet;

use diorama_sdk::agent::Task;
use diorama_sdk::tree::{Node, Role};

use crate::examples::stems;
use crate::exercise::Findings;
use crate::python::{self, assignment, calls, indent, input_call, is_blank, label, names};

/// Words of a request, the role that they ask for, and how a last line that adds it starts.
const NAMED_ROLES: &[(&[&str], Role, Option<&str>)] = &[
    (&["pie"], Role::Chart, Some("pie_chart(")),
    (
        &["line chart", "plot", "graph"],
        Role::Chart,
        Some("line_chart("),
    ),
    (
        &["chart", "charts", "histogram"],
        Role::Chart,
        Some("bar_chart("),
    ),
    (&["progress"], Role::Progress, Some("progress(")),
    (&["table"], Role::Table, Some("table(")),
    (&["button", "buttons"], Role::Button, Some("if button(")),
    (&["slider", "sliders"], Role::Slider, None),
    (
        &["checkbox", "checkboxes", "checklist"],
        Role::Checkbox,
        None,
    ),
    (&["dropdown"], Role::Select, None),
    (&["tabs"], Role::Tabs, None),
];

/// Words with which a request to change a program allows something to go.
const REMOVING: &[&str] = &[
    "remove", "delete", "drop", "without", "replace", "instead", "rename", "hide", "rid",
];

/// Words with which it asks only for more.
const ADDING: &[&str] = &["add", "also", "another", "too", "include"];

/// Something that a program lacks.
pub struct Flaw {
    pub description: String,
    /// Whether a program with this flaw must not be stored.
    pub is_fatal: bool,
    /// What to try, in order.
    pub remedies: Vec<Remedy>,
}

/// Text for the model to go on from.
#[derive(Clone, PartialEq)]
pub enum Remedy {
    /// In place of the statement at this position.
    Rewrite(usize, String),
    /// At the end.
    Append(String),
}

fn flaw(description: String, remedies: impl IntoIterator<Item = Remedy>) -> Flaw {
    Flaw {
        description,
        is_fatal: false,
        remedies: remedies.into_iter().collect(),
    }
}

fn fatal(description: String, remedies: impl IntoIterator<Item = Remedy>) -> Flaw {
    Flaw {
        is_fatal: true,
        ..flaw(description, remedies)
    }
}

pub fn asks(task: &Task, words: &[&str]) -> bool {
    let request = format!(
        " {} ",
        task.request
            .to_lowercase()
            .replace(|it: char| !it.is_alphanumeric(), " ")
    );
    words
        .iter()
        .any(|word| request.contains(&format!(" {word} ")))
}

pub fn may_remove(task: &Task) -> bool {
    task.program.is_some() && asks(task, REMOVING)
}

pub fn only_adds(task: &Task) -> bool {
    asks(task, ADDING) && !may_remove(task)
}

/// The request as a comment. A model that copies a program unchanged will often act on that.
fn reminder(task: &Task) -> String {
    format!("# {}\n", task.request.replace(char::is_control, " "))
}

pub fn review(task: &Task, lines: &[String], findings: &Findings) -> Vec<Flaw> {
    let has = |role| {
        findings
            .trees
            .iter()
            .flat_map(Node::walk)
            .any(|node| node.is(role))
    };
    let before = task.program.as_deref().map(python::statements);
    let may_remove = may_remove(task);

    let mut flaws = Vec::new();
    for (words, role, opening) in NAMED_ROLES
        .iter()
        .filter(|(words, role, _)| asks(task, words) && !may_remove && !has(*role))
    {
        let remedy = match role {
            Role::Slider => as_other_input(task, lines, "number", "slider"),
            Role::Select => as_other_input(task, lines, "text", "select"),
            _ => opening.map(|opening| Remedy::Append(opening.to_owned())),
        };
        flaws.push(flaw(format!("there is no {}", words[0]), remedy));
    }
    if let Some(before) = &before {
        flaws.extend(compare(task, before, lines, may_remove));
    }
    if findings
        .trees
        .iter()
        .flat_map(Node::walk)
        .all(|node| node.is(Role::World) || node.is(Role::Heading))
    {
        flaws.push(fatal(
            "the program shows nothing".to_owned(),
            [Remedy::Append(String::new())],
        ));
    }
    let is_new = |at: &usize| {
        before
            .as_ref()
            .is_none_or(|before| !before.contains(&lines[*at]))
    };
    flaws.extend(
        (0..lines.len())
            .filter(is_new)
            .filter_map(|at| unused(lines, at)),
    );
    flaws.extend(echo(findings).filter(|_| before.is_none()));
    flaws.extend(unseen_entries(lines, findings).filter(|_| before.is_none()));
    let lists = lines
        .iter()
        .filter_map(|line| assignment(line))
        .filter(|(_, value)| *value == "state([])");
    for (list, _) in lists.filter(|(list, _)| {
        before.is_none()
            && task.data.is_none()
            && lines
                .iter()
                .filter(|it| python::target(it) == Some(list))
                .count()
                < 2
    }) {
        flaws.push(flaw(
            format!("nothing can be added to `{list}`"),
            [Remedy::Append("if button(\"Add".to_owned())],
        ));
    }
    if let Some(data) = task.data.as_ref().filter(|_| !has(Role::Table)) {
        flaws.push(flaw(
            format!("`{}` is not shown", data.name),
            [Remedy::Append("table(".to_owned())],
        ));
    }
    if before.is_none() && has(Role::Button) && !findings.buttons_work {
        flaws.push(flaw("no button does anything".to_owned(), None));
    }
    flaws
}

/// A flaw if a metric only repeats a number box of the same name, where a result was surely meant.
fn echo(findings: &Findings) -> Option<Flaw> {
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

/// A flaw if the program keeps a list, and text that was entered never showed.
fn unseen_entries(lines: &[String], findings: &Findings) -> Option<Flaw> {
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

/// The position of the line, among those that `fits` accepts, that has most words of the request.
fn most_like(task: &Task, lines: &[String], fits: impl Fn(&str) -> bool) -> Option<usize> {
    let request = stems(&task.request);
    let candidates = (0..lines.len()).rev().filter(|at| fits(&lines[*at]));
    candidates.max_by_key(|at| stems(&lines[*at]).intersection(&request).count())
}

fn as_other_input(task: &Task, lines: &[String], from: &str, to: &str) -> Option<Remedy> {
    let at = most_like(task, lines, |line| {
        assignment(line).is_some() && calls(line, from)
    })?;
    let (start, call) = python::call(&lines[at], from)?;
    Some(Remedy::Rewrite(
        at,
        format!("{}{to}({},", &lines[at][..start], label(call)?),
    ))
}

/// An edit must change something, and keep the state and the lines that it was not asked about.
fn compare(task: &Task, before: &[String], lines: &[String], may_remove: bool) -> Vec<Flaw> {
    let code = |lines: &[String]| {
        lines
            .iter()
            .filter(|it| !is_blank(it))
            .cloned()
            .collect::<Vec<_>>()
    };
    if code(before) == code(lines) {
        let likeliest = most_like(task, lines, |line| !is_blank(line)).filter(|_| !only_adds(task));
        let remedies = likeliest
            .map(|at| Remedy::Rewrite(at, reminder(task)))
            .into_iter();
        return vec![fatal(
            "the program came back unchanged".to_owned(),
            remedies.chain([Remedy::Append(reminder(task))]),
        )];
    }
    if may_remove {
        return Vec::new();
    }
    let state = |lines: &[String]| -> BTreeSet<String> {
        let declarations = lines
            .iter()
            .filter(|it| calls(it, "state"))
            .filter_map(|it| assignment(it));
        declarations.map(|(name, _)| name.to_owned()).collect()
    };
    let lost = state(before)
        .into_iter()
        .filter(|name| !state(lines).contains(name));
    let mut flaws: Vec<_> = lost
        .map(|name| {
            fatal(
                format!("the change would have hidden the data in `{name:.40}`"),
                None,
            )
        })
        .collect();
    // A model that stops early may leave out much of a long program.
    match code(before).len().saturating_sub(code(lines).len()) {
        0 => {}
        1 => flaws.push(flaw("the change left a line out".to_owned(), None)),
        count => flaws.push(fatal(
            format!("the change left {count} lines out"),
            [Remedy::Append(String::new())],
        )),
    }
    flaws
}

/// A flaw if the line at `at` makes something that nothing shows or computes with.
fn unused(lines: &[String], at: usize) -> Option<Flaw> {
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
    {
        return None;
    }
    let opening = match value {
        _ if value.is_empty() || input_call(value).is_some() => None,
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
