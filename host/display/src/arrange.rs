//! Sets a flat run of nodes as a designer would: like beside like, with room between the groups.

use diorama_tree::{Node, Role};
use egui::{Layout, Rect, Ui, UiBuilder, vec2};

use crate::card::Card;
use crate::theme::GAP;
use crate::{WorldView, widgets};

/// The narrowest cell when neighbours are set side by side.
const MIN_CELL_WIDTH: f32 = 136.0;

/// The narrowest column. Columns hold whole groups, which need more room than one field.
const MIN_COLUMN_WIDTH: f32 = 230.0;

/// How much taller a card is made to match its neighbour.
const MAX_STRETCH: f32 = 130.0;

/// Nodes that look better beside their like than under it, or closer to it.
#[derive(PartialEq)]
enum Kinship {
    Buttons,
    Badges,
    Fields,
    Metrics,
    Items,
}

fn kinship(node: &Node) -> Option<Kinship> {
    Some(match node.role()? {
        Role::Button => Kinship::Buttons,
        Role::Badge => Kinship::Badges,
        Role::TextInput if node.property("multiline").is_true() => return None,
        Role::TextInput
        | Role::NumberInput
        | Role::Select
        | Role::DateInput
        | Role::TimeInput
        | Role::ColorInput
        | Role::PasswordInput => Kinship::Fields,
        Role::Metric => Kinship::Metrics,
        Role::Checkbox | Role::Toggle | Role::Row | Role::Text => Kinship::Items,
        _ => return None,
    })
}

/// Adds the nodes that take room where they stand. An open page stands for what is on it.
fn in_flow<'a>(nodes: &'a [Node], flow: &mut Vec<&'a Node>) {
    for node in nodes {
        match node.role() {
            Some(Role::Page) => in_flow(&node.children, flow),
            Some(Role::Timer | Role::Dialog | Role::Sidebar) => {}
            _ => flow.push(node),
        }
    }
}

fn is_small(column: &Node) -> bool {
    column
        .children
        .iter()
        .all(|it| kinship(it).is_some() || it.is(Role::Image))
}

impl WorldView {
    pub(crate) fn nodes_ui(&mut self, ui: &mut Ui, nodes: &[Node]) {
        let mut flow = Vec::new();
        in_flow(nodes, &mut flow);
        let mut is_under_heading = true;
        for run in flow.chunk_by(|a, b| kinship(a).is_some() && kinship(a) == kinship(b)) {
            let is_subtitle = is_under_heading && run[0].property("caption").is_true();
            if !std::ptr::eq(run[0], flow[0]) && !is_subtitle {
                ui.add_space(GAP - ui.spacing().item_spacing.y);
            }
            is_under_heading = run[0].is(Role::Heading);
            match kinship(run[0]) {
                Some(Kinship::Buttons) => widgets::button::row_ui(self, ui, run),
                Some(Kinship::Badges) => drop(ui.horizontal_wrapped(|ui| {
                    run.iter()
                        .for_each(|node| widgets::notice::badge_ui(self, ui, node))
                })),
                Some(Kinship::Fields)
                    if ui.available_width() < 2.0 * MIN_COLUMN_WIDTH
                        && run
                            .iter()
                            .any(|it| it.is(Role::TextInput) || it.is(Role::DateInput)) =>
                {
                    self.grid_ui(ui, run, 1, true)
                }
                Some(Kinship::Fields) => {
                    self.grid_ui(ui, run, if run.len() == 4 { 2 } else { 3 }, true)
                }
                Some(Kinship::Metrics) => self.grid_ui(
                    ui,
                    run,
                    if run.len() == 4 && ui.available_width() < 680.0 {
                        2
                    } else {
                        3 + usize::from(run.len() % 4 == 0)
                    },
                    true,
                ),
                _ => run.iter().for_each(|node| self.node_ui(ui, node)),
            }
        }
    }

