//! Keeps a change from taking away or doubling what it was not asked about.

use crate::python::{assignment, call, calls, indent, input_call, is_header, label, names};
use crate::screens;
use crate::words::{allows_removal, only_adds, removed_field, shared};

/// `lines`, which a patch made of `before`, with nothing doubled, and with the outputs that went
/// unasked.
pub fn unasked(request: &str, before: &[String], mut lines: Vec<String>) -> Vec<String> {
    drop_outdone_buttons(before, &mut lines);
    drop_repeats(before, &mut lines);
    for at in 0..before.len() {
        let is_spared = |field: String| shared(&before[at], &field) == 0;
        if only_adds(request) && !allows_removal(request)
            || removed_field(request).is_some_and(is_spared)
        {
            restore_output(before, at, &mut lines);
        }
    }
    lines
}

fn is_output(line: &str) -> bool {
    let function = line.split('(').next().unwrap_or_default();
    ["metric", "table", "progress"].contains(&function)
        || function.ends_with("_chart") && indent(line) == 0
}

/// Drops a further copy of an input or an output that stood once, if it is on the same screen.
fn drop_repeats(before: &[String], lines: &mut Vec<String>) {
    for at in (0..lines.len()).rev() {
        let line = &lines[at];
        let is_single = before.iter().filter(|it| *it == line).count() == 1;
        let is_shown =
            is_output(line) || indent(line) == 0 && input_call(line).is_some() && !is_header(line);
        if is_single && is_shown && lines[screens::last_start(&lines[..at])..at].contains(line) {
            lines.remove(at);
        }
    }
}

fn button(line: &str) -> Option<&str> {
    label(call(line, "button").filter(|_| line.starts_with("if "))?.1)
}

/// A model that is to change a button's block may write a second button of the same name instead.
fn drop_outdone_buttons(before: &[String], lines: &mut Vec<String>) {
    for name in before.iter().filter_map(|line| button(line)) {
        let places = |lines: &[String]| {
            (0..lines.len())
                .filter(|at| button(&lines[*at]) == Some(name))
                .collect::<Vec<_>>()
        };
        let ([old], &[first, second]) = (&places(before)[..], &places(lines)[..]) else {
            continue;
        };
        let block = |lines: &[String], at: usize| {
            at..at
                + 1
                + lines[at + 1..]
                    .iter()
                    .take_while(|it| indent(it) > 0)
                    .count()
        };
        let is_old = |at: &usize| lines[block(lines, *at)] == before[block(before, *old)];
        if let Some(at) = [first, second]
            .into_iter()
            .find(is_old)
            .filter(|_| screens::count(&lines[first..second]) == 0)
        {
            lines.drain(block(lines, at));
        }
    }
}

/// Puts `before[at]` back after the line that it followed, if it is an output with no successor.
fn restore_output(before: &[String], at: usize, lines: &mut Vec<String>) {
    let old = &before[at];
    let Some(function) = names(old).first().copied().filter(|_| is_output(old)) else {
        return;
    };
    let mut new = lines.iter().filter(|line| !before.contains(line));
    // A metric that is given a new name, or a new value, is still that metric.
    let value = |line: &str| Some(line.split_once(label(line)?)?.1.to_owned());
    let succeeds = |line: &String| {
        calls(line, function)
            && (function != "metric"
                || label(line.trim()) == label(old)
                || value(line) == value(old))
    };
    let is_defined = |name: &&str, lines: &[String]| {
        lines
            .iter()
            .any(|line| assignment(line).is_some_and(|it| it.0 == *name))
    };
    if lines.contains(old) || new.any(succeeds) {
        return;
    }
    let place = before[..at]
        .iter()
        .rev()
        .find_map(|earlier| lines.iter().position(|it| it == earlier));
    let mut place = place.map_or(0, |at| at + 1);
    let lacks = |place: usize, lines: &[String]| {
        names(old)
            .iter()
            .any(|name| is_defined(name, before) && !is_defined(name, &lines[..place]))
    };
    while place < lines.len()
        && (indent(&lines[place]) > 0 || lines[place].starts_with("el") || lacks(place, lines))
    {
        place += 1;
    }
    if !lacks(place, lines) {
        lines.insert(place, old.clone());
    }
}

/// The statement of `before` that `statement` would replace with fewer initial rows. Until an event
/// changes a list, those rows are the user's data.
pub fn initial_rows<'a>(before: &'a [String], statement: &str) -> Option<&'a str> {
    let (name, value) = assignment(statement).filter(|(_, value)| calls(value, "state"))?;
    let parts = |value: &str| {
        value
            .split([',', '[', '{'])
            .filter(|it| it.contains(char::is_alphanumeric))
            .count()
    };
    let has_more = |old: &&String| {
        assignment(old)
            .is_some_and(|(it, old)| it == name && calls(old, "state") && parts(old) > parts(value))
    };
    before.iter().find(has_more).map(String::as_str)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::python::statements;

    const START: &str = "rows = state([])\n";
    const BUTTON: &str = "if button(\"Add\"):\n    rows.append(1)\n";
    const OUTPUTS: &str = "table(rows)\nmetric(\"Rows\", len(rows))\n";

    fn kept(request: &str, patched: &[&str]) -> String {
        unasked(
            request,
            &statements(&[START, BUTTON, OUTPUTS].concat()),
            statements(&patched.concat()),
        )
        .concat()
    }

    #[test]
    fn an_addition_takes_no_output_away_and_a_removal_may() {
        let new = "metric(\"Sum\", sum(rows))\n";
        assert_eq!(
            kept("Show the sum", &[START, BUTTON, new]),
            [START, BUTTON, OUTPUTS, new].concat()
        );
        assert_eq!(
            kept("Remove the age field", &[START, BUTTON]),
            [START, BUTTON, OUTPUTS].concat()
        );
        assert_eq!(
            kept("Show it", &[START, BUTTON, OUTPUTS, OUTPUTS]),
            [START, BUTTON, OUTPUTS].concat()
        );
        assert_eq!(
            kept("Show only the sum", &[START, BUTTON, new]),
            [START, BUTTON, new].concat()
        );
    }

    #[test]
    fn a_second_button_of_one_name_replaces_the_first() {
        let new = BUTTON.replace('1', "2");
        assert_eq!(
            kept("store twos", &[START, BUTTON, &new, OUTPUTS]),
            [START, &new, OUTPUTS].concat()
        );
    }
}
