//! A progress bar.

use diorama_tree::Node;
use egui::{ProgressBar, Ui};

use super::label_and_value_ui;
use crate::paint::{Body, Part};
use crate::theme;

pub fn progress_ui(ui: &mut Ui, node: &Node) {
    let fraction = node.value.as_number().unwrap_or_default().clamp(0.0, 1.0);
    let label = label_and_value_ui(ui, node, &format!("{:.0}%", fraction * 100.0));
    let palette = theme::palette(ui);
    ui.visuals_mut().extreme_bg_color = palette.wash;
    let fill = if fraction > 0.0 {
        palette.accent
    } else {
        palette.wash
    };
    let bar = ui
        .add(
            ProgressBar::new(fraction as f32)
                .desired_height(8.0)
                .fill(fill),
        )
        .labelled_by(label.id);
    let (track, level) = (Body::still(bar.id, Part::Track, bar.rect), fraction as f32);
    let filled = bar
        .rect
        .with_max_x(bar.rect.left() + (bar.rect.width() * level).max(bar.rect.height()));
    Body { level, ..track }.mark(ui);
    track
        .with(
            if level > 0.0 { Part::Fill } else { Part::Track },
            filled,
            level,
        )
        .mark(ui);
}
