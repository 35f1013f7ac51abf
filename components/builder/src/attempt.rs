//! Attempts at a new program: write a statement, try it, and go on or go back.

use std::collections::HashMap;

use diorama_sdk::chat::{Constraint, Fluency};
use diorama_sdk::tree::{Fault, Node, Role};

use crate::exercise::{Findings, exercise};
use crate::python::{self, enclosing, indent, is_blank, is_header, names};
use crate::review::{Remedy, review, says_nothing_new};
use crate::words::asks;
use crate::writer::{Writer, Written};
use crate::{Best, Draft, Job, RETRY_TEMPERATURE, prompt, repair, scenes, screens};

/// Attempts after which a program that runs is taken even though its review found something.
const ATTEMPTS_TO_IMPROVE: usize = 2;

/// Attempts after which the builder gives up.
const MAX_ATTEMPTS: usize = 4;

/// Tries at one statement before the one before it is taken back too.
const TRIES_PER_STATEMENT: usize = 3;

/// Failed statements after which an attempt stops, or leaves out the screen that it is on.
const MAX_FAILURES: usize = 8;

/// Tokens that an attempt may write, and more for each screen.
const TOKEN_BUDGET: u32 = 700;
const TOKENS_PER_SCREEN: u32 = 200;

/// Tries at mending what the review finds, and one more for each screen.
const MAX_REMEDIES: usize = 3;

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

struct Attempt<'a, 'task> {
    job: &'a Job<'task>,
    writer: Writer,
    lines: Vec<String>,
    /// For the first try at each statement.
    temperature: f32,
    /// Texts that it may not write anywhere.
    never: Vec<String>,
    /// For the statement at each position: the tries that failed, and texts to avoid in the next.
    setbacks: HashMap<usize, (usize, Vec<String>)>,
    /// The position and the start of a statement that is to mend a flaw.
    extension: Option<(usize, String)>,
    failures: usize,
    best: &'a mut Best,
}

/// An error is the model's. Why a program failed goes into `best`.
pub fn run(job: &Job, best: &mut Best) -> Result<(), String> {
    let refused = &job.task.refused;
    for number in 0..MAX_ATTEMPTS {
        let variation = number + refused.len();
        let habits = NEVER
            .iter()
            .filter(|_| job.profile.fluency != Fluency::Tuned)
            .chain(
                ["\n#", "\npage("]
                    .iter()
                    .filter(|_| !screens::may_be_asked(&job.task.request)),
            )
            .map(|it| it.to_string());
        // If other examples and chance both led to a refused program, its longest line is ruled out.
        let longest = refused
            .iter()
            .filter(|_| number > 1)
            .filter_map(|it| it.lines().map(str::trim).max_by_key(|line| line.len()));
        let mut attempt = Attempt {
            job,
            writer: Writer::start(job, &prompt::prompt(job, None, variation), variation)?,
            lines: Vec::new(),
            temperature: if number > 0 && !refused.is_empty() {
                RETRY_TEMPERATURE
            } else {
                0.0
            },
            never: habits.chain(longest.map(str::to_owned)).collect(),
            setbacks: HashMap::new(),
            extension: None,
            failures: 0,
            best,
        };
        attempt.write()?;
        if best.will_do(number + 1 >= ATTEMPTS_TO_IMPROVE) {
            break;
        }
    }
    Ok(())
}

impl Attempt<'_, '_> {
    fn write(&mut self) -> Result<(), String> {
        let (mut tried, mut is_writing, mut has_ended) = (Vec::new(), true, false);
        "the program never ended".clone_into(&mut self.best.failure);
        while self.writer.tokens_written()
            < TOKEN_BUDGET + TOKENS_PER_SCREEN * screens::count(&self.lines) as u32
        {
            if self.failures >= MAX_FAILURES {
                if screens::count(&self.lines) < 2 {
                    break;
                }
                self.lines.truncate(screens::last_start(&self.lines));
                (self.failures, self.extension, is_writing) = (0, None, false);
                self.setbacks.clear();
            }
            if is_writing && self.step()? {
                continue;
            }
            is_writing = true;
            let Some(findings) = self.try_whole() else {
                continue;
            };
            let mut flaws = review(self.job.task, &[], &self.lines, &findings);
            if self.job.ranked().is_scene {
                flaws.splice(..0, scenes::flaws(&self.lines));
            }
            self.best.offer(Draft::of(self.job, &self.lines, &flaws));
            has_ended = true;
            let may_go_on = tried.len() < MAX_REMEDIES + screens::count(&self.lines);
            let mut remedies = flaws.into_iter().flat_map(|flaw| flaw.remedies);
            let Some(remedy) = remedies.find(|it| may_go_on && !tried.contains(it)) else {
                break;
            };
            tried.push(remedy.clone());
            match remedy {
                Remedy::Append(opening) => self.extension = Some((self.lines.len(), opening)),
                Remedy::Patch(_) => is_writing = false,
                Remedy::Rewrite(position, opening) => {
                    self.rewrite(position, &opening)?;
                    is_writing = false;
                }
            }
        }
        if let Some(draft) = (!has_ended).then(|| self.unfinished()).flatten() {
            self.best.offer(Ok(draft));
        }
        Ok(())
    }

