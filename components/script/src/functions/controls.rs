//! Buttons, and inputs for text, flags, dates, times, colours and files.

use diorama_sdk::tree::{Node, Role, Value};
use monty_types::MontyObject;

use super::{Arguments, Returned};
use crate::inputs;
use crate::pass::Pass;
use crate::values::to_python;

pub fn button(pass: &mut Pass, arguments: &Arguments) -> Returned {
    let node = arguments
        .control(Role::Button)?
        .with("primary", arguments.flag("primary"))
        .with("submits", arguments.flag("submits"));
    Ok(MontyObject::bool(pass.target(node).1.is_some()))
}

pub fn text(pass: &mut Pass, arguments: &Arguments) -> Returned {
    text_input(pass, arguments, None)
}

pub fn textarea(pass: &mut Pass, arguments: &Arguments) -> Returned {
    text_input(pass, arguments, Some(true))
}

fn text_input(pass: &mut Pass, arguments: &Arguments, multiline: Option<bool>) -> Returned {
    let (value, follows) = arguments.initial_value()?;
    let node = arguments
        .control(Role::TextInput)?
        .with_value(value.to_string())
        .with("multiline", multiline)
        .with("placeholder", arguments.text("placeholder")?);
    Ok(to_python(&pass.input(node, follows, as_text).value))
}

fn as_text(stored: &Value) -> Option<Value> {
    stored.as_text().map(Value::from)
}

pub fn password(pass: &mut Pass, arguments: &Arguments) -> Returned {
    let index = pass
        .page
        .add(arguments.control(Role::PasswordInput)?.with_value(""));
    let node = pass.page.node_mut(index);
    let secret = inputs::secret(pass.state, &node.id);
    node.set("filled", !secret.is_empty());
    Ok(MontyObject::string(secret))
}

/// A checkbox or a toggle.
pub fn flag(role: Role, pass: &mut Pass, arguments: &Arguments) -> Returned {
    let (value, follows) = arguments.initial();
    let node = arguments
        .control(role)?
        .with_value(value.is_some_and(|it| it.is_truthy()));
    let fit = |it: &Value| matches!(it, Value::Bool(_)).then(|| it.clone());
    Ok(to_python(&pass.input(node, follows, fit).value))
}

/// An input whose value is text of a fixed form. `part` finds that in what the program gave.
fn checked(
    role: Role,
    pass: &mut Pass,
    arguments: &Arguments,
    part: impl FnOnce(String) -> String,
) -> Result<Value, String> {
    let (value, follows) = arguments.initial_value()?;
    let read =
        Node::new(role, arguments.label("label")?).action(Some(&part(value.to_string()).into()));
    let node = arguments
        .control(role)?
        .with_value(read.map_err(|refusal| refusal.to_string())?.value);
    Ok(pass.input(node, follows, as_text).value.clone())
}

fn or_default(given: &str, default: &str) -> String {
    if given.is_empty() { default } else { given }.to_owned()
}

pub fn date(pass: &mut Pass, arguments: &Arguments) -> Returned {
    let today = arguments.required("_today")?.to_string();
    let day =
        |given: String| or_default(given.split([' ', 'T']).next().unwrap_or_default(), &today);
    Ok(to_python(&Value::tagged(
        "date",
        checked(Role::DateInput, pass, arguments, day)?,
    )))
}

pub fn time(pass: &mut Pass, arguments: &Arguments) -> Returned {
    let clock = |given: String| {
        or_default(
            given
                .split_once(' ')
                .filter(|(day, _)| day.contains('-'))
                .map_or(&given, |(_, time)| time),
            "12:00",
        )
    };
    Ok(to_python(&Value::tagged(
        "time",
        checked(Role::TimeInput, pass, arguments, clock)?,
    )))
}

pub fn color(pass: &mut Pass, arguments: &Arguments) -> Returned {
    Ok(to_python(&checked(
        Role::ColorInput,
        pass,
        arguments,
        |given| or_default(&given, "#4f46e5"),
    )?))
}

/// The tree holds only the file's name.
pub fn file(pass: &mut Pass, arguments: &Arguments) -> Returned {
    let types = arguments.optional("types")?;
    let endings = types
        .walk()
        .filter_map(Value::as_text)
        .map(|it| it.trim_start_matches(['*', '.']).to_lowercase().into());
    let mut endings: Vec<Value> = endings.collect();
    endings.reverse();
    let node = arguments
        .control(Role::FileInput)?
        .with("types", (!endings.is_empty()).then_some(endings));
    let node = pass.input(node, false, |it| it.get("hash").map(|_| it.clone()));
    let file = std::mem::take(&mut node.value);
    node.value = file.field("name").clone();
    Ok(to_python(&file))
}
