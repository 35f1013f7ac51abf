//! One attempt at a program: write a statement, try it, and go on or go back.

use std::collections::HashMap;

use diorama_sdk::agent::Task;
use diorama_sdk::chat::Constraint;
use diorama_sdk::tree::{Fault, Node, Role};

use crate::exercise::{Findings, exercise};
use crate::python::{self, enclosing, indent, is_blank, is_header, names};
use crate::review::{Remedy, asks, may_remove, only_adds, review, says_nothing_new};
use crate::writer::{Writer, Written};
use crate::{prompt, repair};

/// Tries at one statement before the one before it is taken back too.
const TRIES_PER_STATEMENT: usize = 3;

/// Failed statements after which an attempt stops.
const MAX_FAILURES: usize = 10;

/// Tokens that an attempt may write, beyond the length of the program that it changes.
const TOKEN_BUDGET: u32 = 700;

/// Tries at mending what the review finds.
const MAX_REMEDIES: usize = 3;

const RETRY_TEMPERATURE: f32 = 0.7;

/// Habits from other toolkits and from chat, and comments, which a small model writes instead of code.
const NEVER: &[&str] = &[
    "```",
    "\n#",
    " # ",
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
    /// The statements of the program that is being changed, if one is.
    before: Vec<String>,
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
        before: before.map(python::statements).unwrap_or_default(),
        lines: Vec::new(),
        uses_controls: before.is_none_or(|program| exercise(program, true).is_ok()),
        setbacks: HashMap::new(),
        extension: None,
        failures: 0,
        last_failure: "the program never ended".to_owned(),
    };
    // A model that copies a long program loses parts of it, so every second attempt at an edit
    // starts from the whole program and only mends it.
    let is_patch = before.is_some() && number % 2 == 1;
    let given = attempt
        .before
        .iter()
        .take_while(|line| is_patch || is_blank(line));
    attempt.lines = given.cloned().collect();
    attempt.write(!is_patch)
}

