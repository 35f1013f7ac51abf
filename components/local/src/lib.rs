//! The `local` model: writes a conversation down in the model's own chat template and has the
//! host's ONNX decoder continue it.

use diorama_sdk::chat::{Abilities, Constraint, Fluency, Profile, Prompt, Sampling, TokenCounts};
use diorama_sdk::model::inference::{self, Decoder, LoadedModel, Segment};
use diorama_sdk::model::{Completion, Guest, GuestCompletion};
use minijinja::{Environment, Value, context};

/// Stands on both sides of a message's number while the template is rendered, so that what the
/// template wrote can be told from what people wrote.
const MARK: char = '\u{E000}';

struct Local;

impl Guest for Local {
    type Completion = Reply;

    fn describe(name: String) -> Result<Profile, String> {
        let model = inference::load(&name)?;
        Ok(Profile {
            abilities: Abilities::all(),
            fluency: if model.is_tuned {
                Fluency::Tuned
            } else {
                Fluency::Small
            },
            context: model.context,
        })
    }

    fn complete(name: String, prompt: Prompt) -> Result<Completion, String> {
        let format = inference::load(&name)?;
        let rendered = render(&format, &prompt)
            .map_err(|error| format!("the chat template of {name} cannot be used: {error}"))?;
        let mut segments = Vec::new();
        let mut fixed_segments = 0;
        for (position, part) in rendered.split(MARK).enumerate() {
            let number = part.parse::<u32>().ok().filter(|_| position % 2 == 1);
            match number.and_then(|number| prompt.messages.get(number as usize)) {
                Some(message) => segments.push(Segment::Content(message.text.clone())),
                None => segments.push(Segment::Markup(part.to_owned())),
            }
            if number.is_some_and(|number| number < prompt.fixed_messages) {
                fixed_segments = segments.len() as u32;
            }
        }
        Ok(Completion::new(Reply(inference::read(
            &name,
            &segments,
            fixed_segments,
        )?)))
    }
}

fn render(format: &LoadedModel, prompt: &Prompt) -> Result<String, minijinja::Error> {
    let messages = prompt.messages.iter().enumerate().map(|(number, message)| {
        context! { role => message.speaker.role(), content => format!("{MARK}{number}{MARK}") }
    });
    let mut environment = Environment::new();
    // Templates on the hub call Python's methods of strings.
    environment.set_unknown_method_callback(minijinja_contrib::pycompat::unknown_method_callback);
    environment.set_trim_blocks(true);
    environment.set_lstrip_blocks(true);
    let values = context! {
        messages => messages.collect::<Value>(),
        bos_token => format.bos_token,
        eos_token => format.eos_token,
        add_generation_prompt => true,
        enable_thinking => false,
    };
    // A plugin has no clock, and a date would spoil the cache each day.
    environment.add_function("strftime_now", |_: &str| "");
    // These tags only mark text for training.
    let template = format
        .template
        .replace("{% generation %}", "{% if true %}")
        .replace("{% endgeneration %}", "{% endif %}");
    environment.render_str(&template, values)
}

struct Reply(Decoder);

impl GuestCompletion for Reply {
    fn next(&self, sampling: Sampling) -> Result<Option<String>, String> {
        self.0.next(sampling)
    }

    fn force(&self, text: String) -> Result<(), String> {
        self.0.force(&text)
    }

    fn rewind(&self, length: u32) -> Result<(), String> {
        self.0.rewind(length)
    }

    fn draft(&self, text: String) {
        self.0.draft(&text);
    }

    fn constrain(&self, constraint: Constraint) -> Result<(), String> {
        self.0.constrain(&constraint)
    }

    fn usage(&self) -> TokenCounts {
        self.0.usage()
    }
}

diorama_sdk::model::export_model!(Local);
