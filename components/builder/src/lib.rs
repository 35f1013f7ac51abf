//! The `builder` agent: has a model write a program statement by statement, runs each one as it
//! appears, and takes back what fails.

mod attempt;
mod examples;
mod exercise;
mod focus;
mod prompt;
mod python;
mod repair;
mod respell;
mod review;
mod writer;

use diorama_sdk::agent::{Guest, Task};
use diorama_sdk::tree::Fault;
use diorama_sdk::types;

use crate::attempt::Draft;

/// Attempts after which a program that runs is taken even though its review found something.
const ATTEMPTS_TO_IMPROVE: usize = 2;

/// Attempts after which the builder gives up.
const MAX_ATTEMPTS: usize = 4;

struct Builder;

impl Guest for Builder {
    fn build(task: Task) -> Result<String, types::Fault> {
        if let Some(program) = focus::attempt(&task).map_err(Fault::new)? {
            return Ok(program);
        }
        let mut best: Option<Draft> = None;
        let mut failure = String::new();
        for number in 0..MAX_ATTEMPTS {
            match attempt::run(&task, number).map_err(Fault::new)? {
                Ok(draft) if best.as_ref().is_none_or(|best| draft.flaws < best.flaws) => {
                    best = Some(draft)
                }
                Ok(_) => {}
                Err(why) => failure = why,
            }
            if best
                .as_ref()
                .is_some_and(|best| best.flaws == 0 || number + 1 >= ATTEMPTS_TO_IMPROVE)
            {
                break;
            }
        }
        let given_up = || {
            Fault::new(format!(
                "the model wrote no working program in {MAX_ATTEMPTS} attempts. In the last, {failure}. \
                 Try other words, or ask for less at once"
            ))
        };
        Ok(best.ok_or_else(given_up)?.program)
    }
}

diorama_sdk::agent::export_agent!(Builder);
