//! A program as a model sees it for a change.

use crate::python::{self, assignment, calls, indent, is_blank, names};
use crate::words::shared;

/// A longer statement, such as a list of rows, is shown only by its start.
const MAX_STATEMENT_CHARACTERS: usize = 320;

/// A statement on one line, and cut short if it is long.
pub fn shown(statement: &str) -> String {
    let mut text = statement[..indent(statement)].to_owned();
    text += &match statement.trim() {
        whole if whole.contains("\"\"\"") || whole.contains("'''") => whole.replace('\n', "\\n"),
        whole if is_blank(whole) || !whole.contains('\n') => whole.to_owned(),
        whole => whole
            .lines()
            .map(|it| python::without_comment(it).trim())
            .collect::<Vec<_>>()
            .join(" "),
    };
    match is_cut(statement) {
        true => format!(
            "{text:.length$} ...",
            length = MAX_STATEMENT_CHARACTERS * 2 / 3
        ),
        false => text,
    }
}

/// Whether the model sees only a part of the statement, and so could not write it again.
pub fn is_cut(statement: &str) -> bool {
    statement
        .split_whitespace()
        .map(|word| word.chars().count() + 1)
        .sum::<usize>()
        > MAX_STATEMENT_CHARACTERS
}

/// The program in about `room` characters. If it is longer, the blocks that have least to do with
/// the request give way to `...`.
pub fn listing(lines: &[String], request: &str, room: usize) -> String {
    let code: Vec<_> = lines
        .iter()
        .filter(|line| !is_blank(line) || line.starts_with("# Screens:"))
        .map(|line| shown(line) + "\n")
        .collect();
    let is_clause = |line: &str| {
        indent(line) > 0
            || ["elif ", "else:", "except", "finally:"]
                .iter()
                .any(|it| line.starts_with(it))
    };
    let blocks: Vec<String> = code
        .chunk_by(|_, next| is_clause(next))
        .map(<[String]>::concat)
        .collect();
    let mut scores: Vec<_> = blocks
        .iter()
        .map(|block| 4 * shared(block, request))
        .collect();
    // What the likeliest blocks read is needed to understand them.
    let top = scores.iter().copied().max().unwrap_or(0);
    let read: Vec<_> = blocks
        .iter()
        .zip(&scores)
        .filter(|(_, score)| **score == top && top > 0)
        .flat_map(|(block, _)| names(block))
        .collect();
    for (block, score) in blocks.iter().zip(&mut scores) {
        let is_frame = indent(block) == 0
            && ["title", "state", "page"]
                .iter()
                .any(|it| calls(block.lines().next().unwrap_or_default(), it));
        *score += 2 * usize::from(is_frame)
            + 3 * usize::from(assignment(block).is_some_and(|(name, _)| read.contains(&name)));
    }
    // Among equals, the end comes first: that is where things are added.
    let mut order: Vec<_> = (0..blocks.len()).collect();
    order.sort_by_key(|at| std::cmp::Reverse((*at == 0, scores[*at], *at)));
    let mut kept = vec![None; blocks.len()];
    let mut left = room;
    for at in order {
        let excerpt = match blocks[at].len() <= left {
            true => blocks[at].clone(),
            false if scores[at] == top && left > room / 3 => within(&blocks[at], request, left / 2),
            false => continue,
        };
        left = left.saturating_sub(excerpt.len());
        kept[at] = Some(excerpt);
    }
    kept.dedup_by(|a, b| a.is_none() && b.is_none());
    kept.into_iter()
        .map(|block| block.unwrap_or("...\n".to_owned()))
        .collect()
}

/// The header of a block that is too long by itself, and the lines around its likeliest one.
fn within(block: &str, request: &str, room: usize) -> String {
    let lines: Vec<_> = block.split_inclusive('\n').collect();
    let best = (1..lines.len())
        .max_by_key(|at| shared(lines[*at], request))
        .unwrap_or(0);
    let reach = room * lines.len() / block.len() / 2;
    let around =
        best.saturating_sub(reach).max(1).min(lines.len())..lines.len().min(best + reach + 1);
    format!("{}    ...\n{}    ...\n", lines[0], lines[around].concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_program_is_listed_by_what_the_request_is_about() {
        let mut program =
            "title(\"Long\")\nwidth = number(\"Width\", 2)\nmetric(\"Fence posts\", width * 3)\n"
                .to_owned();
        program.extend((0..500).map(|n| format!("metric(\"Other {n}\", {n})\n")));
        let listed = listing(&python::statements(&program), "double the fence posts", 400);
        assert!(
            listed.len() < 420 && listed.contains("width = ") && listed.contains("Fence posts"),
            "{listed}"
        );
    }
}
