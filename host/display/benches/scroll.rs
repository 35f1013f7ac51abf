//! The time to lay out and tessellate a frame while a table is being scrolled.

use std::time::Instant;

use diorama_display::{WorldView, theme};
use diorama_tree::{Node, Role, Rows, Value};
use egui::{Context, Event, Modifiers, MouseWheelUnit, RawInput, Rect, TouchPhase, pos2, vec2};

const FRAMES: usize = 2000;

fn world(count: usize) -> Node {
    let row = |n: usize| {
        Value::record([
            ("item", format!("Item {n}").into()),
            ("kind", format!("kind {}", n % 10).into()),
            ("amount", (n as f64 * 0.25).into()),
        ])
    };
    let mut table = Node::new(Role::Table, "")
        .with_id("table")
        .with(
            "columns",
            ["item", "kind", "amount"].map(Value::from).to_vec(),
        )
        .with("editable", true);
    table.fill_table(Some(&Rows::numbered((0..count).map(row).collect()).items));
    Node {
        children: vec![table],
        ..Node::new(Role::World, "")
    }
}

fn main() {
    println!("Milliseconds for a frame\n\n| rows | median | 99th percentile |\n|---|---|---|");
    for count in [100, 100_000] {
        let (tree, context, mut view) = (world(count), Context::default(), WorldView::default());
        theme::install(&context);
        let mut frame = |number: usize| {
            // Up and down by turns, so that a short table keeps moving too.
            let delta = vec2(
                0.0,
                if (number / 50).is_multiple_of(2) {
                    -50.0
                } else {
                    50.0
                },
            );
            let wheel = Event::MouseWheel {
                unit: MouseWheelUnit::Point,
                delta,
                phase: TouchPhase::Move,
                source: egui::MouseWheelSource::Wheel,
                modifiers: Modifiers::NONE,
            };
            let input = RawInput {
                screen_rect: Some(Rect::from_min_size(pos2(0.0, 0.0), vec2(900.0, 700.0))),
                time: Some(number as f64 / 60.0),
                events: vec![Event::PointerMoved(pos2(450.0, 300.0)), wheel],
                ..RawInput::default()
            };
            let started = Instant::now();
            let mut output = context.run_ui(input, |ui| drop(view.ui(ui, &tree, true)));
            context.tessellate(std::mem::take(&mut output.shapes), 1.0);
            output.drop_without_applying_deltas();
            started.elapsed().as_secs_f64() * 1e3
        };
        let mut times: Vec<_> = (0..FRAMES).map(&mut frame).collect();
        times.sort_by(f64::total_cmp);
        println!(
            "| {count} | {:.3} | {:.3} |",
            times[FRAMES / 2],
            times[FRAMES * 99 / 100]
        );
    }
}
