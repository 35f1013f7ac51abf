//! What the model is shown: instructions, examples as earlier turns, and the request.

use diorama_sdk::agent::{Sample, Task, workbench};
use diorama_sdk::chat::{Message, Prompt, Speaker};
use diorama_sdk::tree::Value;
use diorama_sdk::wire::Wire;

use crate::examples::{self, Example};
use crate::review::asks;

const INSTRUCTIONS: &str = "\
You write small Python programs that show a user interface. The program runs from top to bottom \
after every action. Create every input at the top level, keep lasting data in state(), change it \
under `if button(...):`, and show every result that the request names. Reply with the program only. \
The functions are:";

/// The functions that every prompt lists. A small model misuses a longer list, so it is told of any
/// other only when the request names it.
const BASIC: &[&str] = &[
    "state",
    "number",
    "slider",
    "text",
    "textarea",
    "checkbox",
    "select",
    "date",
    "button",
    "title",
    "heading",
    "show",
    "metric",
    "table",
    "progress",
    "bar_chart",
    "line_chart",
    "pie_chart",
    "tabs",
    "columns",
    "card",
    "today",
    "now",
];

/// Words that name a further function.
const NAMED: &[(&str, &[&str])] = &[
    ("radio", &["radio"]),
    ("toggle", &["toggle"]),
    ("multiselect", &["multiselect", "multi select"]),
    ("range_slider", &["range slider"]),
    ("rating", &["stars", "star rating"]),
    ("color", &["color picker", "colour picker"]),
    ("time", &["time picker"]),
    (
        "password",
        &["password field", "password box", "login", "sign in"],
    ),
    ("area_chart", &["area chart"]),
    ("scatter_chart", &["scatter"]),
    ("histogram", &["histogram"]),
    ("badge", &["badge"]),
    ("markdown", &["markdown"]),
    ("sidebar", &["sidebar"]),
    ("expander", &["expander", "collapsible"]),
];

/// Examples chosen by likeness. Each costs time, since only the fixed ones are cached.
const CHOSEN_EXAMPLES: usize = 3;
const CHOSEN_EDITS: usize = 2;

/// Characters of a cell that the model is shown.
const SAMPLE_LENGTH: usize = 40;

/// The examples for an attempt, the most alike last. Later attempts see partly different ones.
pub fn chosen_examples(task: &Task, attempt: usize) -> Vec<Example> {
    let is_edit = task.program.is_some();
    let count = if is_edit {
        CHOSEN_EDITS
    } else {
        CHOSEN_EXAMPLES
    };
    let (ranked, stride) = match task.data {
        Some(_) => (examples::over_data(&task.request), 1),
        None => (examples::by_likeness(&task.request, is_edit), count - 1),
    };
    let mut chosen: Vec<_> = ranked
        .into_iter()
        .skip(attempt * stride)
        .take(count)
        .collect();
    chosen.reverse();
    chosen
}

pub fn prompt(task: &Task, chosen: &[Example]) -> Prompt {
    let mut instructions = INSTRUCTIONS.to_owned();
    let functions = workbench::functions();
    let signature = |name: &str| {
        let function = functions
            .iter()
            .find(|it| it.signature.split('(').next() == Some(name));
        function.map(|it| short_signature(&it.signature))
    };
    for signature in BASIC.iter().filter_map(|name| signature(name)) {
        instructions += &format!("\n{signature}");
    }
    let mut words = task.request.clone();
    for signature in NAMED
        .iter()
        .filter(|(_, words)| asks(task, words))
        .filter_map(|(name, _)| signature(name))
    {
        words += &format!(" Use {signature}.");
    }
    if let Some(Sample { name, count, rows }) = &task.data {
        words += &format!("\n\nThe list `{name}` has {count} rows. The first are:");
        for row in Value::lift(rows.clone()).unwrap_or_default().items() {
            words += &format!("\n{}", as_python(row));
        }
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
        request(&words, task.program.as_deref()),
    ));
    Prompt {
        messages,
        fixed_messages,
    }
}

fn as_python(value: &Value) -> String {
    match value {
        Value::None => "None".to_owned(),
        Value::Bool(true) => "True".to_owned(),
        Value::Bool(false) => "False".to_owned(),
        Value::Int(_) => value.to_string(),
        Value::Float(number) => format!("{number:?}"),
        Value::Map(fields) => {
            let fields: Vec<_> = fields
                .iter()
                .map(|(name, it)| format!("{:?}: {}", name.to_string(), as_python(it)))
                .collect();
            format!("{{{}}}", fields.join(", "))
        }
        Value::Tagged(tag, _) if tag.starts_with("date") => {
            let text = value.to_string();
            let parts: Vec<_> = text
                .split(['-', ' ', ':'])
                .map(|it| it.strip_prefix('0').unwrap_or(it))
                .collect();
            format!("{tag}({})", parts.join(", "))
        }
        other => format!("{:?}", format!("{:.SAMPLE_LENGTH$}", other.to_string())),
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
