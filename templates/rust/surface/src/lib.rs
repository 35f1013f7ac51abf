//! A counter. A program shows it with `widget("NAME", label="Count", step=1)`.

use diorama_sdk::surface::export_surface;
use diorama_sdk::tree::{Action, Fault, Node, Role, Value};
use diorama_sdk::widget::Widget;

struct Counter;

impl Widget for Counter {
    const PARAMETERS: &str = r#"label="Count", step=1"#;
    const SUMMARY: &str = "A number with a button that adds to it. Returns the number.";

    fn view(arguments: &Value, state: &Value) -> Result<(Vec<Node>, Value), Fault> {
        let label = arguments.field("label").as_text().unwrap_or("Count");
        let count = Value::Int(whole_number(state, 0)?);
        let nodes = vec![
            Node::new(Role::Metric, label)
                .with_id("count")
                .with_value(count.clone()),
            Node::new(Role::Button, "Add").with_id("add"),
        ];
        Ok((nodes, count))
    }

    fn update(arguments: &Value, state: &mut Value, action: &Action) -> Result<(), Fault> {
        if action.target.0 == "add" {
            let step = whole_number(arguments.field("step"), 1)?;
            *state = Value::Int(whole_number(state, 0)?.saturating_add(step));
        }
        Ok(())
    }
}

fn whole_number(value: &Value, default: i64) -> Result<i64, Fault> {
    match value {
        Value::None => Ok(default),
        Value::Int(number) => Ok(*number),
        other => Err(Fault::new(format!("`{other}` is not a whole number"))),
    }
}

export_surface!(Counter);
