//! Pictures that the host computes: from a shader, or from a model.

use diorama_sdk::tree::{CanvasEvent, Node, Role, Value, typed};
use monty_types::MontyObject;

use super::drawing::within;
use super::{Arguments, Returned};
use crate::pass::Pass;
use crate::values::tidy;

pub fn shader(pass: &mut Pass, arguments: &Arguments) -> Returned {
    let source = arguments.required("source")?.to_string();
    let listens = source.contains("pointer");
    let node = Node::new(Role::Shader, "").with("source", source);
    draw(pass, arguments, node, listens)
}

pub fn frame(pass: &mut Pass, arguments: &Arguments) -> Returned {
    let model = match arguments.required("model")? {
        name @ (Value::None | Value::Text(_)) => name,
        given => file(&given).ok_or("`model` must be an ONNX file from `file`, or a name")?,
    };
    let mut node = Node::new(Role::Frame, "");
    // Without a value these would be left out, and be taken for inputs.
    node.properties.push(("model".to_owned(), model));
    for name in ["range", "feedback", "step", "restart"] {
        if arguments.has(name) {
            node.properties
                .push((name.to_owned(), arguments.optional(name)?));
        }
    }
    draw(pass, arguments, node, true)
}

/// Adds a node whose value is all the arguments that are not among its properties.
fn draw(pass: &mut Pass, arguments: &Arguments, mut node: Node, listens: bool) -> Returned {
    let width = within(arguments, "width", 400.0, 1.0..=2048.0)?;
    let height = within(arguments, "height", 300.0, 1.0..=2048.0)?;
    node = node.with("width", tidy(width)).with("height", tidy(height));
    let mut values = Vec::new();
    for argument in arguments.named() {
        let (name, value) = argument?;
        if name == "label" {
            node.label = value.to_string();
        } else if node.properties.iter().all(|(own, _)| own != name) {
            values.push((name, bound(name, value)?));
        }
    }
    let events = ["click", "drag", "release"].map(Value::from).to_vec();
    let node = node
        .with_value(Value::record(values))
        .with("events", listens.then_some(events));
    let (index, action) = pass.target(node);
    let moved = match action.and_then(|it| CanvasEvent::read(it.value.as_ref()?).ok()) {
        Some(CanvasEvent::Pointer(kind, [x, y])) => {
            Some([x / width, y / height, f64::from(kind != "release")])
        }
        _ => None,
    };
    let moved = moved.map(|it| Value::List(it.map(Value::Float).into()));
    let id = pass.page.node(index).id.clone();
    let pointer = pass.widget_state(&id, moved.as_ref());
    pass.page.node_mut(index).set("pointer", pointer);
    Ok(MontyObject::none())
}

/// A file's record without its text.
fn file(record: &Value) -> Option<Value> {
    let hash = record.get("hash")?.clone();
    Some(Value::record([
        ("name", record.field("name").clone()),
        ("hash", hash),
    ]))
}

/// A value as numbers, or as a file.
fn bound(name: &str, value: Value) -> Result<Value, String> {
    let refusal = |value: &Value| {
        format!(
            "`{name}` must be a number, a colour, a list of numbers or a file, not `{:.60}`",
            value.to_string()
        )
    };
    Ok(match value {
        Value::Bool(is_on) => Value::Int(is_on.into()),
        Value::Text(ref text) => {
            let hex = typed::color(text).map_err(|_| refusal(&value))?.to_string();
            let channel = |at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap_or_default();
            Value::List(
                [1, 3, 5]
                    .map(|at| Value::Float(f64::from(channel(at)) / 255.0))
                    .into(),
            )
        }
        Value::None => value,
        _ if value.as_number().is_some_and(f64::is_finite) => value,
        Value::List(items) => Value::List(
            items
                .into_iter()
                .map(|it| bound(name, it))
                .collect::<Result<_, _>>()?,
        ),
        _ => file(&value).ok_or_else(|| refusal(&value))?,
    })
}
