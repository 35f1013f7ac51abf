//! What stands in the middle of the window while there is no world.

use std::path::PathBuf;

use diorama_display::theme::{self, GAP};
use diorama_session::{Origin, Progress};
use egui::accesskit::Role;
use egui::{Label, RichText, Sense, Stroke, StrokeKind, Ui, UiBuilder, WidgetInfo};

use super::gallery::EXAMPLES;
use super::{Request, Worker};

const TILE_WIDTH: f32 = 210.0;
const RECENT_WORLDS: usize = 12;

pub fn start_ui(ui: &mut Ui, recent: &[PathBuf], worker: &mut Worker) {
    theme::column_ui(ui, |ui| {
        ui.add_space(56.0);
        ui.label(theme::strong("What do you need?", 30.0));
        let lead = "Describe a small tool below. A model on this computer writes it, and it keeps your data.";
        ui.label(RichText::new(lead).color(theme::palette(ui).muted));
        if !recent.is_empty() {
            section_ui(ui, "Your worlds");
            ui.horizontal_wrapped(|ui| {
                for path in recent.iter().take(RECENT_WORLDS) {
                    if ui
                        .button(path.file_stem().unwrap_or_default().to_string_lossy())
                        .clicked()
                    {
                        worker.send(Request::Open(path.clone()));
                    }
                }
            });
        }
        section_ui(ui, "Start from an example");
        let across = ((ui.available_width() / TILE_WIDTH) as usize).clamp(1, 3);
        ui.spacing_mut().item_spacing = egui::Vec2::splat(GAP);
        for line in EXAMPLES.chunks(across) {
            ui.columns(across, |cells| {
                for (cell, example) in cells.iter_mut().zip(line) {
                    if tile_ui(cell, example.name, example.description()) {
                        worker.send(Request::Create(Origin::Example(example.program.to_owned())));
                    }
                }
            });
        }
        ui.add_space(GAP);
    });
}

fn section_ui(ui: &mut Ui, title: &str) {
    ui.add_space(26.0);
    ui.label(theme::strong(title, 14.0));
    ui.add_space(2.0);
}

/// Returns whether the tile was clicked.
fn tile_ui(ui: &mut Ui, name: &str, description: &str) -> bool {
    let builder = UiBuilder::new()
        .sense(Sense::click())
        .layout(egui::Layout::top_down(egui::Align::Min));
    let tile = ui.scope_builder(builder, |ui| {
        theme::card(ui).show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.set_min_height(76.0);
            ui.spacing_mut().item_spacing.y = 4.0;
            ui.add(Label::new(theme::strong(name, 15.0)).selectable(false));
            ui.add(Label::new(theme::caption(ui, description)).selectable(false));
        });
    });
    let response = tile
        .response
        .on_hover_cursor(egui::CursorIcon::PointingHand);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Open {name}")));
    if response.hovered() || response.has_focus() {
        ui.painter().rect_stroke(
            response.rect,
            12,
            Stroke::new(1.5, theme::palette(ui).accent),
            StrokeKind::Inside,
        );
    }
    response.clicked()
}

/// Shown from the request until the model's first line.
pub fn waiting_ui(ui: &mut Ui, request: &str, progress: Option<&Progress>) {
    theme::column_ui(ui, |ui| {
        ui.add_space(56.0);
        ui.label(theme::strong(request, 24.0));
        let note = match progress {
            Some(progress) if progress.counts_bytes || progress.stage.starts_with("Converting") => {
                "The model is fetched and converted once. After that, everything works offline."
            }
            _ => "Its controls will appear here as the model writes them.",
        };
        ui.label(RichText::new(note).color(theme::palette(ui).muted));
        ui.add_space(GAP);
        // The outline of what is to come. It does not move: drawing takes cores from the model.
        for (count, height) in [
            (2, theme::CONTROL_HEIGHT),
            (1, theme::CONTROL_HEIGHT),
            (3, 84.0),
        ] {
            ui.spacing_mut().item_spacing = egui::Vec2::splat(GAP);
            ui.columns(count, |cells| {
                for cell in cells {
                    let (_, rect) = cell.allocate_space(egui::vec2(cell.available_width(), height));
                    cell.painter()
                        .rect_filled(rect, 10, theme::palette(cell).wash);
                }
            });
        }
    });
}
