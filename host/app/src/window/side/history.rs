//! The history: a graph of all branches, a search, and a slider to scrub through the current one.

use diorama_display::theme;
use diorama_session::{Author, Event, EventId, Kind, Move};
use egui::accesskit::Role;
use egui::epaint::CubicBezierShape;
use egui::{
    Align, Color32, ComboBox, Label, Layout, Margin, Rect, RichText, ScrollArea, Sense, Stroke,
    TextEdit, Ui, UiBuilder, WidgetInfo, pos2, vec2,
};

use diorama_display::{Interaction, WorldView};
use diorama_tree::{Node, Value};

use crate::window::graph::Line;
use crate::window::status::{History, Shown, Wanted};
use crate::window::{Request, Worker, when};

const STEP_HEIGHT: f32 = 46.0;
const LANE_WIDTH: f32 = 13.0;

/// Further lanes are drawn on top of the last.
const MAX_LANES: usize = 7;

#[derive(Default)]
pub struct HistoryPanel {
    slider: WorldView,
}

impl HistoryPanel {
    pub fn ui(&mut self, ui: &mut Ui, world: &Shown, wanted: &mut Wanted, worker: &mut Worker) {
        let history = &world.history;
        branches_ui(ui, history, worker);
        let search = TextEdit::singleline(&mut wanted.search)
            .hint_text("Search steps and values")
            .font(theme::font(ui, 14.0, false));
        theme::name(
            &ui.add(
                search
                    .margin(Margin::symmetric(10, 6))
                    .desired_width(f32::INFINITY),
            ),
            "Search the history",
        );
        ui.add_space(2.0);
        self.scrub_ui(ui, history, wanted);
        ui.add_space(2.0);

        let found = world
            .found
            .as_deref()
            .filter(|_| !wanted.search.trim().is_empty());
        if found.is_some_and(<[_]>::is_empty) {
            ui.label(theme::caption(ui, "No step has those words."));
        }
        let lanes = history
            .lines
            .iter()
            .map(|line| line.lane + 1)
            .max()
            .unwrap_or(1)
            .min(MAX_LANES);
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            STEP_HEIGHT,
            found.map_or(history.lines.len(), <[_]>::len),
            |ui, visible| {
                for at in visible {
                    let step = found.map_or_else(|| &history.lines[at].event, |found| &found[at]);
                    let line = found.is_none().then(|| &history.lines[at]);
                    if step_ui(ui, history, step, line.map(|line| (line, lanes)), wanted) {
                        wanted.step = (step.id != history.head.event).then_some(step.id);
                    }
                }
            },
        );
    }

    fn scrub_ui(&mut self, ui: &mut Ui, history: &History, wanted: &mut Wanted) {
        let steps: Vec<EventId> = history
            .lines
            .iter()
            .rev()
            .filter(|it| it.is_on_branch)
            .map(|it| it.event.id)
            .collect();
        let place = steps
            .partition_point(|step| *step <= wanted.step.unwrap_or(history.head.event))
            .max(1);
        let slider = Node::new(diorama_tree::Role::Slider, "Scrub")
            .with_id("history/scrub")
            .with_value(place)
            .with("min", Value::Int(1))
            .with("max", steps.len().max(1))
            .with("step", Value::Int(1))
            .with("disabled", steps.len() < 2);
        for interaction in self.slider.panel_ui(ui, &[slider], true) {
            if let Interaction::Adjust(action, _) = interaction {
                let place = action.value.and_then(|it| it.as_number()).unwrap_or(1.0) as usize;
                wanted.step = steps
                    .get(place - 1)
                    .copied()
                    .filter(|step| *step != history.head.event);
            }
        }
    }
}

fn branches_ui(ui: &mut Ui, history: &History, worker: &mut Worker) {
    ui.spacing_mut().button_padding = vec2(10.0, 6.0);
    ui.allocate_ui_with_layout(
        vec2(ui.available_width(), 30.0),
        Layout::right_to_left(Align::Min),
        |ui| {
            super::past::naming_ui(ui, history, None, worker);
            let menu = ComboBox::from_id_salt("branch")
                .selected_text(&history.head.branch)
                .icon(theme::chevron);
            let menu = menu
                .width(ui.available_width())
                .truncate()
                .show_ui(ui, |ui| {
                    for branch in &history.branches {
                        let is_current = branch.name == history.head.branch;
                        if ui.selectable_label(is_current, &branch.name).clicked() && !is_current {
                            worker.send(Request::Move(Move::Switch(branch.name.clone())));
                        }
                    }
                });
            theme::name(&menu.response, "Branch");
        },
    );
}

