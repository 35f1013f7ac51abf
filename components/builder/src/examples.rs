//! The library of examples, and which of them are most like a request.

use std::collections::{BTreeMap, BTreeSet};

const FIXED: &str = include_str!("../examples/fixed.txt");
const NEW: &str = include_str!("../examples/new.txt");
const EDIT: &str = include_str!("../examples/edit.txt");
const LINE: &str = include_str!("../examples/line.txt");
const DATA: &str = include_str!("../examples/data.txt");

/// Words are compared by this many first letters, so that "tracks" meets "tracker".
const STEM_LENGTH: usize = 5;

/// How much a word counts in an example's program, against 1 in its request.
const PROGRAM_WEIGHT: f64 = 0.35;

/// Words that say whether a request is for something that works a result out or that keeps data.
/// An example of the right build helps more than one on the right subject.
const WORKS_OUT: &str = "calculator calculate compute convert converter formula";
const KEEPS: &str = "track log record keep tally journal diary save history";

#[derive(Clone, Copy)]
pub struct Example {
    pub request: &'static str,
    /// The program that the request changes, if it is an edit.
    pub before: Option<&'static str>,
    pub program: &'static str,
}

fn parse(library: &'static str) -> Vec<Example> {
    let example = |entry: &'static str| {
        // A request of several lines ends at a line of its own.
        let (request, programs) = entry
            .trim()
            .split_once("\n===\n")
            .or(entry.trim().split_once('\n'))?;
        let (before, program) = match programs.split_once("\n---\n") {
            Some((before, after)) => (Some(before), after),
            None => (None, programs),
        };
        Some(Example {
            request,
            before,
            program,
        })
    };
    library.split("### ").filter_map(example).collect()
}

/// The examples that every prompt has.
pub fn fixed() -> Vec<Example> {
    parse(FIXED)
}

/// The examples of changes to one statement.
pub fn of_lines() -> Vec<Example> {
    parse(LINE)
}

/// The examples of worlds over imported rows, the one most like `request` first.
pub fn over_data(request: &str) -> Vec<Example> {
    ranked(parse(DATA), request)
}

/// The examples of new worlds or of edits, the one most like `request` first.
pub fn by_likeness(request: &str, is_edit: bool) -> Vec<Example> {
    let mut examples = parse(if is_edit { EDIT } else { NEW });
    let [works_out, keeps] =
        [WORKS_OUT, KEEPS].map(|words| !stems(words).is_disjoint(&stems(request)));
    if !is_edit && works_out != keeps {
        examples.retain(|example| example.program.contains("state(") == keeps);
    }
    ranked(examples, request)
}

fn ranked(examples: Vec<Example>, request: &str) -> Vec<Example> {
    let documents: Vec<BTreeMap<String, f64>> = examples
        .iter()
        .map(|example| {
            let in_program = stems(example.program)
                .into_iter()
                .map(|stem| (stem, PROGRAM_WEIGHT));
            in_program
                .chain(stems(example.request).into_iter().map(|stem| (stem, 1.0)))
                .collect()
        })
        .collect();
    let mut scores = vec![0.0; examples.len()];
    for stem in stems(request) {
        let holders = documents
            .iter()
            .filter(|document| document.contains_key(&stem))
            .count();
        let rarity = ((documents.len() + 1) as f64 / (holders + 1) as f64).ln();
        for (score, document) in scores.iter_mut().zip(&documents) {
            *score += rarity * document.get(&stem).unwrap_or(&0.0);
        }
    }
    let mut ranked: Vec<_> = scores.into_iter().zip(examples).collect();
    for (score, example) in &mut ranked {
        // A long request shares more words by chance.
        *score /= (stems(example.request).len() as f64 + 8.0).sqrt();
    }
    ranked.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    ranked.into_iter().map(|(_, example)| example).collect()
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
