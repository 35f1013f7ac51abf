//! What the window remembers between runs: its zoom, and a theme other than the system's.

use std::path::{Path, PathBuf};

use egui::{Context, ThemePreference};
use serde_json::{Value as Json, json};

pub const ZOOM_RANGE: (f32, f32) = (0.5, 3.0);

fn path(folder: &Path) -> PathBuf {
    folder.join("window.json")
}

/// A file that is missing or cannot be read leaves the defaults.
pub fn load(context: &Context, folder: &Path) {
    let saved: Json = std::fs::read(path(folder))
        .ok()
        .and_then(|bytes| serde_json::from_slice(&bytes).ok())
        .unwrap_or_default();
    if let Some(zoom) = saved["zoom"].as_f64() {
        context.set_zoom_factor((zoom as f32).clamp(ZOOM_RANGE.0, ZOOM_RANGE.1));
    }
    match saved["theme"].as_str() {
        Some("Light") => context.set_theme(ThemePreference::Light),
        Some("Dark") => context.set_theme(ThemePreference::Dark),
        _ => {}
    }
}

pub fn save(context: &Context, folder: &Path) {
    let theme = format!("{:?}", context.options(|options| options.theme_preference));
    let _ = std::fs::write(
        path(folder),
        json!({"zoom": context.zoom_factor(), "theme": theme}).to_string(),
    );
}
