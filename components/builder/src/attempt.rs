//! One attempt at a program: write a statement, try it, and go on or go back.

use std::collections::HashMap;

use diorama_sdk::agent::Task;
use diorama_sdk::chat::Constraint;
use diorama_sdk::tree::Fault;

use crate::exercise::exercise;
use crate::python::{self, enclosing, indent, is_blank, is_header};
use crate::review::review;
use crate::writer::{Writer, Written};
use crate::{prompt, repair};

/// Tries at one statement before the one before it is taken back too.
const TRIES_PER_STATEMENT: usize = 3;

/// Failed statements after which an attempt stops.
const MAX_FAILURES: usize = 10;

/// Tokens that an attempt may write, beyond the length of the program that it changes.
const TOKEN_BUDGET: u32 = 700;

/// How often the end of the text is refused so that a flaw may be mended.
const MAX_EXTENSIONS: usize = 3;

const RETRY_TEMPERATURE: f32 = 0.7;

/// Habits from other toolkits, and from chat, that never lead to a working world.
const NEVER: &[&str] = &[
    "```",
    "input(",
    "tkinter",
    "streamlit",
    "matplotlib",
    "numpy",
    "pandas",
];

/// A program that passed its trials.
pub struct Draft {
    pub program: String,
    /// What its review still found.
    pub flaws: usize,
}

struct Attempt<'a> {
    task: &'a Task,
    writer: Writer,
    lines: Vec<String>,
    /// Whether buttons are pressed. Not so in a program whose buttons failed before the edit.
    uses_controls: bool,
    /// For the statement at each position: the tries that failed, and texts to avoid in the next.
    setbacks: HashMap<usize, (usize, Vec<String>)>,
    /// The position and the start of a statement that is to mend a flaw.
    extension: Option<(usize, String)>,
    failures: usize,
    last_failure: String,
}

/// Makes attempt `number`. The outer error is the model's; the inner says why the program failed.
pub fn run(task: &Task, number: usize) -> Result<Result<Draft, String>, String> {
    let examples = prompt::chosen_examples(task, number);
    let before = task.program.as_deref();
    let likely: Vec<_> = examples
        .iter()
        .map(|example| example.program)
        .chain(before)
        .collect();
    let prompt = prompt::prompt(task, &examples);
    let mut attempt = Attempt {
        task,
        writer: Writer::start(
            &task.model,
            &prompt,
            &likely.join("\n"),
            (number as u64) << 32,
        )?,
        lines: Vec::new(),
        uses_controls: before.is_none_or(|program| exercise(program, true).is_ok()),
        setbacks: HashMap::new(),
        extension: None,
        failures: 0,
        last_failure: String::new(),
    };
    attempt.write()
}

