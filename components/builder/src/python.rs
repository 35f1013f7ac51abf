//! Just enough reading of Python to work on text that is still being written.

const INPUTS: &[&str] = &[
    "number",
    "slider",
    "text",
    "textarea",
    "checkbox",
    "select",
    "date",
    "radio",
    "toggle",
    "multiselect",
    "range_slider",
    "rating",
    "color",
    "password",
];
const MUTATORS: &[&str] = &[
    ".append(", ".extend(", ".insert(", ".pop(", ".remove(", ".clear(", ".update(",
];

/// The length of the first statement or block header in `text`, with its newline, once complete.
pub fn statement_length(text: &str) -> Option<usize> {
    let mut depth = 0;
    let mut at = 0;
    while let Some(character) = text[at..].chars().next() {
        match character {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth -= 1,
            '\n' if depth <= 0 && !text[..at].ends_with('\\') => return Some(at + 1),
            '#' => at += text[at..].find('\n')? - 1,
            '"' | '\'' => at += string_length(&text[at..])? - 1,
            _ => {}
        }
        at += character.len_utf8();
    }
    None
}

/// The length of the string literal that `text` starts with. An unclosed one ends with its line.
fn string_length(text: &str) -> Option<usize> {
    let quote = ["\"\"\"", "'''"]
        .into_iter()
        .find(|it| text.starts_with(it))
        .unwrap_or(&text[..1]);
    let mut characters = text.char_indices().skip(quote.len());
    while let Some((at, character)) = characters.next() {
        match character {
            '\\' => drop(characters.next()),
            '\n' if quote.len() == 1 => return Some(at),
            _ if text[at..].starts_with(quote) => return Some(at + quote.len()),
            _ => {}
        }
    }
    None
}

pub fn without_comment(line: &str) -> &str {
    let mut marks = line.match_indices('#').map(|(at, _)| &line[..at]);
    let is_outside_text = |code: &&str| names(&format!("{code} _")).last() == Some(&"_");
    marks.find(is_outside_text).unwrap_or(line)
}

/// The names that `text` uses as variables or functions, also inside f-strings.
pub fn names(text: &str) -> Vec<&str> {
    let is_name = |character: char| character.is_alphanumeric() || character == '_';
    let mut found = Vec::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let length = if first == '"' || first == '\'' {
            let length = string_length(rest).unwrap_or(rest.len());
            let fields = rest[..length]
                .split('{')
                .skip(1)
                .filter_map(|it| it.split('}').next());
            found.extend(fields.flat_map(names));
            length
        } else if is_name(first) {
            let length = rest.find(|it| !is_name(it)).unwrap_or(rest.len());
            found.push(&rest[..length]);
            length
        } else {
            first.len_utf8()
        };
        rest = &rest[length..];
    }
    found
}

pub fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

pub fn is_header(line: &str) -> bool {
    line.split(" #")
        .next()
        .is_some_and(|code| code.trim_end().ends_with(':'))
}

pub fn is_blank(line: &str) -> bool {
    line.trim().is_empty() || line.trim_start().starts_with('#')
}

/// The text of the first call to `function`, if it is whole, and where in `line` it starts.
pub fn call<'a>(line: &'a str, function: &str) -> Option<(usize, &'a str)> {
    let offsets = names(line).into_iter().filter(|name| *name == function);
    let mut offsets = offsets.map(|name| name.as_ptr() as usize - line.as_ptr() as usize);
    let start = offsets
        .find(|at| line[at + function.len()..].starts_with('(') && !line[..*at].ends_with('.'))?;
    let mut calls = line[start..]
        .match_indices(')')
        .map(|(end, _)| &line[start..=start + end]);
    calls
        .find(|text| statement_length(&format!("{text}\n")) == Some(text.len() + 1))
        .map(|text| (start, text))
}

pub fn calls(line: &str, function: &str) -> bool {
    call(line, function).is_some()
}

/// The first call in `line` that creates an input.
pub fn input_call(line: &str) -> Option<&str> {
    INPUTS
        .iter()
        .filter_map(|input| call(line, input))
        // `date(2026, 3, 1)` is a value.
        .filter(|(_, text)| !text.starts_with("date(") || label(text).is_some())
        .min()
        .map(|(_, text)| text)
}

/// The literal first argument of a call, with its quotes.
pub fn label(call: &str) -> Option<&str> {
    let arguments = call.split_once('(')?.1;
    arguments
        .starts_with(['"', '\''])
        .then(|| arguments.get(..string_length(arguments)?))?
}

/// The two sides of `name = value`.
pub fn assignment(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.split_once('=')?;
    let name = name.trim();
    (names(name) == [name] && !value.starts_with('=')).then_some((name, value.trim()))
}

/// The variable that a statement assigns or changes in place.
pub fn target(line: &str) -> Option<&str> {
    let line = line.trim();
    let name = *names(line).first()?;
    let rest = line.strip_prefix(name)?;
    let assigns = [" = ", " += ", " -= ", " *= "].iter().any(|operator| {
        rest.starts_with(operator)
            || (rest.starts_with('[') && rest.contains(&format!("]{operator}")))
    });
    (assigns || MUTATORS.iter().any(|method| rest.starts_with(method))).then_some(name)
}

/// The positions of the headers that enclose a statement with this indent, innermost first.
pub fn enclosing(lines: &[String], mut depth: usize) -> Vec<usize> {
    let mut headers = Vec::new();
    for (position, line) in lines.iter().enumerate().rev() {
        if !is_blank(line) && indent(line) < depth {
            depth = indent(line);
            headers.push(position);
        }
    }
    headers
}

pub fn statements(program: &str) -> Vec<String> {
    let text = format!("{}\n", program.trim_end());
    let mut rest = text.as_str();
    let mut lines = Vec::new();
    while let Some(length) = statement_length(rest) {
        lines.push(rest[..length].to_owned());
        rest = &rest[length..];
    }
    // A bracket or a string that is never closed is left for the interpreter to name.
    lines.extend((!rest.is_empty()).then(|| rest.to_owned()));
    lines
}

/// Whether `name` is declared as state in `lines`.
pub fn is_state(lines: &[String], name: &str) -> bool {
    state_names(lines).any(|it| it == name)
}

pub fn state_names(lines: &[String]) -> impl Iterator<Item = &str> {
    let assignments = lines.iter().filter_map(|line| assignment(line));
    assignments
        .filter(|(_, value)| calls(value, "state"))
        .map(|(name, _)| name)
}
