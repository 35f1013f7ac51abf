//! Finds the code in a reply that may also think aloud, chat, or use Markdown.

use crate::patch::is_patch;
use crate::python::{assignment, indent, is_header, names};

/// The code of a reply, or of as much of one as has come.
pub fn code(reply: &str) -> String {
    let answer = match ["</think>", "</thinking>"]
        .iter()
        .find_map(|end| reply.rsplit_once(end))
    {
        Some((_, answer)) => answer,
        None if reply.trim_start().starts_with("<think") => "",
        None => reply,
    };
    let lines: Vec<_> = answer.lines().collect();
    let is_fence = |line: &&str| line.trim_start().starts_with("```");
    let mut parts = lines.split(is_fence);
    let bare = parts.next().unwrap_or_default();
    let fences = lines.iter().copied().filter(is_fence);
    let blocks: Vec<_> = fences.zip(parts).step_by(2).map(Block::new).collect();
    // A reply that was begun for the model has its code before the first fence.
    if blocks.is_empty() || bare.first().is_some_and(|line| looks_like_code(line)) {
        let start = bare
            .iter()
            .position(|line| looks_like_code(line))
            .unwrap_or(bare.len());
        let is_last =
            |line: &&str| looks_like_code(line) || line.trim_end().ends_with([')', ']', '}']);
        let end = bare.iter().rposition(is_last).map_or(0, |at| at + 1);
        return bare[start..end.max(start)]
            .iter()
            .flat_map(|line| [line, "\n"])
            .collect();
    }
    // Patches add up. A program that starts again replaces the one before, and may come in parts.
    let patches: String = blocks
        .iter()
        .map(|it| it.text.as_str())
        .filter(|it| is_patch(it))
        .collect();
    let start = blocks
        .iter()
        .rposition(|it| it.text.lines().any(|line| line.starts_with("title(")));
    let start = start
        .or(blocks.iter().position(|it| it.is_python))
        .unwrap_or(0);
    let mut program = blocks[start].text.clone();
    for block in blocks[start + 1..].iter().filter(|it| it.is_python) {
        if !program.contains(block.text.trim()) {
            program += &block.text;
        }
    }
    if patches.is_empty() { program } else { patches }
}

struct Block {
    text: String,
    is_python: bool,
}

impl Block {
    /// The fence may be indented, as in a list.
    fn new((fence, lines): (&str, &[&str])) -> Self {
        let margin = &fence[..indent(fence)];
        Self {
            text: lines
                .iter()
                .flat_map(|line| [line.strip_prefix(margin).unwrap_or(line), "\n"])
                .collect(),
            is_python: fence.to_lowercase().contains("py"),
        }
    }
}

pub fn looks_like_code(line: &str) -> bool {
    let code = line.trim_start_matches(['+', '-']);
    let first = names(code).first().copied().unwrap_or_default();
    let is_call = code
        .trim_start()
        .strip_prefix(first)
        .is_some_and(|rest| !first.is_empty() && rest.starts_with(['(', '[']));
    let is_block = is_header(code)
        && ["if", "elif", "else", "for", "while", "with", "def", "try"].contains(&first);
    let is_signed = code.len() < line.len() && !code.is_empty() && !code.starts_with(' ');
    is_call
        || is_block
        || is_signed
        || assignment(code).is_some()
        || ["import", "from"].contains(&first)
        || (indent(code) > 1 && !code.trim().is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_code_is_found_however_it_is_wrapped() {
        let program = "title(\"A\")\nif button(\"B\"):\n    show(1)\n";
        for reply in [
            program.to_owned(),
            format!(
                "Sure! Here it is:\n\n```python\n{program}```\nUse `show(1)` like so:\n```\nshow(1)\n```"
            ),
            format!(
                "<think>\nx = 1, so:\n```\ny = 2\n```\n</think>\nHere is the program:\n{program}\nHope that helps!"
            ),
            format!("```python\n{program}x = 1\n```\nNo, wait:\n```python\n{program}```"),
            "---\n1. First\n   ```py\n   title(\"A\")\n   ```\n```py\nif button(\"B\"):\n    show(1)\n```".to_owned(),
            format!("{program}```\nThat is all.\nReally.\nIt is.\nYes."),
        ] {
            assert_eq!(code(&reply), program, "{reply}");
        }
    }

    #[test]
    fn patches_in_several_blocks_add_up() {
        let reply =
            "Before:\n```python\na = 1\nb = 2\n```\n```diff\n-a = 1\n```\nAnd:\n```\n+c = 3\n```";
        assert_eq!(code(reply), "-a = 1\n+c = 3\n");
    }
}
