//! The picture of a shader, or of a model.

use diorama_tree::{Node, Role, Value};
use egui::{Align2, Image, Ui, UiBuilder};

use super::{canvas, notice};
use crate::{WorldView, format, theme};

/// The longest side at which a shader is drawn.
const MAX_SIDE: f32 = 1440.0;

pub fn scene_ui(view: &mut WorldView, ui: &mut Ui, node: &Node) {
    let (rect, to_screen, pointer) = canvas::board_ui(view, ui, node);
    view.scenes.count += 1;
    if !ui.is_rect_visible(rect) || view.is_measuring {
        return;
    }
    let scale = ui.pixels_per_point().min(MAX_SIDE / rect.size().max_elem());
    let size = [rect.width(), rect.height()].map(|it| (it * scale).round().max(1.0) as usize);
    let lacks = node.is(Role::Frame)
        && node
            .value
            .entries()
            .iter()
            .map(|it| &it.1)
            .chain([node.property("model")])
            .any(|it| *it == Value::None);
    let note = |ui: &Ui, text| {
        let (font, color) = (theme::font(ui, 13.0, false), theme::palette(ui).muted);
        ui.painter()
            .text(rect.center(), Align2::CENTER_CENTER, text, font, color);
    };
    if lacks {
        return note(ui, "Waiting for a file");
    }
    match view
        .scenes
        .get(ui.ctx(), view.studio.as_ref(), (node, size), view.waits)
    {
        Some(Ok(texture)) => {
            let fitted =
                texture.resolution_vec2() * (rect.size() / texture.resolution_vec2()).min_elem();
            Image::new(&texture)
                .corner_radius(canvas::RADIUS)
                .paint_at(ui, egui::Rect::from_center_size(rect.center(), fitted));
        }
        Some(Err(why)) => {
            let mut inside = ui.new_child(UiBuilder::new().max_rect(rect.shrink(12.0)));
            inside.shrink_clip_rect(rect);
            notice::failure_ui(&mut inside, &format::capitalised(&why));
        }
        None => note(ui, "Drawing…"),
    }
    if let Some((cursor, true)) = pointer {
        crate::icons::Icon::Target.paint(ui, to_screen * cursor, theme::palette(ui).link);
    }
}
