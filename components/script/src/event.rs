//! What an event does: the passes that it takes, and which of their writes are kept.

use std::collections::BTreeSet;

use diorama_sdk::surface::Moment;
use diorama_sdk::tree::{Action, Change, Fault, Node, Operation, RowId, State, Value};

use crate::page::Page;
use crate::pass::{Pass, Report, orphaned_inputs};
use crate::program::Program;
use crate::shown;
use crate::translate::{Variant, Watch};

pub fn render(program: &mut Program, state: &State, moment: Moment) -> Result<Node, Fault> {
    Ok(Event { program, moment }.draw(state, &[])?.tree)
}

pub fn adopt(
    program: &mut Program,
    mut state: State,
    moment: Moment,
) -> Result<(Vec<Change>, Node), Fault> {
    let changes = shown::forget(&state).into_iter().collect::<Vec<_>>();
    state.apply(&changes)?;
    let mut event = Event { program, moment };
    let drawn = event.draw(&state, &[])?;
    event.settle(changes, state, drawn)
}

pub fn handle(
    program: &mut Program,
    state: &State,
    moment: Moment,
    action: &Action,
) -> Result<(Vec<Change>, Node), Fault> {
    let mut event = Event { program, moment };
    let mut step = event.step(Variant::WHOLE, state, action)?;
    // What the drawing pass writes yet again, like a bare `log.append(x)`, happens on every run.
    let repeating = event.writers(
        &step.after,
        names_in(step.drawn.writes.iter()),
        Watch::AnyChange,
    )?;
    let filtering = event.filters(state, action, &step)?;
    if !repeating.is_empty() || !filtering.is_empty() {
        match event.step(Variant::Without(&repeating | &filtering), state, action) {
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
    after: State,
    drawn: Report,
}

impl Event<'_> {
    fn run(
        &mut self,
        variant: Variant,
        state: &State,
        action: Option<&Action>,
        wanted: &[String],
    ) -> Result<Report, Fault> {
        let mut pass = Pass::new(state, action);
        self.program.run(variant, self.moment, wanted, &mut pass)?;
        pass.finish()
    }

    fn draw(&mut self, state: &State, wanted: &[String]) -> Result<Report, Fault> {
        self.run(Variant::WHOLE, state, None, wanted)
    }

    fn step(&mut self, variant: Variant, state: &State, action: &Action) -> Result<Step, Fault> {
        let names = self.program.state_names()?;
        let acted = self.run(variant, state, Some(action), &names)?;
        let orphans = orphaned_inputs(state, &acted.bookkeeping, &acted.writes);
        let changes = [&acted.bookkeeping[..], &acted.writes, &orphans].concat();
        let mut after = state.clone();
        after.apply(&changes)?;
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
        state: &State,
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
        let mut unpressed = state.clone();
        unpressed.apply(&step.acted.bookkeeping)?;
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
        state: &State,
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
        mut state: State,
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
