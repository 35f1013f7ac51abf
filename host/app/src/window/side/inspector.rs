//! The inspector: a world's stored values, and its semantic tree.

use diorama_display::{format, theme};
use diorama_session::{EventId, Part, Values, count};
use diorama_tree::{Node, NodeId, Slot, Value};
use egui::{Button, CollapsingHeader, Label, Popup, RichText, ScrollArea, Sense, Ui, vec2};

use crate::window::{Request, Worker};

const LINE_HEIGHT: f32 = 24.0;

#[derive(Default)]
pub struct Inspector {
    shows_tree: bool,
    chosen: Option<NodeId>,
}

impl Inspector {
    /// `step` is the point that is being shown. Returns the node to draw a frame around.
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        tree: &Node,
        values: Option<&Values>,
        step: EventId,
        worker: &mut Worker,
    ) -> Option<NodeId> {
        ui.spacing_mut().button_padding = vec2(10.0, 5.0);
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.shows_tree, false, "State");
            ui.selectable_value(&mut self.shows_tree, true, "Tree");
        });
        if self.shows_tree {
            return self.tree_ui(ui, tree);
        }
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            values.map(|values| values_ui(ui, values, step, worker))
        });
        None
    }

    fn tree_ui(&mut self, ui: &mut Ui, tree: &Node) -> Option<NodeId> {
        if let Some(node) = tree.walk().find(|it| Some(&it.id) == self.chosen.as_ref()) {
            egui::Panel::bottom("node")
                .frame(egui::Frame::new().inner_margin(egui::Margin::symmetric(0, 8)))
                .show(ui, |ui| {
                    let fields = [
                        ("id", node.id.to_string()),
                        ("value", node.value.to_string()),
                    ]
                    .into_iter();
                    for (name, value) in fields.chain(
                        node.properties
                            .iter()
                            .map(|(name, value)| (name.as_str(), value.to_string())),
                    ) {
                        pair_ui(ui, name, &value);
                    }
                });
        }
        let mut lines = Vec::new();
        let mut pending = vec![(0, tree)];
        while let Some((depth, node)) = pending.pop() {
            lines.push((depth, node));
            pending.extend(node.children.iter().rev().map(|child| (depth + 1, child)));
        }
        let mut marked = self.chosen.clone();
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().button_padding.y = 2.0;
        ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            LINE_HEIGHT,
            lines.len(),
            |ui, visible| {
                for (depth, node) in &lines[visible] {
                    let role = RichText::new(format!("{}{}", "  ".repeat(*depth), node.role_name))
                        .monospace()
                        .size(12.0)
                        .color(theme::palette(ui).link);
                    let label = RichText::new(if node.label.is_empty() {
                        format!(
                            "{:.40}",
                            node.value.as_text().unwrap_or_default().replace('\n', " ")
                        )
                    } else {
                        node.label.clone()
                    })
                    .size(13.0);
                    let is_chosen = self.chosen.as_ref() == Some(&node.id);
                    let line = ui.add(
                        Button::selectable(is_chosen, (role, label, egui::Atom::grow()))
                            .truncate()
                            .min_size(vec2(ui.available_width(), LINE_HEIGHT)),
                    );
                    theme::name(&line, format!("Node {}", node.id));
                    if line.clicked() {
                        self.chosen = (!is_chosen).then(|| node.id.clone());
                    }
                    if line.hovered() {
                        marked = Some(node.id.clone());
                    }
                }
            },
        );
        marked
    }
}

fn pair_ui(ui: &mut Ui, name: &str, value: &str) {
    ui.horizontal(|ui| {
        let name = ui.add(
            Label::new(
                RichText::new(name)
                    .monospace()
                    .color(theme::palette(ui).link),
            )
            .truncate()
            .sense(Sense::hover()),
        );
        ui.add(
            Label::new(RichText::new(format!("{value:.600}").replace('\n', " ")).size(13.0))
                .truncate(),
        )
        .labelled_by(name.id);
    });
}

fn slot_ui(ui: &mut Ui, name: &str, slot: &Slot) {
    let rows = match slot {
        Slot::Single(value) => return pair_ui(ui, name, &format::value(value)),
        Slot::Many(rows) => &rows.items,
    };
    let heading = RichText::new(format!("{name}: {}", count(rows.len())))
        .monospace()
        .color(theme::palette(ui).link);
    let icon = |ui: &mut Ui, openness: f32, response: &egui::Response| {
        use diorama_display::icons::Icon;
        if openness > 0.5 {
            Icon::Down
        } else {
            Icon::Right
        }
        .paint(ui, response.rect.center(), theme::palette(ui).muted)
    };
    CollapsingHeader::new(heading)
        .id_salt(name)
        .icon(icon)
        .default_open(true)
        .show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let fields = |row: &Value| {
                row.entries()
                    .iter()
                    .map(|(field, _)| field.to_string())
                    .collect::<Vec<_>>()
            };
            let usual = rows
                .first()
                .map(|row| fields(&row.value))
                .unwrap_or_default();
            if !usual.is_empty() {
                ui.add(Label::new(theme::caption(ui, usual.join(" · "))).truncate());
            }
            ScrollArea::vertical()
                .id_salt(name)
                .max_height(8.5 * LINE_HEIGHT)
                .auto_shrink([false, true])
                .show_rows(ui, 22.0, rows.len(), |ui, visible| {
                    for row in &rows[visible] {
                        let cells: Vec<_> = row
                            .value
                            .entries()
                            .iter()
                            .map(|(_, cell)| cell.to_string())
                            .collect();
                        let text = if !usual.is_empty() && fields(&row.value) == usual {
                            cells.join(" · ")
                        } else {
                            row.value.to_string()
                        };
                        let text =
                            RichText::new(format!("{text:.600}").replace('\n', " ")).size(13.0);
                        ui.horizontal(|ui| ui.add(Label::new(text).truncate()));
                    }
                });
        });
}

fn heading_ui(ui: &mut Ui, title: &str) {
    ui.add_space(8.0);
    ui.label(theme::strong(title, 13.0).color(theme::palette(ui).muted));
}

fn values_ui(ui: &mut Ui, values: &Values, step: EventId, worker: &mut Worker) {
    heading_ui(ui, "Variables");
    if values.named.is_empty() {
        ui.label(theme::caption(ui, "The program has no state()."));
    }
    for (name, slot) in values
        .state
        .0
        .iter()
        .filter(|(name, _)| values.is_named(name))
    {
        slot_ui(ui, name, slot);
    }
    for (position, (name, slot)) in values.unnamed().enumerate() {
        if position == 0 {
            heading_ui(ui, "Kept from an earlier program");
        }
        slot_ui(ui, name, slot);
        let button = theme::small_button_ui(ui, &format!("Put {name} into…"));
        Popup::menu(&button).show(|ui| {
            for (into, _) in &values.named {
                if ui
                    .button(into)
                    .on_hover_text("Takes the place of what this holds; undo takes that back")
                    .clicked()
                {
                    worker.send(Request::Bring(
                        step,
                        Part::Value {
                            name: name.clone(),
                            into: into.clone(),
                        },
                    ));
                }
            }
        });
    }
    let inputs = values
        .state
        .0
        .iter()
        .filter_map(|(name, slot)| Some((name.strip_prefix("input/")?, slot)));
    for (position, (id, slot)) in inputs.enumerate() {
        if position == 0 {
            heading_ui(ui, "Inputs");
        }
        slot_ui(ui, id.split_once(':').map_or(id, |(_, label)| label), slot);
    }
}