impl Attempt<'_> {
    fn write(&mut self, mut is_writing: bool) -> Result<Result<Draft, String>, String> {
        let budget = TOKEN_BUDGET
            + self
                .task
                .program
                .as_ref()
                .map_or(0, |it| it.len() as u32 / 2);
        let mut tried = Vec::new();
        // The last point at which the model took the program to be whole.
        let mut finished = None;
        while self.failures < MAX_FAILURES && self.writer.tokens_written() < budget {
            if is_writing && self.step()? {
                continue;
            }
            is_writing = true;
            let Some(findings) = self.try_whole() else {
                continue;
            };
            let flaws = review(self.task, &self.lines, &findings);
            match flaws.iter().find(|flaw| flaw.is_fatal) {
                Some(flaw) => self.last_failure.clone_from(&flaw.description),
                None => {
                    let program = format!("{}\n", self.lines.concat().trim_end());
                    finished = Some(Draft {
                        program,
                        flaws: flaws.len(),
                    });
                }
            }
            let mut remedies = flaws.into_iter().flat_map(|flaw| flaw.remedies);
            let Some(remedy) =
                remedies.find(|it| tried.len() < MAX_REMEDIES && !tried.contains(it))
            else {
                break;
            };
            tried.push(remedy.clone());
            match remedy {
                Remedy::Append(opening) => self.extension = Some((self.lines.len(), opening)),
                Remedy::Rewrite(position, opening) => {
                    self.rewrite(position, &opening)?;
                    is_writing = false;
                }
            }
        }
        Ok(finished
            .or_else(|| self.unfinished())
            .ok_or(self.last_failure.clone()))
    }

    /// What passed of a new program that never came to an end, if that is something to use.
    fn unfinished(&self) -> Option<Draft> {
        let last = self
            .lines
            .iter()
            .rposition(|line| !is_header(line) && !is_blank(line))
            .filter(|_| self.before.is_empty())?;
        let lines = &self.lines[..=last];
        let findings = exercise(&lines.concat(), self.uses_controls).ok()?;
        let is_output = |node: &Node| {
            [Role::Metric, Role::Text, Role::Table, Role::Chart]
                .iter()
                .any(|role| node.is(*role))
        };
        findings
            .trees
            .iter()
            .flat_map(Node::walk)
            .any(is_output)
            .then(|| Draft {
                program: lines.concat(),
                flaws: review(self.task, lines, &findings).len() + 1,
            })
    }

    /// Tries a program that the model has ended. If it fails, its last statement is taken back.
    fn try_whole(&mut self) -> Option<Findings> {
        if only_adds(self.task) && !self.before.is_empty() {
            let restored = repair::with_lost_outputs(&self.before, &self.lines);
            if restored != self.lines && exercise(&restored.concat(), self.uses_controls).is_ok() {
                self.lines = restored;
            }
        }
        let tried = exercise(&self.lines.concat(), self.uses_controls);
        if let Err(fault) = &tried {
            let last = self.lines.pop().unwrap_or_default();
            self.reject(&last, fault);
        }
        tried.ok()
    }

    fn constraint(&self, may_end: bool, avoid: Vec<String>) -> Constraint {
        let never = NEVER
            .iter()
            .filter(|text| !self.before.concat().contains(**text));
        Constraint {
            may_end,
            avoid: never.map(|text| text.to_string()).chain(avoid).collect(),
        }
    }

    /// Has one statement written again, and keeps the new one if the program still works.
    fn rewrite(&mut self, position: usize, opening: &str) -> Result<(), String> {
        let constraint = self.constraint(false, Vec::new());
        for temperature in [0.0, RETRY_TEMPERATURE] {
            let written = self.writer.write(
                &self.lines[..position].concat(),
                opening,
                temperature,
                &constraint,
            )?;
            if let Written::Statement(statement) = written {
                let lines = [
                    &self.lines[..position],
                    &[statement],
                    &self.lines[position + 1..],
                ]
                .concat();
                let is_alike = |it: &[String]| {
                    (
                        names(&it[position]).first().map(|it| it.to_string()),
                        indent(&it[position]),
                    )
                };
                if lines != self.lines
                    && is_alike(&lines) == is_alike(&self.lines)
                    && exercise(&lines.concat(), self.uses_controls).is_ok()
                {
                    self.lines = lines;
                    break;
                }
            }
        }
        Ok(())
    }

    /// Has one statement written and tried. Returns `false` at the end of the program.
    fn step(&mut self) -> Result<bool, String> {
        if let ([_], Some(data)) = (&self.lines[..], &self.task.data) {
            self.lines.push(format!("{} = state([])\n", data.name));
        }
        let position = self.lines.len();
        let (tries, avoid) = self.setbacks.get(&position).cloned().unwrap_or_default();
        let extension = self.extension.as_ref().filter(|(at, _)| *at == position);
        let opening = match extension {
            Some((_, opening)) => opening.as_str(),
            None if position == 0 && self.before.is_empty() => "title(\"",
            // Tabs cannot be added at the end, since all else goes inside them.
            None if position == 1 && self.before.is_empty() && asks(self.task, &["tabs"]) => {
                "tab1, tab2"
            }
            None => "",
        };
        let is_open = self
            .lines
            .iter()
            .rfind(|line| !is_blank(line))
            .is_none_or(|line| is_header(line));
        let constraint = self.constraint(!is_open && extension.is_none(), avoid);
        let temperature = if tries == 0 { 0.0 } else { RETRY_TEMPERATURE };
        match self
            .writer
            .write(&self.lines.concat(), opening, temperature, &constraint)?
        {
            Written::End => return Ok(false),
            Written::Endless(text) => self.reject(&text, &Fault::new("the statement never ended")),
            Written::Statement(statement) if self.is_repeat(&statement) => return Ok(false),
            Written::Statement(statement) => match self.try_with(&statement) {
                // The statement took the place of an earlier one, and the model would write it again.
                Ok(lines) if lines.len() == position => {
                    self.lines = lines;
                    return Ok(false);
                }
                Ok(lines) => {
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
        let allowed = count(&self.before);
        let is_clause = statement.starts_with("else") || statement.starts_with("try");
        let is_whole = indent(statement) == 0 && !is_blank(statement) && !is_clause;
        let may_recur = is_header(statement) && !python::calls(statement, "button");
        (is_whole && count(&self.lines) >= allowed.max(1) + usize::from(may_recur))
            || (self.before.is_empty() && says_nothing_new(&self.lines, statement))
    }

    fn try_with(&self, statement: &str) -> Result<Vec<String>, Fault> {
        let statement = repair::with_initial_rows(&self.before, statement)
            .filter(|_| !may_remove(self.task))
            .unwrap_or(statement);
        let lines = match self.before.iter().any(|line| line == statement) {
            true => [&self.lines[..], &[statement.to_owned()]].concat(),
            false => {
                repair::extend(&self.task.request, &self.lines, statement).map_err(Fault::new)?
            }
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
