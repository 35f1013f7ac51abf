//! What stands in the middle of the window while there is no world.

use std::path::PathBuf;
use std::time::SystemTime;

use diorama_display::theme::{self, GAP};
use diorama_session::Progress;
use egui::accesskit::Role;
use egui::{
    Align2, Color32, Label, Rect, RichText, Sense, Stroke, StrokeKind, Ui, UiBuilder, WidgetInfo,
    vec2,
};

use super::command::Command;
use super::file_dialog::Purpose;
use super::gallery::{SEVEN_GUIS, SHELVES};
use super::when;

const WIDTH: f32 = 940.0;
const TILE_WIDTH: f32 = 280.0;
const RECENT_WORLDS: usize = 6;

struct Tile {
    name: String,
    note: String,
    color: Color32,
    command: Command,
}

pub fn start_ui(ui: &mut Ui, recent: &[(PathBuf, Option<SystemTime>)]) -> Option<Command> {
    let palette = theme::palette(ui);
    theme::column_ui(ui, WIDTH, |ui| {
        ui.add_space(40.0);
        ui.label(theme::strong("What do you need?", 30.0));
        let lead = "Describe a small tool below, or drop a spreadsheet here. A model on this computer writes it, and it keeps your data.";
        ui.label(RichText::new(lead).color(palette.muted));
        ui.add_space(4.0);
        let mut chosen = theme::button_ui(ui, "Open a file…")
            .clicked()
            .then_some(Command::Ask(Purpose::Open));

        let worlds = recent
            .iter()
            .take(RECENT_WORLDS)
            .map(|(path, changed)| Tile {
                name: path
                    .file_stem()
                    .unwrap_or_default()
                    .to_string_lossy()
                    .into_owned(),
                note: changed
                    .and_then(|it| it.try_into().ok())
                    .map(when)
                    .unwrap_or_default(),
                color: palette.muted,
                command: Command::OpenFile(path.clone()),
            });
        chosen = shelf_ui(ui, "Your worlds", 58.0, worlds.collect()).or(chosen);
        for (number, (title, examples)) in SHELVES.iter().enumerate() {
            let tiles = examples.iter().map(|it| Tile {
                name: it.name.to_owned(),
                note: it.description().to_owned(),
                color: palette.series(number),
                command: Command::OpenExample(it.program),
            });
            chosen = shelf_ui(ui, title, 80.0, tiles.collect()).or(chosen);
        }
        heading_ui(ui, "The 7GUIs benchmark");
        ui.horizontal_wrapped(|ui| {
            for example in SEVEN_GUIS {
                let button =
                    theme::button_ui(ui, example.name).on_hover_text(example.description());
                theme::name(&button, format!("Open {}", example.name));
                if button.clicked() {
                    chosen = Some(Command::OpenExample(example.program));
                }
            }
        });
        ui.add_space(32.0);
        chosen
    })
}

fn heading_ui(ui: &mut Ui, title: &str) {
    ui.add_space(18.0);
    ui.label(theme::strong(title, 14.0));
    ui.add_space(2.0);
}

fn shelf_ui(ui: &mut Ui, title: &str, height: f32, tiles: Vec<Tile>) -> Option<Command> {
    if !tiles.is_empty() {
        heading_ui(ui, title);
    }
    let across = ((ui.available_width() / TILE_WIDTH) as usize).clamp(1, 3);
    let mut chosen = None;
    for line in tiles.chunks(across) {
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), height + 4.0));
        let width = (rect.width() + 10.0) / across as f32;
        for (at, tile) in line.iter().enumerate() {
            let place = Rect::from_min_size(
                rect.min + vec2(at as f32 * width, 0.0),
                vec2(width - 10.0, height),
            );
            chosen = chosen.or(tile_ui(ui, place, tile).then(|| tile.command.clone()));
        }
    }
    chosen
}

/// Returns whether the tile was clicked.
fn tile_ui(ui: &mut Ui, rect: Rect, tile: &Tile) -> bool {
    let palette = theme::palette(ui);
    let response = ui
        .interact(
            rect,
            egui::Id::unique(("tile", &tile.name, &tile.note)),
            Sense::click(),
        )
        .on_hover_cursor(egui::CursorIcon::PointingHand);
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Open {}", tile.name)));
    ui.painter().rect(
        rect,
        12,
        palette.surface,
        Stroke::new(
            1.0,
            if response.hovered() {
                tile.color
            } else {
                palette.border
            },
        ),
        StrokeKind::Inside,
    );
    theme::focus_ring(ui, &response, rect, 12.0);
    let mark = Rect::from_min_size(rect.min + vec2(12.0, 12.0), vec2(34.0, 34.0));
    ui.painter()
        .rect_filled(mark, 9, palette.wash_of(tile.color));
    let initial: String = tile
        .name
        .chars()
        .take(1)
        .flat_map(char::to_uppercase)
        .collect();
    ui.painter().text(
        mark.center(),
        Align2::CENTER_CENTER,
        initial,
        theme::font(ui, 16.0, true),
        palette.readable(tile.color),
    );
    let inner = Rect::from_min_max(rect.min + vec2(58.0, 11.0), rect.max - vec2(10.0, 4.0));
    let mut text = ui.new_child(UiBuilder::new().max_rect(inner));
    text.shrink_clip_rect(inner);
    text.spacing_mut().item_spacing.y = 2.0;
    text.add(
        Label::new(theme::strong(&tile.name, 15.0))
            .selectable(false)
            .truncate(),
    );
    text.add(
        Label::new(theme::caption(ui, &tile.note))
            .selectable(false)
            .wrap(),
    );
    response.clicked()
}

/// Shown while a file is held over the window.
pub fn drop_ui(ui: &Ui) {
    let (palette, rect) = (theme::palette(ui), ui.ctx().content_rect().shrink(12.0));
    let painter = ui.ctx().layer_painter(egui::LayerId::new(
        egui::Order::Foreground,
        egui::Id::unique("drop"),
    ));
    painter.rect(
        rect,
        16,
        palette.accent_wash.gamma_multiply(0.92),
        Stroke::new(2.0, palette.accent),
        StrokeKind::Inside,
    );
    painter.text(
        rect.center(),
        Align2::CENTER_CENTER,
        "Drop a table, a picture, a program or a world",
        theme::font(ui, 18.0, true),
        palette.link,
    );
}

/// Shown from the request until the model's first line.
pub fn waiting_ui(ui: &mut Ui, request: &str, progress: Option<&Progress>) {
    theme::column_ui(ui, theme::COLUMN_WIDTH, |ui| {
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
