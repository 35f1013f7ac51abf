//! Applies the patch that a model writes against a program's listing.

use crate::listing::{is_cut, shown};
use crate::python::{self, assignment, indent, is_blank};

/// How alike a line of a patch must be to a statement, from 0 to 1, to be taken for it.
const MIN_LIKENESS: f64 = 0.75;

/// Whether a reply adds or removes lines, and so is no whole program.
pub fn is_patch(reply: &str) -> bool {
    python::statements(reply)
        .iter()
        .any(|line| line.starts_with(['+', '-']))
}

/// The program that a model wrote out whole in place of a patch, with the comments and the layout
/// that `listing` hid from it.
pub fn rewritten(before: &[String], listing: &str, reply: &str) -> Result<Vec<String>, String> {
    let written = python::statements(reply);
    let leaves_out = |line: &str| {
        let is_remark = is_blank(line) && !before.iter().any(|it| it == line);
        line.trim() == "..."
            || is_remark
                && ["...", "…", "unchanged", "rest of"]
                    .iter()
                    .any(|it| line.contains(it))
    };
    if listing.lines().any(|line| line.ends_with("..."))
        || written.iter().any(|line| leaves_out(line))
    {
        return Err(
            "the reply was no patch, and would have dropped the parts that it left out".to_owned(),
        );
    }
    let (mut lines, mut rest) = (Vec::new(), before);
    for statement in written.into_iter().filter(|it| !is_blank(it)) {
        let Some(at) = rest.iter().position(|old| shown(old) == shown(&statement)) else {
            lines.push(statement);
            continue;
        };
        lines.extend(
            rest[..at]
                .iter()
                .filter(|it| is_blank(it))
                .chain([&rest[at]])
                .cloned(),
        );
        rest = &rest[at + 1..];
    }
    lines.extend(rest.iter().filter(|it| is_blank(it)).cloned());
    Ok(lines)
}

/// `before` with the patch applied. Lines without a sign only say where the next ones go.
pub fn apply(before: &[String], patch: &str) -> Result<Vec<String>, String> {
    let is_header = |line: &&str| {
        ["--- ", "+++ ", "diff "]
            .iter()
            .any(|it| line.starts_with(it))
    };
    let mut rows = patch
        .lines()
        // The head of a hunk may quote the line under which it lies.
        .map(|line| {
            line.strip_prefix("@@")
                .map_or(line, |it| it.rsplit("@@").next().unwrap_or(it).trim())
        })
        .filter(|line| !is_header(line) && !["", "+", "-", "..."].contains(&line.trim()))
        .peekable();
    let mut lines = before.to_vec();
    let (mut place, mut lost_indent) = (None, 0);
    while let Some(row) = rows.next() {
        if let Some(added) = row.strip_prefix('+') {
            let mut text = format!("{added}\n");
            while let Some(more) = rows.next_if(|it| it.starts_with('+')) {
                text += &format!("{}\n", &more[1..]);
            }
            let mut new = python::statements(&text);
            // Some write a space after every sign.
            if new.first().is_some_and(|first| indent(first) % 2 == 1) {
                new.iter_mut()
                    .filter(|line| line.starts_with(' '))
                    .for_each(|line| line.replace_range(..1, ""));
            }
            // A line that was quoted without its indent has successors without theirs.
            new.iter_mut()
                .for_each(|line| line.insert_str(0, &" ".repeat(lost_indent)));
            let following = rows
                .peek()
                .and_then(|row| find(&lines, row.trim_start_matches('-'), 0));
            let mut at = place.or(following).unwrap_or(lines.len());
            // An outer statement cannot go into the middle of a block.
            let depth = new.first().map_or(0, |line| indent(line));
            if !new
                .last()
                .is_some_and(|line| python::is_header(line) || indent(line) > depth)
            {
                at += lines[at..]
                    .iter()
                    .take_while(|line| indent(line) > depth)
                    .count();
            }
            place = Some(at + new.len());
            lines.splice(at..at, new);
            continue;
        }
        let (text, is_removed) = row
            .strip_prefix('-')
            .map_or((row, false), |text| (text, true));
        let count = |all: &str| {
            all.lines()
                .filter(|it| it.trim_start_matches('-').trim() == text.trim())
                .count()
        };
        if is_removed && place.is_none() && count(&lines.concat()) > count(patch) {
            return Err(format!(
                "`{:.80}` occurs more than once, so a line before it must say which is meant",
                text.trim()
            ));
        }
        let found = find(&lines, text, place.unwrap_or(0));
        lost_indent = found
            .filter(|_| is_removed)
            .map_or(0, |at| indent(&lines[at]).saturating_sub(indent(text)));
        match (found, is_removed) {
            (Some(at), false) => place = Some(at + 1),
            // A declaration is known by its name, whatever its value.
            (None, false) => {
                let name = assignment(text).map(|it| it.0);
                let at = lines
                    .iter()
                    .position(|line| name.is_some() && python::target(line) == name);
                place = at.map(|at| at + 1).or(place);
            }
            (Some(at), true)
                if is_cut(&lines[at])
                    && rows.peek().is_some_and(|next| {
                        next.starts_with('+')
                            && python::target(&next[1..]).is_some()
                            && python::target(&next[1..]) == python::target(&lines[at])
                    }) =>
            {
                return Err(format!(
                    "`{:.40}…` is too long to be written again; change it in the Program panel",
                    text.trim()
                ));
            }
            (Some(at), true) => {
                lines.remove(at);
                place = Some(at);
            }
            (None, true) => {
                return Err(format!(
                    "the patch removes `{:.80}`, which is not in the program",
                    text.trim()
                ));
            }
        }
    }
    Ok(lines)
}

