//! The record of what a model saw and wrote, as the log keeps it.

use serde_json::{Value as Json, json};

use crate::bindings::chat::{Prompt, Speaker, TokenCounts};

/// One JSON object for each thing that happened, in order.
#[derive(Default)]
pub struct Transcript(Vec<Json>);

impl Transcript {
    pub fn prompt(&mut self, model: &str, prompt: &Prompt) {
        let messages = prompt.messages.iter().map(|message| {
            let speaker = match message.speaker {
                Speaker::System => "system",
                Speaker::User => "user",
                Speaker::Assistant => "assistant",
            };
            json!({ "speaker": speaker, "text": message.text })
        });
        self.0
            .push(json!({ "model": model, "prompt": messages.collect::<Json>() }));
    }

    pub fn wrote(&mut self, piece: &str) {
        match self.0.last_mut().and_then(|last| last.get_mut("wrote")) {
            Some(Json::String(text)) => text.push_str(piece),
            _ => self.note("wrote", piece),
        }
    }

    pub fn usage(
        &mut self,
        TokenCounts {
            prompt,
            cached,
            written,
        }: TokenCounts,
    ) {
        self.note(
            "tokens",
            json!({ "prompt": prompt, "cached": cached, "written": written }),
        );
    }

    pub fn note(&mut self, what: &str, value: impl Into<Json>) {
        self.0.push(json!({ what: value.into() }));
    }

    /// `None` if no model was reached.
    pub fn into_json(self) -> Option<String> {
        (!self.0.is_empty()).then(|| Json::from(self.0).to_string())
    }
}
