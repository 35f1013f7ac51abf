//! Badges, alerts and errors.

use diorama_tree::Node;
use egui::accesskit::Role;
use egui::text::{LayoutJob, TextFormat};
use egui::{Align, Color32, FontId, Label, RichText, Sense, Ui, WidgetInfo, vec2};

use crate::WorldView;
use crate::icons::Icon;
use crate::theme::{self, Palette};

fn color(palette: &Palette, node: &Node) -> Option<Color32> {
    Some(match node.property("kind").as_text()? {
        "success" => palette.success,
        "warning" => palette.warning,
        "error" => palette.danger,
        _ => theme::color(node.property("kind")).unwrap_or(palette.info),
    })
}

pub fn badge_ui(view: &mut WorldView, ui: &mut Ui, node: &Node) {
    let palette = theme::palette(ui);
    let (fill, color) = color(&palette, node).map_or((palette.wash, palette.muted), |it| {
        (palette.wash_of(it), palette.readable(it))
    });
    let text = ui.painter().layout(
        node.value.to_string(),
        theme::font(ui, 12.0, true),
        color,
        ui.max_rect().width() - 20.0,
    );
    let (rect, response) = ui.allocate_exact_size(text.size() + vec2(20.0, 8.0), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, &node.value));
    ui.painter().rect_filled(rect, 12, fill);
    ui.painter().galley(rect.min + vec2(10.0, 4.0), text, color);
    view.place(node, rect);
}

pub fn alert_ui(ui: &mut Ui, node: &Node) {
    let palette = theme::palette(ui);
    let icon = match node.property("kind").as_text() {
        Some("success") => Icon::Tick,
        Some("warning" | "error") => Icon::Warning,
        _ => Icon::Info,
    };
    message_ui(
        ui,
        icon,
        color(&palette, node).unwrap_or(palette.info),
        (&node.value.to_string(), ""),
    );
}

pub fn error_ui(ui: &mut Ui, node: &Node) {
    let text = node
        .first_error()
        .map(|fault| fault.to_string())
        .unwrap_or_default();
    failure_ui(ui, &text);
}

/// The first sentence says what is wrong, and any more what to do.
pub fn failure_ui(ui: &mut Ui, text: &str) {
    let is_end = |at: &usize| text[at + 2..].starts_with(char::is_uppercase);
    let end = text.match_indices(". ").map(|(at, _)| at).find(is_end);
    let parts = text.split_at(end.map_or(text.len(), |at| at + 1));
    message_ui(ui, Icon::Warning, theme::palette(ui).danger, parts);
}

/// Sets what stands between backticks as code.
fn advice_ui(ui: &mut Ui, advice: &str) {
    let (palette, mut job) = (theme::palette(ui), LayoutJob::default());
    for (at, part) in advice.split('`').enumerate() {
        let font = if at % 2 == 0 {
            theme::font(ui, 13.0, false)
        } else {
            FontId::monospace(12.0)
        };
        let format = TextFormat {
            line_height: Some(20.0),
            valign: Align::Center,
            ..TextFormat::simple(font, palette.text)
        };
        job.append(part, 0.0, format);
    }
    ui.add(Label::new(job).wrap());
}

fn message_ui(ui: &mut Ui, icon: Icon, color: Color32, (text, advice): (&str, &str)) {
    theme::alert(ui, color).show(ui, |ui| {
        ui.set_width(ui.available_width());
        let color = theme::palette(ui).readable(color);
        ui.horizontal_top(|ui| {
            icon.ui(ui, color);
            let lines = ui.vertical(|ui| {
                let label = ui.add(Label::new(RichText::new(text).size(14.0).color(color)).wrap());
                if !advice.is_empty() {
                    advice_ui(ui, advice.trim_start());
                }
                label
            });
            let label = lines.inner;
            ui.ctx().accesskit_node_builder(label.id, |it| {
                it.set_role(Role::Note);
                it.set_label(text);
                it.set_live(egui::accesskit::Live::Polite);
            });
        });
    });
}
