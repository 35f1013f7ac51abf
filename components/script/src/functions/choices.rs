//! Inputs with options. They return positions, so that the program gets the very objects it gave.

use diorama_sdk::tree::{Role, Value};
use monty_types::MontyObject;

use super::{Arguments, Returned};
use crate::pass::Pass;

fn option(value: &Value) -> Value {
    match value {
        Value::Int(_) | Value::Float(_) | Value::Bool(_) => value.clone(),
        other => other.to_string().into(),
    }
}

fn options(arguments: &Arguments) -> Result<Vec<Value>, String> {
    Ok(arguments
        .required("options")?
        .items()
        .iter()
        .map(option)
        .collect())
}

fn position(options: &[Value], chosen: &Value) -> Option<MontyObject> {
    options
        .iter()
        .position(|option| option == chosen)
        .map(|at| MontyObject::int(at as i64))
}

/// A menu or radio buttons.
pub fn one(role: Role, pass: &mut Pass, arguments: &Arguments) -> Returned {
    let options = options(arguments)?;
    let fit = |value: &Value| options.contains(value).then(|| value.clone());
    let (value, follows) = arguments.initial_value()?;
    let first = options
        .first()
        .filter(|_| arguments.flag("required") != Some(true));
    let value = fit(&option(&value)).or(first.cloned());
    let node = arguments
        .control(role)?
        .with_value(value)
        .with("options", options.clone());
    Ok(position(&options, &pass.input(node, follows, fit).value).unwrap_or_else(MontyObject::none))
}

pub fn several(pass: &mut Pass, arguments: &Arguments) -> Returned {
    let options = options(arguments)?;
    let fit = |chosen: &Value| {
        let chosen: Vec<_> = chosen
            .items()
            .iter()
            .chain([chosen].into_iter().filter(|it| it.as_text().is_some()))
            .map(option)
            .collect();
        Some(Value::List(
            options
                .iter()
                .filter(|it| chosen.contains(it))
                .cloned()
                .collect(),
        ))
    };
    let (value, follows) = arguments.initial_value()?;
    let node = arguments
        .control(Role::MultiSelect)?
        .with_value(fit(&value))
        .with("options", options.clone());
    let chosen = pass.input(node, follows, fit).value.items();
    Ok(MontyObject::list(
        chosen.iter().filter_map(|it| position(&options, it)),
    ))
}
