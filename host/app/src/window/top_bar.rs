//! The bar along the top: the tabs, undo and redo, the panels and the palette.

use diorama_display::icons::Icon;
use diorama_display::theme;
use egui::accesskit::Role;
use egui::{
    Align, Button, Frame, Layout, Margin, Panel, Popup, Rect, ScrollArea, Sense, Ui, WidgetInfo,
    vec2,
};

use super::command::Command;
use super::side::Side;
use super::status::Shown;
use super::tab::Tab;

const HEIGHT: f32 = 30.0;
const MAX_NAME_WIDTH: f32 = 170.0;

/// In a narrower bar the panels go into a menu.
const ROOM_FOR_PANELS: f32 = 860.0;

pub fn top_bar_ui(ui: &mut Ui, tabs: &[Tab], current: usize, side: Option<Side>) -> Vec<Command> {
    let frame = Frame::new()
        .fill(theme::palette(ui).surface)
        .inner_margin(Margin::symmetric(12, 8));
    let mut commands = Vec::new();
    Panel::top("top bar").frame(frame).show(ui, |ui| {
        ui.spacing_mut().button_padding = vec2(10.0, 6.0);
        ui.spacing_mut().item_spacing.x = 2.0;
        let is_wide = ui.available_width() >= ROOM_FOR_PANELS;
        let tools_width = match (&tabs[current].status.world, is_wide) {
            (None, _) => HEIGHT,
            (_, true) => 500.0,
            (_, false) => 4.0 * HEIGHT + 10.0,
        };
        ui.horizontal(|ui| {
            mark_ui(ui);
            let strip = ScrollArea::horizontal()
                .max_width(ui.available_width() - tools_width - HEIGHT - 8.0)
                .scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::AlwaysHidden);
            strip.show(ui, |ui| {
                tabs.iter()
                    .enumerate()
                    .for_each(|(at, tab)| tab_ui(ui, tab, at, at == current, &mut commands))
            });
            commands.extend(
                Icon::Plus
                    .button_ui(ui, "New tab", HEIGHT, false)
                    .clicked()
                    .then_some(Command::NewTab),
            );
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                commands.extend(
                    Icon::Search
                        .button_ui(ui, "Commands (Ctrl+K)", HEIGHT, false)
                        .clicked()
                        .then_some(Command::Palette),
                );
                if let Some(world) = &tabs[current].status.world {
                    panels_ui(ui, side, is_wide, &mut commands);
                    ui.add_enabled_ui(tabs[current].status.request.is_none(), |ui| {
                        history_ui(ui, world, &mut commands)
                    });
                    if is_wide {
                        ui.add_space(8.0);
                        ui.label(theme::caption(ui, activity(ui, &tabs[current], world)));
                    }
                }
            });
        });
    });
    commands
}

/// Three scenes, one behind the other.
fn mark_ui(ui: &mut Ui) {
    let (_, rect) = ui.allocate_space(vec2(30.0, HEIGHT));
    let palette = theme::palette(ui);
    for (depth, strength) in [(0.0, 0.3), (3.0, 0.6), (6.0, 1.0)] {
        let pane = Rect::from_min_size(rect.min + vec2(9.0 - depth, 6.0 + depth), vec2(12.0, 12.0));
        ui.painter().rect_filled(
            pane,
            3,
            palette.surface.lerp_to_gamma(palette.accent, strength),
        );
    }
}

