//! A stand-in for a language model: it writes a program that shows the request.

use std::cell::RefCell;
use std::collections::VecDeque;

use diorama_sdk::chat::{
    Abilities, Constraint, Fluency, Profile, Prompt, Sampling, Speaker, TokenCounts,
};
use diorama_sdk::model::{Completion, Guest, GuestCompletion, export_model};
use diorama_sdk::serde_json::json;

struct Echo;

impl Guest for Echo {
    type Completion = Reply;

    fn describe(_name: String) -> Result<Profile, String> {
        Ok(Profile {
            abilities: Abilities::empty(),
            fluency: Fluency::Strong,
            context: 32_768,
        })
    }

    fn complete(_name: String, prompt: Prompt) -> Result<Completion, String> {
        let mut messages = prompt.messages.iter();
        let request = messages
            .rfind(|message| message.speaker == Speaker::User)
            .and_then(|message| message.text.lines().next())
            .unwrap_or_default();
        // A JSON string is also a Python string.
        let program = format!("title(\"Echo\")\nshow({})\n", json!(request));
        let pieces = program.split_inclusive([' ', '\n']).map(String::from);
        Ok(Completion::new(Reply {
            pieces: RefCell::new(pieces.collect()),
        }))
    }
}

struct Reply {
    /// What is still to be sent.
    pieces: RefCell<VecDeque<String>>,
}

impl GuestCompletion for Reply {
    fn next(&self, _sampling: Sampling) -> Result<Option<String>, String> {
        Ok(self.pieces.borrow_mut().pop_front())
    }

    fn usage(&self) -> TokenCounts {
        TokenCounts {
            prompt: 0,
            cached: 0,
            written: 0,
        }
    }

    // The rest are needed only by a model that lists them in its `abilities`.

    fn force(&self, _text: String) -> Result<(), String> {
        Err("this model cannot be given text to go on from".into())
    }

    fn rewind(&self, _length: u32) -> Result<(), String> {
        Err("this model cannot rewind".into())
    }

    fn draft(&self, _text: String) {}

    fn constrain(&self, _constraint: Constraint) -> Result<(), String> {
        Err("this model takes no constraints".into())
    }
}

export_model!(Echo);
