//! Two points side by side: what differs in the program and in the values, each with a way back.

use diorama_display::{format, theme};
use diorama_session::{Comparison, Difference, Part};
use diorama_tree::Value;
use egui::{Color32, Frame, Label, Margin, RichText, Sides, Ui};

use crate::window::{Request, Worker};

/// The differences of one list that are listed.
const LISTED: usize = 100;

pub fn comparison_ui(ui: &mut Ui, comparison: &Comparison, worker: &mut Worker) {
    let mut bring = |part| worker.send(Request::Bring(comparison.from, part));
    theme::column_ui(ui, theme::COLUMN_WIDTH, |ui| {
        ui.add_space(20.0);
        if comparison.program.is_empty() && comparison.values.is_empty() {
            ui.label(theme::caption(
                ui,
                "The program and the values are the same at both points.",
            ));
        }
        if !comparison.program.is_empty() {
            section_ui(
                ui,
                "The program",
                Some(Part::Program),
                &mut bring,
                |ui, _| {
                    ui.spacing_mut().item_spacing.y = 0.0;
                    for line in comparison.program.lines().skip(1) {
                        let line = if line.starts_with("@@") { " …" } else { line };
                        line_ui(
                            ui,
                            line.chars().next().unwrap_or(' '),
                            RichText::new(line).monospace(),
                        );
                    }
                },
            );
        }
        for group in comparison.values.chunk_by(|a, b| a.name == b.name) {
            let name = &group[0].name;
            let whole = (group[0].row.is_some() || group[0].before.is_some() || name.contains('/'))
                .then(|| Part::Value {
                    name: name.clone(),
                    into: name.clone(),
                });
            let title = match name.split_once('/') {
                Some(("style", _)) => "The style",
                Some((_, id)) => id.split_once(':').map_or(id, |(_, label)| label),
                None => name,
            };
            section_ui(ui, title, whole, &mut bring, |ui, bring| {
                group
                    .iter()
                    .take(LISTED)
                    .for_each(|difference| difference_ui(ui, difference, bring));
                if group.len() > LISTED {
                    ui.label(theme::caption(
                        ui,
                        format!(
                            "and {} more; `diorama diff` lists them all",
                            group.len() - LISTED
                        ),
                    ));
                }
            });
        }
        ui.add_space(20.0);
    });
}

fn bring_ui(ui: &mut Ui, what: &str) -> bool {
    let button = theme::small_button_ui(ui, "Bring back");
    theme::name(&button, format!("Bring back {what}"));
    button.clicked()
}

fn section_ui<B: FnMut(Part)>(
    ui: &mut Ui,
    title: &str,
    whole: Option<Part>,
    bring: &mut B,
    contents: impl FnOnce(&mut Ui, &mut B),
) {
    theme::card(ui).show(ui, |ui| {
        ui.set_width(ui.available_width());
        let (_, is_clicked) = Sides::new().shrink_left().truncate().show(
            ui,
            |ui| ui.label(theme::strong(title, 15.0)),
            |ui| whole.is_some() && bring_ui(ui, title),
        );
        whole.filter(|_| is_clicked).map(&mut *bring);
        ui.add_space(4.0);
        contents(ui, bring);
    });
    ui.add_space(8.0);
}

fn difference_ui(ui: &mut Ui, difference: &Difference, bring: &mut impl FnMut(Part)) {
    let Difference {
        name,
        row,
        before,
        after,
    } = difference;
    // Of a row that changed, only its name and the fields that differ.
    let text = |value: &Value, other: &Option<std::sync::Arc<Value>>| {
        let is_shown = |(field, cell): &&(Value, Value)| {
            other
                .as_ref()
                .is_none_or(|it| it.field(&field.to_string()) != cell || cell == value.title())
        };
        let fields: Vec<_> = value
            .entries()
            .iter()
            .filter(is_shown)
            .map(|(field, cell)| format!("{field}: {}", format::value(cell)))
            .collect();
        format!(
            "{:.400}",
            if fields.is_empty() {
                format::value(value)
            } else {
                fields.join(" · ")
            }
        )
    };
    let lines_ui = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (sign, value, other) in [('-', before, after), ('+', after, before)] {
            value.iter().for_each(|value| {
                line_ui(
                    ui,
                    sign,
                    RichText::new(format!("{sign}  {}", text(value, other))).size(14.0),
                )
            });
        }
    };
    ui.allocate_ui_with_layout(
        egui::vec2(ui.available_width(), 0.0),
        egui::Layout::right_to_left(egui::Align::Min),
        |ui| {
            if let (Some(id), Some(before)) = (row, before)
                && bring_ui(ui, &format!("row {}", before.title()))
            {
                bring(Part::Row {
                    list: name.clone(),
                    id: *id,
                });
            }
            ui.vertical(lines_ui);
        },
    );
}

fn line_ui(ui: &mut Ui, sign: char, text: RichText) {
    let palette = theme::palette(ui);
    let (color, fill) = match sign {
        '+' => (palette.success, palette.wash_of(palette.success)),
        '-' => (palette.danger, palette.wash_of(palette.danger)),
        _ => (palette.muted, Color32::TRANSPARENT),
    };
    Frame::new()
        .fill(fill)
        .inner_margin(Margin::symmetric(8, 3))
        .show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.add(Label::new(text.color(color)).wrap());
        });
}