/// The statement that `text` quotes: the likest one, and among equals the first from `start` on.
fn find(lines: &[String], text: &str, start: usize) -> Option<usize> {
    let likeness = |at: &usize| {
        strsim::normalized_levenshtein(shown(&lines[*at]).trim(), text.trim())
            + if indent(&lines[*at]) / 2 == indent(text) / 2 {
                0.01
            } else {
                0.0
            }
    };
    // Lines that differ only in a short label are alike, and still not the same.
    let first_text = |line: &'_ str| line.split(['"', '\'']).nth(1).map(str::to_lowercase);
    let has_label = |at: &usize| first_text(&lines[*at]) == first_text(text);
    let order = (start..lines.len()).chain(0..start).rev().filter(has_label);
    let (at, likeness) = order
        .map(|at| (at, likeness(&at)))
        .max_by(|a, b| a.1.total_cmp(&b.1))?;
    (likeness >= MIN_LIKENESS).then_some(at)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::listing::listing;

    const PROGRAM: &str = "n = state(0)\nif button(\"Up\"):\n    n += 1\nmetric(\"N\", n)\n";

    fn patched(patch: &str) -> Result<String, String> {
        apply(&python::statements(PROGRAM), patch).map(|lines| lines.concat())
    }

    #[test]
    fn a_unified_diff_and_a_slightly_wrong_quotation_both_apply() {
        let expected = Ok(PROGRAM.replace("+= 1", "+= 2"));
        assert_eq!(
            patched(
                "--- a\n+++ b\n@@ -1 +1 @@\n if button(\"Up\"):\n-    n += 1\n+    n += 2\n metric(\"N\", n)"
            ),
            expected
        );
        assert_eq!(patched("-n += 1\n+n += 2"), expected);
        assert_eq!(patched("-     n +=1\n+     n += 2"), expected);
    }

    #[test]
    fn an_outer_statement_goes_after_the_block_that_it_was_aimed_into() {
        assert_eq!(
            patched("if button(\"Up\"):\n+show(n)"),
            Ok(PROGRAM.replace("metric", "show(n)\nmetric"))
        );
    }

    #[test]
    fn a_hunk_is_placed_by_the_line_after_it_or_by_its_head() {
        assert_eq!(
            patched("+show(n)\n metric(\"N\", n)"),
            Ok(PROGRAM.replace("metric", "show(n)\nmetric"))
        );
        let twice = python::statements(&format!("{PROGRAM}if button(\"More\"):\n    n += 1\n"));
        let change = "-    n += 1\n+    n += 5";
        assert!(apply(&twice, change).is_err_and(|why| why.contains("more than once")));
        let lines = apply(
            &twice,
            &format!("@@ -6 +6 @@ if button(\"More\"):\n{change}"),
        )
        .unwrap();
        assert_eq!(
            lines.concat(),
            format!("{PROGRAM}if button(\"More\"):\n    n += 5\n")
        );
    }

    #[test]
    fn a_whole_program_keeps_comments_and_layout_and_may_leave_nothing_out() {
        let program = "# Sizes\nsizes = [\n    1,  # small\n    \"#2\",\n]\n\nshow(sizes)\n";
        let before = python::statements(program);
        let listed = listing(&before, "", 1000);
        let whole =
            |listed: &str, reply: &str| rewritten(&before, listed, reply).map(|it| it.concat());
        assert_eq!(
            whole(&listed, &format!("{listed}show(2)")),
            Ok(format!("{program}show(2)\n"))
        );
        assert!(whole(&listed, "show(2)\n# ... the rest as it was").is_err());
        assert!(whole(&listing(&before, "", 20), "show(2)").is_err());
    }

    #[test]
    fn removing_a_line_that_is_not_there_is_refused() {
        assert!(patched("-metric(\"M\", n)").is_err());
        assert!(patched("-table(rows)").is_err_and(|why| why.contains("table(rows)")));
    }
}