/// Returns whether the step was clicked. `line` comes with the number of lanes.
fn step_ui(
    ui: &mut Ui,
    history: &History,
    step: &Event,
    line: Option<(&Line, usize)>,
    wanted: &Wanted,
) -> bool {
    let palette = theme::palette(ui);
    let is_current = step.id == history.head.event;
    let is_behind = line.is_none_or(|(line, _)| line.is_on_branch && step.id <= history.head.event);
    let is_chosen = wanted.step.unwrap_or(history.head.event) == step.id;
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), STEP_HEIGHT));
    let response = ui.interact(rect, egui::Id::unique(("step", step.id.0)), Sense::click());
    let details = details(
        history,
        step,
        line.is_some_and(|(line, _)| line.is_on_branch) && !is_behind,
    );
    response.widget_info(|| {
        WidgetInfo::selected(
            Role::Button,
            ui.is_enabled(),
            is_chosen,
            format!("Step {}: {}", step.id, step.summary),
        )
    });
    ui.ctx()
        .accesskit_node_builder(response.id, |it| it.set_description(details.as_str()));
    if is_chosen || response.hovered() || wanted.compared == Some(step.id) {
        ui.painter().rect_filled(
            rect,
            8,
            if is_chosen {
                palette.accent_wash
            } else {
                palette.wash
            },
        );
    }
    theme::focus_ring(ui, &response, rect.shrink(4.0), 5.0);

    let mut left = 10.0;
    if let Some((line, lanes)) = line {
        left += 7.0 + lanes as f32 * LANE_WIDTH;
        let dot = lanes_ui(ui, rect, line);
        let color = if line.lane == 0 {
            palette.accent
        } else {
            palette.series(line.lane)
        };
        let (fill, stroke) = (
            if is_behind { color } else { palette.surface },
            Stroke::new(1.5, color),
        );
        match step.author {
            Author::User => drop(ui.painter().circle(
                dot,
                if step.kind == Kind::Act { 3.2 } else { 4.5 },
                fill,
                stroke,
            )),
            _ => drop(
                ui.painter().add(egui::Shape::convex_polygon(
                    [(0.0, -6.0), (6.0, 0.0), (0.0, 6.0), (-6.0, 0.0)]
                        .map(|(x, y)| dot + vec2(x, y))
                        .into(),
                    fill,
                    stroke,
                )),
            ),
        }
        if is_current {
            ui.painter().circle_stroke(dot, 8.0, stroke);
        }
    }
    let mut text = ui.new_child(UiBuilder::new().max_rect(Rect::from_min_max(
        rect.min + vec2(left, 6.0),
        rect.max - vec2(6.0, 0.0),
    )));
    let summary = RichText::new(&step.summary).size(14.0).color(if is_behind {
        palette.text
    } else {
        palette.muted
    });
    text.add(Label::new(summary).truncate().selectable(false));
    text.add(
        Label::new(theme::caption(ui, details).size(12.0))
            .truncate()
            .selectable(false),
    );
    response.clicked()
}

/// Returns the place of the step's dot.
fn lanes_ui(ui: &Ui, rect: Rect, line: &Line) -> egui::Pos2 {
    let x = |lane: usize| rect.left() + 15.0 + lane.min(MAX_LANES - 1) as f32 * LANE_WIDTH;
    let stroke = |lane| {
        Stroke::new(
            1.5,
            theme::palette(ui)
                .series(lane)
                .lerp_to_gamma(theme::palette(ui).surface, 0.45),
        )
    };
    let dot = pos2(x(line.lane), rect.center().y);
    for lane in &line.passing {
        ui.painter().vline(x(*lane), rect.y_range(), stroke(*lane));
    }
    for lane in &line.joining {
        let from = pos2(x(*lane), rect.top());
        let points = [from, from + vec2(0.0, 16.0), dot - vec2(0.0, 10.0), dot];
        ui.painter().add(CubicBezierShape::from_points_stroke(
            points,
            false,
            Color32::TRANSPARENT,
            stroke(*lane),
        ));
    }
    if line.parent.is_some() {
        ui.painter()
            .vline(dot.x, dot.y..=rect.bottom(), stroke(line.lane));
    }
    dot
}

fn details(history: &History, step: &Event, is_undone: bool) -> String {
    let author = match step.author {
        Author::User => "You",
        Author::Model => "The model",
        Author::Plugin => "A plugin",
        Author::Client => "Another program",
    };
    let time =
        when(jiff::Timestamp::from_millisecond(step.moment.unix_milliseconds).unwrap_or_default());
    let parts: Vec<_> = [author, &time]
        .into_iter()
        .chain(history.names_at(step.id))
        .chain(is_undone.then_some("undone"))
        .collect();
    parts.join(" · ")
}
