//! Has the model write a whole reply, a patch or a program, and another until one passes.
//!
//! A strong model is told what failed. A small one does better when its next line is begun for it,
//! or when it simply draws again.

use diorama_sdk::agent::workbench;
use diorama_sdk::chat::{Abilities, Constraint, Fluency};

use crate::exercise::{Findings, exercise};
use crate::listing::{self, shown};
use crate::python::{self, statements};
use crate::review::{Remedy, review};
use crate::words::asks_removal;
use crate::writer::Writer;
use crate::{Best, Draft, Job, RETRY_TEMPERATURE, keep, patch, prompt, repair, reply};

/// Replies from a strong model, and from another, whose patches cost little.
const MAX_TURNS: usize = 4;
const MAX_DRAWS: usize = 6;

/// Characters of a program that a local model sees. It reads slowly, and loses its way in more.
const LOCAL_ROOM: usize = 3600;

/// Bytes at which a reply is taken to be going round in circles. A strong model may think aloud.
const MAX_LOCAL_REPLY: usize = 1500;
const MAX_REPLY: usize = 100_000;

/// Why a reply did not pass, and what could be kept of it.
struct Setback {
    why: String,
    remedies: Vec<String>,
}

fn listing(job: &Job) -> Option<String> {
    // A token is about three characters, and instructions, examples and the reply need room too.
    let room = match job.profile.context as usize {
        context if job.profile.fluency == Fluency::Strong => 2 * context,
        context => context.min(LOCAL_ROOM),
    };
    job.task
        .program
        .as_ref()
        .map(|_| listing::listing(&job.before, &job.task.request, room))
}

/// Has the model read the prompt, as far as it is known.
pub fn read_ahead(job: &Job) -> Result<(), String> {
    Writer::start(job, &prompt::prompt(job, listing(job).as_deref(), 0), 0)?
        .reply("", 0.0, |_| false)
        .map(drop)
}

pub fn run(job: &Job, best: &mut Best) -> Result<(), String> {
    let (is_strong, variation) = (
        job.profile.fluency == Fluency::Strong,
        job.task.refused.len(),
    );
    let can_force = job
        .profile
        .abilities
        .contains(Abilities::FORCE | Abilities::REWIND);
    let listing = listing(job);
    let listing = listing.as_deref();
    let mut prompt = prompt::prompt(job, listing, variation);
    let mut writer = Writer::start(job, &prompt, variation)?;
    // In a program whose buttons failed before the change, they are not pressed.
    let uses_controls = job
        .task
        .program
        .as_ref()
        .is_none_or(|program| exercise(program, true).is_ok());
    let first_opening = if can_force && job.before.is_empty() {
        "title(\""
    } else {
        ""
    };
    // What the request calls for in the program as it stands.
    let standing = match job.before.is_empty() || is_strong {
        true => Vec::new(),
        false => judge(job, listing, "", false, best).remedies,
    };
    let (mut opening, mut tried) = (first_opening.to_owned(), Vec::new());
    for number in 0..if is_strong { MAX_TURNS } else { MAX_DRAWS } {
        let is_guided = (is_strong || !opening.is_empty() || number == 0) && variation == 0;
        let mut previewed = 0;
        let written = writer.reply(
            &opening,
            if is_guided { 0.0 } else { RETRY_TEMPERATURE },
            |text| {
                if job.before.is_empty() && text[previewed..].contains('\n') {
                    previewed = text.len();
                    let lines = &text[..text.rfind('\n').unwrap_or(0)];
                    drop(
                        workbench::try_program(&reply::code(lines))
                            .inspect(workbench::Trial::preview),
                    );
                }
                text.len()
                    < if is_strong {
                        MAX_REPLY
                    } else {
                        opening.len() + MAX_LOCAL_REPLY
                    }
            },
        );
        let code = match written {
            // Only asking anew gets the rest of a reply that was cut short.
            Err(why) if is_strong && number == 0 && why.contains("cut short") => {
                writer = Writer::start(job, &prompt, variation)?;
                continue;
            }
            written => reply::code(&written?),
        };
        let Setback { why, remedies } = judge(job, listing, &code, uses_controls, best);
        if best.will_do(number + 1 >= if is_strong { 2 } else { 3 }) {
            break;
        }
        let remedy = remedies
            .into_iter()
            .chain(standing.iter().filter(|_| best.draft.is_none()).cloned())
            .find(|it| can_force && !tried.contains(it));
        opening = remedy.unwrap_or(first_opening.to_owned());
        tried.push(opening.clone());
        if is_strong {
            let what = if job.before.is_empty() {
                "the whole program again"
            } else {
                "a new patch against the same program"
            };
            let [objection, reply] = prompt::turn(
                format!("That was not accepted: {why}. Reply with {what}."),
                &code,
            );
            prompt.messages.extend([reply, objection]);
            writer = Writer::start(job, &prompt, variation)?;
        } else if job.profile.abilities.contains(Abilities::CONSTRAIN) {
            // The last line of a reply that failed is the likeliest to be at fault.
            let last = code
                .lines()
                .rfind(|line| line.starts_with('+'))
                .filter(|_| opening.is_empty() && number > 0);
            writer.constrain(&Constraint {
                may_end: true,
                avoid: last.map(str::to_owned).into_iter().collect(),
            })?;
        }
    }
    Ok(())
}

