//! Tabs, columns and cards. Each returns the indices of the nodes that `with` may enter.

use diorama_sdk::tree::{Node, Role, Value};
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
    let count = match arguments.required("n")? {
        Value::Int(count) => usize::try_from(count).unwrap_or(0),
        list => list.items().len(),
    };
    if !(1..=MAX_COLUMNS).contains(&count) {
        return Err(format!(
            "`n` must be a whole number from 1 to {MAX_COLUMNS}"
        ));
    }
    Ok(group(
        pass,
        Role::Columns,
        (0..count).map(|_| Node::new(Role::Column, "")),
    ))
}

pub fn card(pass: &mut Pass, arguments: &Arguments) -> Returned {
    let index = pass.page.add(Node::new(
        Role::Card,
        arguments.optional("title")?.to_string(),
    ));
    Ok(MontyObject::int(index as i64))
}

fn group(pass: &mut Pass, role: Role, members: impl Iterator<Item = Node>) -> MontyObject {
    let parent = pass.page.add(Node::new(role, ""));
    MontyObject::list(members.map(|node| MontyObject::int(pass.page.add_to(parent, node) as i64)))
}
