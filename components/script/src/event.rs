//! What an event does: the passes that it takes, and which of their writes are kept.

use std::collections::BTreeSet;

use diorama_sdk::surface::{Moment, Variable};
use diorama_sdk::tree::{Action, Change, Fault, Node, Operation, Role, RowId, Value};
use diorama_sdk::wire::Wire;

use crate::direct::Direct;
use crate::page::Page;
use crate::pass::{Pass, Report};
use crate::program::Program;
use crate::stored::Stored;
use crate::translate::{Variant, Watch};
use crate::{defaults, inputs, shown};

pub fn render(program: &mut Program, state: &Stored, moment: Moment) -> Result<Node, Fault> {
    Ok(Event { program, moment }.draw(state, &[])?.tree)
}

pub fn variables(
    program: &mut Program,
    state: &Stored,
    moment: Moment,
) -> Result<Vec<Variable>, Fault> {
    let initial = Event { program, moment }.draw(state, &[])?.initial;
    let translation = program.translation(state)?;
    let variable = |name: &String| {
        let fields = translation.fields.iter().filter(|(list, _)| list == name);
        Variable {
            name: name.clone(),
            initial: initial.get(name).map(Wire::lower),
            fields: fields
                .map(|(_, field)| field)
                .chain(&translation.keys)
                .cloned()
                .collect(),
        }
    };
    Ok(translation.state_names.iter().map(variable).collect())
}

pub fn adopt(
    program: &mut Program,
    state: Stored,
    moment: Moment,
) -> Result<(Vec<Change>, Node), Fault> {
    let mut event = Event { program, moment };
    let mut start = |invents| {
        let mut changes = defaults::fill(event.program, &state, moment, invents)?;
        changes.extend(shown::forget(&state));
        let after = state.after(&changes)?;
        Ok::<_, Fault>((event.draw(&after, &[])?, changes, after))
    };
    let (drawn, changes, after) = match start(false)? {
        (drawn, changes, _) if !drawn.errors.is_empty() && !changes.is_empty() => start(true)?,
        started => started,
    };
    event.settle(changes, after, drawn)
}

pub fn handle(
    program: &mut Program,
    state: &Stored,
    moment: Moment,
    action: &Action,
) -> Result<(Vec<Change>, Node), Fault> {
    let mut event = Event { program, moment };
    let Some(direct) = Direct::of(action) else {
        return act(event, state, action);
    };
    let changes_rows = direct.changes_rows();
    let mut changes = direct.changes(action, state, || event.draw(state, &[]))?;
    changes.extend(inputs::orphaned(state, &[], &changes));
    let after = state.after(&changes)?;
    if !changes_rows {
        let drawn = event.draw(&after, &[])?;
        return event.settle(changes, after, drawn);
    }
    let (following, tree) = act(event, &after, action)?;
    Ok(([changes, following].concat(), tree))
}

fn act(mut event: Event, state: &Stored, action: &Action) -> Result<(Vec<Change>, Node), Fault> {
    let acted = event.act(Variant::WHOLE, state, action)?;
    // A drawing pass would repeat this one.
    if acted.is_as_drawn {
        return Ok((acted.bookkeeping, acted.tree));
    }
    let mut step = event.step(state, acted)?;
    // A tick or a click on a canvas fails as a press does.
    if matches!(
        Page::role_in(&action.target),
        Some(Role::Timer | Role::Canvas)
    ) && let Some(fault) = step
        .acted
        .errors
        .iter()
        .find(|it| !step.drawn.errors.contains(it))
    {
        return Err(fault.clone());
    }
    // What the drawing pass writes yet again, like a bare `log.append(x)`, happens on every run.
    let repeating = event.writers(
        &step.after,
        names_in(step.drawn.writes.iter()),
        Watch::AnyChange,
    )?;
    let filtering = event.filters(state, action, &step)?;
    if !repeating.is_empty() || !filtering.is_empty() {
        let acted = event.act(Variant::Without(&repeating | &filtering), state, action);
        match acted.and_then(|acted| event.step(state, acted)) {
            Ok(caused) => step = caused,
            // A statement may both write by itself and lead to the control; then it has to stay.
            Err(_) if filtering.is_empty() => {}
            Err(_) => {
                return Err(Fault::new(
                    "the program would delete the rows that a filter hides; give the filtered list a name of its own",
                ));
            }
        }
    }
    let is_drawn = |id| step.drawn.tree.walk().any(|node| node.id == id);
    if let Some(lost) = step
        .acted
        .controls_in_block
        .iter()
        .find(|it| !is_drawn(it.id.clone()))
    {
        return Err(Fault::new(format!(
            "`{}` is created inside a button's block, where nobody can use it; create it above the button",
            lost.label
        )));
    }
    event.settle(step.changes, step.after, step.drawn)
}

