//! Looks at a program that runs for what it still lacks.

mod change;
mod idle;
mod named;
mod scale;

use diorama_sdk::agent::Task;
use diorama_sdk::tree::{Node, Role};

use self::change::{compare, undone};
pub use self::idle::says_nothing_new;
use self::idle::{echo, idle_search, twin, twin_buttons, unseen_count, unseen_entries, unused};
use self::named::unmet;
use crate::exercise::Findings;
use crate::python::{self, assignment, calls, is_blank};
use crate::screens;
use crate::words::{allows_removal, shared};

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
    /// At the start of a new patch.
    Patch(String),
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

/// `before` is the program that is being changed, or empty.
pub fn review(task: &Task, before: &[String], lines: &[String], findings: &Findings) -> Vec<Flaw> {
    let nodes = || findings.trees.iter().flat_map(Node::walk);
    let has = |role| nodes().any(|node| node.is(role));
    let mut flaws: Vec<_> = screens::missing(lines)
        .into_iter()
        .map(|name| {
            flaw(
                format!("the screen “{name}” was left out"),
                [Remedy::Append(format!("page({name:?}"))],
            )
        })
        .collect();
    if nodes().all(|node| node.is(Role::World) || node.is(Role::Heading)) {
        flaws.push(fatal(
            "the program shows nothing".to_owned(),
            [Remedy::Append(String::new())],
        ));
    }
    if task
        .refused
        .iter()
        .any(|old| gist(&python::statements(old)) == gist(lines))
    {
        flaws.push(fatal("the program was the same as before".to_owned(), None));
    }
    if !allows_removal(&task.request) || before.is_empty() {
        flaws.extend(unmet(task, lines, has));
    }
    for at in (0..lines.len()).filter(|at| !before.contains(&lines[*at])) {
        flaws.extend(unused(lines, at));
        flaws.extend(twin(lines, at));
        flaws.extend(
            scale::mended(&task.request, lines, at)
                .map(|(why, line)| flaw(why, [Remedy::Rewrite(at, line)])),
        );
    }
    if !before.is_empty() {
        flaws.extend(undone(task, before, lines));
        flaws.extend(compare(task, before, lines));
        return flaws;
    }
    flaws.extend(echo(findings));
    flaws.extend(unseen_count(task, lines));
    flaws.extend(idle_search(lines));
    flaws.extend(twin_buttons(lines));
    flaws.extend(unseen_entries(lines, findings));
    let lists = lines
        .iter()
        .filter_map(|line| assignment(line))
        .filter(|(_, value)| *value == "state([])");
    let is_filled = |list: &str| {
        task.data.is_some()
            || lines
                .iter()
                .filter(|it| python::target(it) == Some(list))
                .count()
                > 1
    };
    for (list, _) in lists.filter(|(list, _)| !is_filled(list)) {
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
    // A form or a password may hold its button back from a trial, and trials stay on one screen.
    let may_be_held =
        has(Role::Form) || has(Role::PasswordInput) || lines.iter().any(|line| calls(line, "go"));
    let sets_state = |line: &String| {
        python::indent(line) > 0
            && python::target(line).is_some_and(|it| python::is_state(lines, it))
    };
    if has(Role::Button) && !findings.buttons_work && !may_be_held && !lines.iter().any(sets_state)
    {
        flaws.push(flaw("no button does anything".to_owned(), None));
    }
    flaws
}

/// A program without its title and the defaults of its inputs, which make no other program of it.
fn gist(lines: &[String]) -> String {
    let code = lines
        .iter()
        .filter(|line| !is_blank(line) && !calls(line, "title"));
    code.map(|line| match calls(line, "number") {
        true => line.replace(|it: char| it.is_ascii_digit() || it == '.', ""),
        false => line.clone(),
    })
    .collect()
}

/// The position of the line, among those that `fits` accepts, that has most words of the request.
fn most_like(task: &Task, lines: &[String], fits: impl Fn(&str) -> bool) -> Option<usize> {
    let candidates = (0..lines.len()).rev().filter(|at| fits(&lines[*at]));
    candidates.max_by_key(|at| shared(&lines[*at], &task.request))
}

/// The position of a program's table, if it has just one.
fn only_table(lines: &[String]) -> Option<usize> {
    let mut tables = (0..lines.len()).filter(|at| calls(&lines[*at], "table"));
    tables.next().filter(|_| tables.next().is_none())
}
