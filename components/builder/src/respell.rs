//! Slips that can be put right within one statement.

use crate::python::{assignment, call, calls, indent, is_header, label, names};
use crate::words::{asks, numbers};

/// What models call our functions.
const OTHER_NAMES: &[(&str, &str)] = &[
    ("input", "text"),
    ("dropdown", "select"),
    ("progress_bar", "progress"),
    ("text_input", "text"),
    ("number_input", "number"),
    ("text_area", "textarea"),
    ("selectbox", "select"),
    ("date_input", "date"),
    ("switch", "toggle"),
    ("label", "show"),
    ("mean", "average"),
    ("avg", "average"),
    ("chart", "line_chart"),
    ("plot", "line_chart"),
    ("graph", "line_chart"),
];

/// `lines` are those before the statement.
pub fn respell(request: &str, lines: &[String], statement: &str) -> String {
    let statement = row_by_row(lines, &with_cap(request, &with_our_names(lines, statement)));
    let steps = [
        with_block,
        in_percent,
        with_safe_average,
        with_trimmed_items,
    ];
    steps.iter().fold(statement, |text, step| step(&text))
}

/// An upper limit is written with `min`, though its name is "maximum".
fn with_cap(request: &str, statement: &str) -> String {
    let is_only_capped = asks(
        request,
        &[
            "cap",
            "capped",
            "at most",
            "no more than",
            "never more than",
        ],
    ) && !asks(
        request,
        &[
            "minimum", "at least", "free", "above", "over", "after", "floor",
        ],
    );
    let holds_limit = |text: &str| {
        text.split([',', '(', ')'])
            .filter_map(|it| it.trim().parse().ok())
            .any(|it: f64| it != 0.0 && numbers(request).contains(&it))
    };
    match call(statement, "max")
        .filter(|(_, text)| is_only_capped && holds_limit(text) && !calls(statement, "min"))
    {
        Some((_, text)) => statement.replace(text, &text.replacen("max", "min", 1)),
        None => statement.to_owned(),
    }
}

/// A list's total times the total of another field, or times the input that fills that field, means
/// nothing, where the total of the products does.
fn row_by_row(lines: &[String], statement: &str) -> String {
    let of_total = |text: &str| {
        let (list, field) = text
            .strip_prefix("total(")?
            .strip_suffix(')')?
            .split_once(", ")?;
        (names(list) == [list] && field.starts_with('"'))
            .then(|| (list.to_owned(), field.to_owned()))
    };
    // The field that `rest` starts with, and the length of the text that stands for it.
    let next_field = |list: &str, rest: &str| match call(rest, "total").filter(|(at, _)| *at == 0) {
        Some((_, text)) => Some((of_total(text).filter(|it| it.0 == list)?.1, text.len())),
        None => {
            let name = *names(rest).first().filter(|it| rest.starts_with(**it))?;
            let row = lines
                .iter()
                .find(|line| line.contains(&format!("{list}.append({{")))?;
            let mut fields = row
                .split(['{', ',', '}'])
                .filter_map(|it| it.trim().split_once(": "));
            Some((fields.find(|it| it.1 == name)?.0.to_owned(), name.len()))
        }
    };
    let rewritten = || {
        let (start, first) = call(statement, "total")?;
        let (list, field) = of_total(first)?;
        let (mut product, mut end) = (format!("row[{field}]"), start + first.len());
        while let Some((field, length)) = statement[end..]
            .strip_prefix(" * ")
            .and_then(|rest| next_field(&list, rest))
        {
            product += &format!(" * row[{field}]");
            end += " * ".len() + length;
        }
        product.contains(" * ").then(|| {
            format!(
                "{}sum({product} for row in {list}){}",
                &statement[..start],
                &statement[end..]
            )
        })
    };
    rewritten().unwrap_or_else(|| statement.to_owned())
}

/// People type a space after a comma, and do not mean it as a part of the next item.
fn with_trimmed_items(statement: &str) -> String {
    let trims = [".strip(", "float(", "int(", ".replace("]
        .iter()
        .any(|it| statement.contains(it));
    let split = names(statement)
        .into_iter()
        .map(|name| format!("{name}.split(\",\")"))
        .find(|it| statement.contains(it) && !statement.contains(&format!(".{it}")));
    match split.filter(|_| !trims && !is_header(statement)) {
        Some(split) => statement.replace(&split, &format!("[part.strip() for part in {split}]")),
        None => statement.to_owned(),
    }
}

fn with_our_names(lines: &[String], statement: &str) -> String {
    let defines = |line: &str, name: &str| {
        line.contains(&format!("def {name}(")) || line.contains(&format!("{name} = lambda"))
    };
    let is_own =
        |name: &str| defines(statement, name) || lines.iter().any(|line| defines(line, name));
    let mut statement = statement.to_owned();
    for (other, ours) in OTHER_NAMES.iter().filter(|(other, _)| !is_own(other)) {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_is_mended_and_what_only_resembles_one_is_left() {
        for (request, statement, expected) in [
            (
                "tolls, capped at 9",
                "toll = max(km * 0.2, 9)\n",
                Some("toll = min(km * 0.2, 9)\n"),
            ),
            (
                "at least 9, capped at 30",
                "toll = max(km * 0.2, 9)\n",
                None,
            ),
            (
                "",
                "worth = total(bins, \"n\") * total(bins, \"price\") / 2\n",
                Some("worth = sum(row[\"n\"] * row[\"price\"] for row in bins) / 2\n"),
            ),
            (
                "",
                "pay = total(shifts, \"hours\") * total(rates, \"rate\")\n",
                None,
            ),
            (
                "",
                "tags = set(line.split(\",\"))\n",
                Some("tags = set([part.strip() for part in line.split(\",\")])\n"),
            ),
        ] {
            assert_eq!(
                respell(request, &[], statement),
                expected.unwrap_or(statement)
            );
        }
    }
}
