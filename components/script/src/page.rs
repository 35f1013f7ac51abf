//! The tree that a pass is drawing, and the ids of its nodes.

use diorama_sdk::tree::{Fault, Node, NodeId, Role, RowId};
use foldhash::{HashMap, HashMapExt, HashSet};

/// The characters of a label or a row's name that go into an id.
const ID_TEXT_LENGTH: usize = 120;

/// Room for this many is made at once.
const USUAL_NODES: usize = 64;

/// A turn of a loop.
struct Turn {
    key: String,
    node: usize,
    stored: Option<(String, RowId)>,
}

pub struct Page {
    /// Each node with the index of its parent.
    nodes: Vec<(usize, Node)>,
    parents: Vec<usize>,
    turns: Vec<Turn>,
    /// For each loop that is running, the number of turns around it.
    loops: Vec<usize>,
    id_counts: HashMap<String, usize>,
    /// Rows that are one object, such as equal numbers, are told apart by the order of visits.
    visited: HashSet<(String, RowId)>,
}

impl Page {
    pub fn new() -> Self {
        Self {
            nodes: vec![(0, Node::new(Role::World, "").with_id("world"))],
            parents: Vec::new(),
            turns: Vec::new(),
            loops: Vec::new(),
            id_counts: HashMap::with_capacity(USUAL_NODES),
            visited: HashSet::default(),
        }
    }

    pub fn nodes(&self) -> &[(usize, Node)] {
        &self.nodes
    }

    pub fn node(&self, index: usize) -> &Node {
        &self.nodes[index].1
    }

    pub fn node_mut(&mut self, index: usize) -> &mut Node {
        &mut self.nodes[index].1
    }

    /// The node that new nodes go into.
    pub fn parent(&self) -> usize {
        self.parents.last().copied().unwrap_or(0)
    }

    pub fn add(&mut self, node: Node) -> usize {
        self.add_to(self.parent(), node)
    }

    /// Adds a node with an id of the form `role:label@row#repeat`.
    pub fn add_to(&mut self, parent: usize, mut node: Node) -> usize {
        let mut id = String::with_capacity(64);
        id += &node.role_name;
        if !node.label.is_empty() {
            id.push(':');
            escape(&node.label, &mut id);
        }
        id.extend(self.turns.iter().flat_map(|turn| ["@", &turn.key]));
        let count = self.id_counts.entry(id.clone()).or_default();
        *count += 1;
        if *count > 1 {
            id = format!("{id}#{count}");
        }
        node.id = NodeId(id);
        self.nodes.push((parent, node));
        self.nodes.len() - 1
    }

    /// Adds a widget's node, which has its id already.
    pub fn add_foreign(&mut self, parent: usize, node: Node) -> usize {
        self.nodes.push((parent, node));
        self.nodes.len() - 1
    }

    pub fn enter(&mut self, index: usize) {
        self.parents.push(index.min(self.nodes.len() - 1));
    }

    /// Leaves a node, and any page that was begun inside it.
    pub fn leave(&mut self, index: usize) {
        if let Some(depth) = self.parents.iter().rposition(|it| *it == index) {
            self.parents.truncate(depth);
        }
    }

    /// The innermost node of this role that new nodes go into.
    pub fn inside(&self, role: Role) -> Option<usize> {
        let mut around = std::iter::successors(Some(self.parent()), |at| {
            (*at > 0).then(|| self.nodes[*at].0)
        });
        around.find(|at| self.node(*at).is(role))
    }

    pub fn role_in(id: &NodeId) -> Option<Role> {
        Role::from_name(id.0.split([':', '@', '#']).next()?)
    }

    /// The part of an id that the loops around it give.
    pub fn row_path(&self) -> String {
        self.turns
            .iter()
            .flat_map(|turn| ["@", &turn.key])
            .collect()
    }

    pub fn row_key(list: &str, id: RowId) -> String {
        format!("{list}/{}", id.0)
    }

    /// The keys of the rows that an id names.
    pub fn row_keys(id: &str) -> impl Iterator<Item = &str> {
        id.split('#').take(1).flat_map(|id| id.split('@').skip(1))
    }

    pub fn stored_rows(&self) -> Vec<(String, RowId)> {
        self.turns
            .iter()
            .filter_map(|turn| turn.stored.clone())
            .collect()
    }

    /// Picks the row that a loop over `lists` has come to, among rows that are one object.
    pub fn unvisited_row<'r>(
        &mut self,
        lists: &str,
        rows: impl Iterator<Item = &'r (String, RowId)>,
    ) -> Option<(String, RowId)> {
        let mut rows: Vec<_> = rows.collect();
        if rows.len() > 1 && rows.iter().any(|(list, _)| list == lists) {
            rows.retain(|(list, _)| list == lists);
        }
        if rows.len() < 2 {
            return rows.pop().cloned();
        }
        if rows.iter().all(|row| self.visited.contains(row)) {
            self.visited.retain(|row| !rows.contains(&row));
        }
        rows.into_iter()
            .find(|row| self.visited.insert((*row).clone()))
            .cloned()
    }

    pub fn enter_stored_row(&mut self, row: (String, RowId)) {
        self.enter_turn(Self::row_key(&row.0, row.1), Some(row));
    }

    /// Enters a turn over something that is not stored. Without a name, only repeats are counted.
    pub fn enter_row(&mut self, name: Option<String>) {
        let mut key = String::new();
        escape(&name.unwrap_or_default(), &mut key);
        self.enter_turn(key.replace('/', "%2F"), None);
    }

    fn enter_turn(&mut self, key: String, stored: Option<(String, RowId)>) {
        self.turns.push(Turn {
            key,
            node: self.nodes.len(),
            stored,
        });
        let index = self.add(Node::new(Role::Row, ""));
        self.enter(index);
    }

    pub fn begin_loop(&mut self) {
        self.loops.push(self.turns.len());
    }

    /// Leaves the turn of the innermost loop, if it has had one.
    pub fn end_turn(&mut self) {
        if self.loops.last() < Some(&self.turns.len()) {
            self.leave_row();
        }
    }

    pub fn end_loop(&mut self) {
        self.end_turn();
        self.loops.pop();
    }

    pub fn leave_row(&mut self) {
        if let Some(turn) = self.turns.pop() {
            self.leave(turn.node);
        }
    }

    pub fn finish(self) -> Result<Node, Fault> {
        let mut tree = Node::assemble(self.nodes)?;
        dissolve_rows(&mut tree);
        Ok(tree)
    }
}

/// A turn of a loop stays a row only if it fits on one line: an item and its buttons.
fn dissolve_rows(node: &mut Node) {
    // What a widget drew stays as it is.
    if node.role().is_none() {
        return;
    }
    for mut child in std::mem::take(&mut node.children) {
        dissolve_rows(&mut child);
        let is_line = match &child.children[..] {
            [item, rest @ ..] if !rest.is_empty() => {
                matches!(
                    item.role(),
                    Some(Role::Checkbox | Role::Toggle | Role::Text | Role::Markdown)
                ) && rest
                    .iter()
                    .all(|it| it.is(Role::Button) || it.is(Role::Badge))
            }
            _ => false,
        };
        if child.is(Role::Row) && !is_line {
            node.children.append(&mut child.children);
        } else {
            node.children.push(child);
        }
    }
}

fn escape(text: &str, escaped: &mut String) {
    for character in text.chars().take(ID_TEXT_LENGTH) {
        if matches!(character, '=' | '@' | '#' | '%') || character.is_ascii_control() {
            *escaped += &format!("%{:02X}", character as u32);
        } else {
            escaped.push(character);
        }
    }
}
