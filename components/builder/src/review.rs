//! Looks at a program that runs for what it still lacks.

use diorama_sdk::agent::Task;
use diorama_sdk::tree::{Node, Role};

use crate::exercise::Findings;
use crate::python::{self, assignment, calls, creates_input, indent, is_header, names};

/// Words of a request, the role that they ask for, and how a line that adds it at the end starts.
const NAMED_ROLES: &[(&[&str], Role, Option<&str>)] = &[
    (&["pie"], Role::Chart, Some("pie_chart(")),
    (&["bars", "histogram"], Role::Chart, Some("bar_chart(")),
    (&["plot", "graph"], Role::Chart, Some("line_chart(")),
    (&["chart", "charts"], Role::Chart, Some("bar_chart(")),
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

/// Something that a program lacks.
pub struct Flaw {
    pub description: String,
    /// Whether a program with this flaw must not be stored.
    pub is_fatal: bool,
    /// How a further line that mends it would start.
    pub opening: Option<String>,
}

fn flaw(description: String, opening: Option<String>) -> Flaw {
    Flaw {
        description,
        is_fatal: false,
        opening,
    }
}

fn fatal(description: String, opening: Option<String>) -> Flaw {
    Flaw {
        is_fatal: true,
        ..flaw(description, opening)
    }
}

pub fn review(task: &Task, lines: &[String], findings: &Findings) -> Vec<Flaw> {
    let request = task.request.to_lowercase();
    let words: Vec<_> = request.split(|it: char| !it.is_alphanumeric()).collect();
    let asks = |options: &[&str]| options.iter().any(|word| words.contains(word));
    let nodes = || findings.trees.iter().flat_map(Node::walk);
    let before = task.program.as_deref().map(python::statements);
    let may_remove = before.is_some() && asks(REMOVING);

    let mut flaws = Vec::new();
    if let Some(before) = &before {
        flaws.extend(compare(before, lines, may_remove));
    }
    if nodes().all(|node| node.is(Role::World) || node.is(Role::Heading)) {
        flaws.push(fatal(
            "the program shows nothing".to_owned(),
            Some(String::new()),
        ));
    }
    for (names, role, opening) in NAMED_ROLES {
        if asks(names) && !may_remove && !nodes().any(|node| node.is(*role)) {
            flaws.push(flaw(
                format!("there is no {}", role.name()),
                opening.map(str::to_owned),
            ));
        }
    }
    let is_old = |line: &String| before.as_ref().is_some_and(|before| before.contains(line));
    flaws.extend(
        lines
            .iter()
            .enumerate()
            .filter(|(_, it)| !is_old(it))
            .filter_map(|(at, _)| unused(lines, at)),
    );
    if before.is_none() && nodes().any(|node| node.is(Role::Button)) && !findings.buttons_work {
        flaws.push(flaw("no button does anything".to_owned(), None));
    }
    flaws
}

/// An edit must change something, and keep the state and controls that it was not asked about.
fn compare(before: &[String], lines: &[String], may_remove: bool) -> Vec<Flaw> {
    let code = |lines: &[String]| {
        lines
            .iter()
            .filter(|it| !python::is_blank(it))
            .cloned()
            .collect::<Vec<_>>()
    };
    if code(before) == code(lines) {
        return vec![fatal(
            "the program came back unchanged".to_owned(),
            Some(String::new()),
        )];
    }
    let mut flaws = Vec::new();
    let declares = |line: &str, name: &str| {
        calls(line, "state") && assignment(line).is_some_and(|(it, _)| it == name)
    };
    for (name, _) in before
        .iter()
        .filter(|it| calls(it, "state"))
        .filter_map(|it| assignment(it))
    {
        if !may_remove && !lines.iter().any(|line| declares(line, name)) {
            flaws.push(fatal(
                format!("the change would have lost the data in `{name}`"),
                None,
            ));
        }
    }
    if !may_remove && code(lines).len() < code(before).len() {
        flaws.push(flaw("the change left lines out".to_owned(), None));
    }
    flaws
}

/// A flaw if the line at `at` sets a variable that nothing shows or computes with.
fn unused(lines: &[String], at: usize) -> Option<Flaw> {
    let (name, value) = assignment(&lines[at]).filter(|_| indent(&lines[at]) == 0)?;
    let reads = |line: &&String| {
        let only_changes = python::target(line) == Some(name);
        !only_changes && names(line).contains(&name)
    };
    let is_state = calls(value, "state");
    // A list that is only tested for what it holds is still never seen.
    if lines[at + 1..].iter().filter(reads).any(|line| {
        !(is_state && value.contains("[]") && is_header(line) && line.trim().starts_with("if"))
    }) {
        return None;
    }
    Some(match value {
        _ if creates_input(value) => flaw(format!("the input `{name}` affects nothing"), None),
        _ if value.starts_with("state([") => flaw(
            format!("`{name}` is never shown"),
            Some(format!("table({name})")),
        ),
        _ => flaw(
            format!("`{name}` is never shown"),
            Some("metric(\"".to_owned()),
        ),
    })
}
