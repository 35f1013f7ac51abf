//! Inputs and buttons.

use diorama_sdk::tree::{Node, Role, Value};
use monty_types::MontyObject;

use super::{Arguments, Returned};
use crate::pass::Pass;
use crate::values::{tidy, to_python, to_shown};

/// Steps that a slider over real numbers has at least.
const SLIDER_STEPS: f64 = 100.0;

pub fn button(pass: &mut Pass, arguments: &Arguments) -> Returned {
    Ok(MontyObject::bool(pass.button(Node::new(
        Role::Button,
        arguments.label("label")?,
    ))))
}

pub fn number(pass: &mut Pass, arguments: &Arguments) -> Returned {
    let value = arguments.number("value")?.unwrap_or(Value::Int(0));
    let node = Node::new(Role::NumberInput, arguments.label("label")?)
        .with("min", arguments.number("min")?.unwrap_or_default())
        .with("max", arguments.number("max")?.unwrap_or_default())
        .with("step", arguments.number("step")?.unwrap_or_default());
    let is_real = matches!(value, Value::Float(_));
    numeric(pass, arguments, node, value, is_real)
}

pub fn slider(pass: &mut Pass, arguments: &Arguments) -> Returned {
    let min = arguments.number("min")?.unwrap_or(Value::Int(0));
    let max = arguments.number("max")?.unwrap_or(Value::Int(100));
    let value = arguments.number("value")?.unwrap_or(min.clone());
    let step = arguments
        .number("step")?
        .filter(|step| step.as_number() > Some(0.0));
    let is_real = [&min, &max, &value]
        .into_iter()
        .chain(&step)
        .any(|number| matches!(number, Value::Float(_)));
    let span = max
        .as_number()
        .zip(min.as_number())
        .map_or(0.0, |(max, min)| max - min);
    let step = match (is_real, step) {
        (true, Some(step)) => Value::Float(step.as_number().unwrap_or(1.0)),
        (true, None) if span > 0.0 => {
            Value::Float(10_f64.powf((span / SLIDER_STEPS).log10().floor()))
        }
        (_, step) => step.unwrap_or(Value::Int(1)),
    };
    let node = Node::new(Role::Slider, arguments.label("label")?)
        .with("min", min)
        .with("max", max)
        .with("step", step);
    numeric(pass, arguments, node, value, is_real)
}

fn numeric(
    pass: &mut Pass,
    arguments: &Arguments,
    node: Node,
    value: Value,
    is_real: bool,
) -> Returned {
    let (min, max) = (node.property("min").clone(), node.property("max").clone());
    if min
        .as_number()
        .zip(max.as_number())
        .is_some_and(|(min, max)| min > max)
    {
        return Err(format!("`min` ({min}) is above `max` ({max})"));
    }
    let fit = |value: &Value| {
        let number = value.as_number()?;
        let fitted = match (min.as_number(), max.as_number()) {
            (Some(least), _) if number < least => &min,
            (_, Some(most)) if number > most => &max,
            _ => value,
        };
        Some(fitted.clone())
    };
    let value = value
        .as_number()
        .filter(|_| is_real)
        .and_then(|it| tidy(it).as_number())
        .map_or(value, Value::Float);
    let node = node.with_value(fit(&value).unwrap_or(value));
    Ok(match pass.input(node, arguments.initial().1, fit) {
        Value::Int(whole) if is_real => MontyObject::float(whole as f64),
        value => to_python(&value),
    })
}

pub fn text(pass: &mut Pass, arguments: &Arguments) -> Returned {
    text_input(pass, arguments, Value::None)
}

pub fn textarea(pass: &mut Pass, arguments: &Arguments) -> Returned {
    text_input(pass, arguments, Value::Bool(true))
}

fn text_input(pass: &mut Pass, arguments: &Arguments, multiline: Value) -> Returned {
    let (value, follows) = initial(arguments)?;
    let node = Node::new(Role::TextInput, arguments.label("label")?)
        .with_value(value.to_string())
        .with("multiline", multiline);
    Ok(to_python(
        &pass.input(node, follows, |it| it.as_text().map(Value::from)),
    ))
}

pub fn checkbox(pass: &mut Pass, arguments: &Arguments) -> Returned {
    let (value, follows) = arguments.initial();
    let node = Node::new(Role::Checkbox, arguments.label("label")?)
        .with_value(Value::Bool(value.is_some_and(|it| it.is_truthy())));
    let fit = |it: &Value| matches!(it, Value::Bool(_)).then(|| it.clone());
    Ok(to_python(&pass.input(node, follows, fit)))
}

/// Returns the position of the option, so that the program gets the very object that it gave.
pub fn select(pass: &mut Pass, arguments: &Arguments) -> Returned {
    let option = |value: &Value| match value {
        Value::Int(_) | Value::Float(_) | Value::Bool(_) => value.clone(),
        other => other.to_string().into(),
    };
    let options: Vec<_> = arguments
        .required("options")?
        .items()
        .iter()
        .map(option)
        .collect();
    let fit = |value: &Value| options.contains(value).then(|| value.clone());
    let (value, follows) = initial(arguments)?;
    let value = fit(&option(&value))
        .or(options.first().cloned())
        .unwrap_or_default();
    let node = Node::new(Role::Select, arguments.label("label")?)
        .with_value(value)
        .with("options", options.clone());
    let chosen = pass.input(node, follows, fit);
    let position = options.iter().position(|option| *option == chosen);
    Ok(position.map_or(MontyObject::none(), |at| MontyObject::int(at as i64)))
}

pub fn date(pass: &mut Pass, arguments: &Arguments) -> Returned {
    let (value, follows) = initial(arguments)?;
    let value = match value.to_string().split([' ', 'T']).next() {
        None | Some("") => arguments.required("_today")?.to_string(),
        Some(day) => day.to_owned(),
    };
    let node = Node::new(Role::DateInput, arguments.label("label")?);
    let checked = node
        .action(Some(&value.into()))
        .map_err(|refusal| refusal.to_string())?;
    let node = node.with_value(checked.value.unwrap_or_default());
    let chosen = pass.input(node, follows, |it| it.as_text().map(Value::from));
    Ok(to_python(&Value::tagged("date", chosen)))
}

fn initial(arguments: &Arguments) -> Result<(Value, bool), String> {
    let (object, follows) = arguments.initial();
    Ok((object.map_or(Ok(Value::None), to_shown)?, follows))
}
