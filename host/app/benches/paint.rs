//! Times the painter from request to texture, and actions under painters that misbehave.
//!
//! It needs DIORAMA_HOME and, for the actions, the path of the tests' plugin `unruly` as its argument.

use std::error::Error;
use std::sync::Arc;
use std::time::{Duration, Instant};

use diorama_display::paint::{Easel, LAYERS, Layer, Layout};
use diorama_display::{WorldView, theme};
use diorama_session::{Home, Host, Input, Origin, Unobserved, World, restyle_in};
use diorama_tree::Node;
use diorama_tree::studio::Studio;
use diorama_tree::style::Look;
use egui::{CentralPanel, Context, Event, Pos2, RawInput, Rect, ScrollArea, pos2, vec2};
use egui_kittest::TestRenderer;
use egui_kittest::wgpu::{WgpuTestRenderer, create_render_state, default_wgpu_setup};
use tokio::runtime::{Builder, Runtime};

const FRAMES: usize = 60;
const ACTIONS: usize = 100;
const ROUNDS: usize = 11;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn frame(context: &Context, view: &mut WorldView, tree: &Node, scrolled: f32, pointer: Pos2) {
    let input = RawInput {
        screen_rect: Some(Rect::from_min_size(Pos2::ZERO, vec2(1280.0, 800.0))),
        events: vec![Event::PointerMoved(pointer)],
        ..RawInput::default()
    };
    let mut output = context.run_ui(input, |ui| {
        CentralPanel::no_frame().show(ui, |ui| {
            let scroll = ScrollArea::vertical()
                .auto_shrink(false)
                .vertical_scroll_offset(scrolled);
            scroll.show(ui, |ui| view.ui(ui, tree, true));
        });
    });
    context.tessellate(std::mem::take(&mut output.shapes), 1.0);
    output.drop_without_applying_deltas();
}

fn rest(context: &Context, view: &mut WorldView, tree: &Node) {
    for count in 0.. {
        frame(context, view, tree, 0.0, Pos2::ZERO);
        if count > 5 && view.is_at_rest() {
            break;
        }
        std::thread::sleep(Duration::from_millis(20));
    }
}

fn median(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1e3
}

async fn open(home: Home, program: &str, look: &str) -> Result<(World, tempfile::TempDir)> {
    let (host, folder) = (Host::new(home, Arc::new(Unobserved))?, tempfile::tempdir()?);
    let mut world = World::create(
        &host,
        Some(&folder.path().join("w.world")),
        Origin::Program(program.to_owned()),
    )
    .await?;
    world
        .restyle(restyle_in(&format!("look: {look}"), false).ok_or("no look")?)
        .await?;
    Ok((world, folder))
}

fn context() -> Context {
    let context = Context::default();
    theme::install(&context);
    context
}

