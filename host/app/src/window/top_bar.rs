//! The bar along the top: the world's name and branch, undo and redo.

use diorama_display::theme;
use diorama_session::Move;
use egui::{Button, Frame, Label, Margin, Panel, Response, Sides, Ui, vec2};

use super::status::{Shown, Status};
use super::{NEW, REDO, Request, SidePanel, UNDO, Worker};

/// Returns the side panel that was chosen, if one was.
pub fn top_bar_ui(
    ui: &mut Ui,
    status: &Status,
    shown: SidePanel,
    worker: &mut Worker,
) -> Option<SidePanel> {
    let frame = Frame::new()
        .fill(theme::palette(ui).surface)
        .inner_margin(Margin::symmetric(16, 9));
    let mut chosen = None;
    Panel::top("top bar").frame(frame).show(ui, |ui| {
        ui.spacing_mut().button_padding = vec2(10.0, 6.0);
        ui.spacing_mut().item_spacing.x = 2.0;
        let tools_ui = |ui: &mut Ui| {
            let Some(world) = &status.world else {
                return;
            };
            for (panel, name) in [
                (SidePanel::Program, "Program"),
                (SidePanel::History, "History"),
            ] {
                if ui.add(Button::selectable(panel == shown, name)).clicked() {
                    chosen = Some(if panel == shown {
                        SidePanel::Closed
                    } else {
                        panel
                    });
                }
            }
            ui.add_space(12.0);
            ui.add_enabled_ui(status.request.is_none(), |ui| {
                world_tools_ui(ui, world, worker)
            });
        };
        Sides::new().height(30.0).shrink_left().truncate().show(
            ui,
            |ui| name_ui(ui, status.world.as_ref()),
            tools_ui,
        );
    });
    chosen
}

fn name_ui(ui: &mut Ui, world: Option<&Shown>) {
    let (rect, _) = ui.allocate_exact_size(vec2(26.0, 18.0), egui::Sense::hover());
    // The mark: three scenes, one behind the other.
    for (depth, strength) in [(0.0, 0.3), (3.0, 0.6), (6.0, 1.0)] {
        let pane = egui::Rect::from_min_size(rect.min + vec2(6.0 - depth, depth), vec2(12.0, 12.0));
        let palette = theme::palette(ui);
        ui.painter().rect_filled(
            pane,
            3,
            palette.surface.lerp_to_gamma(palette.accent, strength),
        );
    }
    let Some(world) = world else {
        ui.label(theme::strong("Diorama", 15.0));
        return;
    };
    ui.add(Label::new(theme::strong(world.name(), 15.0)).truncate())
        .on_hover_text(world.path.display().to_string());
    ui.add_space(8.0);
    if ui.available_width() > 60.0 {
        ui.label(theme::caption(
            ui,
            if world.is_saved { "Saved" } else { "Saving…" },
        ));
    }
}

/// Laid out from right to left.
fn world_tools_ui(ui: &mut Ui, world: &Shown, worker: &mut Worker) {
    let history = &world.history;
    let is_first = history
        .steps
        .last()
        .is_some_and(|step| step.parent.is_none() && step.id == history.head.event);
    let tools = [
        (
            "Redo",
            REDO,
            history.head.event != history.head.tip && world.is_saved,
            Request::Move(Move::Redo),
        ),
        (
            "Undo",
            UNDO,
            !is_first || !world.is_saved,
            Request::Move(Move::Undo),
        ),
        ("New", NEW, true, Request::Close),
    ];
    for (name, shortcut, is_enabled, request) in tools {
        if tool_ui(ui, name, is_enabled)
            .on_hover_text(ui.ctx().format_shortcut(&shortcut))
            .clicked()
        {
            worker.send(request);
        }
    }
}

fn tool_ui(ui: &mut Ui, name: &str, is_enabled: bool) -> Response {
    ui.add_enabled(is_enabled, Button::new(name).frame_when_inactive(false))
}
