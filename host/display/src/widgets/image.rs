//! Pictures, and a world's logo.

use diorama_tree::{Content, Node};
use egui::{Id, Image, Ui, vec2};

use super::{empty_ui, id};
use crate::pictures::Picture;
use crate::{WorldView, theme};

const MAX_HEIGHT: f32 = 480.0;
const LOGO_HEIGHT: f32 = 40.0;

/// The outer `None` is for a node without a picture, the inner for one that is yet to load.
fn picture(view: &mut WorldView, ui: &Ui, node: &Node) -> Option<Option<Picture>> {
    Some(match (&node.content, node.property("svg").as_text()) {
        (Content::File(file), _) => view.pictures.get(
            ui.ctx(),
            id(node),
            Id::unique(file.as_ptr() as usize),
            view.waits,
            || file.clone(),
        ),
        (_, Some(svg)) => {
            view.pictures
                .get(ui.ctx(), id(node), Id::unique(svg), view.waits, || {
                    svg.as_bytes().into()
                })
        }
        _ => return None,
    })
}

pub fn image_ui(view: &mut WorldView, ui: &mut Ui, node: &Node) {
    let note = match picture(view, ui, node) {
        Some(Some(Ok((texture, size)))) => {
            let width = node
                .property("width")
                .as_number()
                .map_or(size.x.min(size.x * MAX_HEIGHT / size.y), |it| it as f32);
            let width = width.clamp(1.0, ui.available_width().max(1.0));
            let name = [&node.label, &node.value.to_string(), "Picture"]
                .into_iter()
                .find(|it| !it.is_empty())
                .unwrap_or_default()
                .to_owned();
            ui.add(
                Image::new((texture.id(), vec2(width, width * size.y / size.x)))
                    .corner_radius(theme::CONTROL_RADIUS)
                    .alt_text(name),
            );
            None
        }
        Some(Some(Err(why))) => Some(format!("This picture cannot be shown: {why}")),
        Some(None) => Some("Loading the picture…".to_owned()),
        None => Some("No picture yet".to_owned()),
    };
    if let Some(note) = note {
        theme::card(ui).show(ui, |ui| empty_ui(ui, &note));
    }
    if !node.label.is_empty() {
        ui.label(theme::caption(ui, &node.label));
    }
}

pub fn logo_ui(view: &mut WorldView, ui: &mut Ui, world: &Node) {
    if let Some(Some(Ok((texture, size)))) = picture(view, ui, world) {
        let scale = (LOGO_HEIGHT / size.y).min(ui.available_width() / size.x);
        ui.add(Image::new((texture.id(), size * scale)).alt_text("Logo"));
        ui.add_space(6.0);
    }
}
