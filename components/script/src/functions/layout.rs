//! Groups, pages and style. A group returns the indices of the nodes that `with` may enter.

use diorama_sdk::tree::{Node, Role, Value, style};
use monty_types::MontyObject;

use super::{Arguments, Returned};
use crate::pass::Pass;

const MAX_COLUMNS: usize = 12;

pub fn tabs(pass: &mut Pass, arguments: &Arguments) -> Returned {
    let labels = arguments.required("labels")?;
    if labels.items().is_empty() {
        return Err("`labels` must be a list of at least one label".to_owned());
    }
    let tabs = labels
        .items()
        .iter()
        .map(|label| Node::new(Role::Tab, label.to_string()));
    Ok(group(pass, Role::Tabs, tabs))
}

pub fn columns(pass: &mut Pass, arguments: &Arguments) -> Returned {
    let given = arguments.required("n")?;
    let count = match &given {
        Value::Int(count) => usize::try_from(*count).unwrap_or(0),
        list => list.items().len(),
    };
    if !(1..=MAX_COLUMNS).contains(&count) {
        return Err(format!(
            "`n` must be a whole number from 1 to {MAX_COLUMNS}"
        ));
    }
    let share = |at: usize| given.items().get(at)?.as_number().filter(|it| *it > 0.0);
    Ok(group(
        pass,
        Role::Columns,
        (0..count).map(|at| Node::new(Role::Column, "").with("share", share(at))),
    ))
}

fn titled(role: Role, arguments: &Arguments) -> Result<Node, String> {
    Ok(Node::new(role, arguments.text("title")?.to_string()))
}

fn container(pass: &mut Pass, node: Node) -> Returned {
    Ok(MontyObject::int(pass.page.add(node) as i64))
}

pub fn card(pass: &mut Pass, arguments: &Arguments) -> Returned {
    container(pass, titled(Role::Card, arguments)?)
}

pub fn sidebar(pass: &mut Pass, arguments: &Arguments) -> Returned {
    container(pass, titled(Role::Sidebar, arguments)?)
}

pub fn expander(pass: &mut Pass, arguments: &Arguments) -> Returned {
    container(
        pass,
        titled(Role::Expander, arguments)?.with("open", arguments.flag("open")),
    )
}

pub fn form(pass: &mut Pass, arguments: &Arguments) -> Returned {
    container(
        pass,
        titled(Role::Form, arguments)?.with("clear", arguments.flag("clear").unwrap_or(true)),
    )
}

pub fn grid(pass: &mut Pass, arguments: &Arguments) -> Returned {
    match arguments.number("columns")?.unwrap_or(Value::Int(3)) {
        across @ Value::Int(1..) => {
            container(pass, Node::new(Role::Grid, "").with("across", across))
        }
        _ => Err("`columns` must be a whole number from 1".to_owned()),
    }
}

/// One that the program holds open cannot be closed by the user, and is `disabled` for that action.
pub fn dialog(pass: &mut Pass, arguments: &Arguments) -> Returned {
    let held = arguments
        .has("open")
        .then(|| arguments.flag("open") == Some(true));
    let open = held.or(pass.shown.is_recording().then_some(true));
    container(
        pass,
        titled(Role::Dialog, arguments)?
            .with("open", open)
            .with("disabled", held.map(|_| true)),
    )
}

pub fn page(pass: &mut Pass, arguments: &Arguments) -> Returned {
    let node = Node::new(Role::Page, arguments.label("name")?);
    if let Some(before) = pass.page.inside(Role::Page) {
        pass.page.leave(before);
    }
    let index = pass.page.add(node);
    pass.page.enter(index);
    Ok(MontyObject::int(index as i64))
}

pub fn go(pass: &mut Pass, arguments: &Arguments) -> Returned {
    pass.navigate(Some(arguments.label("name")?));
    Ok(MontyObject::none())
}

pub fn back(pass: &mut Pass, _: &Arguments) -> Returned {
    pass.navigate(None);
    Ok(MontyObject::none())
}

pub fn style(pass: &mut Pass, arguments: &Arguments) -> Returned {
    let world = pass.page.node_mut(0);
    let mut settings = world.property("style").clone();
    for argument in arguments.named() {
        if let (setting, typed @ (Value::Text(_) | Value::Int(_))) = argument? {
            settings.set_field(setting, style::read(setting, &typed.to_string())?);
        }
    }
    world.set("style", settings);
    Ok(MontyObject::none())
}

fn group(pass: &mut Pass, role: Role, members: impl Iterator<Item = Node>) -> MontyObject {
    let parent = pass.page.add(Node::new(role, ""));
    MontyObject::list(members.map(|node| MontyObject::int(pass.page.add_to(parent, node) as i64)))
}
