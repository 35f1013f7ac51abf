//! Things that a request names and a program lacks.

use diorama_sdk::agent::Task;
use diorama_sdk::tree::Role;

use super::{Flaw, Remedy, flaw, most_like, only_table};
use crate::python::{self, assignment, calls, label};
use crate::words::asks;

/// Words of a request, the roles that meet them, and how a last line that adds one starts.
const NAMED_ROLES: &[(&[&str], &[Role], Option<&str>)] = &[
    (&["pie chart", "pie of"], &[Role::Chart], Some("pie_chart(")),
    (
        &[
            "line chart",
            "plot it",
            "plot the",
            "plot a",
            "plot of",
            "graph",
            "the curve",
        ],
        &[Role::Chart],
        Some("line_chart("),
    ),
    (
        &[
            "chart",
            "charts",
            "histogram",
            "graphique",
            "gráfico",
            "grafico",
            "diagramm",
        ],
        &[Role::Chart],
        Some("bar_chart("),
    ),
    (&["progress bar"], &[Role::Progress], Some("progress(")),
    (&["a table", "the table"], &[Role::Table], Some("table(")),
    (
        &["button", "buttons"],
        &[Role::Button, Role::Radio],
        Some("if button("),
    ),
    (
        &["slider", "sliders"],
        &[Role::Slider, Role::RangeSlider],
        None,
    ),
    (
        &["checkbox", "checkboxes", "checklist"],
        &[Role::Checkbox],
        None,
    ),
    (&["dropdown"], &[Role::Select], None),
    (&["tabs"], &[Role::Tabs], None),
];

/// Words of a request, any one of the texts with which a program meets them, and how a last line
/// that does so starts.
const NAMED_PARTS: &[(&[&str], &[&str], Option<&str>)] = &[
    (
        &["search box", "search field", "search bar"],
        &["search(", " in row", ".lower()", "contains"],
        Some("table(search("),
    ),
    (
        &["average", "averages"],
        &["average", "mean", "/"],
        Some("metric(\"Average"),
    ),
    (
        &["overall total", "the total", "a total"],
        &["total", "sum", " + ", " * "],
        Some("metric(\"Total"),
    ),
    (&["median"], &["median"], Some("metric(\"Median")),
    (
        &["reset button", "button to reset"],
        &["eset"],
        Some("if button(\"Reset"),
    ),
];

/// A flaw for each thing that the request names and the program lacks.
pub fn unmet(task: &Task, lines: &[String], has: impl Fn(Role) -> bool) -> Vec<Flaw> {
    let program = lines.concat();
    let mut flaws = Vec::new();
    for (words, roles, opening) in NAMED_ROLES {
        let is_met = roles
            .iter()
            .any(|role| has(*role) || program.contains(&format!("{}(", role.name())));
        if asks(&task.request, words) && !is_met {
            let remedy = match roles[0] {
                Role::Slider => as_other_input(task, lines, "number", "slider"),
                Role::Select => as_other_input(task, lines, "text", "select"),
                _ => opening.map(|opening| Remedy::Append(opening.to_owned())),
            };
            flaws.push(flaw(format!("there is no {}", words[0]), remedy));
        }
    }
    flaws.extend(unsorted(task, lines));
    for (words, signs, opening) in NAMED_PARTS {
        if asks(&task.request, words)
            && !signs
                .iter()
                .any(|sign| program.to_lowercase().contains(sign))
        {
            flaws.push(flaw(
                format!("there is no {}", words[0]),
                opening.map(|it| Remedy::Append(it.to_owned())),
            ));
        }
    }
    flaws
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

/// A flaw if an order was asked for, and the one table shows a list as it was entered.
fn unsorted(task: &Task, lines: &[String]) -> Option<Flaw> {
    let orders = [
        "sorted",
        "sort them",
        "sort it",
        "alphabetical",
        "alphabetically",
        "to lowest",
        "to highest",
        "highest first",
        "lowest first",
        "largest first",
        "best first",
    ];
    let at = only_table(lines).filter(|_| asks(&task.request, &orders))?;
    let list = lines[at]
        .strip_prefix("table(")?
        .strip_suffix(")\n")
        .filter(|it| python::is_state(lines, it))?;
    let is_kept_sorted = lines
        .iter()
        .any(|line| line.starts_with(&format!("{list}.sort(")));
    let remedy = Remedy::Rewrite(at, format!("table(order({list}, \""));
    (!is_kept_sorted).then(|| flaw("the table is not sorted".to_owned(), [remedy]))
}
