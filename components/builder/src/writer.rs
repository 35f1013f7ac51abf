//! Pulls a model's text whole or one statement at a time, and keeps it in step with what was accepted.

use diorama_sdk::agent::model::{self, Completion};
use diorama_sdk::chat::{Abilities, Constraint, Prompt, Sampling};

use crate::{Job, examples, python};

/// A longer statement is the model repeating itself.
const MAX_STATEMENT_BYTES: usize = 1500;

pub enum Written {
    Statement(String),
    /// A statement that did not end.
    Endless(String),
    End,
}

pub struct Writer {
    completion: Completion,
    /// The model's text, which may run a little past the last statement taken from it.
    text: String,
    taken: usize,
    seed: u64,
}

impl Writer {
    pub fn start(job: &Job, prompt: &Prompt, variation: usize) -> Result<Self, String> {
        let completion = model::complete(&job.task.model, prompt)?;
        if job.profile.abilities.contains(Abilities::DRAFT) {
            completion.draft(&examples::LIBRARY.join("\n"));
        }
        Ok(Self {
            completion,
            text: String::new(),
            taken: 0,
            seed: (variation as u64) << 16,
        })
    }

    /// Has the model write all of a reply that starts with `opening`, or until `goes_on` declines.
    pub fn reply(
        &mut self,
        opening: &str,
        temperature: f32,
        mut goes_on: impl FnMut(&str) -> bool,
    ) -> Result<String, String> {
        if self.text != opening {
            self.replace(opening)?;
        }
        while let Some(piece) = self.next(temperature)? {
            self.text += &piece;
            if !goes_on(&self.text) {
                break;
            }
        }
        Ok(self.text.clone())
    }

    pub fn constrain(&self, constraint: &Constraint) -> Result<(), String> {
        self.completion.constrain(constraint)
    }

    fn next(&mut self, temperature: f32) -> Result<Option<String>, String> {
        self.seed += 1;
        self.completion.next(Sampling {
            temperature,
            seed: self.seed,
        })
    }

    pub fn tokens_written(&self) -> u32 {
        self.completion.usage().written
    }

    /// Has the model write the statement that follows `program` and starts with `opening`.
    pub fn write(
        &mut self,
        program: &str,
        opening: &str,
        temperature: f32,
        constraint: &Constraint,
    ) -> Result<Written, String> {
        if self.text[..self.taken] != *program || !opening.is_empty() {
            self.replace(&format!("{program}{opening}"))?;
        }
        self.taken = program.len();
        self.constrain(constraint)?;
        loop {
            let pending = &self.text[self.taken..];
            if let Some(length) = python::statement_length(pending) {
                self.taken += length;
                return Ok(Written::Statement(pending[..length].to_owned()));
            }
            if pending.len() > MAX_STATEMENT_BYTES {
                self.taken = self.text.len();
                return Ok(Written::Endless(pending.to_owned()));
            }
            match self.next(temperature)? {
                Some(piece) => self.text += &piece,
                None if self.text[self.taken..].trim().is_empty() => return Ok(Written::End),
                None => {
                    let last = format!("{}\n", &self.text[self.taken..]);
                    self.replace(&format!("{program}{last}"))?;
                    self.taken = self.text.len();
                    return Ok(Written::Statement(last));
                }
            }
        }
    }

    fn replace(&mut self, text: &str) -> Result<(), String> {
        let shared = self
            .text
            .chars()
            .zip(text.chars())
            .take_while(|(old, new)| old == new);
        let kept: usize = shared.map(|(character, _)| character.len_utf8()).sum();
        self.completion.rewind(kept as u32)?;
        self.completion.force(&text[kept..])?;
        text.clone_into(&mut self.text);
        Ok(())
    }
}
