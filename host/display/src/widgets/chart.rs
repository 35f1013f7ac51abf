//! Bar and line charts.

use diorama_tree::{Node, Value};
use egui::accesskit::Role;
use egui::{Sense, Ui};
use egui_plot::{Bar, BarChart, GridInput, GridMark, HoverPosition, Legend, Line, Plot, Points};

use super::{empty_ui, id, pie, titled_card_ui};
use crate::{format, theme};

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
            _ => plot_ui(ui, node, &series, longest, kind == "bar"),
        });
        let response = ui.interact(
            figure.response.rect,
            id(node).with("figure"),
            Sense::hover(),
        );
        let description = format!(
            "{kind} chart {}, {} points",
            node.label,
            longest.points.len()
        );
        response.widget_info(|| egui::WidgetInfo::labeled(Role::Image, true, &description));
    });
}

/// Lines over numbers keep their own scale. Anything else stands at 0, 1, 2 under its labels.
fn plot_ui(ui: &mut Ui, node: &Node, series: &[Series], longest: &Series, is_bar: bool) {
    let is_scaled = !is_bar
        && series
            .iter()
            .flat_map(|it| &it.points)
            .all(|(x, _)| x.as_number().is_some());
    let label = |x: f64| match longest.points.get(x.round().max(0.0) as usize) {
        Some((label, _)) if !is_scaled => format::value(label),
        _ => format::number(x),
    };
    let count = longest.points.len();
    let widest = (0..count.min(MARKED_POINTS))
        .map(|at| label(at as f64).chars().count())
        .max()
        .unwrap_or(0);
    let stride = ((count * (widest + 2)) as f32 * CHARACTER_WIDTH / ui.available_width())
        .ceil()
        .max(1.0) as usize;
    let marks = move |input: GridInput| {
        let step_size = (input.bounds.1 - input.bounds.0).max(1.0);
        (0..count)
            .step_by(stride)
            .map(|at| GridMark {
                value: at as f64,
                step_size,
            })
            .collect()
    };

    let palette = theme::palette(ui);
    ui.style_mut().override_text_style = Some(egui::TextStyle::Small);
    ui.style_mut()
        .text_styles
        .insert(egui::TextStyle::Body, egui::FontId::proportional(12.0));
    ui.visuals_mut().override_text_color = Some(palette.muted);
    let mut plot = Plot::new(id(node))
        .height(HEIGHT)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .show_background(false)
        .show_crosshair(false)
        .show_grid([false, true])
        .grid_color(palette.outline)
        .grid_spacing(20.0..=120.0)
        .x_axis_formatter(|mark, _| label(mark.value))
        .y_axis_formatter(|mark, _| format::number(mark.value))
        .label_formatter(|hovered| match hovered {
            HoverPosition::NearDataPoint { position, .. } => Some(format!(
                "{}: {}",
                label(position.x),
                format::number(position.y)
            )),
            HoverPosition::Elsewhere { .. } => None,
        });
    if !is_scaled {
        plot = plot
            .x_grid_spacer(marks)
            .include_x(-0.5)
            .include_x(count as f64 - 0.5);
    }
    if series.len() > 1 {
        plot = plot.legend(Legend::default().position(egui_plot::Corner::LeftTop));
    }
    plot.show(ui, |plot| {
        for (index, Series { name, points }) in series.iter().enumerate() {
            let color = theme::series_color(index);
            let place = |(at, (x, y)): (usize, &(&Value, f64))| {
                [x.as_number().filter(|_| is_scaled).unwrap_or(at as f64), *y]
            };
            let places: Vec<_> = points.iter().enumerate().map(place).collect();
            if is_bar {
                let width = BAR_SHARE / series.len() as f64;
                let shift = (index as f64 + 0.5) * width - BAR_SHARE / 2.0;
                let bar = |[x, y]: [f64; 2]| {
                    Bar::new(x + shift, y)
                        .name(label(x))
                        .width(width)
                        .fill(color)
                        .stroke(egui::Stroke::NONE)
                };
                let bars = BarChart::new(name, places.into_iter().map(bar).collect()).color(color);
                plot.bar_chart(bars.element_formatter(Box::new(|bar, _| {
                    format!("{}: {}", bar.name, format::number(bar.value))
                })));
            } else {
                if places.len() <= MARKED_POINTS {
                    plot.points(Points::new(name, places.clone()).color(color).radius(3.0));
                }
                plot.line(Line::new(name, places).color(color).width(2.0));
            }
        }
    });
}
