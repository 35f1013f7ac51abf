//! Charts on axes: bars, lines, areas, dots and histograms.

mod scale;

use diorama_tree::{Node, Value};
use egui::accesskit::Role;
use egui::{Sense, Ui};
use egui_plot::{Bar, BarChart, GridInput, GridMark, HoverPosition, Line, Plot, Points};

use self::scale::{Scale, round_marks};
use super::{empty_ui, id, pie, titled_card_ui};
use crate::{format, theme};

/// A longer line keeps only the lowest and the highest point of each of this many stretches.
const STRETCHES: usize = 1000;

const HEIGHT: f32 = 220.0;

/// The room that each character of a label takes on the horizontal axis.
const CHARACTER_WIDTH: f32 = 7.5;

/// A line with more points than this does not mark them.
const MARKED_POINTS: usize = 32;

/// The share of its slot that a group of bars fills.
const BAR_SHARE: f64 = 0.7;

pub struct Series<'a> {
    pub name: String,
    pub points: Vec<(&'a Value, f64)>,
}

fn read(series: &Value) -> Series<'_> {
    let points = series
        .field("points")
        .items()
        .iter()
        .filter_map(|point| match point.items() {
            [x, y] => Some((x, y.as_number().filter(|y| y.is_finite())?)),
            _ => None,
        });
    Series {
        name: series.field("name").to_string(),
        points: points.collect(),
    }
}

pub fn chart_ui(ui: &mut Ui, node: &Node) {
    let series: Vec<_> = node.value.items().iter().map(read).collect();
    let kind = node.property("kind").as_text().unwrap_or("line");
    titled_card_ui(ui, node, |ui| {
        let Some(longest) = series
            .iter()
            .max_by_key(|it| it.points.len())
            .filter(|it| !it.points.is_empty())
        else {
            return empty_ui(ui, "No data yet");
        };
        let figure = ui.scope(|ui| match kind {
            "pie" => pie::pie_ui(ui, &series[0]),
            _ => plot_ui(ui, node, &series, longest, kind),
        });
        let response = ui.interact(
            figure.response.rect,
            id(node).with("figure"),
            Sense::hover(),
        );
        let name = format!(
            "{kind} chart {}, {} points",
            node.label,
            longest.points.len()
        );
        response.widget_info(|| egui::WidgetInfo::labeled(Role::Image, true, &name));
        ui.ctx().accesskit_node_builder(response.id, |it| {
            let spoken = longest
                .points
                .iter()
                .take(MARKED_POINTS)
                .map(|(x, y)| format!("{x}: {}", format::number(*y)));
            it.set_description(spoken.collect::<Vec<_>>().join(", "));
        });
    });
}

fn thinned(places: Vec<[f64; 2]>) -> Vec<[f64; 2]> {
    if places.len() <= 2 * STRETCHES {
        return places;
    }
    let extremes = |stretch: &[[f64; 2]]| {
        let by_height = |a: &usize, b: &usize| stretch[*a][1].total_cmp(&stretch[*b][1]);
        let [low, high] = [
            (0..stretch.len()).min_by(by_height),
            (0..stretch.len()).max_by(by_height),
        ]
        .map(Option::unwrap_or_default);
        [stretch[low.min(high)], stretch[low.max(high)]]
    };
    places
        .chunks(places.len() / STRETCHES)
        .flat_map(extremes)
        .collect()
}

fn legend_ui(ui: &mut Ui, series: &[Series]) {
    ui.horizontal_wrapped(|ui| {
        for (index, Series { name, .. }) in series.iter().enumerate() {
            let (_, dot) = ui.allocate_space(egui::vec2(8.0, 14.0));
            ui.painter()
                .circle_filled(dot.center(), 4.0, theme::palette(ui).series(index));
            ui.label(theme::caption(ui, format::capitalised(name)));
            ui.add_space(6.0);
        }
    });
}

