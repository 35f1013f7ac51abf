//! The `openai-compatible` model: a server with OpenAI's chat completions API, such as Ollama,
//! llama.cpp, vLLM or a hosted service.

mod request;
mod stream;

use std::cell::RefCell;

use diorama_sdk::chat::{Abilities, Constraint, Fluency, Profile, Prompt, Sampling, TokenCounts};
use diorama_sdk::model::server::{self, Settings};
use diorama_sdk::model::{Completion, Guest, GuestCompletion};

use crate::stream::{Broken, Stream};

/// The API does not tell a model's context. This is the least that the builder's prompt needs.
const ASSUMED_CONTEXT: u32 = 16_384;

/// Times that one reply is taken up again after its stream was cut short.
const MAX_RESUMPTIONS: u32 = 2;

struct Remote;

impl Guest for Remote {
    type Completion = Reply;

    fn describe(_: String) -> Result<Profile, String> {
        Ok(Profile {
            abilities: if server::chosen()?.continues {
                Abilities::FORCE | Abilities::REWIND
            } else {
                Abilities::empty()
            },
            fluency: Fluency::Strong,
            context: ASSUMED_CONTEXT,
        })
    }

    fn complete(_: String, prompt: Prompt) -> Result<Completion, String> {
        Ok(Completion::new(Reply(RefCell::new(Writing {
            settings: server::chosen()?,
            prompt,
            text: String::new(),
            stream: None,
            resumptions: 0,
            usage: TokenCounts {
                prompt: 0,
                cached: 0,
                written: 0,
            },
        }))))
    }
}

struct Reply(RefCell<Writing>);

struct Writing {
    settings: Settings,
    prompt: Prompt,
    text: String,
    /// Started by the first `next` after the text was set, with the sampling of that call.
    stream: Option<Stream>,
    resumptions: u32,
    usage: TokenCounts,
}

impl Writing {
    fn next(&mut self, sampling: Sampling) -> Result<Option<String>, String> {
        loop {
            let stream = match &mut self.stream {
                Some(stream) => stream,
                None => {
                    let response =
                        request::send(&self.settings, &self.prompt, &self.text, sampling)?;
                    self.stream.insert(Stream::new(response, &self.text))
                }
            };
            match stream.next(&mut self.usage) {
                Ok(piece) => {
                    self.text.extend(piece.as_deref());
                    return Ok(piece);
                }
                Err(Broken::CutShort(_))
                    if (self.settings.continues || self.text.is_empty())
                        && self.resumptions < MAX_RESUMPTIONS =>
                {
                    self.resumptions += 1;
                    self.stream = None;
                }
                Err(Broken::CutShort(why) | Broken::Failed(why)) => return Err(why),
            }
        }
    }

    fn steer(&mut self, change: impl FnOnce(&mut String)) -> Result<(), String> {
        if !self.settings.continues {
            return Err("this server does not go on from a reply that has been begun".to_owned());
        }
        change(&mut self.text);
        self.stream = None;
        Ok(())
    }
}

impl GuestCompletion for Reply {
    fn next(&self, sampling: Sampling) -> Result<Option<String>, String> {
        self.0.borrow_mut().next(sampling)
    }

    fn force(&self, more: String) -> Result<(), String> {
        self.0.borrow_mut().steer(|text| *text += &more)
    }

    fn rewind(&self, length: u32) -> Result<(), String> {
        self.0
            .borrow_mut()
            .steer(|text| text.truncate(text.floor_char_boundary(length as usize)))
    }

    fn draft(&self, _: String) {}

    fn constrain(&self, _: Constraint) -> Result<(), String> {
        Err("a server's text cannot be constrained".to_owned())
    }

    fn usage(&self) -> TokenCounts {
        self.0.borrow().usage
    }
}

diorama_sdk::model::export_model!(Remote);
