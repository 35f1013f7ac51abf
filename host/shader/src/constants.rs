//! Bounds the work of reading a shader. naga writes a constant out wherever it is named, and an empty
//! constructor item by item, before the size of either can be checked.

use std::collections::HashMap;

/// The words and signs of a shader with all its constants written out.
const MAX_TOKENS: usize = 100_000;

/// How deep constants may name later ones.
const MAX_ROUNDS: usize = 32;

pub fn check(source: &str) -> Result<(), String> {
    let tokens = tokens(source);
    let named = |keyword| {
        tokens
            .windows(2)
            .filter(move |it| it[0] == keyword)
            .map(|it| it[1])
    };
    let types: Vec<_> = named("struct").chain(named("alias")).collect();
    for (at, _) in tokens
        .windows(2)
        .enumerate()
        .filter(|(_, it)| *it == ["(", ")"])
    {
        let is_composite = match tokens[..at] {
            [.., kind, "<", _, ">"] if kind.starts_with("vec") || kind.starts_with("mat") => false,
            [.., last] => last == ">" || types.contains(&last),
            [] => false,
        };
        if is_composite {
            return Err("a shader cannot construct an array or a struct from nothing; declare it with `var`".to_owned());
        }
    }

    let statements = tokens.split(|it| *it == ";");
    let constants: Vec<_> = statements
        .filter_map(|it| it[it.iter().position(|it| *it == "const")? + 1..].split_first())
        .collect();
    let mut sizes = HashMap::new();
    let size = |tokens: &[&str], sizes: &HashMap<&str, usize>| {
        tokens.iter().map(|it| sizes.get(it).unwrap_or(&1)).sum()
    };
    // A constant may name one that comes later, so this goes on until nothing grows.
    for _ in 0..MAX_ROUNDS {
        if size(&tokens, &sizes) > MAX_TOKENS {
            break;
        }
        let mut has_grown = false;
        for (name, value) in &constants {
            let size = MAX_TOKENS.min(size(value, &sizes));
            if sizes.get(**name).is_none_or(|known| *known < size) {
                (_, has_grown) = (sizes.insert(**name, size), true);
            }
        }
        if !has_grown {
            return Ok(());
        }
    }
    Err(
        "the shader is too long with its constants written out, or a constant names itself"
            .to_owned(),
    )
}

/// Words and single signs, without comments.
fn tokens(mut source: &str) -> Vec<&str> {
    let is_break = |it| "\n\x0b\x0c\r\u{85}\u{2028}\u{2029}".contains(it);
    let is_blank = |it| is_break(it) || " \t\u{200e}\u{200f}".contains(it);
    let is_word =
        |it: char| it == '_' || it.is_ascii_alphanumeric() || !(it.is_ascii() || is_blank(it));
    let (mut tokens, mut depth) = (Vec::new(), 0);
    while let Some(first) = source.chars().next() {
        let length = if source.starts_with("/*") || (depth > 0 && source.starts_with("*/")) {
            depth += if first == '/' { 1 } else { -1 };
            2
        } else if depth > 0 || is_blank(first) {
            first.len_utf8()
        } else if source.starts_with("//") {
            source.find(is_break).unwrap_or(source.len())
        } else {
            let length = source
                .find(|it| !is_word(it))
                .unwrap_or(source.len())
                .max(1);
            tokens.push(&source[..length]);
            length
        };
        source = &source[length..];
    }
    tokens
}