struct Event<'a> {
    program: &'a mut Program,
    moment: Moment,
}

/// An action pass and the drawing pass after it.
struct Step {
    acted: Report,
    changes: Vec<Change>,
    after: Stored,
    drawn: Report,
}

impl Event<'_> {
    fn run(
        &mut self,
        variant: Variant,
        state: &Stored,
        action: Option<&Action>,
        wanted: &[String],
    ) -> Result<Report, Fault> {
        let mut pass = Pass::new(state, action);
        self.program
            .run(variant, state, self.moment, wanted, &mut pass)?;
        pass.finish()
    }

    fn draw(&mut self, state: &Stored, wanted: &[String]) -> Result<Report, Fault> {
        self.run(Variant::WHOLE, state, None, wanted)
    }

    fn act(&mut self, variant: Variant, state: &Stored, action: &Action) -> Result<Report, Fault> {
        let names = self.program.translation(state)?.state_names.clone();
        self.run(variant, state, Some(action), &names)
    }

    fn step(&mut self, state: &Stored, acted: Report) -> Result<Step, Fault> {
        let orphans = inputs::orphaned(state, &acted.bookkeeping, &acted.writes);
        let changes = [&acted.bookkeeping[..], &acted.writes, &orphans].concat();
        let after = state.after(&changes)?;
        let drawn = self.draw(&after, &names_in(acted.writes.iter()))?;
        Ok(Step {
            acted,
            changes,
            after,
            drawn,
        })
    }

    /// The statements like `rows = [row for row in rows if query in row]`, which are meant as a
    /// view. Rows go for good only by a press, or by an input that belongs to them.
    fn filters(
        &mut self,
        state: &Stored,
        action: &Action,
        step: &Step,
    ) -> Result<BTreeSet<u32>, Fault> {
        let may_lose = |change: &&Change| {
            let is_own = |id: &RowId| {
                let mut own = step.acted.acted_rows.iter();
                action.value.is_some() && own.any(|(list, own)| *list == change.name && own == id)
            };
            match &change.operation {
                Operation::RemoveRows(ids) => !ids.iter().any(is_own),
                // A row that goes while another is added looks like a row that was replaced.
                Operation::UpdateRow(row) => !is_own(&row.id),
                Operation::Put(Value::Map(_)) => {
                    action.value.is_none() || Page::row_keys(&action.target.0).next().is_none()
                }
                _ => false,
            }
        };
        let at_risk = names_in(step.acted.writes.iter().filter(may_lose));
        if at_risk.is_empty() {
            return Ok(BTreeSet::new());
        }
        let unpressed = state.after(&step.acted.bookkeeping)?;
        let writes = self.draw(&unpressed, &at_risk)?.writes;
        let shortens = |change: &&Change| {
            matches!(
                change.operation,
                Operation::RemoveRows(_) | Operation::Put(Value::Map(_))
            )
        };
        self.writers(
            &unpressed,
            names_in(writes.iter().filter(shortens)),
            Watch::Loss,
        )
    }

    /// The statements that change any of `names` when the program only draws.
    fn writers(
        &mut self,
        state: &Stored,
        names: Vec<String>,
        watch: Watch,
    ) -> Result<BTreeSet<u32>, Fault> {
        if names.is_empty() {
            return Ok(BTreeSet::new());
        }
        Ok(self
            .run(Variant::Watching(names, watch), state, None, &[])?
            .writers)
    }

    /// Adds what the drawing pass found must be stored, so that the next one draws the same.
    fn settle(
        &mut self,
        mut changes: Vec<Change>,
        mut state: Stored,
        drawn: Report,
    ) -> Result<(Vec<Change>, Node), Fault> {
        if drawn.bookkeeping.is_empty() {
            return Ok((changes, drawn.tree));
        }
        state.apply(&drawn.bookkeeping)?;
        changes.extend(drawn.bookkeeping);
        Ok((changes, self.draw(&state, &[])?.tree))
    }
}

fn names_in<'a>(changes: impl Iterator<Item = &'a Change>) -> Vec<String> {
    let mut names: Vec<_> = changes.map(|change| change.name.clone()).collect();
    names.dedup();
    names
}
