//! The `script` surface: Python worlds, run top to bottom by Monty.

mod defaults;
mod direct;
mod event;
mod forms;
mod functions;
mod inputs;
mod large;
mod navigation;
mod page;
mod pass;
mod program;
mod rows;
mod shown;
mod stored;
mod translate;
mod values;
mod variables;

use std::cell::RefCell;

use diorama_sdk::surface::{Guest, Moment, Outcome, Variable};
use diorama_sdk::tree::{Action, Change, Fault, Node};
use diorama_sdk::wire::Wire;
use diorama_sdk::{storage, types};

use crate::program::Program;
use crate::stored::Stored;

/// A pass is mostly small allocations, which this serves faster than the default allocator.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

thread_local! {
    /// Most calls are for the same program as the one before.
    static LAST_PROGRAM: RefCell<Option<Program>> = const { RefCell::new(None) };
}

fn with_program<T>(
    source: String,
    state: storage::State,
    work: impl FnOnce(&mut Program, Stored) -> Result<T, Fault>,
) -> Result<T, types::Fault> {
    LAST_PROGRAM.with_borrow_mut(|last| {
        let kept = last.take().filter(|program| program.source() == source);
        let program = last.insert(kept.unwrap_or_else(|| Program::new(source)));
        Ok(work(program, Stored::lift(state)?)?)
    })
}

fn outcome((changes, tree): (Vec<Change>, Node)) -> Outcome {
    Outcome {
        changes: changes.lower(),
        tree: tree.lower(),
    }
}

struct Script;

impl Guest for Script {
    fn describe() -> Vec<types::Function> {
        let describe = |function: &functions::Function| types::Function {
            group: function.group.to_owned(),
            signature: function.signature.to_owned(),
            summary: function.summary.to_owned(),
        };
        functions::Function::all().map(describe).collect()
    }

    fn render(
        source: String,
        state: storage::State,
        moment: Moment,
    ) -> Result<types::Tree, types::Fault> {
        with_program(source, state, |program, state| {
            Ok(event::render(program, &state, moment)?.lower())
        })
    }

    fn variables(
        source: String,
        state: storage::State,
        moment: Moment,
    ) -> Result<Vec<Variable>, types::Fault> {
        with_program(source, state, |program, state| {
            event::variables(program, &state, moment)
        })
    }

    fn adopt(
        source: String,
        state: storage::State,
        moment: Moment,
    ) -> Result<Outcome, types::Fault> {
        with_program(source, state, |program, state| {
            event::adopt(program, state, moment).map(outcome)
        })
    }

    fn handle(
        source: String,
        state: storage::State,
        moment: Moment,
        action: types::Action,
    ) -> Result<Outcome, types::Fault> {
        with_program(source, state, |program, state| {
            event::handle(program, &state, moment, &Action::lift(action)?).map(outcome)
        })
    }
}

diorama_sdk::surface::export_surface!(Script);
