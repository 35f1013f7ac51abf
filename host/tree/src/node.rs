//! The semantic tree: the one description of an interface.

use std::collections::HashSet;
use std::fmt;
use std::sync::Arc;

use serde_json::Value as Json;

use crate::{Fault, Role, Row, Value};

/// Rows of a table, or points of a series, that [`Node::to_json`] prints.
pub(crate) const JSON_PAGE: usize = 500;

/// Names a node within its tree.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct NodeId(pub String);

impl fmt::Display for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// An element of an interface, with all that is inside it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    pub id: NodeId,
    /// An open name: see [`Node::role`].
    pub role_name: String,
    pub label: String,
    pub value: Value,
    pub properties: Vec<(String, Value)>,
    pub children: Vec<Node>,
    pub content: Content,
}

/// What the host attaches to a node, because it is too large to pass through a plugin.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Content {
    #[default]
    None,
    /// All the rows that a table shows, in their order.
    Rows(Arc<[Row]>),
    /// The file that an image shows, or a world's logo.
    File(Arc<[u8]>),
    /// What a frame's model is given, by the name of the input; and the model, under no name.
    Files(Vec<(String, Arc<[u8]>)>),
}

impl Node {
    /// The deepest nesting of nodes that the host draws.
    pub const MAX_DEPTH: usize = 48;

    /// The most nodes in a tree. The rows of a table are values, and do not count.
    pub const MAX_NODES: usize = 100_000;

    pub fn new(role: Role, label: impl Into<String>) -> Self {
        Self {
            role_name: role.name().to_owned(),
            label: label.into(),
            ..Self::default()
        }
    }

    /// An error node that shows `fault`.
    pub fn error(fault: &Fault) -> Self {
        let node = Self::new(Role::Error, "").with_value(fault.message.as_str());
        match fault.line {
            Some(line) => node.with("line", Value::Int(line.into())),
            None => node,
        }
    }

    /// The tree of a world that could not be drawn at all.
    pub fn failed_world(fault: &Fault) -> Self {
        let error = Self::error(fault).with_id("error");
        Self {
            children: vec![error],
            ..Self::new(Role::World, "").with_id("world")
        }
    }

    pub fn with_id(mut self, id: impl Into<String>) -> Self {
        self.id = NodeId(id.into());
        self
    }

    pub fn with_value(mut self, value: impl Into<Value>) -> Self {
        self.value = value.into();
        self
    }

    pub fn with_children(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    /// Adds a property, unless its value is [`Value::None`].
    pub fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        let value = value.into();
        if value != Value::None {
            self.properties.push((name.to_owned(), value));
        }
        self
    }

    /// Replaces or adds a property.
    pub fn set(&mut self, name: &str, value: impl Into<Value>) {
        self.properties.retain(|(key, _)| key != name);
        *self = std::mem::take(self).with(name, value);
    }

    /// What people would call the node.
    pub fn name(&self) -> &str {
        match self.label.as_str() {
            "" => self.property("list").as_text().unwrap_or(&self.id.0),
            label => label,
        }
    }

    /// Calls `change` on this node and all below it, parents first.
    pub fn visit(&mut self, change: &mut impl FnMut(&mut Self)) {
        change(self);
        self.children
            .iter_mut()
            .for_each(|child| child.visit(change));
    }

    /// The role, if the catalogue has it.
    pub fn role(&self) -> Option<Role> {
        Role::from_name(&self.role_name)
    }

    pub fn is(&self, role: Role) -> bool {
        self.role_name == role.name()
    }

    pub fn is_scene(&self) -> bool {
        self.role().is_some_and(Role::is_scene)
    }

    /// The property of this name, or [`Value::None`].
    pub fn property(&self, name: &str) -> &Value {
        let found = self.properties.iter().find(|(key, _)| key == name);
        found.map_or(&Value::None, |(_, value)| value)
    }

