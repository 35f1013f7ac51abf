//! What the words of a request say.

use std::collections::BTreeSet;

/// Words are compared by this many first letters, so that "tracks" meets "tracker".
const STEM_LENGTH: usize = 5;

/// Words with which a request to change a program asks for something to go. Data goes only then.
const REMOVING: &[&str] = &[
    "remove",
    "delete",
    "drop the",
    "replace",
    "instead",
    "rename",
    "hide",
    "get rid",
    "take out",
    "take away",
    "no longer",
    "don t need",
    "dont need",
    "show only",
    "only show",
    "keep only",
    "only keep",
    "quita",
    "elimina",
    "entferne",
    "lösche",
    "supprime",
    "enlève",
    "rimuovi",
    "togli",
    "remova",
    "verwijder",
    "usuń",
];

/// Everyday words after which a control or an output may be meant to go.
const PERHAPS_REMOVING: &[&str] = &[
    "drop", "without", "no", "not", "don t", "dont", "only", "just", "lose", "out", "away", "swap",
    "switch", "turn", "rather",
];

/// Whether the request has one of these words or phrases.
pub fn asks(request: &str, words: &[&str]) -> bool {
    let request = format!(
        " {} ",
        request
            .to_lowercase()
            .replace(|it: char| !it.is_alphanumeric(), " ")
    );
    words
        .iter()
        .any(|word| request.contains(&format!(" {word} ")))
}

/// Whether a request for a change asks for more, and for nothing else.
pub fn only_adds(request: &str) -> bool {
    let first = request.split_whitespace().next().unwrap_or_default();
    (asks(first, &["add", "show"]) || asks(request, &["also", "as well", "too"]))
        && !asks(request, &["as a", "as an", "in", "change", "make"])
}

/// The word for the one input that a request such as "remove the age field" is about.
pub fn removed_field(request: &str) -> Option<String> {
    match request
        .to_lowercase()
        .split_whitespace()
        .collect::<Vec<_>>()[..]
    {
        [
            "remove" | "delete",
            "the",
            word,
            "field" | "input" | "box" | "column",
        ]
        | [
            "remove" | "delete",
            "the",
            word,
            "field" | "input" | "box" | "column",
            _,
        ] => Some(word.to_owned()),
        _ => None,
    }
}

pub fn asks_removal(request: &str) -> bool {
    asks(request, REMOVING)
}

pub fn allows_removal(request: &str) -> bool {
    asks_removal(request) || asks(request, PERHAPS_REMOVING)
}

/// A variable's name as a label.
pub fn as_label(name: &str) -> String {
    let mut letters = name.chars().map(|it| if it == '_' { ' ' } else { it });
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).collect()
}

/// The numbers in a text, with a point or a comma before their decimals.
pub fn numbers(text: &str) -> Vec<f64> {
    let runs = text.split(|it: char| !it.is_ascii_digit() && it != '.' && it != ',');
    runs.filter_map(|run| run.trim_matches(['.', ',']).replace(',', ".").parse().ok())
        .collect()
}

pub fn stems(text: &str) -> BTreeSet<String> {
    let lowered = text.to_lowercase();
    let words = lowered.split(|character: char| !character.is_alphabetic());
    let stem = |word: &str| {
        word.strip_suffix('s')
            .unwrap_or(word)
            .chars()
            .take(STEM_LENGTH)
            .collect()
    };
    words.filter(|word| word.len() > 1).map(stem).collect()
}

/// The number of stems that two texts share.
pub fn shared(a: &str, b: &str) -> usize {
    stems(a).intersection(&stems(b)).count()
}
