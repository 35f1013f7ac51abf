//! A world on screen, and what is being typed into it.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use diorama_tree::studio::Studio;
use diorama_tree::style::Look;
use diorama_tree::{Action, Node, NodeId, Refusal, Role, Value};
use egui::{Id, Rect, Ui, UiBuilder};

use crate::paint::{Layout, Skin};
use crate::pictures::Pictures;
use crate::scenes::Scenes;
use crate::widgets::table::TableState;
use crate::{theme, widgets};

/// Something that a person did in a world.
#[derive(Clone, Debug, PartialEq)]
pub enum Interaction {
    Act(Action),
    /// A part of one drag or one run of typing, all of which has the same number.
    Adjust(Action, u64),
    /// A part of one stroke on a canvas, in which every point counts.
    Stroke(Action, u64),
    /// Asked for a file with one of these endings, or with any, for this input.
    ChooseFile(NodeId, Vec<String>),
    /// Asked to save the rows of this table.
    Export(NodeId),
    /// Asked to add a file's rows to this list.
    Import(String),
    /// Chose this node, while [`WorldView::is_picking`].
    Pick(NodeId),
}

/// What an input shows while the tree has yet to catch up, or while its text is half typed.
struct Draft {
    value: Value,
    /// The input's value when the tree was last current.
    over: Option<Value>,
}

/// Draws a tree frame after frame.
#[derive(Default)]
pub struct WorldView {
    /// While set, a click chooses a node and does not act on it.
    pub is_picking: bool,
    /// A node to draw a frame around.
    pub marked: Option<NodeId>,
    /// While set, a world is drawn in the plain theme whatever its look.
    pub is_plain: bool,
    drafts: HashMap<NodeId, Draft>,
    is_current: bool,
    gesture: u64,
    focused: Option<Id>,
    interactions: Vec<Interaction>,
    /// Fields whose text is no value yet, in this frame and in the last.
    unreadable: [Vec<Id>; 2],
    /// Whether fonts and pictures are loaded before drawing goes on.
    pub(crate) waits: bool,
    /// Whether this frame is drawn only to find the layout, so that no model need run.
    pub(crate) is_measuring: bool,
    pub(crate) studio: Option<Arc<dyn Studio>>,
    pub(crate) skin: Skin,
    pub(crate) scenes: Scenes,
    pub(crate) pictures: Pictures,
    pub(crate) tables: HashMap<NodeId, TableState>,
    /// Where each node that holds no others was drawn in this frame.
    pub(crate) placed: Vec<(NodeId, Rect)>,
    /// The submitting button of the form that is being drawn.
    pub(crate) submit: Option<Node>,
    /// Submitting buttons that were pressed too early, so that their forms show what is missing.
    pub(crate) refused: HashSet<NodeId>,
    /// The open page and the open dialog in the last frame.
    pub(crate) places: [Option<NodeId>; 2],
}

impl WorldView {
    /// A view that paints looks, and shows the frames of models.
    pub fn new(studio: Arc<dyn Studio>) -> Self {
        Self {
            studio: Some(studio),
            ..Self::default()
        }
    }

    /// Why the world's look is not painted, if the painter has failed.
    pub fn unpainted(&self) -> Option<&str> {
        self.skin.failure.as_deref()
    }

    /// Whether the painter has yet to start, which the first time takes downloads.
    pub fn is_preparing(&self) -> bool {
        self.skin.is_preparing()
    }

    /// Starts the painter anew, as when it may be another.
    pub fn repaint(&mut self) {
        self.skin.look = None;
    }

    /// What the painter was last asked for.
    pub fn layout(&self) -> Option<&Layout> {
        self.skin.layout.as_ref()
    }

    /// Whether the painter and all scenes have caught up.
    pub fn is_at_rest(&self) -> bool {
        self.skin.is_current() && self.scenes.are_current()
    }

    /// Draws `tree` as a page and returns what was done to it. `is_current` says whether the tree
    /// reflects all interactions returned so far; until it does, inputs show what was typed into them.
    pub fn ui(&mut self, ui: &mut Ui, tree: &Node, is_current: bool) -> Vec<Interaction> {
        let look =
            Look::of(tree.property("style")).filter(|_| !self.is_plain && !self.is_measuring);
        let painted = self
            .skin
            .palette(ui.ctx(), self.studio.as_ref(), look, self.waits);
        self.frame(ui, is_current, |view, ui| {
            theme::styled_ui(ui, tree.property("style"), painted, view.waits, |ui| {
                widgets::world::world_ui(view, ui, tree)
            });
        })
    }

