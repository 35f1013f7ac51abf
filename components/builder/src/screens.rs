//! Programs of several screens: which are planned, trying them all, and the ways between them.

use crate::python::{self, call, calls, indent, label};
use crate::words::{asks, shared};

/// How the comment starts in which a program lists its screens.
pub const PLAN: &str = "# Screens:";

/// Whether a request surely asks for several screens. Pages are more often those of a book.
pub fn are_asked(request: &str) -> bool {
    let words = [
        "screens",
        "wizard",
        "two pages",
        "three pages",
        "four pages",
        "five pages",
        "pantallas",
        "bildschirme",
        "écrans",
        "telas",
        "schermate",
    ];
    asks(request, &words)
}

/// Whether a request has any word that could stand for a screen.
pub fn may_be_asked(request: &str) -> bool {
    let words = [
        "screen", "page", "pages", "step", "steps", "flow", "views", "seiten", "páginas", "pagine",
    ];
    are_asked(request) || asks(request, &words)
}

/// The `page` that must come in place of `statement`: before the first control of a program with a
/// plan, or where the model opens a planned screen as some other group.
pub fn page_instead(lines: &[String], statement: &str) -> Option<String> {
    let is_group = ["form", "card", "heading", "title"]
        .iter()
        .find_map(|it| named(statement, it));
    let is_declaration = python::assignment(statement)
        .is_some_and(|(_, value)| value.starts_with("state(") || !value.contains('('));
    let is_early = count(lines) == 0
        && !is_declaration
        && !python::is_blank(statement)
        && !calls(statement, "page")
        && !statement.starts_with("def ");
    let has_plan = lines.iter().any(|line| line.starts_with(PLAN));
    let mut missing = missing(lines)
        .into_iter()
        .filter(|_| has_plan && indent(statement) == 0);
    missing
        .find(|name| is_early || is_group == Some(name))
        .map(|name| format!("page({name:?})\n"))
}

/// The literal name that `line` gives to `function`.
fn named<'a>(line: &'a str, function: &str) -> Option<&'a str> {
    let quoted = label(call(line, function)?.1)?;
    quoted.get(1..quoted.len() - 1)
}

fn pages(lines: &[String]) -> impl DoubleEndedIterator<Item = (usize, &str)> {
    lines
        .iter()
        .enumerate()
        .filter_map(|(at, line)| Some((at, named(line, "page")?)))
}

/// Where the last screen starts, or 0.
pub fn last_start(lines: &[String]) -> usize {
    pages(lines).next_back().map_or(0, |(at, _)| at)
}

pub fn count(lines: &[String]) -> usize {
    pages(lines).count()
}

/// The screens that the plan names or that a `go` leads to, and that are not there.
pub fn missing(lines: &[String]) -> Vec<String> {
    let planned = lines
        .iter()
        .filter_map(|line| line.strip_prefix(PLAN))
        .flat_map(|names| names.split(','));
    let mut missing = Vec::new();
    for name in planned
        .map(str::trim)
        .chain(lines.iter().filter_map(|line| named(line, "go")))
    {
        if !name.is_empty() && place(lines, name).is_none() && !missing.iter().any(|it| it == name)
        {
            missing.push(name.to_owned());
        }
    }
    missing
}

/// The page or dialog that `name` means, though it may be spelt a little differently.
fn place<'a>(lines: &'a [String], name: &str) -> Option<&'a str> {
    let places = || {
        lines
            .iter()
            .filter_map(|line| named(line, "page").or(named(line, "dialog")))
    };
    places().find(|it| *it == name).or_else(|| {
        places().find(|it| shared(it, name) == shared(name, name).max(shared(it, it)).max(1))
    })
}

/// The program with every screen drawn at once, so that one trial reaches all controls and errors.
pub fn all_in_view(program: &str) -> String {
    let flatten = |mut line: String| {
        let group = if line.trim_start().starts_with("with ") {
            "card"
        } else {
            "heading"
        };
        for (function, stand_in) in [
            ("page", group),
            ("dialog", group),
            ("go", "str"),
            ("back", "str"),
        ] {
            if let Some((at, _)) = call(&line, function).filter(|(_, text)| {
                !text.contains("open=") && !line.trim_start().starts_with("def ")
            }) {
                line.replace_range(at..at + function.len(), stand_in);
            }
        }
        line
    };
    python::statements(program)
        .into_iter()
        .map(flatten)
        .collect()
}

/// `lines` with a way to each screen that `before` lacked and a way back, and none that leads nowhere.
pub fn connected(before: &[String], lines: &[String]) -> Vec<String> {
    let mend = |line: &String| match (named(line, "go"), call(line, "go")) {
        (Some(name), Some((_, text))) if !before.contains(line) => match place(lines, name) {
            Some(found) if found == name => line.clone(),
            Some(found) => line.replace(text, &format!("go({found:?})")),
            None => line.replace(
                text,
                &format!("alert({:?})", format!("{name} has not been built yet")),
            ),
        },
        _ => line.clone(),
    };
    let mut mended: Vec<_> = lines.iter().map(mend).collect();
    let starts: Vec<_> = pages(lines).collect();
    let has_computed_way = mended
        .iter()
        .any(|line| calls(line, "go") && named(line, "go").is_none());
    let is_unreached = |name: &&str| {
        !has_computed_way && !mended.iter().any(|line| named(line, "go") == Some(name))
    };
    let is_new = |name: &&str| !pages(before).any(|(_, old)| old == *name);
    let unreached: Vec<_> = starts
        .iter()
        .skip(1)
        .map(|(_, name)| *name)
        .filter(is_new)
        .filter(is_unreached)
        .collect();
    for (number, (start, name)) in starts.iter().enumerate().rev() {
        let end = starts.get(number + 1).map_or(lines.len(), |(at, _)| *at);
        let is_block = python::is_header(&lines[*start]);
        let margin = lines
            .get(start + 1)
            .filter(|_| is_block)
            .map_or("", |line| &line[..indent(line)]);
        let end = if is_block {
            start
                + 1
                + lines[start + 1..end]
                    .iter()
                    .take_while(|it| indent(it) > 0)
                    .count()
        } else {
            end
        };
        let button = |label: &str, step: &str| {
            [
                format!("{margin}if button({label:?}):\n"),
                format!("{margin}    {step}\n"),
            ]
        };
        let ways: Vec<_> = match number {
            0 => unreached
                .iter()
                .flat_map(|name| button(name, &format!("go({name:?})")))
                .collect(),
            _ if !is_new(name)
                || mended[*start..end]
                    .iter()
                    .any(|line| calls(line, "go") || calls(line, "back")) =>
            {
                continue;
            }
            _ => button("Back", "back()").into(),
        };
        mended.splice(end..end, ways);
    }
    mended
}
