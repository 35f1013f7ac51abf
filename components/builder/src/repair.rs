//! Adds a statement to a program as the model meant it, where it is clear what that was.

use crate::python::{
    assignment, calls, enclosing, indent, input_call, is_header, is_state, label, names, target,
};
use crate::respell::respell;
use crate::screens;
use crate::words::{as_label, asks, stems};

/// Fields of a row that are surely text.
const TEXT_FIELDS: &[&str] = &["name", "title", "description", "note", "email", "text"];

/// `lines` with `statement` added, or why it cannot be.
pub fn extend(request: &str, lines: &[String], statement: &str) -> Result<Vec<String>, String> {
    let mut lines = lines.to_vec();
    let mut statement = respell(request, &lines, statement);
    if input_call(&statement)
        .and_then(label)
        .is_some_and(|label| label.len() == 2)
    {
        return Err("an input has no label".to_owned());
    }
    divide_percent_once(&mut lines, &statement);
    let headers = enclosing(&lines, indent(&statement));
    let screen = screens::last_start(&lines);
    if deletes_to_filter(&lines, &headers, &statement) {
        return Err("a filter would have deleted the other rows".to_owned());
    }
    if headers.is_empty() && replace_input(&mut lines[screen..], &statement) {
        return Ok(lines);
    }
    if let Some(&block) = headers
        .iter()
        .rev()
        .find(|at| calls(&lines[**at], "button"))
    {
        let margin = lines[block][..indent(&lines[block])].to_owned();
        let is_declaration = assignment(&statement).is_some()
            && (input_call(&statement).is_some() || calls(&statement, "state"));
        if (is_declaration || input_call(&statement).is_some())
            && lines[block].trim().starts_with("elif")
        {
            return Err("an input was created inside a button's block".to_owned());
        }
        // Nobody could fill in an input that exists only while its button is pressed.
        if is_declaration {
            lines.insert(block, format!("{margin}{}", statement.trim_start()));
            return Ok(lines);
        }
        keep_as_state(&mut lines[..block], &statement)?;
        statement = with_inputs_for_fields(&lines, &statement);
        for at in block.. {
            let Some(input) = input_call(&statement) else {
                break;
            };
            let name = variable_for(input, &lines);
            lines.insert(at, format!("{margin}{name} = {input}\n"));
            statement = statement.replacen(input, &name, 1);
        }
    } else if changes_state_by_itself(&lines, &headers, &statement) {
        return Err("state was changed outside a button's block".to_owned());
    }
    declare_list(&mut lines, &statement);
    let narrowed = lines
        .last()
        .and_then(|last| narrowed(&lines, last, &statement));
    lines.pop_if(|last| narrowed.is_some() || (*last == statement && calls(last, "table")));
    lines.push(statement);
    lines.extend(narrowed);
    Ok(lines)
}

/// `table` as it must be for `search` to narrow it, if they are a table of a whole list and a search box.
pub fn narrowed(lines: &[String], table: &str, search: &str) -> Option<String> {
    let (query, _) = assignment(search).filter(|(_, value)| value.starts_with("text(\"Search"))?;
    let list = table.strip_prefix("table(")?.strip_suffix(")\n")?;
    is_state(lines, list).then(|| format!("table(search({list}, {query}))\n"))
}

/// Whether a stored list is replaced by some of its rows, other than by a button that is there for that.
fn deletes_to_filter(lines: &[String], headers: &[usize], statement: &str) -> bool {
    let is_meant = |at: &usize| {
        calls(&lines[*at], "button")
            && !asks(&lines[*at], &["add", "save", "show", "search", "filter"])
    };
    assignment(statement).is_some_and(|(name, value)| {
        let narrows = |function| value.starts_with(&format!("{function}({name},"));
        is_state(lines, name)
            && (narrows("search") || narrows("where") && !headers.iter().any(is_meant))
    })
}

/// A name for an input's value, from its label if that is free.
fn variable_for(input: &str, lines: &[String]) -> String {
    let label = label(input).unwrap_or_default().to_lowercase();
    let words: Vec<_> = label
        .split(|it: char| !it.is_ascii_alphabetic())
        .filter(|it| !it.is_empty())
        .collect();
    let name = format!("new_{}", words.join("_"));
    match lines
        .iter()
        .any(|line| names(line).contains(&name.as_str()))
    {
        true => format!("{name}_{}", lines.len()),
        false => name,
    }
}

