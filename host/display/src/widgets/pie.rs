//! A ring of shares, with its legend.

use std::f32::consts::TAU;

use egui::{Label, RichText, Sense, Shape, Sides, Stroke, Ui, Vec2};

use super::chart::Series;
use super::empty_ui;
use crate::{format, theme};

const DIAMETER: f32 = 150.0;
const THICKNESS: f32 = 26.0;

/// With more slices than this, the smallest are shown as one.
const MAX_SLICES: usize = 8;

/// The room that the legend needs to stand beside the ring.
const LEGEND_WIDTH: f32 = 230.0;

pub fn pie_ui(ui: &mut Ui, series: &Series) {
    let positive = series.points.iter().filter(|(_, amount)| *amount > 0.0);
    let mut slices: Vec<_> = positive
        .map(|(label, amount)| (format::value(label), *amount))
        .collect();
    if slices.len() > MAX_SLICES {
        slices.sort_by(|a, b| b.1.total_cmp(&a.1));
        let rest = slices
            .drain(MAX_SLICES - 1..)
            .map(|(_, amount)| amount)
            .sum();
        slices.push(("Others".to_owned(), rest));
    }
    let total: f64 = slices.iter().map(|(_, amount)| amount).sum();
    if slices.is_empty() {
        empty_ui(ui, "No data yet");
    } else if ui.available_width() > DIAMETER + LEGEND_WIDTH {
        ui.horizontal_top(|ui| {
            ring_ui(ui, &slices, total);
            ui.add_space(20.0);
            ui.vertical(|ui| legend_ui(ui, &slices, total));
        });
    } else {
        ui.vertical_centered(|ui| ring_ui(ui, &slices, total));
        legend_ui(ui, &slices, total);
    }
    if series.points.iter().any(|(_, amount)| *amount < 0.0) {
        ui.label(theme::caption(
            ui,
            "Amounts below zero have no share and are left out.",
        ));
    }
}

fn ring_ui(ui: &mut Ui, slices: &[(String, f64)], total: f64) {
    let (rect, response) = ui.allocate_exact_size(Vec2::splat(DIAMETER), Sense::hover());
    let pointed = response
        .hover_pos()
        .map(|it| ((it - rect.center()).angle() + TAU / 4.0).rem_euclid(TAU) - TAU / 4.0);
    let radius = (DIAMETER - THICKNESS) / 2.0;
    let mut start = -TAU / 4.0;
    for (index, (label, amount)) in slices.iter().enumerate() {
        let sweep = (amount / total) as f32 * TAU;
        let is_hovered = pointed.is_some_and(|angle| (start..start + sweep).contains(&angle));
        if is_hovered {
            let share = format!("{:.0}%", amount / total * 100.0);
            ui.painter().text(
                rect.center(),
                egui::Align2::CENTER_CENTER,
                share,
                theme::font(ui, 20.0, true),
                theme::palette(ui).text,
            );
            response
                .clone()
                .on_hover_text_at_pointer(format!("{label}: {}", format::number(*amount)));
        }
        let drawn = if slices.len() > 1 {
            (sweep - 0.03).max(sweep / 2.0)
        } else {
            sweep
        };
        let steps = (drawn * 24.0).ceil().max(1.0);
        let arc = (0..=steps as usize)
            .map(|step| rect.center() + radius * Vec2::angled(start + drawn * step as f32 / steps));
        ui.painter().add(Shape::line(
            arc.collect(),
            Stroke::new(
                THICKNESS + if is_hovered { 6.0 } else { 0.0 },
                theme::palette(ui).series(index),
            ),
        ));
        start += sweep;
    }
}

fn legend_ui(ui: &mut Ui, slices: &[(String, f64)], total: f64) {
    ui.spacing_mut().item_spacing.y = 2.0;
    let has_cents = matches!(
        slices
            .iter()
            .map(|(_, it)| format::decimals(&format::number(*it)))
            .max(),
        Some(1 | 2)
    );
    for (index, (label, amount)) in slices.iter().enumerate() {
        let name_ui = |ui: &mut Ui| {
            let (dot, _) = ui.allocate_exact_size(Vec2::splat(10.0), Sense::hover());
            ui.painter()
                .circle_filled(dot.center(), 5.0, theme::palette(ui).series(index));
            ui.add(Label::new(RichText::new(label).size(14.0)).truncate());
        };
        let share = format!(
            "{}  ·  {:.0}%",
            if has_cents {
                format::aligned(*amount, 2)
            } else {
                format::number(*amount)
            },
            amount / total * 100.0
        );
        Sides::new()
            .shrink_left()
            .show(ui, name_ui, |ui| ui.label(theme::caption(ui, share)));
    }
}
