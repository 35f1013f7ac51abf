//! A world on screen: the arrangement of its nodes, and what is being typed into them.

use std::collections::HashMap;

use diorama_tree::{Action, Node, NodeId, Role, Value};
use egui::{Id, Ui, UiBuilder};

use crate::theme::{self, GAP};
use crate::widgets;

/// The narrowest cell when neighbours are set side by side.
const MIN_CELL_WIDTH: f32 = 165.0;

/// Something that a person did to a control.
#[derive(Clone, Debug, PartialEq)]
pub struct Interaction {
    pub action: Action,
    /// The same number for all of one drag or one run of typing.
    pub gesture: Option<u64>,
}

/// Draws a tree frame after frame.
#[derive(Default)]
pub struct WorldView {
    /// What inputs show while the tree has yet to catch up, or while their text is half typed.
    drafts: HashMap<NodeId, Value>,
    is_current: bool,
    gesture: u64,
    focused: Option<Id>,
    interactions: Vec<Interaction>,
}

/// Nodes that look better beside their like than under it.
#[derive(PartialEq)]
enum Kinship {
    Buttons,
    Fields,
    Metrics,
    Items,
}

fn kinship(node: &Node) -> Option<Kinship> {
    match node.role()? {
        Role::Button => Some(Kinship::Buttons),
        Role::TextInput if *node.property("multiline") == Value::Bool(true) => None,
        Role::TextInput | Role::NumberInput | Role::Select | Role::DateInput => {
            Some(Kinship::Fields)
        }
        Role::Metric => Some(Kinship::Metrics),
        Role::Checkbox | Role::Row | Role::Text => Some(Kinship::Items),
        _ => None,
    }
}

impl WorldView {
    /// Draws `tree` and returns what was done to it. `is_current` says whether the tree reflects all
    /// interactions returned so far; until it does, inputs show what was typed into them.
    pub fn ui(&mut self, ui: &mut Ui, tree: &Node, is_current: bool) -> Vec<Interaction> {
        self.is_current = is_current;
        let focused = ui.memory(|memory| memory.focused());
        if focused != self.focused || ui.input(|input| input.pointer.any_pressed()) {
            self.gesture += 1;
        }
        self.focused = focused;
        theme::column_ui(ui, |ui| {
            ui.add_space(28.0);
            self.nodes_ui(ui, &tree.children);
            ui.add_space(28.0);
        });
        std::mem::take(&mut self.interactions)
    }

    pub(crate) fn nodes_ui(&mut self, ui: &mut Ui, nodes: &[Node]) {
        let runs = nodes.chunk_by(|a, b| kinship(a).is_some() && kinship(a) == kinship(b));
        for (position, run) in runs.enumerate() {
            if position > 0 {
                ui.add_space(GAP - ui.spacing().item_spacing.y);
            }
            match kinship(&run[0]) {
                Some(Kinship::Buttons) => widgets::button::row_ui(self, ui, run),
                Some(Kinship::Fields | Kinship::Metrics) => {
                    self.grid_ui(ui, run, if run.len() == 4 { 2 } else { 3 })
                }
                _ => run.iter().for_each(|node| self.node_ui(ui, node)),
            }
        }
    }

    /// Sets nodes side by side, at most `most` to a line and fewer if they would not fit.
    pub(crate) fn grid_ui(&mut self, ui: &mut Ui, nodes: &[Node], most: usize) {
        let fitting = ((ui.available_width() + GAP) / (MIN_CELL_WIDTH + GAP)) as usize;
        for (position, line) in nodes.chunks(fitting.clamp(1, most.max(1))).enumerate() {
            if position > 0 {
                ui.add_space(GAP - ui.spacing().item_spacing.y);
            }
            ui.scope(|ui| {
                let spacing = std::mem::replace(&mut ui.spacing_mut().item_spacing.x, GAP);
                ui.columns(line.len(), |cells| {
                    for (cell, node) in cells.iter_mut().zip(line) {
                        cell.spacing_mut().item_spacing.x = spacing;
                        cell.vertical(|ui| self.node_ui(ui, node));
                    }
                });
            });
        }
    }

    /// A node keeps its widget ids wherever it moves, so that focus stays with it.
    pub(crate) fn node_ui(&mut self, ui: &mut Ui, node: &Node) {
        ui.scope_builder(
            UiBuilder::new().scope_id(widgets::id(node).with("scope")),
            |ui| {
                widgets::node_ui(self, ui, node);
            },
        );
    }

    /// The value that an input should show. `keeps` says whether a draft is still wanted although
    /// the tree is current.
    pub(crate) fn shown(&mut self, node: &Node, keeps: impl FnOnce(&Value) -> bool) -> Value {
        if self.is_current && self.drafts.get(&node.id).is_some_and(|draft| !keeps(draft)) {
            self.drafts.remove(&node.id);
        }
        self.drafts.get(&node.id).unwrap_or(&node.value).clone()
    }

    /// Shows `value` in an input, and acts on the input if it can take that value.
    pub(crate) fn set(&mut self, node: &Node, value: Value, is_gesture: bool) {
        if let Ok(action) = node.action(Some(&value)) {
            let gesture = is_gesture.then_some(self.gesture);
            self.interactions.push(Interaction { action, gesture });
        }
        self.drafts.insert(node.id.clone(), value);
    }

    pub(crate) fn click(&mut self, node: &Node) {
        self.interactions.push(Interaction {
            action: Action::click(node.id.clone()),
            gesture: None,
        });
    }
}
