//! A model that reads its reply from a file, a byte at each call.

use std::fs::File;
use std::io::Read;

use diorama_sdk::chat::{Abilities, Constraint, Fluency, Profile, Prompt, Sampling, TokenCounts};
use diorama_sdk::model::{Completion, Guest, GuestCompletion};

use crate::extension::setting;
use crate::{Unruly, text};

pub struct Reply(File);

impl Guest for Unruly {
    type Completion = Reply;

    fn describe(_: String) -> Result<Profile, String> {
        Ok(Profile {
            abilities: Abilities::empty(),
            fluency: Fluency::Strong,
            context: 32_768,
        })
    }

    fn complete(_: String, _: Prompt) -> Result<Completion, String> {
        let file = File::open(setting("reply").to_string()).map_err(text)?;
        println!("holding");
        Ok(Completion::new(Reply(file)))
    }
}

impl GuestCompletion for Reply {
    fn next(&self, _: Sampling) -> Result<Option<String>, String> {
        if setting("endless").is_true() {
            return Ok(Some(String::new()));
        }
        let mut piece = String::new();
        (&self.0).take(1).read_to_string(&mut piece).map_err(text)?;
        Ok(Some(piece).filter(|it| !it.is_empty()))
    }

    fn usage(&self) -> TokenCounts {
        TokenCounts {
            prompt: 0,
            cached: 0,
            written: 0,
        }
    }

    fn force(&self, _: String) -> Result<(), String> {
        unreachable!()
    }

    fn rewind(&self, _: u32) -> Result<(), String> {
        unreachable!()
    }

    fn draft(&self, _: String) {}

    fn constrain(&self, _: Constraint) -> Result<(), String> {
        unreachable!()
    }
}
