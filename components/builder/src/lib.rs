//! The `builder` agent: has a model write a program or a patch, runs it as it appears, and takes
//! back what fails.

mod attempt;
mod doubts;
mod examples;
mod exercise;
mod keep;
mod listing;
mod patch;
mod prompt;
mod python;
mod repair;
mod reply;
mod respell;
mod review;
mod revise;
mod scenes;
mod screens;
mod words;
mod writer;

use std::cell::OnceCell;

use diorama_sdk::agent::{Guest, Task, Written, model};
use diorama_sdk::chat::{Abilities, Fluency, Profile};
use diorama_sdk::tree::Fault;
use diorama_sdk::types;

use crate::examples::{Example, Ranked};
use crate::review::Flaw;

const RETRY_TEMPERATURE: f32 = 0.7;

/// A task, and what is known before the model writes.
struct Job<'a> {
    task: &'a Task,
    profile: Profile,
    /// The statements of the program that is being changed, if one is.
    before: Vec<String>,
    examples: OnceCell<Ranked<'a>>,
}

impl<'a> Job<'a> {
    fn new(task: &'a Task) -> Result<Self, String> {
        Ok(Self {
            profile: model::describe(&task.model)?,
            before: task
                .program
                .as_deref()
                .map(python::statements)
                .unwrap_or_default(),
            examples: OnceCell::new(),
            task,
        })
    }

    fn doubts(&self, lines: &[String]) -> usize {
        if self.profile.fluency == Fluency::Strong {
            return 0;
        }
        let (request, program) = (&self.task.request, [&self.before, lines].concat().concat());
        let seen = self
            .examples
            .get()
            .filter(|_| self.before.is_empty())
            .into_iter()
            .flat_map(|it| &it.examples)
            .take(4);
        let copied = seen.map(|it| doubts::copied(request, &program, it.request));
        doubts::unused(request, &program).len() + copied.sum::<usize>()
    }

    /// The one most like the request first.
    fn examples(&self) -> &[Example<'a>] {
        &self.ranked().examples
    }

    fn ranked(&self) -> &Ranked<'a> {
        self.examples
            .get_or_init(|| examples::ranked(self.task, self.profile.fluency))
    }
}

/// A program that passed its trials.
struct Draft {
    program: String,
    /// What its review still found.
    flaws: Vec<String>,
    /// Signs that it is not what was asked for, which are too unsure to tell the user of.
    doubts: usize,
}

impl Draft {
    /// Fails with the flaw that keeps the program from being stored, if one does.
    fn of(job: &Job, lines: &[String], flaws: &[Flaw]) -> Result<Self, String> {
        match flaws.iter().find(|flaw| flaw.is_fatal) {
            Some(flaw) => Err(flaw.description.clone()),
            None => Ok(Self {
                program: format!(
                    "{}\n",
                    screens::connected(&job.before, lines).concat().trim_end()
                ),
                flaws: flaws.iter().map(|flaw| flaw.description.clone()).collect(),
                doubts: job.doubts(lines),
            }),
        }
    }

    fn blemishes(&self) -> usize {
        2 * self.flaws.len() + self.doubts
    }
}

/// The first of the drafts with the fewest blemishes, and the last failure.
#[derive(Default)]
struct Best {
    draft: Option<Draft>,
    failure: String,
}

impl Best {
    /// Whether there is a draft to take: any, once `has_tried_enough`.
    fn will_do(&self, has_tried_enough: bool) -> bool {
        self.draft
            .as_ref()
            .is_some_and(|it| it.blemishes() == 0 || has_tried_enough)
    }

    fn offer(&mut self, result: Result<Draft, String>) {
        match result {
            Ok(draft)
                if self
                    .draft
                    .as_ref()
                    .is_none_or(|best| draft.blemishes() < best.blemishes()) =>
            {
                self.draft = Some(draft)
            }
            Ok(_) => {}
            Err(why) => self.failure = why,
        }
    }
}

struct Builder;

impl Guest for Builder {
    fn prepare(task: Task) {
        // Whatever fails here fails again in the build, which reports it.
        let _ = Job::new(&task).and_then(|job| revise::read_ahead(&job));
    }

    fn build(task: Task) -> Result<Written, types::Fault> {
        let job = Job::new(&task).map_err(Fault::new)?;
        let can_steer = job
            .profile
            .abilities
            .contains(Abilities::FORCE | Abilities::REWIND | Abilities::CONSTRAIN);
        let run = if can_steer && task.program.is_none() {
            attempt::run
        } else {
            revise::run
        };
        let mut best = Best::default();
        let ran = run(&job, &mut best);
        let Some(Draft {
            program, mut flaws, ..
        }) = best.draft
        else {
            let given_up = format!(
                "the model wrote no working program. In its last try, {}. Try other words, or ask for less at once",
                best.failure
            );
            return Err(Fault::new(ran.err().unwrap_or(given_up)).into());
        };
        flaws.dedup();
        let notes = flaws
            .iter()
            .map(|flaw| format!("Check this: {flaw}."))
            .collect();
        Ok(Written { program, notes })
    }
}

diorama_sdk::agent::export_agent!(Builder);
