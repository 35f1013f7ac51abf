//! Pulls a model's text one statement at a time, and keeps it in step with what was accepted.

use diorama_sdk::agent::model::{self, Completion};
use diorama_sdk::chat::{Abilities, Constraint, Prompt, Sampling};

use crate::python;

/// A statement this much longer than any it was shown is the model repeating itself.
const MAX_STATEMENT_BYTES: usize = 800;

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
    longest_statement: usize,
}

impl Writer {
    pub fn start(
        model: &str,
        prompt: &Prompt,
        likely_text: &str,
        seed: u64,
    ) -> Result<Self, String> {
        if !model::supported().contains(Abilities::FORCE | Abilities::REWIND | Abilities::CONSTRAIN)
        {
            return Err(format!(
                "the builder needs to steer its model, which {model} does not allow"
            ));
        }
        let completion = model::complete(model, prompt)?;
        completion.draft(likely_text);
        Ok(Self {
            completion,
            text: String::new(),
            taken: 0,
            seed,
            longest_statement: python::statements(likely_text)
                .iter()
                .map(String::len)
                .max()
                .unwrap_or(0),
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
        // Whole lines in the opening only lead up to the statement.
        let (lead, opening) = opening.split_at(opening.rfind('\n').map_or(0, |at| at + 1));
        let program = &format!("{program}{lead}");
        if self.text[..self.taken] != *program || !opening.is_empty() {
            self.replace(&format!("{program}{opening}"))?;
        }
        self.taken = program.len();
        self.completion.constrain(constraint)?;
        loop {
            let pending = &self.text[self.taken..];
            if let Some(length) = python::statement_length(pending) {
                self.taken += length;
                return Ok(Written::Statement(pending[..length].to_owned()));
            }
            if pending.len() > self.longest_statement + MAX_STATEMENT_BYTES {
                self.taken = self.text.len();
                return Ok(Written::Endless(pending.to_owned()));
            }
            self.seed += 1;
            let sampling = Sampling {
                temperature,
                seed: self.seed,
            };
            match self.completion.next(sampling)? {
                Some(piece) => self.text += &piece,
                None if pending.trim().is_empty() => return Ok(Written::End),
                None => {
                    let last = format!("{pending}\n");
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
