//! Inputs for numbers.

use diorama_sdk::tree::{Node, Role, Value};
use monty_types::MontyObject;

use super::{Arguments, Returned};
use crate::pass::Pass;
use crate::values::{tidy, to_python};

/// Steps that a slider over real numbers has at least.
const SLIDER_STEPS: f64 = 100.0;

pub fn number(pass: &mut Pass, arguments: &Arguments) -> Returned {
    let value = arguments.number("value")?.unwrap_or(Value::Int(0));
    let node = arguments
        .control(Role::NumberInput)?
        .with("min", arguments.number("min")?.unwrap_or_default())
        .with("max", arguments.number("max")?.unwrap_or_default())
        .with("step", arguments.number("step")?.unwrap_or_default());
    let is_real = matches!(value, Value::Float(_));
    numeric(pass, arguments, node, value, is_real)
}

pub fn slider(pass: &mut Pass, arguments: &Arguments) -> Returned {
    let value = arguments.number("value")?;
    let (node, is_real) = track(Role::Slider, arguments, value.as_slice())?;
    let value = value.unwrap_or_else(|| node.property("min").clone());
    numeric(pass, arguments, node, value, is_real)
}

pub fn range_slider(pass: &mut Pass, arguments: &Arguments) -> Returned {
    let (value, follows) = arguments.initial_value()?;
    let (node, is_real) = track(Role::RangeSlider, arguments, value.items())?;
    let within = bounds(&node)?;
    let fit = |range: &Value| match range.items() {
        [low, high] if low.as_number() <= high.as_number() => {
            Some(Value::List(vec![within(low)?, within(high)?]))
        }
        _ => None,
    };
    let value = match value {
        Value::None => vec![node.property("min").clone(), node.property("max").clone()].into(),
        given => fit(&given).ok_or("`value` must be two numbers, the lower first")?,
    };
    let range = pass
        .input(node.with_value(value), follows, fit)
        .value
        .items();
    Ok(MontyObject::tuple(
        range.iter().map(|end| returned(end, is_real)),
    ))
}

pub fn rating(pass: &mut Pass, arguments: &Arguments) -> Returned {
    let max = arguments.number("max")?.unwrap_or(Value::Int(5));
    if !matches!(max, Value::Int(1..=10)) {
        return Err("`max` must be a whole number from 1 to 10".to_owned());
    }
    let node = arguments
        .control(Role::Rating)?
        .with("min", Value::Int(0))
        .with("max", max);
    numeric(
        pass,
        arguments,
        node,
        arguments.number("value")?.unwrap_or(Value::Int(0)),
        false,
    )
}

/// A slider without its value, and whether it moves in real numbers.
fn track(role: Role, arguments: &Arguments, values: &[Value]) -> Result<(Node, bool), String> {
    let min = arguments.number("min")?.unwrap_or(Value::Int(0));
    let max = arguments.number("max")?.unwrap_or(Value::Int(100));
    let step = arguments
        .number("step")?
        .filter(|step| step.as_number() > Some(0.0));
    let is_real = [&min, &max]
        .into_iter()
        .chain(values)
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
    let node = arguments
        .control(role)?
        .with("min", min)
        .with("max", max)
        .with("step", step);
    Ok((node, is_real))
}

/// A function that moves a number to within a node's `min` and `max`.
fn bounds(node: &Node) -> Result<impl Fn(&Value) -> Option<Value> + use<>, String> {
    let (min, max) = (node.property("min").clone(), node.property("max").clone());
    if min
        .as_number()
        .zip(max.as_number())
        .is_some_and(|(min, max)| min > max)
    {
        return Err(format!("`min` ({min}) is above `max` ({max})"));
    }
    Ok(move |value: &Value| {
        let number = value.as_number()?;
        let fitted = match (min.as_number(), max.as_number()) {
            (Some(least), _) if number < least => &min,
            (_, Some(most)) if number > most => &max,
            _ => value,
        };
        Some(fitted.clone())
    })
}

fn numeric(
    pass: &mut Pass,
    arguments: &Arguments,
    node: Node,
    value: Value,
    is_real: bool,
) -> Returned {
    let fit = bounds(&node)?;
    let value = value
        .as_number()
        .filter(|_| is_real)
        .and_then(|it| tidy(it).as_number())
        .map_or(value, Value::Float);
    let node = node.with_value(fit(&value).unwrap_or(value));
    Ok(returned(
        &pass.input(node, arguments.initial().1, fit).value,
        is_real,
    ))
}

fn returned(number: &Value, is_real: bool) -> MontyObject {
    match number {
        Value::Int(whole) if is_real => MontyObject::float(*whole as f64),
        other => to_python(other),
    }
}