fn plot_ui(ui: &mut Ui, node: &Node, series: &[Series], longest: &Series, kind: &str) {
    let scale = &Scale::of(series, longest, kind);
    let bin = node.property("bin").as_number().unwrap_or_default();
    let palette = theme::palette(ui);
    let (top, across) = (
        ui.cursor().top(),
        f64::from(ui.available_width() / 55.0).clamp(3.0, 12.0),
    );
    if series.len() > 1 {
        legend_ui(ui, series);
    }
    let are_whole = move |part: fn(&(&Value, f64)) -> Option<f64>| {
        series
            .iter()
            .flat_map(|it| &it.points)
            .filter_map(part)
            .all(|it| it.fract() == 0.0)
    };
    let small = theme::font(ui, 12.0, false);
    ui.style_mut()
        .text_styles
        .insert(egui::TextStyle::Body, small);
    ui.visuals_mut().override_text_color = Some(palette.muted);
    let named = move |name: &str, text: String| {
        if series.len() > 1 {
            format!("{name}\n{text}")
        } else {
            text
        }
    };
    let mut plot = Plot::new(id(node))
        .height(HEIGHT - (ui.cursor().top() - top))
        .y_grid_spacer(|input| round_marks(input.bounds, 6.0, are_whole(|(_, y)| Some(*y))))
        .x_grid_spacer(move |input| {
            round_marks(input.bounds, across, are_whole(|(x, _)| x.as_number()))
        })
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .allow_double_click_reset(false)
        .sense(Sense::hover())
        .show_background(false)
        .show_crosshair(false)
        .show_grid([false, true])
        .grid_color(palette.border)
        .grid_spacing(20.0..=120.0)
        .x_axis_label(format::capitalised(&node.property("x").to_string()))
        .y_axis_label(format::capitalised(&node.property("y").to_string()))
        .x_axis_formatter(|mark, range| scale.short_label(mark.value, range.end() - range.start()))
        .y_axis_formatter(|mark, _| format::number(mark.value))
        .label_formatter(move |hovered| match hovered {
            HoverPosition::NearDataPoint {
                position,
                plot_name,
                ..
            } => Some(named(
                plot_name,
                format!(
                    "{}: {}",
                    scale.label(position.x),
                    format::number(position.y)
                ),
            )),
            HoverPosition::Elsewhere { .. } => None,
        });
    if !matches!(scale, Scale::Numbers) {
        let sampled = longest.points.iter().take(MARKED_POINTS).enumerate();
        let widest = sampled
            .map(|(at, (x, _))| {
                scale
                    .short_label(scale.place(at, x), f64::MAX)
                    .chars()
                    .count()
            })
            .max()
            .unwrap_or(0);
        let fitting =
            f64::from(ui.available_width() / ((widest + 3) as f32 * CHARACTER_WIDTH)).max(1.0);
        plot = plot.x_grid_spacer(
            move |GridInput {
                      bounds: (low, high),
                      ..
                  }| {
                let stride = ((high - low) / fitting).ceil().max(1.0);
                let (first, last) = match scale {
                    Scale::Labels(labels, _) => (0.0, labels.len() as f64 - 1.0),
                    _ => (
                        (low + (high - low) * 0.08).ceil(),
                        high - (high - low) * 0.05,
                    ),
                };
                let values = (0..)
                    .map(|at| first + f64::from(at) * stride)
                    .take_while(|it| *it <= last);
                values
                    .map(|value| GridMark {
                        value,
                        step_size: (high - low).max(1.0),
                    })
                    .collect()
            },
        );
    }
    if let Scale::Labels(labels, _) = scale {
        plot = plot.include_x(-0.5).include_x(labels.len() as f64 - 0.5);
    }
    if kind == "area" {
        plot = plot.include_y(0.0);
    }
    plot.show(ui, |plot| {
        for (index, Series { name, points }) in series.iter().enumerate() {
            let color = palette.series(index);
            let mut places: Vec<_> = points
                .iter()
                .enumerate()
                .map(|(at, (x, y))| [scale.place(at, x), *y])
                .collect();
            if matches!(scale, Scale::Dates) {
                places.sort_by(|a, b| a[0].total_cmp(&b[0]));
            }
            match kind {
                "bar" | "histogram" => {
                    let width = if bin > 0.0 {
                        bin * 0.94
                    } else {
                        BAR_SHARE / series.len() as f64
                    };
                    let shift = if bin > 0.0 {
                        bin / 2.0
                    } else {
                        (index as f64 + 0.5) * width - BAR_SHARE / 2.0
                    };
                    let bar = |[x, y]: [f64; 2]| {
                        let label = if bin > 0.0 {
                            format!("{} to {}", scale.label(x), scale.label(x + bin))
                        } else {
                            scale.label(x)
                        };
                        Bar::new(x + shift, y)
                            .name(named(name, label))
                            .width(width)
                            .fill(color)
                            .stroke(egui::Stroke::NONE)
                    };
                    let bars = BarChart::new(name, thinned(places).into_iter().map(bar).collect())
                        .color(color);
                    plot.bar_chart(bars.element_formatter(Box::new(|bar, _| {
                        format!("{}: {}", bar.name, format::number(bar.value))
                    })));
                }
                "scatter" => plot.points(
                    Points::new(name, places)
                        .color(color.gamma_multiply(0.75))
                        .radius(3.5),
                ),
                _ => {
                    if places.len() <= MARKED_POINTS {
                        plot.points(Points::new(name, places.clone()).color(color).radius(3.0));
                    }
                    let line = Line::new(name, thinned(places)).color(color).width(2.0);
                    plot.line(if kind == "area" {
                        line.fill(0.0).fill_alpha(0.16)
                    } else {
                        line
                    });
                }
            }
        }
    });
}
