//! What the model is shown: instructions, examples as earlier turns, and the request.

use diorama_sdk::agent::{Sample, workbench};
use diorama_sdk::chat::{Fluency, Message, Prompt, Speaker};
use diorama_sdk::tree::Value;
use diorama_sdk::wire::Wire;

use crate::Job;
use crate::examples::{self, CHANGE, Example};
use crate::python;
use crate::words::asks;

/// The functions that a small model is always told of. It misuses a longer list, so it is told of any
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

/// Examples from skills that a strong model is shown.
const MAX_OWN_EXAMPLES: usize = 12;

/// Tools that it is told of.
const MAX_TOOLS: usize = 40;

/// Characters of a cell that the model is shown.
const SAMPLE_LENGTH: usize = 40;

/// The examples to show, the most alike last. Each variation has others.
fn chosen<'a>(job: &Job<'a>, variation: usize) -> Vec<Example<'a>> {
    let (skipped, count) = match (job.profile.fluency, job.task.program.is_some()) {
        (Fluency::Tuned | Fluency::Small, ..) if job.task.request.is_empty() => return Vec::new(),
        // An example before the program would undo the reading ahead of it.
        (Fluency::Tuned, true) => (0, 0),
        (Fluency::Tuned, false) if job.ranked().is_scene => (2 * variation, 2),
        (Fluency::Tuned, false) => (variation, 1),
        (Fluency::Strong, ..) => {
            return job
                .examples()
                .iter()
                .take(MAX_OWN_EXAMPLES)
                .copied()
                .collect();
        }
        (_, true) => (2 * variation, 2),
        (_, false) => (2 * variation, 3),
    };
    if count == 0 && job.task.skills.is_empty() {
        return Vec::new();
    }
    let own = job.examples().iter().take_while(|it| it.is_own).take(2);
    let library = job.examples().iter().filter(|it| !it.is_own).skip(skipped);
    let count = count.max(own.clone().count());
    let mut chosen: Vec<_> = own.chain(library).take(count).copied().collect();
    chosen.reverse();
    chosen
}

pub fn turn(request: impl Into<String>, reply: &str) -> [Message; 2] {
    [
        Message {
            speaker: Speaker::User,
            text: request.into(),
        },
        Message {
            speaker: Speaker::Assistant,
            text: format!("{}\n", reply.trim_end()),
        },
    ]
}

fn turns(example: &Example) -> Vec<Message> {
    let change = example
        .change
        .map(|(request, patch)| turn(format!("{CHANGE}{request}"), patch));
    turn(example.request, example.program)
        .into_iter()
        .chain(change.into_iter().flatten())
        .collect()
}

/// For a change, `listing` is the program as the model is to see it.
pub fn prompt(job: &Job, listing: Option<&str>, variation: usize) -> Prompt {
    let mut messages = vec![Message {
        speaker: Speaker::System,
        text: instructions(job.profile.fluency),
    }];
    if job.profile.fluency != Fluency::Tuned {
        messages.extend(examples::fixed().iter().flat_map(turns));
    }
    let fixed_messages = messages.len() as u32;
    messages.extend(chosen(job, variation).iter().flat_map(turns));
    let mut text = request(job);
    if let Some(listing) = listing {
        // The program stands as the reply to a request for its title.
        let title = python::call(listing, "title").and_then(|(_, call)| python::label(call));
        messages.extend(turn(
            title.unwrap_or("A tool").trim_matches(['"', '\'']),
            listing,
        ));
        text.insert_str(0, CHANGE);
    }
    messages.push(Message {
        speaker: Speaker::User,
        text,
    });
    Prompt {
        messages,
        fixed_messages,
    }
}

fn instructions(fluency: Fluency) -> String {
    let (text, functions): (_, Vec<_>) = match fluency {
        Fluency::Tuned => (include_str!("../examples/tuned.txt"), Vec::new()),
        Fluency::Small => (include_str!("../examples/small.txt"), signatures(BASIC)),
        Fluency::Strong => (
            include_str!("../examples/strong.txt"),
            workbench::functions()
                .iter()
                .map(|it| format!("{}: {}", it.signature, it.summary))
                .chain(tools())
                .collect(),
        ),
    };
    format!("{text}{}", functions.join("\n"))
        .trim_end()
        .to_owned()
}

/// So that the model can send the user to a tool that fits, and does not imitate it.
fn tools() -> Option<String> {
    let tools = workbench::tools();
    let lines = tools
        .iter()
        .take(MAX_TOOLS)
        .map(|it| format!("\n{} {}: {}", it.group, it.signature, it.summary));
    (!tools.is_empty()).then(|| format!("A program cannot call these installed tools, but the user can, with `diorama plugin call`:{}", lines.collect::<String>()))
}

fn signatures(names: &[&str]) -> Vec<String> {
    let functions = workbench::functions();
    let signature = |name: &&str| {
        functions
            .iter()
            .find(|it| it.signature.split('(').next() == Some(name))
    };
    names
        .iter()
        .filter_map(signature)
        .map(|it| short_signature(&it.signature))
        .collect()
}

fn request(job: &Job) -> String {
    let mut words = job.task.request.clone();
    if job.profile.fluency == Fluency::Small {
        let named: Vec<_> = NAMED
            .iter()
            .filter(|(_, phrases)| asks(&words, phrases))
            .map(|(name, _)| *name)
            .collect();
        words.extend(signatures(&named).iter().map(|it| format!(" Use {it}.")));
    }
    words.extend(
        examples::standing_instructions(job.task)
            .iter()
            .map(|it| format!("\n{it}")),
    );
    if let Some(Sample { name, count, rows }) = &job.task.data {
        words += &format!("\n\nThe list `{name}` has {count} rows. The first are:");
        for row in Value::lift(rows.clone()).unwrap_or_default().items() {
            words += &format!("\n{}", as_python(row));
        }
    }
    words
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
