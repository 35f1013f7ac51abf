//! Compares a changed program with the one before.

use diorama_sdk::agent::Task;

use super::{Flaw, Remedy, fatal, flaw, most_like};
use crate::listing::shown;
use crate::python::{self, calls, input_call, is_blank, label};
use crate::words::{allows_removal, as_label, asks, asks_removal, only_adds, shared, stems};

/// Lines by which a change may shorten a program without being asked to remove anything.
const MAX_UNASKED_LOSS: usize = 3;

/// Words after "add a" that say what kind of thing is meant, and not what it is for.
const GENERAL: &str = "button field box input text number dropdown menu checkbox slider toggle switch chart bar pie line \
    graph table list column row tab page screen section card note message warning way new second third small little big \
    simple short nice option choice place total count search filter limit minimum maximum cap flat fixed";

/// An edit must change something, and keep the state and the controls that it was not asked about.
pub fn compare(task: &Task, before: &[String], lines: &[String]) -> Vec<Flaw> {
    let code = |lines: &[String]| {
        lines
            .iter()
            .filter(|it| !is_blank(it))
            .cloned()
            .collect::<Vec<_>>()
    };
    // A small model that cannot see how to make a change puts its words into the title.
    let is_unasked_title = |line: &String| {
        calls(line, "title")
            && !asks(
                &task.request,
                &["title to", "the title", "call", "name", "rename", "heading"],
            )
            && label(line).is_some_and(|it| {
                !task
                    .request
                    .to_lowercase()
                    .contains(it.to_lowercase().trim_matches('"'))
            })
    };
    let is_retitled = lines.first().is_some_and(is_unasked_title)
        && before.first() != lines.first()
        && before.get(1..) == lines.get(1..);
    if is_retitled {
        return vec![flaw("only the title was changed".to_owned(), None)];
    } else if code(before) == code(lines) {
        let likeliest = most_like(task, lines, |line| !is_blank(line) && !calls(line, "title"))
            .map(|at| Remedy::Rewrite(at, String::new()));
        return vec![fatal(
            "the program came back unchanged".to_owned(),
            likeliest.into_iter().chain([Remedy::Append(String::new())]),
        )];
    }
    let (may_remove, program) = (allows_removal(&task.request), lines.concat());
    let must_keep = !asks_removal(&task.request);
    let lost =
        python::state_names(before).filter(|name| must_keep && !python::is_state(lines, name));
    let mut flaws: Vec<_> = lost
        .map(|name| {
            fatal(
                format!("the change would have hidden the data in `{name:.40}`"),
                None,
            )
        })
        .collect();
    let gone = before.iter().filter(|line| !lines.contains(line));
    let controls = gone.filter_map(|line| {
        Some((
            line,
            label(input_call(line).or(python::call(line, "button").map(|it| it.1))?)?,
        ))
    });
    let is_untold = |(line, label): &(&String, &str)| {
        !program.contains(label) && shared(line, &task.request) == 0 && !may_remove
    };
    flaws.extend(
        controls
            .filter(is_untold)
            .map(|(_, label)| flaw(format!("the change also removed or renamed {label}"), None)),
    );

    let size = |lines: &[String]| lines.iter().map(String::len).sum::<usize>();
    if only_adds(&task.request)
        && !may_remove
        && size(lines) <= size(before)
        && !task.request.contains(char::is_numeric)
    {
        flaws.push(flaw("nothing was added".to_owned(), None));
    }
    let starts = |verbs: &[&str]| {
        asks(
            task.request.split_whitespace().next().unwrap_or_default(),
            verbs,
        )
    };
    let mut new = lines.iter().filter(|line| !before.contains(line));
    if starts(&["change", "rename"]) && before.iter().all(|line| lines.contains(line)) {
        let likeliest = most_like(task, before, |line| {
            !is_blank(line) && !calls(line, "title")
        });
        let remedy = likeliest.map(|at| Remedy::Patch(format!("-{}\n+", shown(&before[at]))));
        flaws.push(flaw(
            "something was added where a change was asked for".to_owned(),
            remedy,
        ));
    } else if starts(&["show"])
        && new.all(|line| input_call(line).is_some() || line.contains(".append("))
        && !may_remove
    {
        flaws.push(flaw(
            "nothing new is shown".to_owned(),
            [Remedy::Append("metric(\"".to_owned())],
        ));
    }
    let rows = before.iter().filter(|line| line.contains(".append({"));
    let keys = rows.flat_map(|line| {
        line.split(['{', ','])
            .filter_map(|it| Some(it.trim().split_once("\": ")?.0))
    });
    let is_lost =
        |key: &&str| !program.contains(&format!("{key}\":")) && shared(key, &task.request) == 0;
    flaws.extend(
        keys.filter(is_lost)
            .map(|key| flaw(format!("new rows no longer get the field {key}\""), None)),
    );
    flaws.extend(misnamed(&task.request, before, lines));
    let shrunk = code(before).len().saturating_sub(code(lines).len());
    if shrunk > MAX_UNASKED_LOSS && must_keep {
        flaws.push(fatal(format!("the change left {shrunk} lines out"), None));
    }
    flaws
}