/// Offers the program that `code` gives to `best`, and says what is still wrong with it.
fn judge(
    job: &Job,
    listing: Option<&str>,
    code: &str,
    uses_controls: bool,
    best: &mut Best,
) -> Setback {
    let (lines, findings) = match try_reply(job, listing, code, uses_controls) {
        Ok(tried) => tried,
        Err(setback) => {
            best.failure.clone_from(&setback.why);
            return setback;
        }
    };
    let flaws = review(job.task, &job.before, &lines, &findings);
    let steers = job.profile.fluency != Fluency::Strong;
    let remedies = flaws
        .iter()
        .flat_map(|it| &it.remedies)
        .filter(|_| steers)
        .map(|remedy| as_patch(code, &lines, remedy))
        .collect();
    let why: Vec<_> = flaws.iter().map(|it| it.description.as_str()).collect();
    best.offer(Draft::of(job, &lines, &flaws));
    Setback {
        why: why.join("; "),
        remedies,
    }
}

fn try_reply(
    job: &Job,
    listing: Option<&str>,
    code: &str,
    uses_controls: bool,
) -> Result<(Vec<String>, Findings), Setback> {
    let lines = program_from(job, listing, code).map_err(|why| Setback {
        why,
        remedies: Vec::new(),
    })?;
    let findings = exercise(&lines.concat(), uses_controls).map_err(|fault| {
        let mut owners = lines
            .iter()
            .enumerate()
            .flat_map(|(at, it)| it.lines().map(move |_| at));
        let failed = fault
            .line
            .and_then(|number| owners.nth((number as usize).checked_sub(1)?));
        // What came before the failure in a new program need not be written again.
        let passed = failed
            .filter(|at| *at > 0 && job.before.is_empty())
            .map(|at| lines[..at].concat());
        Setback {
            why: failed.map_or(fault.message.clone(), |at| {
                format!("`{:.120}` failed: {}", lines[at].trim(), fault.message)
            }),
            remedies: passed.into_iter().collect(),
        }
    })?;
    Ok((lines, findings))
}

/// The statements that a patch or a whole program gives, with the slips in the new ones mended.
fn program_from(job: &Job, listing: Option<&str>, code: &str) -> Result<Vec<String>, String> {
    let written = match listing {
        None if code.trim().is_empty() => return Err("the reply held no program".to_owned()),
        None => statements(code),
        Some(listing) if !patch::is_patch(code) && code.contains("title(") => {
            patch::rewritten(&job.before, listing, code)?
        }
        Some(_) => keep::unasked(
            &job.task.request,
            &job.before,
            patch::apply(&job.before, code)?,
        ),
    };
    let mut lines = Vec::new();
    for statement in &written {
        let kept =
            keep::initial_rows(&job.before, statement).filter(|_| !asks_removal(&job.task.request));
        match kept.or(job.before.contains(statement).then_some(statement)) {
            Some(old) => lines.push(old.to_owned()),
            None if python::is_blank(statement) => lines.push(statement.clone()),
            None => lines = repair::extend(&job.task.request, &lines, statement)?,
        }
    }
    Ok(lines)
}

/// A patch so far, and the start of the further lines that a remedy calls for.
fn as_patch(code: &str, lines: &[String], remedy: &Remedy) -> String {
    let code = if patch::is_patch(code) { code } else { "" };
    match remedy {
        Remedy::Patch(opening) => opening.clone(),
        Remedy::Rewrite(at, opening) => format!("{code}-{}\n+{opening}", shown(&lines[*at])),
        Remedy::Append(opening) => format!(
            "{code}{}\n+{opening}",
            shown(lines.last().map_or("", String::as_str))
        ),
    }
}
