//! Timers, canvases and the shapes on them.

use diorama_sdk::tree::{CanvasEvent, Node, Role, Value, typed};
use monty_types::MontyObject;

use super::{Arguments, Returned};
use crate::pass::Pass;
use crate::values::{tidy, to_python};

/// Colours that the theme gives, so that a drawing suits both light and dark.
const THEME_COLORS: &[&str] = &["accent", "text", "muted", "wash", "surface"];

pub fn within(
    arguments: &Arguments,
    name: &str,
    default: f64,
    range: std::ops::RangeInclusive<f64>,
) -> Result<f64, String> {
    let number = arguments
        .number(name)?
        .and_then(|it| it.as_number())
        .unwrap_or(default);
    match range.contains(&number) {
        true => Ok(number),
        false => Err(format!(
            "`{name}` must be from {} to {}",
            range.start(),
            range.end()
        )),
    }
}

pub fn timer(pass: &mut Pass, arguments: &Arguments) -> Returned {
    let is_stopped = arguments.has("running") && arguments.flag("running") != Some(true);
    let node = Node::new(Role::Timer, arguments.text("label")?.to_string())
        .with(
            "seconds",
            within(arguments, "seconds", 1.0, 0.01..=86_400.0)?,
        )
        .with("disabled", is_stopped.then_some(true));
    let passed = pass.target(node).1.and_then(|action| action.value.as_ref());
    Ok(passed.map_or(MontyObject::int(0), to_python))
}

/// Returns the node's index, and the kind and the content of the event on it.
pub fn canvas(pass: &mut Pass, arguments: &Arguments) -> Returned {
    let node = Node::new(Role::Canvas, arguments.label("label")?)
        .with_value(Vec::new())
        .with("width", tidy(within(arguments, "width", 400.0, 1.0..=1e4)?))
        .with(
            "height",
            tidy(within(arguments, "height", 300.0, 1.0..=1e4)?),
        )
        .with(
            "background",
            color("background", arguments.optional("background")?)?,
        )
        .with("events", arguments.optional("_events")?);
    let (index, action) = pass.target(node);
    let (kind, event) =
        match action.and_then(|action| CanvasEvent::read(action.value.as_ref()?).ok()) {
            Some(CanvasEvent::Pointer(kind, point)) => (
                kind,
                MontyObject::tuple(point.map(|it| to_python(&tidy(it)))),
            ),
            Some(CanvasEvent::Key(key)) => ("key", MontyObject::string(key)),
            None => ("", MontyObject::none()),
        };
    Ok(MontyObject::tuple([
        MontyObject::int(index as i64),
        MontyObject::string(kind),
        event,
    ]))
}

fn color(name: &str, given: Value) -> Result<Value, String> {
    match given.as_text() {
        None if given == Value::None => Ok(given),
        Some(themed) if THEME_COLORS.contains(&themed) => Ok(given),
        _ => typed::color(&given.to_string())
            .map_err(|expected| format!("`{name}` must be {expected}, not `{given}`")),
    }
}

pub fn shape(kind: &str, pass: &mut Pass, arguments: &Arguments) -> Returned {
    let is_number = |value: &Value| value.as_number().is_some_and(f64::is_finite);
    let is_point = |point: &Value| matches!(point.items(), [x, y] if is_number(x) && is_number(y));
    let mut fields = vec![("shape", Value::from(kind))];
    for argument in arguments.named() {
        let (name, value) = argument?;
        fields.push(match name {
            "text" => (name, arguments.label(name)?.into()),
            _ if value == Value::None => continue,
            "fill" | "stroke" | "hover" => (name, color(name, value)?),
            "points" if !value.items().iter().all(is_point) => {
                return Err("`points` must be pairs of numbers".to_owned());
            }
            "points" | "align" | "bold" => (name, value),
            _ if is_number(&value) => (name, value),
            _ => return Err(format!("`{name}` must be a number, not `{value}`")),
        });
    }
    let needed: &[_] = match kind {
        "rect" => &["x", "y", "width", "height"],
        "circle" => &["x", "y", "radius"],
        "line" => &["x", "y", "x2", "y2"],
        "text" => &["x", "y", "text"],
        _ => &["points"],
    };
    if let Some(missing) = needed
        .iter()
        .find(|name| fields.iter().all(|(it, _)| it != *name))
    {
        return Err(format!("`{missing}` is missing"));
    }
    let canvas = arguments
        .objects("_canvas")
        .next()
        .and_then(|it| it.as_int())
        .unwrap_or_default() as usize;
    if canvas < pass.page.nodes().len()
        && let Value::List(shapes) = &mut pass.page.node_mut(canvas).value
    {
        shapes.push(Value::record(fields));
    }
    Ok(MontyObject::none())
}