    /// Like [`Self::ui`], for some nodes in a panel.
    pub fn panel_ui(&mut self, ui: &mut Ui, nodes: &[Node], is_current: bool) -> Vec<Interaction> {
        self.frame(ui, is_current, |view, ui| view.nodes_ui(ui, nodes))
    }

    fn frame(
        &mut self,
        ui: &mut Ui,
        is_current: bool,
        contents: impl FnOnce(&mut Self, &mut Ui),
    ) -> Vec<Interaction> {
        self.is_current = is_current;
        let focused = ui.memory(|memory| memory.focused());
        let (is_pressed, is_held) = ui.input(|input| {
            (
                input.pointer.any_pressed(),
                input.pointer.any_down() || input.pointer.any_released(),
            )
        });
        if is_pressed || (focused != self.focused && !is_held) {
            self.gesture += 1;
        }
        self.focused = focused;
        self.unreadable = [Vec::new(), std::mem::take(&mut self.unreadable[0])];
        self.placed.clear();
        contents(self, ui);
        self.pictures.sweep();
        self.scenes.sweep();
        let mut interactions = self.flush();
        interactions.append(&mut self.interactions);
        interactions
    }

    /// What was typed into table cells that are no longer being drawn, as when the world is closed.
    pub fn flush(&mut self) -> Vec<Interaction> {
        self.tables
            .values_mut()
            .filter_map(TableState::leave_hidden_cell)
            .map(Interaction::Act)
            .collect()
    }

    /// A node keeps its widget ids wherever it moves, so that focus stays with it.
    pub(crate) fn node_ui(&mut self, ui: &mut Ui, node: &Node) {
        let mut scope = UiBuilder::new().scope_id(widgets::id(node).with("scope"));
        if node.is_disabled() && node.role().is_some_and(Role::is_control) {
            scope = scope.disabled();
        }
        let rect = ui
            .scope_builder(scope, |ui| widgets::node_ui(self, ui, node))
            .response
            .rect;
        self.place(node, rect);
    }

    pub(crate) fn place(&mut self, node: &Node, rect: Rect) {
        if node.children.is_empty() && (self.is_picking || self.marked.as_ref() == Some(&node.id)) {
            self.placed.push((node.id.clone(), rect));
        }
    }

    /// The value that an input should show. `keeps` says whether a draft is still wanted although
    /// the tree is current; it is not once something else has changed the input.
    pub(crate) fn shown(&mut self, node: &Node, keeps: impl FnOnce(&Value) -> bool) -> Value {
        if let Some(draft) = self.drafts.get_mut(&node.id).filter(|_| self.is_current)
            && (*draft.over.get_or_insert_with(|| node.value.clone()) != node.value
                || !keeps(&draft.value))
        {
            self.drafts.remove(&node.id);
        }
        self.drafts
            .get(&node.id)
            .map_or(&node.value, |draft| &draft.value)
            .clone()
    }

    pub(crate) fn is_current(&self) -> bool {
        self.is_current && self.interactions.is_empty()
    }

    /// Shows `value` in an input, and acts on the input if it can take that value.
    pub(crate) fn set(&mut self, node: &Node, value: Value, is_gesture: bool) {
        self.act(node, value.clone(), is_gesture);
        self.drafts
            .insert(node.id.clone(), Draft { value, over: None });
    }

    pub(crate) fn act(&mut self, node: &Node, value: impl Into<Value>, is_gesture: bool) {
        if let Ok(action) = node.action(Some(&value.into())) {
            self.ask(match is_gesture {
                true if node.is_scene() => Interaction::Stroke(action, self.gesture),
                true => Interaction::Adjust(action, self.gesture),
                false => Interaction::Act(action),
            });
        }
    }

    pub(crate) fn ask(&mut self, interaction: Interaction) {
        self.interactions.push(interaction);
    }

    pub(crate) fn mark_unreadable(&mut self, field: Id) {
        self.unreadable[0].push(field);
    }

    /// A button that `uses_fields` must not go on with the last value that a field could read.
    pub(crate) fn click(&mut self, ui: &Ui, node: &Node, uses_fields: bool) {
        if let Some(field) = self.unreadable[1].first().filter(|_| uses_fields) {
            return ui.memory_mut(|memory| memory.request_focus(*field));
        }
        // What was just typed may have mended the form, and the session checks again.
        if matches!(node.action(None), Err(Refusal::Incomplete { .. })) && self.is_current() {
            self.refused.insert(node.id.clone());
            return ui.ctx().request_repaint();
        }
        self.refused.remove(&node.id);
        self.ask(Interaction::Act(Action::click(node.id.clone())));
    }
}