    /// What passed of a program that never came to an end, if that is something to use.
    fn unfinished(&self) -> Option<Draft> {
        let last = self
            .lines
            .iter()
            .rposition(|line| !is_header(line) && !is_blank(line))?;
        let lines = &self.lines[..=last];
        let findings = exercise(&lines.concat(), true).ok()?;
        let is_output = |node: &Node| {
            [
                Role::Metric,
                Role::Text,
                Role::Table,
                Role::Chart,
                Role::Canvas,
            ]
            .iter()
            .any(|role| node.is(*role))
        };
        findings
            .trees
            .iter()
            .flat_map(Node::walk)
            .find(|node| is_output(node))?;
        let mut draft = Draft::of(
            self.job,
            lines,
            &review(self.job.task, &[], lines, &findings),
        )
        .ok()?;
        draft.flaws.push(
            "the model did not get to the end of the program, so parts may be missing".to_owned(),
        );
        Some(draft)
    }

    /// Tries a program that the model has ended. If it fails, its last statement is taken back.
    fn try_whole(&mut self) -> Option<Findings> {
        let tried = exercise(&self.lines.concat(), true);
        if let Err(fault) = &tried {
            let last = self.lines.pop().unwrap_or_default();
            self.reject(&last, fault);
        }
        tried.ok()
    }

    fn constraint(&self, may_end: bool, avoid: Vec<String>) -> Constraint {
        Constraint {
            may_end,
            avoid: [self.never.clone(), avoid].concat(),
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
                    && exercise(&lines.concat(), true).is_ok()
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
        if let ([_], Some(data)) = (&self.lines[..], &self.job.task.data) {
            self.lines.push(format!("{} = state([])\n", data.name));
        }
        let position = self.lines.len();
        let (tries, avoid) = self.setbacks.get(&position).cloned().unwrap_or_default();
        let extension = self.extension.as_ref().filter(|(at, _)| *at == position);
        let opening = match extension {
            Some((_, opening)) => opening.as_str(),
            None if position == 0 => "title(\"",
            None if position == 1 && screens::are_asked(&self.job.task.request) => screens::PLAN,
            // Tabs cannot be added at the end, since all else goes inside them.
            None if position == 1 && asks(&self.job.task.request, &["tabs"]) => "tab1, tab2",
            None => "",
        };
        let is_open = self
            .lines
            .iter()
            .rfind(|line| !is_blank(line))
            .is_none_or(|line| is_header(line));
        let constraint = self.constraint(!is_open && extension.is_none(), avoid);
        let temperature = if tries == 0 {
            self.temperature
        } else {
            RETRY_TEMPERATURE
        };
        match self
            .writer
            .write(&self.lines.concat(), opening, temperature, &constraint)?
        {
            Written::End => return Ok(false),
            Written::Endless(text) => self.reject(&text, &Fault::new("the statement never ended")),
            Written::Statement(statement)
                if let Some(page) = screens::page_instead(&self.lines, &statement) =>
            {
                self.lines.push(page)
            }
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
        let is_page = python::calls(statement, "page");
        let screen = &self.lines[if is_page {
            0
        } else {
            screens::last_start(&self.lines)
        }..];
        let count = screen.iter().filter(|line| *line == statement).count();
        let is_clause = statement.starts_with("else") || statement.starts_with("try");
        let is_whole = indent(statement) == 0 && !is_blank(statement) && !is_clause;
        let may_recur = is_header(statement)
            && !python::calls(statement, "button")
            && !statement.starts_with("with tab");
        (is_whole && count > usize::from(may_recur))
            || (self.job.profile.fluency == Fluency::Small && says_nothing_new(screen, statement))
    }

    fn try_with(&self, statement: &str) -> Result<Vec<String>, Fault> {
        let lines =
            repair::extend(&self.job.task.request, &self.lines, statement).map_err(Fault::new)?;
        let last = lines.last().map_or("", String::as_str);
        let around = enclosing(&lines[..lines.len() - 1], indent(last));
        let open: Vec<_> = around
            .iter()
            .map(|at| lines[*at].as_str())
            .chain([last])
            .collect();
        // These are not Python, or never end, until a later statement completes them.
        if is_blank(last)
            || open.iter().any(|line| {
                ["try:", "@", "match ", "while "]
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
        exercise(&program, true).map(|_| lines)
    }

    fn reject(&mut self, statement: &str, fault: &Fault) {
        self.failures += 1;
        let quoted: String = statement.trim().chars().take(120).collect();
        self.best.failure = format!("`{quoted}` failed: {}", fault.message);
        let mut avoid = vec![statement.trim().to_owned()];
        // A loop that never ends shows only at a later statement, and each trial of it takes seconds.
        if fault.message.starts_with("stopped ")
            && let Some(at) = self
                .lines
                .iter()
                .rposition(|it| it.trim_start().starts_with("while "))
        {
            avoid = vec![self.lines[at].trim().to_owned()];
            self.lines.truncate(at);
            self.failures += MAX_FAILURES / 2 - 1;
        }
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