    /// Sets nodes side by side, at most `most` to a line and fewer if they would not fit. With
    /// `fills`, those in a short last line grow to fill it.
    pub(crate) fn grid_ui(&mut self, ui: &mut Ui, nodes: &[&Node], most: usize, fills: bool) {
        let are_keys = nodes.iter().all(|it| it.is(Role::Button));
        let is_wide = |node: &Node| {
            matches!(
                node.role(),
                Some(Role::Chart | Role::Table | Role::Checkbox | Role::Form)
            )
        };
        let narrowest = match nodes.iter().flat_map(|it| it.walk()).any(is_wide) {
            _ if are_keys => 40.0,
            true if !nodes.iter().all(|it| it.is(Role::Checkbox)) => MIN_COLUMN_WIDTH - 10.0,
            _ => nodes
                .iter()
                .filter(|it| it.is(Role::Metric))
                .map(|it| widgets::metric::natural_width(it).min(MIN_COLUMN_WIDTH - 40.0))
                .fold(MIN_CELL_WIDTH, f32::max),
        };
        let fills = fills || nodes.iter().all(|it| it.is(Role::Metric));
        let mut across =
            (((ui.available_width() + GAP) / (narrowest + GAP)) as usize).clamp(1, most.max(1));
        if across < most && !nodes.is_empty() {
            // Four that no longer fit in a line look better as two and two than as three and one.
            across = nodes.len().div_ceil(nodes.len().div_ceil(across));
        }
        let gap = if are_keys { 8.0 } else { GAP };
        for (position, line) in nodes.chunks(across).enumerate() {
            if position > 0 {
                ui.add_space(gap - ui.spacing().item_spacing.y);
            }
            let shares = vec![1.0; if fills { line.len() } else { across }];
            cells_ui(ui, &shares, gap, |at, ui| match line.get(at) {
                Some(node) if node.is(Role::Button) => widgets::button::wide_ui(self, ui, node),
                Some(node) => self.node_ui(ui, node),
                None => {}
            });
        }
    }

    /// Columns keep their shares of the width, until they are too narrow and go under one another.
    pub(crate) fn columns_ui(&mut self, ui: &mut Ui, columns: &[Node]) {
        let shares: Vec<_> = columns
            .iter()
            .map(|it| it.property("share").as_number().unwrap_or(1.0) as f32)
            .collect();
        let unit = (ui.available_width() - GAP * (columns.len() as f32 - 1.0))
            / shares.iter().sum::<f32>();
        let fits = |(column, share): (&Node, &f32)| {
            unit * share
                >= if is_small(column) {
                    64.0
                } else {
                    MIN_COLUMN_WIDTH
                }
        };
        if columns.iter().zip(&shares).all(fits) {
            cells_ui(ui, &shares, GAP, |at, ui| self.node_ui(ui, &columns[at]));
        } else {
            let across = (ui.available_width() / MIN_COLUMN_WIDTH) as usize;
            self.grid_ui(
                ui,
                &columns.iter().collect::<Vec<_>>(),
                across.min(columns.len().saturating_sub(1)),
                true,
            );
        }
    }
}

/// One line of cells, as wide as their shares. Cards that end cells are brought level, if they nearly are.
pub fn cells_ui(ui: &mut Ui, shares: &[f32], gap: f32, mut cell_ui: impl FnMut(usize, &mut Ui)) {
    let line = ui.available_rect_before_wrap();
    let unit = (line.width() - gap * (shares.len() as f32 - 1.0)) / shares.iter().sum::<f32>();
    let (mut left, mut height) = (line.left(), 0.0_f32);
    let mut cards = Vec::new();
    for (at, share) in shares.iter().enumerate() {
        Card::take_last(ui);
        let rect =
            Rect::from_x_y_ranges(left.round()..=(left + unit * share).round(), line.y_range());
        let mut cell = ui.new_child(
            UiBuilder::new()
                .id_salt(("cell", at))
                .max_rect(rect)
                .layout(Layout::top_down(egui::Align::Min)),
        );
        cell_ui(at, &mut cell);
        height = height.max(cell.min_rect().height());
        cards.extend(
            Card::take_last(ui).filter(|it| it.rect.bottom() + 1.0 >= cell.min_rect().bottom()),
        );
        left += unit * share + gap;
    }
    let bottom = line.top() + height;
    cards
        .iter()
        .filter(|it| bottom - it.rect.bottom() <= MAX_STRETCH)
        .for_each(|it| it.reach(ui, bottom));
    ui.allocate_space(vec2(line.width(), height));
}