/// Asks the user for those fields of a new row that hold an unknown variable or a stand-in.
fn with_inputs_for_fields(lines: &[String], statement: &str) -> String {
    let Some(fields) = statement
        .split_once(".append({")
        .and_then(|(_, rest)| rest.strip_suffix("})\n"))
    else {
        return statement.to_owned();
    };
    let is_known = |name: &str| {
        ["True", "False", "None"].contains(&name)
            || lines.iter().any(|line| names(line).contains(&name))
    };
    let mut statement = statement.to_owned();
    for (key, value) in fields
        .split(", ")
        .filter_map(|field| field.split_once(": "))
    {
        let word = key.trim_matches('"').replace('_', " ");
        let is_unknown =
            names(value) == [value] && value.starts_with(char::is_alphabetic) && !is_known(value);
        // A field such as "task" that holds "New task" stands in for what the user would type.
        let is_stand_in = value.starts_with('"') && !stems(value).is_disjoint(&stems(&word));
        if is_stand_in || (is_unknown && TEXT_FIELDS.contains(&word.as_str())) {
            let input = format!("{key}: text({:?})", as_label(&word));
            statement = statement.replacen(&format!("{key}: {value}"), &input, 1);
        }
    }
    statement
}

/// Whether a statement that runs on every drawing counts up or adds to state, or a row of it.
fn changes_state_by_itself(lines: &[String], headers: &[usize], statement: &str) -> bool {
    let is_state = |name: &str| is_state(lines, name);
    let is_unconditional = headers
        .iter()
        .all(|at| lines[*at].trim_start().starts_with("for "));
    let grows = [" += ", " -= ", ".append("]
        .iter()
        .any(|it| statement.contains(it));
    let is_row = |name: &str| {
        headers.iter().any(|at| matches!(names(&lines[*at])[..], ["for", row, "in", list] if row == name && is_state(list)))
    };
    // What a timer returns is nothing, but in a tick.
    let timers = lines
        .iter()
        .filter_map(|line| assignment(line))
        .filter(|(_, value)| calls(value, "timer"));
    let is_timed = calls(statement, "timer")
        || timers
            .into_iter()
            .any(|(name, _)| names(statement).contains(&name));
    is_unconditional
        && !is_timed
        && grows
        && target(statement).is_some_and(|name| is_state(name) || is_row(name))
}

/// A percentage that was divided by 100 where it was read must not be divided again.
fn divide_percent_once(lines: &mut [String], statement: &str) {
    for line in lines
        .iter_mut()
        .filter(|line| line.ends_with(") / 100\n") && input_call(line).is_some())
    {
        if assignment(line)
            .is_some_and(|(name, _)| statement.replace(' ', "").contains(&format!("{name}/100")))
        {
            *line = line.replace(") / 100\n", ")\n");
        }
    }
}

/// A second input with the label of an earlier one is meant to take its place.
fn replace_input(lines: &mut [String], statement: &str) -> bool {
    let Some(new) =
        input_call(statement).filter(|new| !is_header(statement) && label(new).is_some())
    else {
        return false;
    };
    let is_alone = statement.trim() == new;
    for line in lines {
        let is_same_variable =
            assignment(line).is_some_and(|(name, _)| is_alone || target(statement) == Some(name));
        if let Some(old) =
            input_call(line).filter(|old| is_same_variable && label(old) == label(new))
        {
            *line = line.replacen(old, new, 1);
            return true;
        }
    }
    false
}

/// What a button changes must be state, or the change is gone when the program next runs.
fn keep_as_state(before: &mut [String], statement: &str) -> Result<(), String> {
    let declares = |line: &&mut String| {
        indent(line) == 0 && assignment(line).is_some_and(|(it, _)| Some(it) == target(statement))
    };
    let Some(declaration) = before.iter_mut().rfind(declares) else {
        return Ok(());
    };
    let Some((name, value)) = assignment(declaration).filter(|(_, value)| !calls(value, "state"))
    else {
        return Ok(());
    };
    // A number box that buttons count up or down is a counter.
    let counts = [" += ", " -= ", " + 1", " - 1"]
        .iter()
        .any(|step| statement.contains(&format!("{name}{step}")));
    let start = value
        .strip_prefix("number(")
        .and_then(|it| it.strip_suffix(')')?.rsplit(", ").next());
    let value = start
        .filter(|it| counts && it.parse::<f64>().is_ok())
        .unwrap_or(value);
    if input_call(value).is_some() && assignment(statement).is_none() {
        return Err(format!(
            "a button changed `{name}`, which is an input and not state"
        ));
    }
    let is_literal = value.starts_with(|it: char| it.is_ascii_digit() || "[{\"'-".contains(it))
        || matches!(value, "None" | "True" | "False");
    if is_literal && !value.contains('#') {
        *declaration = format!("{name} = state({value})\n");
    }
    Ok(())
}

/// A list that is added to without having been made is made now, after the title.
fn declare_list(lines: &mut Vec<String>, statement: &str) {
    let is_new = |name: &&str| !lines.iter().any(|line| names(line).contains(name));
    let list =
        target(statement).filter(|name| statement.trim().starts_with(&format!("{name}.append(")));
    if let Some(name) = list.filter(is_new) {
        let after_title = usize::from(lines.first().is_some_and(|line| line.starts_with("title(")));
        lines.insert(after_title, format!("{name} = state([])\n"));
    }
}
