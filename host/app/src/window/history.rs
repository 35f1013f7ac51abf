//! The side panel: the steps of the current branch, or the program.

use diorama_display::theme;
use diorama_session::{Author, Event, Kind, Move};
use egui::accesskit::Role;
use egui::{
    ComboBox, Frame, Label, Panel, Rect, RichText, ScrollArea, Sense, Stroke, Ui, UiBuilder,
    WidgetInfo, vec2,
};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};

use super::status::{History, Shown};
use super::{Request, SidePanel, Worker};

const STEP_HEIGHT: f32 = 46.0;

pub fn side_panel_ui(
    ui: &mut Ui,
    world: &Shown,
    shown: SidePanel,
    is_enabled: bool,
    worker: &mut Worker,
) {
    let frame = Frame::new()
        .fill(theme::palette(ui).surface)
        .inner_margin(12);
    let width = if shown == SidePanel::Program {
        420.0_f32
    } else {
        280.0
    }
    .min(ui.available_width() * 0.55);
    Panel::right("side panel")
        .frame(frame)
        .resizable(false)
        .exact_size(width)
        .show(ui, |ui| {
            if shown == SidePanel::Program {
                let program =
                    Label::new(RichText::new(&world.history.program).monospace()).extend();
                ScrollArea::both()
                    .auto_shrink(false)
                    .show(ui, |ui| ui.add(program));
                return;
            }
            ui.add_enabled_ui(is_enabled, |ui| {
                let chosen = branches_ui(ui, &world.history);
                ui.add_space(4.0);
                let chosen = steps_ui(ui, &world.history).or(chosen);
                chosen
                    .into_iter()
                    .for_each(|to| worker.send(Request::Move(to)));
            });
        });
}

fn branches_ui(ui: &mut Ui, history: &History) -> Option<Move> {
    let mut chosen = None;
    ui.spacing_mut().button_padding = vec2(10.0, 6.0);
    ui.allocate_ui_with_layout(
        vec2(ui.available_width(), 30.0),
        egui::Layout::right_to_left(egui::Align::Min),
        |ui| {
            if ui
                .button("Fork")
                .on_hover_text("Go on in a new branch, and keep this one as it is")
                .clicked()
            {
                let names = history
                    .branches
                    .iter()
                    .map(|it| &it.name)
                    .chain(history.checkpoints.iter().map(|it| &it.0));
                let free = (1..)
                    .map(|number| format!("fork-{number}"))
                    .find(|name| names.clone().all(|it| it != name));
                chosen = free.map(|name| Move::Fork(name, None));
            }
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
                            chosen = Some(Move::Switch(branch.name.clone()));
                        }
                    }
                });
            ui.ctx()
                .accesskit_node_builder(menu.response.id, |node| node.set_label("Branch"));
        },
    );
    chosen
}

fn steps_ui(ui: &mut Ui, history: &History) -> Option<Move> {
    let mut chosen = None;
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().auto_shrink(false).show_rows(
        ui,
        STEP_HEIGHT,
        history.steps.len(),
        |ui, visible| {
            for step in &history.steps[visible] {
                if step_ui(ui, history, step) && step.id != history.head.event {
                    chosen = Some(Move::Restore(step.id));
                }
            }
        },
    );
    chosen
}

/// Returns whether the step was clicked.
fn step_ui(ui: &mut Ui, history: &History, step: &Event) -> bool {
    let palette = theme::palette(ui);
    let is_current = step.undo_step <= Some(history.head.event) && history.head.event <= step.id;
    let is_undone = !is_current && step.id > history.head.event;
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), STEP_HEIGHT), Sense::click());
    let name = format!("Step {}: {}", step.id, step.summary);
    response.widget_info(|| WidgetInfo::selected(Role::Button, ui.is_enabled(), is_current, &name));

    let painter = ui.painter();
    if is_current || response.hovered() || response.has_focus() {
        let is_lit = response.hovered() || response.has_focus();
        painter.rect_filled(
            rect,
            8,
            if is_lit {
                palette.wash
            } else {
                palette.accent_wash
            },
        );
    }
    let dot = rect.left_center() + vec2(14.0, 0.0);
    let top = if step.id == history.head.tip {
        dot.y
    } else {
        rect.top()
    };
    let bottom = if step.parent.is_none() {
        dot.y
    } else {
        rect.bottom()
    };
    painter.vline(dot.x, top..=bottom, Stroke::new(1.5, palette.outline));
    let color = if is_current {
        palette.accent
    } else {
        palette.muted
    };
    let radius = if step.kind == Kind::Act { 3.5 } else { 5.0 };
    painter.circle(
        dot,
        radius,
        if is_undone { palette.surface } else { color },
        Stroke::new(1.5, color),
    );

    let mut text = ui.new_child(UiBuilder::new().max_rect(Rect::from_min_max(
        rect.min + vec2(30.0, 6.0),
        rect.max - vec2(6.0, 0.0),
    )));
    let summary = RichText::new(&step.summary).size(14.0).color(if is_undone {
        palette.muted
    } else {
        palette.text
    });
    text.add(Label::new(summary).truncate().selectable(false));
    text.add(
        Label::new(theme::caption(ui, details(history, step, is_undone)).size(12.0))
            .truncate()
            .selectable(false),
    );
    response.clicked()
}

fn details(history: &History, step: &Event, is_undone: bool) -> String {
    let author = match step.author {
        Author::User => "You",
        Author::Model => "The model",
        Author::Plugin => "A plugin",
        Author::Client => "Another program",
    };
    let time = Timestamp::from_millisecond(step.moment.unix_milliseconds)
        .unwrap_or_default()
        .to_zoned_datetime(TimeZone::system());
    let format = if time.date() == ZonedDateTime::now().date() {
        "%H:%M"
    } else {
        "%-d %b, %H:%M"
    };
    let mut parts = vec![author.to_owned(), time.strftime(format).to_string()];
    parts.extend(
        history
            .checkpoints
            .iter()
            .filter(|(_, at)| *at == step.id)
            .map(|(name, _)| name.clone()),
    );
    parts.extend(is_undone.then(|| "undone".to_owned()));
    parts.join(" · ")
}
