//! The pointer and the keys on a canvas.

use diorama_tree::{CanvasEvent, Node};
use egui::emath::TSTransform;
use egui::{Event, EventFilter, Key, PointerButton, Pos2, Response, Ui, Vec2};

use crate::WorldView;
use crate::widgets::id;

/// Where the arrow keys stand in for the pointer, the share of the canvas that one press moves it.
const KEY_STEP: f32 = 1.0 / 24.0;

/// Sends the events that the program reads. Returns where the keyboard's pointer is, if it is in use.
pub fn send(
    view: &mut WorldView,
    ui: &mut Ui,
    node: &Node,
    response: &Response,
    to_screen: TSTransform,
    size: Vec2,
) -> Option<Pos2> {
    let reads = |kind: &str| node.property("events").items().contains(&kind.into());
    if !response.enabled() || node.property("events").items().is_empty() {
        return None;
    }
    let mut send = |kind, at: Pos2, is_stroke| {
        let at = at.clamp(Pos2::ZERO, (size - Vec2::splat(0.1)).to_pos2());
        if reads(kind) {
            view.act(
                node,
                CanvasEvent::Pointer(
                    kind,
                    [at.x, at.y].map(|it| (f64::from(it) * 10.0).round() / 10.0),
                ),
                is_stroke,
            );
        }
    };
    let held = response.id.with("held");
    let mut is_held = ui.data(|data| data.get_temp(held)) == Some(true);
    let events = ui.input(|input| input.events.clone());
    for event in &events {
        match *event {
            Event::PointerButton {
                pos,
                button,
                pressed: true,
                ..
            } if response.contains_pointer() => {
                is_held = button == PointerButton::Primary;
                send(
                    if is_held { "click" } else { "right_click" },
                    to_screen.inverse() * pos,
                    true,
                );
                response.request_focus();
            }
            Event::PointerButton {
                pos,
                pressed: false,
                ..
            } if std::mem::take(&mut is_held) => send("release", to_screen.inverse() * pos, true),
            Event::PointerMoved(pos) if is_held => send("drag", to_screen.inverse() * pos, true),
            _ => {}
        }
    }
    ui.data_mut(|data| data.insert_temp(held, is_held));
    if reads("key")
        && !view.waits
        && ui.memory(|memory| memory.focused().is_none())
        && !egui::Popup::is_any_open(ui.ctx())
        && !ui.input(|input| input.key_pressed(Key::Tab))
    {
        response.request_focus();
    }
    if !response.has_focus() {
        return None;
    }
    let arrows = EventFilter {
        horizontal_arrows: true,
        vertical_arrows: true,
        ..EventFilter::default()
    };
    ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, arrows));
    let keys = events.iter().filter_map(|event| match event {
        Event::Key {
            key,
            pressed: true,
            modifiers,
            ..
        } if !modifiers.command && !modifiers.alt && *key != Key::Tab => {
            Some((*key, modifiers.shift))
        }
        _ => None,
    });
    if reads("key") {
        keys.for_each(|(key, _)| {
            view.act(node, CanvasEvent::Key(key.name().to_lowercase()), false)
        });
        return None;
    }
    keyboard_pointer(view, ui, node, keys, size)
}

/// Arrows move a pointer, and drag it with Shift. Space clicks, and with Shift right-clicks.
fn keyboard_pointer(
    view: &mut WorldView,
    ui: &mut Ui,
    node: &Node,
    keys: impl Iterator<Item = (Key, bool)>,
    size: Vec2,
) -> Option<Pos2> {
    let memory = id(node).with("pointer");
    let mut pointer = ui
        .data(|data| data.get_temp::<Pos2>(memory))
        .filter(|_| !ui.input(|input| input.pointer.any_pressed()));
    for (key, is_shifted) in keys {
        let (direction, kinds): (_, &[_]) = match (key, is_shifted) {
            (Key::Space | Key::Enter, false) => (Vec2::ZERO, &["click", "release"]),
            (Key::Space | Key::Enter, true) => (Vec2::ZERO, &["right_click"]),
            (Key::ArrowLeft, _) => (Vec2::LEFT, &["drag"]),
            (Key::ArrowRight, _) => (Vec2::RIGHT, &["drag"]),
            (Key::ArrowUp, _) => (Vec2::UP, &["drag"]),
            (Key::ArrowDown, _) => (Vec2::DOWN, &["drag"]),
            _ => continue,
        };
        let at = pointer.unwrap_or((size / 2.0).to_pos2()) + direction * size.min_elem() * KEY_STEP;
        let at = *pointer.insert(at.clamp(Pos2::ZERO, (size - Vec2::splat(1.0)).to_pos2()));
        for kind in kinds.iter().filter(|it| {
            (**it != "drag" || is_shifted)
                && node.property("events").items().contains(&(**it).into())
        }) {
            view.act(
                node,
                CanvasEvent::Pointer(kind, [at.x.round().into(), at.y.round().into()]),
                *kind == "drag",
            );
        }
    }
    ui.data_mut(|data| match pointer {
        Some(pointer) => drop(data.insert_temp(memory, pointer)),
        None => data.remove::<Pos2>(memory),
    });
    pointer
}