impl Attempt<'_> {
    fn write(&mut self) -> Result<Result<Draft, String>, String> {
        let budget = TOKEN_BUDGET
            + self
                .task
                .program
                .as_ref()
                .map_or(0, |it| it.len() as u32 / 2);
        let mut mended = Vec::new();
        // The last point at which the model took the program to be whole.
        let mut finished = None;
        while self.failures < MAX_FAILURES && self.writer.tokens_written() < budget {
            if self.step()? {
                continue;
            }
            let findings = match exercise(&self.lines.concat(), self.uses_controls) {
                Ok(findings) => findings,
                Err(fault) => {
                    let last = self.lines.pop().unwrap_or_default();
                    self.reject(&last, &fault);
                    continue;
                }
            };
            let flaws = review(self.task, &self.lines, &findings);
            finished = match flaws.iter().find(|flaw| flaw.is_fatal) {
                Some(flaw) => {
                    self.last_failure = flaw.description.clone();
                    finished
                }
                None => Some(Draft {
                    program: format!("{}\n", self.lines.concat().trim_end()),
                    flaws: flaws.len(),
                }),
            };
            let mut mendable = flaws
                .into_iter()
                .filter(|flaw| !mended.contains(&flaw.description));
            match mendable.find_map(|flaw| Some((flaw.opening?, flaw.description))) {
                Some((opening, description)) if mended.len() < MAX_EXTENSIONS => {
                    self.extension = Some((self.lines.len(), opening));
                    mended.push(description);
                }
                _ => break,
            }
        }
        if self.last_failure.is_empty() {
            "the program never ended".clone_into(&mut self.last_failure);
        }
        Ok(finished.ok_or(self.last_failure.clone()))
    }

    /// Has one statement written and tried. Returns `false` at the end of the program.
    fn step(&mut self) -> Result<bool, String> {
        let position = self.lines.len();
        let (tries, avoid) = self.setbacks.get(&position).cloned().unwrap_or_default();
        let extension = self.extension.as_ref().filter(|(at, _)| *at == position);
        let opening = match extension {
            Some((_, opening)) => opening.as_str(),
            None if position == 0 && self.task.program.is_none() => "title(\"",
            None => "",
        };
        let is_open = self.lines.last().is_none_or(|line| is_header(line));
        let before = self.task.program.as_deref().unwrap_or_default();
        let never = NEVER.iter().filter(|text| !before.contains(**text));
        let constraint = Constraint {
            may_end: !is_open && extension.is_none() && tries == 0,
            avoid: never.map(|text| text.to_string()).chain(avoid).collect(),
        };
        let temperature = if tries == 0 { 0.0 } else { RETRY_TEMPERATURE };
        match self
            .writer
            .write(&self.lines.concat(), opening, temperature, &constraint)?
        {
            Written::End => return Ok(false),
            Written::Endless(text) => self.reject(&text, &Fault::new("the statement never ended")),
            Written::Statement(statement) if self.is_repeat(&statement) => return Ok(false),
            Written::Statement(statement) => match self.try_with(&statement) {
                Ok(lines) => {
                    // A statement that was moved up leaves the same place to be written again.
                    self.setbacks.retain(|at, _| *at <= position);
                    self.lines = lines;
                }
                Err(fault) => self.reject(&statement, &fault),
            },
        }
        Ok(true)
    }

    /// A model that has nothing left to say starts again.
    fn is_repeat(&self, statement: &str) -> bool {
        let count = |lines: &[String]| lines.iter().filter(|line| *line == statement).count();
        let allowed = self
            .task
            .program
            .as_deref()
            .map_or(0, |it| count(&python::statements(it)));
        let is_clause = statement.starts_with("else") || statement.starts_with("try");
        let is_whole = indent(statement) == 0 && !is_blank(statement) && !is_clause;
        let may_recur = is_header(statement) && !python::calls(statement, "button");
        is_whole && count(&self.lines) >= allowed.max(1) + usize::from(may_recur)
    }

    fn try_with(&self, statement: &str) -> Result<Vec<String>, Fault> {
        let unchanged = self.task.program.as_deref().is_some_and(|program| {
            python::statements(program)
                .iter()
                .any(|line| line == statement)
        });
        let lines = match unchanged {
            true => [&self.lines[..], &[statement.to_owned()]].concat(),
            false => repair::extend(&self.lines, statement).map_err(Fault::new)?,
        };
        let last = lines.last().map_or("", String::as_str);
        let around = enclosing(&lines[..lines.len() - 1], indent(last));
        let open: Vec<_> = around
            .iter()
            .map(|at| lines[*at].as_str())
            .chain([last])
            .collect();
        // These are not Python until a later statement completes them.
        if is_blank(last)
            || open.iter().any(|line| {
                ["try:", "@", "match "]
                    .iter()
                    .any(|it| line.trim_start().starts_with(it))
            })
        {
            return Ok(lines);
        }
        let mut program = lines.concat();
        if is_header(last) {
            program += &format!("{}    pass\n", &last[..indent(last)]);
        }
        exercise(&program, self.uses_controls).map(|_| lines)
    }

    fn reject(&mut self, statement: &str, fault: &Fault) {
        self.failures += 1;
        let quoted: String = statement.trim().chars().take(120).collect();
        self.last_failure = format!("`{quoted}` failed: {}", fault.message);
        let mut avoid = vec![statement.trim().to_owned()];
        // The name that does not exist is the first thing not to write again.
        let missing = fault
            .message
            .strip_prefix("NameError: name '")
            .and_then(|it| it.split('\'').next());
        avoid.extend(
            missing
                .into_iter()
                .flat_map(|name| [')', '(', ',', '.', '['].map(|end| format!("{name}{end}"))),
        );
        loop {
            let (tries, avoided) = self.setbacks.entry(self.lines.len()).or_default();
            *tries += 1;
            avoided.append(&mut avoid);
            if *tries < TRIES_PER_STATEMENT {
                return;
            }
            if self
                .extension
                .take_if(|(at, _)| *at == self.lines.len())
                .is_some()
            {
                self.setbacks.remove(&self.lines.len());
                return;
            }
            match self.lines.pop() {
                Some(earlier) => avoid.push(earlier.trim().to_owned()),
                None => return,
            }
        }
    }
}
