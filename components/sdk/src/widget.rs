//! The short way to write a surface: a view of one value, and what an action does to that value.
//! It serves as a widget and as a whole world.

use crate::surface::{Guest, Moment, Outcome, Variable};
use crate::tree::{Action, Change, Fault, Node, Operation, Role, Slot, Value};
use crate::wire::Wire;
use crate::{storage, types};

const SLOT: &str = "state";

/// Export it with `export_surface!`. `arguments` is a map, and `state` is [`Value::None`] at first.
pub trait Widget {
    /// The parameters with their defaults, as Python writes them: `label="Count", step=1`.
    const PARAMETERS: &str;
    const SUMMARY: &str;

    /// The nodes to show, each with an id of its own, and what `widget()` returns.
    fn view(arguments: &Value, state: &Value) -> Result<(Vec<Node>, Value), Fault>;

    fn update(arguments: &Value, state: &mut Value, action: &Action) -> Result<(), Fault>;
}

fn read(program: &str, state: storage::State) -> Result<(Value, Value), Fault> {
    let arguments = program.parse().ok().filter(serde_json::Value::is_object);
    let arguments =
        arguments.ok_or_else(|| Fault::new("the program must be a JSON object of arguments"))?;
    let stored = state.into_iter().find(|(name, _)| name == SLOT);
    let state = match stored.map(|(_, slot)| Slot::lift(slot)).transpose()? {
        Some(Slot::Single(value)) => value,
        _ => Value::None,
    };
    Ok((Value::from_json(&arguments), state))
}

fn draw<T: Widget>(arguments: &Value, state: &Value) -> Result<types::Tree, Fault> {
    let (nodes, value) = T::view(arguments, state)?;
    Ok(Node::new(Role::World, "")
        .with_id("world")
        .with_value(value)
        .with_children(nodes)
        .lower())
}

impl<T: Widget> Guest for T {
    fn describe() -> Vec<types::Function> {
        vec![types::Function {
            group: "Widgets".to_owned(),
            signature: format!("widget({})", T::PARAMETERS),
            summary: T::SUMMARY.to_owned(),
        }]
    }

    fn render(
        program: String,
        state: storage::State,
        _: Moment,
    ) -> Result<types::Tree, types::Fault> {
        let (arguments, state) = read(&program, state)?;
        Ok(draw::<T>(&arguments, &state)?)
    }

    fn variables(_: String, _: storage::State, _: Moment) -> Result<Vec<Variable>, types::Fault> {
        Ok(vec![Variable {
            name: SLOT.to_owned(),
            initial: None,
            fields: Vec::new(),
        }])
    }

    fn adopt(
        program: String,
        state: storage::State,
        moment: Moment,
    ) -> Result<Outcome, types::Fault> {
        Ok(Outcome {
            changes: Vec::new(),
            tree: Self::render(program, state, moment)?,
        })
    }

    fn handle(
        program: String,
        state: storage::State,
        _: Moment,
        action: types::Action,
    ) -> Result<Outcome, types::Fault> {
        let (arguments, mut state) = read(&program, state)?;
        T::update(&arguments, &mut state, &Action::lift(action)?)?;
        Ok(Outcome {
            tree: draw::<T>(&arguments, &state)?,
            changes: vec![Change::new(SLOT, Operation::Put(state)).lower()],
        })
    }
}
