//! What a button's block showed. The action pass records it, and drawing passes put it back in
//! place until the next action.

use diorama_sdk::tree::{Change, Node, Operation, Role, Value};

use crate::page::Page;
use crate::stored::Stored;

const NAME: &str = "shown/";

/// A block that the pass is inside of.
struct OpenBlock {
    number: u32,
    /// If the block is being recorded: the index of its first node, and of the node around it.
    recording: Option<(usize, usize)>,
}

pub struct Shown<'a> {
    state: &'a Stored,
    /// Stored blocks that have yet to be put back.
    due: Vec<&'a Value>,
    open: Vec<OpenBlock>,
    recorded: Vec<Value>,
    controls: Vec<Node>,
}

/// The change that ends the showing, if anything is shown.
pub fn forget(state: &Stored) -> Option<Change> {
    state.single(NAME).map(|_| Change {
        name: NAME.to_owned(),
        operation: Operation::Clear,
    })
}

impl<'a> Shown<'a> {
    pub fn new(state: &'a Stored, is_action: bool) -> Self {
        let stored = state.single(NAME).filter(|_| !is_action);
        Self {
            state,
            due: stored.iter().flat_map(|blocks| blocks.items()).collect(),
            open: Vec::new(),
            recorded: Vec::new(),
            controls: Vec::new(),
        }
    }

    pub fn is_recording(&self) -> bool {
        self.open.iter().any(|block| block.recording.is_some())
    }

    pub fn enter_block(&mut self, number: u32, is_pressed: bool, page: &Page) {
        // A block that runs again shows itself.
        self.due.retain(|block| !is_here(block, &[number], page));
        let records = is_pressed && !self.is_recording();
        self.open.push(OpenBlock {
            number,
            recording: records.then(|| (page.nodes().len(), page.parent())),
        });
    }

    pub fn leave_block(&mut self, page: &Page) {
        let Some(OpenBlock {
            number,
            recording: Some((first, around)),
        }) = self.open.pop()
        else {
            return;
        };
        let mut nodes = Vec::new();
        for (parent, node) in &page.nodes()[first..] {
            let parent = match parent.checked_sub(first) {
                Some(inner) => Value::Int(inner as i64),
                None if *parent == around => Value::None,
                None => page.node(*parent).id.0.as_str().into(),
            };
            if node.role().is_some_and(Role::is_control) {
                self.controls.push(node.clone());
            }
            nodes.push(encode(parent, node));
        }
        if !nodes.is_empty() {
            self.recorded.push(Value::record([
                ("block", Value::Int(number.into())),
                ("rows", page.row_path().into()),
                ("nodes", nodes.into()),
            ]));
        }
    }

    pub fn is_due(&self, numbers: &[u32], page: &Page) -> bool {
        self.due.iter().any(|block| is_here(block, numbers, page))
    }

    pub fn replay(&mut self, numbers: &[u32], page: &mut Page) {
        let due: Vec<_> = self
            .due
            .extract_if(.., |block| is_here(block, numbers, page))
            .collect();
        due.into_iter().for_each(|block| put_back(block, page));
    }

    /// Returns the change that an action makes, and the controls that its blocks drew.
    pub fn finish(self, is_action: bool, page: &mut Page) -> (Option<Change>, Vec<Node>) {
        // The place of a block can be gone, as when it deleted its own row.
        self.due.into_iter().for_each(|block| put_back(block, page));
        let change = match is_action {
            false => None,
            true if self.recorded.is_empty() => forget(self.state),
            true => Some(Change {
                name: NAME.to_owned(),
                operation: Operation::Put(self.recorded.into()),
            }),
        };
        (change, self.controls)
    }
}

fn is_here(block: &Value, numbers: &[u32], page: &Page) -> bool {
    let mut numbers = numbers.iter().map(|number| Value::Int((*number).into()));
    numbers.any(|number| number == *block.field("block"))
        && block.field("rows").as_text() == Some(&page.row_path())
}

fn encode(parent: Value, node: &Node) -> Value {
    let properties = node
        .properties
        .iter()
        .map(|(name, value)| (name.as_str(), value.clone()));
    Value::record([
        ("parent", parent),
        ("role", node.role_name.as_str().into()),
        ("label", node.label.as_str().into()),
        ("value", node.value.clone()),
        ("properties", Value::record(properties)),
    ])
}

fn put_back(block: &Value, page: &mut Page) {
    let mut indices = Vec::new();
    for stored in block.field("nodes").items() {
        let parent = match stored.field("parent") {
            Value::Int(inner) => indices.get(*inner as usize).copied(),
            Value::Text(id) => page.nodes().iter().position(|(_, node)| node.id.0 == *id),
            _ => None,
        };
        let parent = parent.unwrap_or(page.parent());
        let mut node = Node {
            role_name: stored.field("role").to_string(),
            label: stored.field("label").to_string(),
            value: stored.field("value").clone(),
            ..Node::default()
        };
        if let Value::Map(properties) = stored.field("properties") {
            let properties = properties
                .iter()
                .map(|(name, value)| (name.to_string(), value.clone()));
            node.properties = properties.collect();
        }
        // The rows of a recorded table are as they were, and no longer those of its list.
        ["editable", "select"]
            .iter()
            .for_each(|name| node.set(name, Value::None));
        let is_control = node.role().is_some_and(Role::is_control);
        indices.push(if is_control {
            parent
        } else {
            page.add_to(parent, node)
        });
    }
}
