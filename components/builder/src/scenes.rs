//! Requests for a picture that follows its controls.

use diorama_sdk::agent::Task;

use crate::examples::Example;
use crate::python::{self, assignment, calls, label, names};
use crate::review::{Flaw, Remedy};
use crate::words::asks;

/// Words that speak for a scene, and words that rule one out.
const FOR: &[&str] = &[
    "animate",
    "animated",
    "animation",
    "canvas",
    "demonstrate",
    "demonstration",
    "draw",
    "drawing",
    "illustrate",
    "lesson",
    "picture",
    "scene",
    "show how",
    "shows how",
    "simulate",
    "simulation",
    "teach",
    "visualise",
    "visualize",
    "watch a",
    "watch the",
];
const AGAINST: &[&str] = &[
    "area",
    "calculate",
    "calculator",
    "chart",
    "convert",
    "converter",
    "formula",
    "graph",
    "histogram",
    "list",
    "plot",
    "quiz",
    "table",
    "volume of",
];

/// The examples of each kind that count as a request's neighbours.
const NEAREST: usize = 5;

pub fn is_drawn(program: &str) -> bool {
    program.contains("canvas(")
}

/// Whether a request is more like the examples that draw than like the rest. The nearest example
/// alone would go by the subject, and make a sum of any physics. `ranked` has the likest first.
pub fn is_asked(task: &Task, ranked: &[(f32, Example)]) -> bool {
    let lead = |count| {
        let [drawn, others] = [true, false].map(|kind| {
            let alike: Vec<_> = ranked
                .iter()
                .filter(|it| is_drawn(it.1.program) == kind)
                .take(count)
                .collect();
            alike.iter().map(|it| it.0).sum::<f32>() / alike.len() as f32
        });
        drawn - others
    };
    // The weights were set on the library, each request judged by all the others.
    let words = match task.request.split_whitespace().count() {
        _ if asks(&task.request, FOR) => 0.05,
        ..4 => -0.04,
        _ => 0.0,
    };
    !asks(&task.request, AGAINST) && lead(usize::MAX) + 0.15 * lead(NEAREST) + words > 0.02
}

/// What a scene lacks: its drawing, or a part in that for a slider.
pub fn flaws(lines: &[String]) -> Vec<Flaw> {
    let flaw = |description, remedy| Flaw {
        description,
        is_fatal: false,
        remedies: Vec::from_iter(remedy),
    };
    let board = lines
        .iter()
        .filter_map(|it| assignment(it))
        .find(|it| is_drawn(it.1));
    let Some((board, _)) = board else {
        return vec![flaw(
            "nothing is drawn".to_owned(),
            Some(Remedy::Append("board = canvas(".to_owned())),
        )];
    };
    let draws = |line: &str| {
        line.contains(&format!("{board}.")) || is_drawn(line) || python::is_header(line)
    };
    let sliders = lines
        .iter()
        .enumerate()
        .filter(|(_, line)| calls(line, "slider"));
    let idle = sliders.filter_map(|(at, line)| {
        let mut following = vec![assignment(line)?.0];
        for later in &lines[at + 1..] {
            if names(later).iter().any(|it| following.contains(it)) {
                if draws(later) {
                    return None;
                }
                let targets = later
                    .split_once('=')
                    .map(|it| it.0)
                    .filter(|it| !it.contains('('));
                following.extend(
                    targets
                        .map(names)
                        .into_iter()
                        .flatten()
                        .chain(python::target(later)),
                );
            }
        }
        let remedy = Remedy::Append(format!("{board}."));
        Some(flaw(
            format!("the drawing does not follow {}", label(line)?),
            Some(remedy),
        ))
    });
    idle.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slider_must_reach_the_drawing() {
        let found = |rest: &str| {
            let program =
                format!("a = slider(\"A\", 0, 9)\nb = slider(\"B\", 0, 9)\nx, y = a, 2\n{rest}");
            Vec::from_iter(
                flaws(&python::statements(&program))
                    .into_iter()
                    .map(|it| it.description),
            )
        };
        assert_eq!(found("metric(\"X\", x)\n"), ["nothing is drawn"]);
        assert_eq!(
            found("c = canvas(\"C\")\nc.circle(x, y, 3)\nmetric(\"B\", b)\n"),
            ["the drawing does not follow \"B\""]
        );
        assert!(found("c = canvas(\"C\")\nfor i in range(b):\n    c.circle(x, i, 3)\n").is_empty());
    }
}
