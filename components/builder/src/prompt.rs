//! What the model is shown: instructions, examples as earlier turns, and the request.

use diorama_sdk::agent::{Task, workbench};
use diorama_sdk::chat::{Message, Prompt, Speaker};

use crate::examples::{self, Example};

const INSTRUCTIONS: &str = "\
You write small Python programs that show a user interface. The program runs from top to bottom \
after every action. Create every input at the top level, keep lasting data in state(), change it \
under `if button(...):`, and show every result that the request names. Reply with the program only. \
The functions are:";

/// Examples chosen by likeness. Each costs time, since only the fixed ones are cached.
const CHOSEN_EXAMPLES: usize = 3;
const CHOSEN_EDITS: usize = 2;

/// The examples for an attempt, the most alike last. Later attempts see partly different ones.
pub fn chosen_examples(task: &Task, attempt: usize) -> Vec<Example> {
    let is_edit = task.program.is_some();
    let count = if is_edit {
        CHOSEN_EDITS
    } else {
        CHOSEN_EXAMPLES
    };
    let ranked = examples::by_likeness(&task.request, is_edit);
    let mut chosen: Vec<_> = ranked
        .into_iter()
        .skip(attempt * (count - 1))
        .take(count)
        .collect();
    chosen.reverse();
    chosen
}

pub fn prompt(task: &Task, chosen: &[Example]) -> Prompt {
    let mut instructions = INSTRUCTIONS.to_owned();
    for function in workbench::functions() {
        instructions += &format!("\n{}", short_signature(&function.signature));
    }
    let message = |speaker, text| Message { speaker, text };
    let turns = |example: &Example| {
        [
            message(Speaker::User, request(example.request, example.before)),
            message(Speaker::Assistant, format!("{}\n", example.program)),
        ]
    };
    let mut messages = vec![message(Speaker::System, instructions)];
    messages.extend(examples::fixed().iter().flat_map(turns));
    let fixed_messages = messages.len() as u32;
    messages.extend(chosen.iter().flat_map(turns));
    messages.push(message(
        Speaker::User,
        request(&task.request, task.program.as_deref()),
    ));
    Prompt {
        messages,
        fixed_messages,
    }
}

fn request(words: &str, program: Option<&str>) -> String {
    match program {
        Some(program) => format!("{}\n\nChange this program: {words}", program.trim_end()),
        None => words.to_owned(),
    }
}

/// A signature without its defaults and its rarely needed parameters, which a small model misuses.
fn short_signature(signature: &str) -> String {
    let (name, parameters) = signature
        .trim_end_matches(')')
        .split_once('(')
        .unwrap_or((signature, ""));
    let is_usual =
        |it: &&str| !it.ends_with("=None") || (name == "slider" && it.starts_with("value"));
    let parameters = parameters
        .split(", ")
        .filter(is_usual)
        .filter_map(|it| it.split('=').next());
    format!("{name}({})", parameters.collect::<Vec<_>>().join(", "))
}
