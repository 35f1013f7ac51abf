//! Pages and dialogs. All of them run, so that their variables exist, and only the open ones show.

use diorama_sdk::tree::{Change, Fault, Node, Operation, Role, Value};

use crate::stored::Stored;

/// The names that `go` led to, the latest last. The first page lies under them.
const NAME: &str = "page/";

/// A call of `go` with its name, or of `back`.
pub type Step = Option<String>;

pub fn trail(state: &Stored) -> Vec<String> {
    let names = state.single(NAME).map_or(&[][..], Value::items);
    names.iter().map(Value::to_string).collect()
}

pub fn store(trail: Vec<String>) -> Change {
    match trail.is_empty() {
        true => Change::new(NAME, Operation::Clear),
        false => Change::new(
            NAME,
            Operation::Put(Value::List(trail.into_iter().map(Value::from).collect())),
        ),
    }
}

fn is_place(node: &Node) -> bool {
    node.is(Role::Page) || (node.is(Role::Dialog) && *node.property("open") == Value::None)
}

/// Where `steps` lead from `trail`. Going to a place on the trail goes back to it.
pub fn follow(tree: &Node, mut trail: Vec<String>, steps: Vec<Step>) -> Result<Vec<String>, Fault> {
    let places: Vec<_> = tree.walk().filter(|it| is_place(it)).collect();
    let home = places
        .iter()
        .find(|it| it.is(Role::Page))
        .map(|it| &it.label);
    let is_dialog = |name: &String| {
        places
            .iter()
            .any(|it| it.label == *name && it.is(Role::Dialog))
    };
    for step in steps {
        match step {
            None => drop(trail.pop()),
            Some(name) if Some(&name) == home => trail.clear(),
            Some(name) if places.iter().all(|it| it.label != name) => {
                let names: Vec<_> = places.iter().map(|it| it.label.as_str()).collect();
                return Err(Fault::new(format!(
                    "there is no page or dialog `{name}`; there are [{}]",
                    names.join(", ")
                )));
            }
            Some(name) => {
                trail.truncate(
                    trail
                        .iter()
                        .position(|it| *it == name)
                        .unwrap_or(trail.len()),
                );
                trail.retain(|it| !is_dialog(it));
                trail.push(name);
            }
        }
    }
    Ok(trail)
}

/// Marks each page and dialog as open or not, and empties the closed ones.
pub fn show(tree: &mut Node, trail: &[String]) {
    let pages: Vec<_> = tree
        .walk()
        .filter(|it| it.is(Role::Page))
        .map(|it| it.label.clone())
        .collect();
    let page = trail
        .iter()
        .rfind(|name| pages.contains(name))
        .or(pages.first());
    tree.visit(&mut |node| {
        if is_place(node) {
            let open = if node.is(Role::Page) {
                page
            } else {
                trail.last()
            };
            node.set("open", open == Some(&node.label));
        }
        if (node.is(Role::Page) || node.is(Role::Dialog)) && !node.property("open").is_true() {
            node.children.clear();
        }
    });
}