fn tab_ui(ui: &mut Ui, tab: &Tab, at: usize, is_current: bool, commands: &mut Vec<Command>) {
    let palette = theme::palette(ui);
    let mut name = egui::text::LayoutJob::simple_singleline(
        tab.name(),
        theme::font(ui, 14.0, true),
        if is_current {
            palette.text
        } else {
            palette.muted
        },
    );
    name.wrap = egui::text::TextWrapping::truncate_at_width(MAX_NAME_WIDTH);
    let name = ui.painter().layout_job(name);
    let (rect, mut response) =
        ui.allocate_exact_size(vec2(name.size().x + 42.0, HEIGHT), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::Tab, true, is_current, tab.name()));
    if is_current || response.contains_pointer() {
        ui.painter().rect_filled(
            rect,
            8,
            if is_current {
                palette.wash
            } else {
                palette.canvas
            },
        );
    }
    theme::focus_ring(ui, &response, rect.shrink(4.0), 5.0);
    ui.painter().galley(
        rect.left_center() + vec2(11.0, -name.size().y / 2.0),
        name,
        palette.text,
    );
    if is_current && !ui.clip_rect().x_range().contains(rect.right() - 1.0) {
        ui.scroll_to_rect(rect, None);
    }
    if let Some(world) = &tab.status.world {
        response = response.on_hover_text(world.path.display().to_string());
    }
    let mut corner = ui.new_child(egui::UiBuilder::new().max_rect(Rect::from_center_size(
        rect.right_center() - vec2(15.0, 0.0),
        vec2(22.0, 22.0),
    )));
    let is_closed = Icon::Cross
        .button_ui(&mut corner, &format!("Close {}", tab.name()), 22.0, false)
        .clicked()
        || response.middle_clicked();
    commands.extend((response.clicked() || is_closed).then_some(Command::ShowTab(at)));
    commands.extend(is_closed.then_some(Command::CloseTab));
}

/// Laid out from right to left, like all that follows.
fn panels_ui(ui: &mut Ui, shown: Option<Side>, is_wide: bool, commands: &mut Vec<Command>) {
    let mut button_ui = |ui: &mut Ui, side: Side| {
        commands.extend(
            ui.add(Button::selectable(Some(side) == shown, side.name()))
                .clicked()
                .then_some(Command::Side(side)),
        )
    };
    if is_wide {
        ui.add_space(6.0);
        Side::ALL
            .into_iter()
            .rev()
            .for_each(|side| button_ui(ui, side));
        ui.add_space(6.0);
    } else {
        let menu = Icon::Panel.button_ui(ui, "Panels", HEIGHT, shown.is_some());
        Popup::menu(&menu).show(|ui| {
            ui.spacing_mut().button_padding = vec2(10.0, 6.0);
            Side::ALL.into_iter().for_each(|side| button_ui(ui, side));
        });
    }
}

fn history_ui(ui: &mut Ui, world: &Shown, commands: &mut Vec<Command>) {
    let history = &world.history;
    for (icon, name, is_enabled, command) in [
        (
            Icon::Redo,
            "Redo",
            history.head.event != history.head.tip && world.is_saved,
            Command::Redo,
        ),
        (
            Icon::Undo,
            "Undo",
            history.can_undo() || !world.is_saved,
            Command::Undo,
        ),
    ] {
        commands.extend(
            ui.add_enabled_ui(is_enabled, |ui| icon.button_ui(ui, name, HEIGHT, false))
                .inner
                .clicked()
                .then_some(command),
        );
    }
}

fn activity(ui: &Ui, tab: &Tab, world: &Shown) -> &'static str {
    /// Seconds after which a program that is still running is worth a word.
    const NOTICED: f64 = 0.3;
    let (memory, now) = (egui::Id::unique("busy since"), ui.input(|input| input.time));
    if tab.worker.has_caught_up(&tab.status) {
        ui.data_mut(|data| data.remove::<f64>(memory));
    } else if now - ui.data_mut(|data| *data.get_temp_mut_or(memory, now)) >= NOTICED {
        return "Working…";
    } else {
        ui.ctx().request_repaint_after_secs(NOTICED as f32);
    }
    match world {
        Shown {
            is_saved: false, ..
        } => "Saving…",
        Shown {
            are_timers_resting: true,
            ..
        } => "Timer paused",
        _ => "Saved",
    }
}
