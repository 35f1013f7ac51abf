//! Tells a request that restyles a world from one that changes its program.

use std::collections::HashSet;
use std::sync::LazyLock;

use diorama_tree::style;

use crate::Restyle;

/// The words that the painter was trained on, one to a line.
static KNOWN: LazyLock<HashSet<&str>> = LazyLock::new(|| {
    include_str!("../../../models/painter/words.txt")
        .lines()
        .collect()
});

/// How a request may start that names a look.
const STARTS: &[&str] = &[
    "look:",
    "theme:",
    "look like ",
    "make it look like ",
    "make it look ",
    "paint it like ",
    "paint it in ",
    "paint it ",
];

/// And how it may end.
const ENDS: &[&str] = &[" look", " theme"];

/// They say nothing either way.
const SMALL: &[&str] = &[
    "a", "an", "and", "at", "by", "in", "of", "on", "over", "the", "under", "with",
];

/// With any of these, a request is about the program.
const EDITING: &[&str] = &[
    "add", "bar", "box", "button", "card", "change", "chart", "check", "column", "count", "delete",
    "field", "filter", "fix", "give", "graph", "grid", "hide", "input", "label", "line", "list",
    "make", "map", "more", "move", "no", "page", "pie", "put", "remove", "rename", "row", "screen",
    "search", "set", "show", "slider", "sort", "table", "tab", "text", "timer", "title", "toggle",
    "mode", "switch", "menu", "form", "number", "date", "total", "use",
];

/// The change of style that `words` ask for, if that is all that they ask. A bare description counts
/// only where the user sees how it is taken, and so one `may_guess`.
pub fn restyle_in(words: &str, may_guess: bool) -> Option<Restyle> {
    let look = || {
        Some(vec![(
            "look",
            style::read("look", look_in(words, may_guess)?).ok()?,
        )])
    };
    Some(Restyle {
        settings: style::in_words(words).or_else(look)?,
        ..Restyle::default()
    })
}

fn look_in(words: &str, may_guess: bool) -> Option<&str> {
    let words = words.trim().trim_end_matches(['.', '!']);
    let is_same =
        |part: Option<&str>, mark: &str| part.is_some_and(|it| it.eq_ignore_ascii_case(mark));
    let start = STARTS.iter().find(|it| is_same(words.get(..it.len()), it));
    let rest = &words[start.map_or(0, |it| it.len())..];
    let end = ENDS
        .iter()
        .find(|it| is_same(rest.get(rest.len().saturating_sub(it.len())..), it));
    let look = &rest[..rest.len() - end.map_or(0, |it| it.len())];

    let lowered = look.to_lowercase();
    let parts: Vec<_> = lowered
        .split([' ', ',', '-'])
        .filter(|it| !it.is_empty() && !SMALL.contains(it))
        .collect();
    let forms = || parts.iter().map(|word| [word, word.trim_end_matches('s')]);
    let known = forms()
        .filter(|it| it.iter().any(|it| KNOWN.contains(it)))
        .count();
    let edits = forms().flatten().any(|it| EDITING.contains(&it));
    let is_look = match start {
        Some(start) if start.ends_with(':') => true,
        _ if edits => false,
        _ if start.or(end).is_some() => known > 0 || lowered == style::PLAIN,
        _ => {
            may_guess
                && 3 * known >= 2 * parts.len().max(2)
                && !lowered.contains(|it: char| it.is_ascii_digit())
        }
    };
    is_look.then_some(look)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_description_is_a_look_and_an_instruction_is_not() {
        for (words, look) in [
            ("Brushed copper at dusk.", "Brushed copper at dusk"),
            ("make it look like old parchment", "old parchment"),
            ("a jungle theme", "a jungle"),
            ("look: add", " add"),
            ("plain theme", "plain"),
        ] {
            assert_eq!(look_in(words, true), Some(look));
        }
        for edit in [
            "add a gold button",
            "coffee",
            "copper price per kilo",
            "make it look simpler",
            "a dark mode toggle",
            "é",
            "",
        ] {
            assert_eq!(look_in(edit, true), None, "{edit}");
        }
        assert_eq!(look_in("brushed copper", false), None);
    }
}
