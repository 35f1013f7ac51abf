//! Draws a month on a canvas, and finds the day under a click. Weeks start on Monday.

use diorama_sdk::tree::{Node, Role, Value};
use jiff::ToSpan;
use jiff::civil::Date;

use crate::state::Calendar;

const WEEKDAYS: [&str; 7] = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

/// Enough for any month, so that nothing below the calendar moves when the month changes.
const WEEKS: usize = 6;

const CELL: [f64; 2] = [64.0, 40.0];
const MARGIN: f64 = 8.0;
const RADIUS: f64 = 15.0;

/// A translucent grey, which suits both themes.
const FAINT: &str = "#80808080";

type Point = [f64; 2];

pub fn draw(calendar: &Calendar) -> Node {
    let mut shapes = Vec::new();
    for (column, name) in WEEKDAYS.into_iter().enumerate() {
        shapes.push(text(centre(column, 0), name, 12.0, "muted", true));
    }
    for (day, at) in days(calendar.day) {
        let number = day.day().to_string();
        if day.month() != calendar.day.month() {
            shapes.push(text(at, &number, 14.0, FAINT, false));
            continue;
        }
        let is_marked = calendar.marked.contains(&day);
        let (fill, hover, ink) = match is_marked {
            true => ("accent", "accent", "surface"),
            false => ("surface", "wash", "text"),
        };
        if day == calendar.day {
            let ring = [("stroke", "accent".into()), ("thickness", 1.0.into())];
            shapes.push(circle(at, RADIUS + 2.5, ring));
        }
        let colors = [("fill", fill.into()), ("hover", hover.into())];
        shapes.push(circle(at, RADIUS, colors));
        shapes.push(text(at, &number, 14.0, ink, is_marked));
    }
    Node::new(Role::Canvas, "Days")
        .with_value(shapes)
        .with("width", 2.0 * MARGIN + CELL[0] * WEEKDAYS.len() as f64)
        .with("height", 2.0 * MARGIN + CELL[1] * (1 + WEEKS) as f64)
        .with("events", vec![Value::from("click")])
}

pub fn day_at(month: Date, point: Point) -> Option<Date> {
    let is_hit = |at: Point| (0..2).all(|axis| (point[axis] - at[axis]).abs() <= CELL[axis] / 2.0);
    let (day, _) = days(month).find(|(_, at)| is_hit(*at))?;
    (day.month() == month.month()).then_some(day)
}

/// The day in each cell, with the cell's centre. The months before and after fill the corners.
fn days(month: Date) -> impl Iterator<Item = (Date, Point)> {
    let first = month.first_of_month();
    let monday = first.saturating_sub(first.weekday().to_monday_zero_offset().days());
    let centres = (1..=WEEKS).flat_map(|row| (0..7).map(move |column| centre(column, row)));
    monday.series(1.day()).zip(centres)
}

fn centre(column: usize, row: usize) -> Point {
    [
        MARGIN + CELL[0] * (column as f64 + 0.5),
        MARGIN + CELL[1] * (row as f64 + 0.5),
    ]
}

fn circle([x, y]: Point, radius: f64, style: [(&str, Value); 2]) -> Value {
    let outline = [
        ("shape", "circle".into()),
        ("x", x.into()),
        ("y", y.into()),
        ("radius", radius.into()),
    ];
    Value::record(outline.into_iter().chain(style))
}

fn text([x, y]: Point, text: &str, size: f64, fill: &str, is_bold: bool) -> Value {
    Value::record([
        ("shape", "text".into()),
        ("x", x.into()),
        ("y", y.into()),
        ("text", text.into()),
        ("size", size.into()),
        ("fill", fill.into()),
        ("bold", is_bold.into()),
    ])
}
