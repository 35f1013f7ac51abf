//! Draws another plugin inside the program. Its state is stored like the value of an input.

use diorama_sdk::surface::widgets;
use diorama_sdk::tree::{Action, Fault, Node, NodeId, Value};
use diorama_sdk::wire::Wire;

use super::{Arguments, Returned};
use crate::pass::Pass;
use crate::values::to_python;

const ROLE: &str = "widget";

pub fn widget(pass: &mut Pass, arguments: &Arguments) -> Returned {
    let name = arguments.label("name")?;
    let mut given = arguments.named().collect::<Result<Vec<_>, _>>()?;
    given.retain(|(key, _)| *key != "name");
    let given = Value::record(given);
    // With a label, it keeps its state when another of its kind is put before it.
    let label = given
        .get("label")
        .map_or(name.clone(), |label| format!("{name}:{label}"));
    let index = pass.page.add(Node {
        role_name: ROLE.to_owned(),
        label,
        ..Node::default()
    });
    let id = pass.page.node(index).id.clone();
    let start = format!("{id}>");
    let action = pass.action_within(&start).map(|(target, value)| {
        Action {
            target: NodeId(target),
            value,
        }
        .lower()
    });
    let kept = pass.widget_state(&id, None).unwrap_or_default();
    let drawn = widgets::draw(&name, &given.lower(), &kept.lower(), action.as_ref());
    let drawn = drawn
        .map_err(Fault::from)
        .and_then(|it| Ok((Node::lift(it.tree)?, Value::lift(it.kept)?)));
    let (tree, kept) = match drawn {
        Ok(drawn) => drawn,
        Err(fault) if action.is_some() => return Err(pass.fail_action(fault)),
        Err(fault) => return Err(pass.widget_fault.insert(fault.message).clone()),
    };
    if action.is_some() {
        pass.widget_state(&id, Some(&kept));
    }
    let returned = to_python(&tree.value);
    let node = pass.page.node_mut(index);
    (node.label, node.value) = (name, tree.value);
    let mut pending: Vec<_> = tree
        .children
        .into_iter()
        .rev()
        .map(|child| (index, child))
        .collect();
    while let Some((parent, mut node)) = pending.pop() {
        let children = std::mem::take(&mut node.children);
        node.id.0.insert_str(0, &start);
        let at = pass.page.add_foreign(parent, node);
        pending.extend(children.into_iter().rev().map(|child| (at, child)));
    }
    Ok(returned)
}
