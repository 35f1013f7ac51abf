//! Text, pictures, metrics and progress bars.

use diorama_sdk::tree::{Node, Role, Value, typed};
use monty_types::MontyObject;

use super::tables::table_node;
use super::{Arguments, Returned};
use crate::pass::Pass;
use crate::values::{tidy, tidy_text};

pub fn add(pass: &mut Pass, node: Node) -> Returned {
    pass.page.add(node);
    Ok(MontyObject::none())
}

pub fn title(pass: &mut Pass, arguments: &Arguments) -> Returned {
    let text = arguments.label("text")?;
    let page = pass.page.inside(Role::Page).unwrap_or(0);
    let is_title = |(_, node): &(usize, Node)| {
        node.is(Role::Heading) && *node.property("level") == Value::Int(1)
    };
    let is_first = !pass.page.nodes()[page..].iter().any(is_title);
    let world = pass.page.node_mut(0);
    if world.label.is_empty() {
        world.label = text.clone();
    }
    let level = Value::Int(if is_first { 1 } else { 2 });
    add(pass, Node::new(Role::Heading, text).with("level", level))
}

pub fn heading(pass: &mut Pass, arguments: &Arguments) -> Returned {
    add(
        pass,
        Node::new(Role::Heading, arguments.label("text")?).with("level", Value::Int(2)),
    )
}

pub fn show(pass: &mut Pass, arguments: &Arguments) -> Returned {
    let values = arguments.all("*values")?;
    if let [rows @ Value::List(items)] = &values[..]
        && matches!(items.first(), Some(Value::Map(_)))
    {
        return add(pass, table_node(String::new(), rows.clone(), &[])?);
    }
    let parts: Vec<_> = values.iter().map(Value::to_string).collect();
    let text = parts.join(arguments.optional("sep")?.as_text().unwrap_or(" "));
    add(pass, Node::new(Role::Text, "").with_value(tidy_text(&text)))
}

pub fn caption(pass: &mut Pass, arguments: &Arguments) -> Returned {
    add(
        pass,
        Node::new(Role::Text, "")
            .with_value(arguments.label("text")?)
            .with("caption", true),
    )
}

pub fn markdown(pass: &mut Pass, arguments: &Arguments) -> Returned {
    add(
        pass,
        Node::new(Role::Markdown, "").with_value(dedent(&arguments.label("text")?)),
    )
}

pub fn code(pass: &mut Pass, arguments: &Arguments) -> Returned {
    let node =
        Node::new(Role::Code, "").with_value(dedent(&arguments.required("text")?.to_string()));
    add(pass, node.with("language", arguments.text("language")?))
}

/// Text in triple quotes is indented with the program around it, and starts on the next line.
fn dedent(text: &str) -> String {
    let Some(text) = text.strip_prefix('\n') else {
        return text.to_owned();
    };
    let indent = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let margin = text
        .lines()
        .filter(|line| !line.trim().is_empty())
        .map(indent)
        .min()
        .unwrap_or(0);
    let lines: Vec<_> = text
        .trim_end()
        .lines()
        .map(|line| line.get(margin..).unwrap_or_default())
        .collect();
    lines.join("\n")
}

pub fn image(pass: &mut Pass, arguments: &Arguments) -> Returned {
    let node = Node::new(Role::Image, arguments.text("caption")?.to_string())
        .with("width", arguments.number("width")?);
    let node = match arguments.required("source")? {
        file if file.get("hash").is_some() => node.with_value(file.field("name").clone()).with("file", file.field("hash").clone()),
        Value::Text(svg) if svg.contains("<svg") => node.with("svg", svg),
        Value::None => node,
        _ => return Err("`source` must be a file or the text of an SVG; a world cannot reach paths or the network".to_owned()),
    };
    add(pass, node)
}

/// A badge or an alert.
pub fn notice(role: Role, pass: &mut Pass, arguments: &Arguments) -> Returned {
    let kind = match arguments.optional("kind")?.to_string().as_str() {
        "" => Value::None,
        kind @ ("info" | "success" | "warning" | "error") => kind.into(),
        color => typed::color(color).map_err(|expected| {
            format!("`kind` must be info, success, warning, error or {expected}")
        })?,
    };
    add(
        pass,
        Node::new(role, "")
            .with_value(arguments.label("text")?)
            .with("kind", kind),
    )
}

pub fn metric(pass: &mut Pass, arguments: &Arguments) -> Returned {
    let value = match arguments.required("value")? {
        value @ (Value::None | Value::Bool(_) | Value::Int(_) | Value::Float(_)) => value,
        other => tidy_text(&other.to_string()).into(),
    };
    if matches!(arguments.optional("unit")?, Value::Int(_) | Value::Float(_)) {
        return Err("`unit` must be text; the number goes second".into());
    }
    let node = Node::new(Role::Metric, arguments.label("label")?).with_value(value);
    let node = node
        .with("unit", arguments.optional("unit")?)
        .with("text", arguments.optional("_text")?);
    let node = node
        .with("change", arguments.optional("change")?)
        .with("change_text", arguments.optional("_change_text")?);
    add(
        pass,
        node.with("lower_is_better", arguments.flag("lower_is_better"))
            .with("working", arguments.optional("_working")?),
    )
}

pub fn progress(pass: &mut Pass, arguments: &Arguments) -> Returned {
    let number = |name| Ok::<_, String>(arguments.number(name)?.and_then(|it| it.as_number()));
    let (label, part) = match number("fraction")? {
        Some(part) => (arguments.label("label")?, part),
        None => (
            String::new(),
            number("label")
                .ok()
                .flatten()
                .ok_or("`fraction` is missing")?,
        ),
    };
    let total = number("total")?.unwrap_or(1.0);
    let fraction = if total == 0.0 { 0.0 } else { part / total };
    add(
        pass,
        Node::new(Role::Progress, label).with_value(tidy(fraction.clamp(0.0, 1.0))),
    )
}