    /// This node and all below it, in reading order.
    pub fn walk(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let node = pending.pop()?;
            pending.extend(node.children.iter().rev());
            Some(node)
        })
    }

    /// What the first error node says.
    pub fn first_error(&self) -> Option<Fault> {
        let node = self.walk().find(|node| node.is(Role::Error))?;
        Some(Fault {
            message: node.value.to_string(),
            line: node.property("line").as_number().map(|line| line as u32),
        })
    }

    /// Builds a tree from nodes that each name an earlier one as their parent, and checks it
    /// against the catalogue.
    pub fn assemble(mut nodes: Vec<(usize, Self)>) -> Result<Self, Fault> {
        check(&nodes)?;
        while let Some((parent, mut node)) = nodes.pop() {
            node.children.reverse();
            match nodes.get_mut(parent) {
                Some((_, parent)) => parent.children.push(node),
                None => return Ok(node),
            }
        }
        Err(Fault::new("the tree has no root"))
    }

    /// The node as `show --json` prints it.
    pub fn to_json(&self) -> Json {
        let page = match self.role() {
            Some(Role::Table | Role::Chart) => JSON_PAGE,
            _ => usize::MAX,
        };
        let mut json = serde_json::Map::new();
        json.insert("id".into(), self.id.0.as_str().into());
        json.insert("role".into(), self.role_name.as_str().into());
        json.insert("label".into(), self.label.as_str().into());
        json.insert("value".into(), self.value.to_json(page));
        for (name, value) in &self.properties {
            json.entry(name).or_insert(value.to_json(usize::MAX));
        }
        let children = self.children.iter().map(Self::to_json).collect();
        json.insert("children".into(), children);
        json.into()
    }
}

fn check(nodes: &[(usize, Node)]) -> Result<(), Fault> {
    if nodes.len() > Node::MAX_NODES {
        return Err(Fault::new(format!(
            "the interface has more than {} elements; show long lists with a table",
            Node::MAX_NODES
        )));
    }
    let mut ids = HashSet::with_capacity(nodes.len());
    let mut depths = Vec::with_capacity(nodes.len());
    for (parent, node) in nodes {
        let refuse = |why: &str| Err(Fault::new(format!("the node `{}` {why}", node.id)));
        let depth = match depths.get(*parent) {
            Some(depth) => depth + 1,
            None if depths.is_empty() => 0,
            None => return refuse("comes before its parent"),
        };
        depths.push(depth);
        if depth > Node::MAX_DEPTH {
            return refuse(&format!("is nested more than {} deep", Node::MAX_DEPTH));
        }
        if node.id.0.contains('=') || !ids.insert(&node.id) {
            return refuse("needs an id that is unique and has no `=`");
        }
        if let Some(needed) = node.role().and_then(|role| role.missing(node)) {
            return refuse(&format!("is a {} and needs {needed}", node.role_name));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn card(id: &str) -> Node {
        Node::new(Role::Card, "").with_id(id)
    }

    #[test]
    fn children_keep_their_order_when_added_to_parents_in_turn() {
        let flat = [
            (0, "root"),
            (0, "a"),
            (0, "b"),
            (2, "b1"),
            (1, "a1"),
            (2, "b2"),
        ];
        let tree = Node::assemble(flat.map(|(parent, id)| (parent, card(id))).into()).unwrap();
        let ids: Vec<_> = tree.walk().map(|node| node.id.0.as_str()).collect();
        assert_eq!(ids, ["root", "a", "a1", "b", "b1", "b2"]);
    }

    #[test]
    fn a_malformed_tree_is_refused_with_the_node_named() {
        let slider = Node::new(Role::Slider, "")
            .with_id("s")
            .with_value(Value::Int(1));
        for (second, complaint) in [
            ((1, card("loop")), "`loop` comes before its parent"),
            ((0, card("root")), "`root` needs an id"),
            ((0, card("a=b")), "`a=b` needs an id"),
            ((0, slider), "`s` is a slider and needs"),
        ] {
            let fault = Node::assemble(vec![(0, card("root")), second]).unwrap_err();
            assert!(fault.message.contains(complaint), "{fault}");
        }
    }
}
