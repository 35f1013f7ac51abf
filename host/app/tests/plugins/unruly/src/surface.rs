//! A counter, unless the argument `how` says otherwise.

use diorama_sdk::surface::{Guest, Moment, Outcome, Variable};
use diorama_sdk::tree::{Action, Fault, Node, Role, Value};
use diorama_sdk::widget::Widget;
use diorama_sdk::{storage, types};

use crate::Unruly;

struct Counter;

impl Widget for Counter {
    const PARAMETERS: &str = "how=\"well\"";
    const SUMMARY: &str = "Counts ferries in the harbour.";

    fn view(arguments: &Value, state: &Value) -> Result<(Vec<Node>, Value), Fault> {
        let count = Value::Int(state.as_number().unwrap_or(0.0) as i64);
        let card = |at: usize| Node::new(Role::Card, "").with_id(at.to_string());
        let mut nodes = vec![
            Node::new(Role::Metric, "Ferries")
                .with_id("count")
                .with_value(count.clone()),
            Node::new(Role::Button, "More").with_id("more"),
            Node::new(Role::Button, "Break").with_id("break"),
        ];
        match arguments.field("how").to_string().as_str() {
            "sturdy" => nodes.truncate(2),
            "huge" => nodes.extend((0..200_000).map(card)),
            "deep" => {
                nodes.push((1..100).fold(card(0), |inner, at| card(at).with_children([inner])))
            }
            "read" => {
                let read = std::fs::read_to_string(arguments.field("path").to_string());
                nodes.push(
                    Node::new(Role::Text, "Read")
                        .with_id("read")
                        .with_value(read.unwrap_or("nothing".into())),
                );
            }
            how => drop(<Unruly as crate::Guest>::misbehave(how.to_owned())),
        }
        Ok((nodes, count))
    }

    fn update(_: &Value, state: &mut Value, action: &Action) -> Result<(), Fault> {
        *state = Value::Int(state.as_number().unwrap_or(0.0) as i64 + 1);
        if action.target.0 == "break" {
            Err(Fault::new("it broke"))
        } else {
            Ok(())
        }
    }
}

impl Guest for Unruly {
    fn describe() -> Vec<types::Function> {
        Counter::describe()
    }

    fn render(
        program: String,
        state: storage::State,
        moment: Moment,
    ) -> Result<types::Tree, types::Fault> {
        let is_cyclic = program.contains("cyclic");
        let mut tree = Counter::render(program, state, moment)?;
        if is_cyclic {
            (tree[1].parent, tree[2].parent) = (2, 1);
        }
        Ok(tree)
    }

    fn variables(
        program: String,
        state: storage::State,
        moment: Moment,
    ) -> Result<Vec<Variable>, types::Fault> {
        Counter::variables(program, state, moment)
    }

    fn adopt(
        program: String,
        state: storage::State,
        moment: Moment,
    ) -> Result<Outcome, types::Fault> {
        Counter::adopt(program, state, moment)
    }

    fn handle(
        program: String,
        state: storage::State,
        moment: Moment,
        action: types::Action,
    ) -> Result<Outcome, types::Fault> {
        Counter::handle(program, state, moment, action)
    }
}
