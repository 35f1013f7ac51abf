//! The library of examples, the user's skills, and which examples are most like a request.

use diorama_sdk::agent::{Task, workbench};
use diorama_sdk::chat::Fluency;

use crate::reply::looks_like_code;
use crate::{scenes, screens};

const FIXED: &str = include_str!("../examples/fixed.txt");
pub const LIBRARY: &[&str] = &[
    include_str!("../examples/library/apps.txt"),
    include_str!("../examples/library/changes.txt"),
    include_str!("../examples/library/data.txt"),
    include_str!("../examples/library/growth.txt"),
    include_str!("../examples/library/hobbies.txt"),
    include_str!("../examples/library/logs.txt"),
    include_str!("../examples/library/measures.txt"),
    include_str!("../examples/library/pages.txt"),
    include_str!("../examples/library/prices.txt"),
    include_str!("../examples/library/words.txt"),
    include_str!("../examples/library/lists.txt"),
    include_str!("../examples/library/money.txt"),
    include_str!("../examples/library/play.txt"),
    include_str!("../examples/library/scenes.txt"),
    include_str!("../examples/library/science.txt"),
    include_str!("../examples/library/screens.txt"),
    include_str!("../examples/library/text.txt"),
];

/// How a request for a change starts, in a file of examples and in a prompt.
pub const CHANGE: &str = "Change: ";

/// The likeness from which an example of the user's own is shown before any of the library's.
const OWN_LIKENESS: f32 = 0.45;

#[derive(Clone, Copy)]
pub struct Example<'a> {
    pub request: &'a str,
    pub program: &'a str,
    /// A request to change the program, and its patch.
    pub change: Option<(&'a str, &'a str)>,
    /// Whether it is from a skill.
    pub is_own: bool,
}

/// The sections of a text that hold a program, and the others, which are standing instructions.
fn split(text: &str) -> (Vec<&str>, Vec<&str>) {
    let sections = text.strip_prefix("### ").unwrap_or(text).split("\n### ");
    sections.partition(|it| {
        it.lines()
            .skip(1)
            .any(|line| line.contains('(') && looks_like_code(line))
    })
}

/// Each entry as it stands, and once more with each of its changes.
fn parse(text: &str, is_own: bool) -> Vec<Example<'_>> {
    let mut examples = Vec::new();
    for entry in split(text).0 {
        let mut parts = entry.trim().split("\nChange: ");
        let first = parts.next().unwrap_or_default();
        // A request of several lines ends at a line of its own.
        if let Some((request, program)) = first.split_once("\n===\n").or(first.split_once('\n')) {
            let changes = parts.filter_map(|it| it.split_once('\n')).map(Some);
            examples.extend([None].into_iter().chain(changes).map(|change| Example {
                request,
                program,
                change,
                is_own,
            }));
        }
    }
    examples
}

/// The examples that a model which was not trained on the library always sees, each with one change at most.
pub fn fixed() -> Vec<Example<'static>> {
    let all = parse(FIXED, false);
    all.chunk_by(|a, b| a.request == b.request)
        .filter_map(|entry| entry.last().copied())
        .collect()
}

pub fn standing_instructions(task: &Task) -> Vec<&str> {
    task.skills
        .iter()
        .flat_map(|skill| split(skill).1)
        .map(str::trim)
        .filter(|it| !it.is_empty())
        .collect()
}

pub struct Ranked<'a> {
    /// Those of the task's own kind, the one most like it first.
    pub examples: Vec<Example<'a>>,
    /// Whether that kind is a scene.
    pub is_scene: bool,
}

pub fn ranked(task: &Task, fluency: Fluency) -> Ranked<'_> {
    let own = task.skills.iter().flat_map(|skill| parse(skill, true));
    let is_of_kind = |it: &Example| {
        it.change.is_some() == task.program.is_some()
            && (it.change.is_some() || it.request.contains("\n{") == task.data.is_some())
    };
    // A strong model has no need of the library, and room for all of the user's own.
    if fluency == Fluency::Strong {
        return Ranked {
            examples: own.filter(is_of_kind).collect(),
            is_scene: false,
        };
    }
    let is_new = task.program.is_none() && task.data.is_none();
    let fits = |it: &Example| match it.program.contains(screens::PLAN) {
        true => screens::may_be_asked(&task.request),
        false => !screens::are_asked(&task.request),
    };
    let library = LIBRARY.iter().flat_map(|text| parse(text, false));
    let examples: Vec<_> = own
        .chain(library.filter(|it| !is_new || fits(it)))
        .filter(is_of_kind)
        .collect();
    let words = |it: &Example| {
        it.change
            .map_or(it.request, |(request, _)| request)
            .lines()
            .next()
            .unwrap_or_default()
            .to_owned()
    };
    let likeness = workbench::likeness(
        &task.request,
        &examples.iter().map(words).collect::<Vec<_>>(),
    );
    let mut ranked: Vec<_> = likeness
        .into_iter()
        .zip(examples)
        .filter(|(likeness, it)| !it.is_own || *likeness >= OWN_LIKENESS)
        .collect();
    ranked.sort_by(|a, b| b.1.is_own.cmp(&a.1.is_own).then(b.0.total_cmp(&a.0)));
    let is_scene = is_new && scenes::is_asked(task, &ranked);
    let examples = ranked.into_iter().map(|(_, example)| example);
    Ranked {
        examples: examples
            .filter(|it| !is_scene || it.is_own || scenes::is_drawn(it.program))
            .collect(),
        is_scene,
    }
}