fn frames(runtime: &Runtime, name: &str, program: &str) -> Result<()> {
    let (mut world, _folder) = runtime.block_on(open(
        Home::from_environment()?,
        program,
        "brushed copper at dusk",
    ))?;
    let (tree, host, context) = (runtime.block_on(world.tree())?, world.host(), context());
    let mut view = WorldView::new(host.clone());
    rest(&context, &mut view, &tree);
    let mut layout_at = |scrolled, pointer| {
        (0..2).for_each(|_| frame(&context, &mut view, &tree, scrolled, pointer));
        view.layout().cloned().ok_or("it is not painted")
    };
    let bodies = layout_at(0.0, Pos2::ZERO)?.bodies;
    let controls: Vec<_> = bodies.iter().filter(|it| it.part.layer() > 2).collect();
    let hovering =
        (0..FRAMES).map(|at| layout_at(0.0, controls[at % controls.len()].rect.center()));
    let hovering = hovering.collect::<std::result::Result<Vec<_>, _>>()?;
    let scrolling =
        (0..FRAMES).map(|at| layout_at((at % 20).abs_diff(10) as f32 * 7.0, Pos2::ZERO));
    let scrolling = scrolling.collect::<std::result::Result<Vec<_>, _>>()?;
    drop(view);
    std::thread::sleep(Duration::from_secs(1));

    let state = create_render_state(default_wgpu_setup(), Default::default());
    let mut renderer = WgpuTestRenderer::from_render_state(state.clone());
    let look = Look::of(tree.property("style")).ok_or("no look")?;
    let cases: [(&str, &[Layout], Option<f32>, bool); 4] = [
        (
            "all of every layer, at 512×320",
            &scrolling,
            Some(0.4),
            true,
        ),
        (
            "all of every layer, at 1280×800",
            &scrolling,
            Some(1.0),
            true,
        ),
        (
            "scrolling, at the resolution that it chooses",
            &scrolling,
            None,
            false,
        ),
        (
            "the pointer moving over controls, at 1280×800",
            &hovering,
            Some(1.0),
            false,
        ),
    ];
    for (case, layouts, scale, is_whole) in cases {
        let (mut easel, mut layers) = (Easel::new(host.painter(&look)?)?, <[_; LAYERS]>::default());
        let (mut times, mut scales) = (<[Vec<_>; 5]>::default(), [0.0; LAYERS]);
        for layout in layouts {
            if is_whole {
                easel.clear();
            }
            let (started, inferred) = (Instant::now(), host.inference_time());
            let updates = match scale {
                Some(scale) => easel.paint(layout, [scale; LAYERS])?,
                None => easel.follow(layout)?,
            };
            scales = std::array::from_fn(|at| updates[at].whole.scale);
            layers
                .iter_mut()
                .zip(updates)
                .for_each(|(layer, update)| Layer::update(layer, &context, update));
            renderer.handle_delta(&mut context.tex_manager().write().take_delta());
            state.queue.submit([]);
            state
                .device
                .poll(eframe::wgpu::PollType::wait_indefinitely())?;
            let (whole, inference, spent) = (
                started.elapsed(),
                host.inference_time() - inferred,
                std::mem::take(&mut easel.spent),
            );
            let parts = [
                whole,
                spent.maps,
                inference,
                spent.painter - inference,
                whole - spent.maps - spent.painter,
            ];
            times
                .iter_mut()
                .zip(parts)
                .for_each(|(all, it)| all.push(it));
        }
        let first = times[0][0].as_secs_f64() * 1e3;
        let [whole, maps, inference, copies, upload] = times.map(median);
        println!(
            "| {name} | {case} | {whole:.1} | {maps:.1} | {inference:.1} | {copies:.1} | {upload:.1} | {first:.0} | {scales:?} |"
        );
    }
    host.places()
        .iter()
        .for_each(|(name, place)| eprintln!("{name} on {place}"));
    Ok(())
}

/// From an action to the shapes of the frame that shows it, while the pointer keeps the painter at work.
async fn actions(unruly: &str) -> Result<()> {
    let painters = ["plain", "neural", "slowly", "noise", "NaN", "crash"];
    let mut times = painters.map(|_| Vec::new());
    for (at, how) in (0..ROUNDS).flat_map(|_| painters.iter().enumerate()) {
        let mut home = Home::from_environment()?;
        if at > 1 {
            home.layers.patches = vec![
                format!("plugin.unruly.component='{unruly}'"),
                format!("plugin.unruly.settings.paints='{how}'"),
            ];
        }
        let (mut world, _folder) = open(
            home,
            include_str!("../../../examples/mortgage.py"),
            if at == 0 { how } else { "jade" },
        )
        .await?;
        let (context, mut view) = (context(), WorldView::new(world.host().clone()));
        rest(&context, &mut view, &*world.tree().await?);
        for count in 0..ACTIONS {
            std::thread::sleep(Duration::from_millis(8));
            let started = Instant::now();
            world
                .stage(Input::set("Down payment (%)", (10 + count % 20) as f64))
                .await?;
            frame(
                &context,
                &mut view,
                &*world.tree().await?,
                0.0,
                pos2(200.0 + (count % 20) as f32 * 5.0, 150.0),
            );
            times[at].push(started.elapsed());
        }
        drop(view);
        diorama_display::wait_for_threads();
    }
    for (how, times) in painters.iter().zip(times) {
        println!("| {how} | {:.2} |", median(times));
    }
    Ok(())
}

fn main() -> Result<()> {
    let runtime = Builder::new_current_thread().enable_time().build()?;
    if let Some(unruly) = std::env::args().find(|it| it.ends_with(".wasm")) {
        println!("| painter | action, ms |");
        return runtime.block_on(actions(&unruly));
    }
    println!(
        "| world | request | ms | maps | inference | copies | bands and upload | first | scales |"
    );
    frames(
        &runtime,
        "Budget",
        include_str!("../../../examples/budget.py"),
    )?;
    frames(
        &runtime,
        "Tasks",
        include_str!("../../../examples/tasks.py"),
    )
}