/// A flaw if a request such as "rename the add button to Keep it" led to other words than those.
fn misnamed(request: &str, before: &[String], lines: &[String]) -> Option<Flaw> {
    let is_renaming = request.to_lowercase().starts_with("rename ");
    let name = request
        .split_once(" to ")
        .filter(|_| is_renaming)?
        .1
        .trim_matches([' ', '.', '"', '\'']);
    let has_name = |line: &String| line.to_lowercase().contains(&name.to_lowercase());
    if name.contains(" and ") || lines.iter().any(has_name) {
        return None;
    }
    let (at, line) = lines
        .iter()
        .enumerate()
        .find(|(_, line)| !before.contains(line))?;
    let opening = format!("{}{name:?}", &line[..line.find('"')?]);
    Some(flaw(
        format!("nothing is labelled {name:?}"),
        [Remedy::Rewrite(at, opening)],
    ))
}

/// A flaw if the request starts "add a search box", "add a price" or "remove the price", and that
/// was not done. Its remedy begins the patch that does it.
pub fn undone(task: &Task, before: &[String], lines: &[String]) -> Option<Flaw> {
    let request = task.request.to_lowercase();
    let words: Vec<_> = request
        .split(|it: char| !it.is_alphabetic())
        .take(3)
        .collect();
    let is_input = |line: &&String| {
        python::assignment(line).is_some()
            && python::indent(line) == 0
            && input_call(line).is_some()
    };
    let names = |line: &str, word: &str| !stems(line).is_disjoint(&stems(word));
    let inputs = |lines: &[String]| lines.iter().filter(|it| input_call(it).is_some()).count();
    // With a number in the request, a constant may do in place of an input.
    let needs_input = inputs(lines) <= inputs(before) && !request.contains(char::is_numeric);
    let (why, patch) = match words[..] {
        ["add", "a", "search"] if needs_input => {
            let table = before.iter().find(|line| line.starts_with("table("))?;
            (
                "there is no search box".to_owned(),
                format!("{}\n+query = text(\"Search\")\n", shown(table)),
            )
        }
        ["add", "a" | "an", word]
            if needs_input
                && word.len() > 2
                && !GENERAL.split(' ').any(|it| it == word)
                && !lines.iter().any(|line| names(line, word)) =>
        {
            let last = before.iter().rfind(is_input)?;
            (
                format!("there is no {word}"),
                format!("{}\n+{word} = ", shown(last)),
            )
        }
        ["remove" | "delete", "the", word] => {
            let is_named = |line: &&String| {
                input_call(line)
                    .and_then(label)
                    .is_some_and(|it| stems(it) == stems(word))
            };
            let input = lines.iter().filter(is_input).find(is_named)?;
            (
                format!("{} is still there", as_label(word)),
                format!("-{}\n", shown(input)),
            )
        }
        _ => return None,
    };
    Some(flaw(why, [Remedy::Patch(patch)]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::python::statements;

    fn is_refused(request: &str) -> bool {
        let task = Task {
            request: request.to_owned(),
            program: None,
            data: None,
            model: String::new(),
            skills: Vec::new(),
            refused: Vec::new(),
        };
        let before = statements("rows = state([])\ntable(rows)\n");
        let flaws = compare(&task, &before, &statements("bar_chart(\"Rows\", [1])\n"));
        flaws.iter().any(|flaw| flaw.is_fatal)
    }

    #[test]
    fn a_new_name_must_be_the_one_that_was_given() {
        let [before, wrong, right] =
            ["Add", "Keep row", "Keep it"].map(|it| statements(&format!("button(\"{it}\")\n")));
        let request = "Rename the add button to Keep it.";
        let remedies = misnamed(request, &before, &wrong).unwrap().remedies;
        assert!(remedies == [Remedy::Rewrite(0, "button(\"Keep it\"".to_owned())]);
        assert!(misnamed(request, &before, &right).is_none());
    }

    #[test]
    fn an_everyday_word_does_not_let_a_change_drop_state() {
        assert!(is_refused("just add a chart"));
        assert!(is_refused("I do not see a chart, add a drop down too"));
        assert!(!is_refused("replace the list with a chart"));
    }
}
