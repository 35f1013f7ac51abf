//! The painted look of a world.
//!
//! Widgets draw themselves as ever, and mark their bodies. Each marked rectangle is then filled from
//! a layer of the last frame that the painter made. So shapes, text and hit areas are never late
//! and never the painter's, whatever it does.

mod body;
mod easel;
mod maps;
mod swatch;
mod tiles;
mod worker;

use std::collections::HashMap;
use std::sync::Arc;

use diorama_tree::studio::Studio;
use diorama_tree::style::Look;
use egui::epaint::RectShape;
use egui::layers::ShapeIdx;
use egui::{Color32, Context, Id, Rect, Shape, Stroke, TextureHandle, TextureOptions, Ui, pos2};

pub use self::body::{Body, LAYERS, Layout, Part};
pub use self::easel::{Easel, Update};
use self::swatch::Swatch;
use self::tiles::Area;
use self::worker::{Report, Worker};
use crate::theme::Palette;

/// `REACH` in the shader.
const REACH: f32 = 32.0;

/// The most pixels of a layer.
const MAX_PIXELS: f32 = 4.2e6;

/// A layer as it was last painted.
pub struct Layer {
    texture: TextureHandle,
    whole: Area,
    bodies: HashMap<Id, Rect>,
}

impl Layer {
    pub fn update(layer: &mut Option<Self>, context: &Context, update: Update) {
        let mut images = update.images.into_iter();
        let new = update.is_new.then(|| images.next()).flatten();
        let new =
            new.map(|(_, image)| context.load_texture("layer", image, TextureOptions::LINEAR));
        *layer = new
            .or(layer.take().map(|it| it.texture))
            .map(|mut texture| {
                images.for_each(|(corner, image)| {
                    texture.set_partial(corner, image, TextureOptions::LINEAR)
                });
                Self {
                    texture,
                    whole: update.whole,
                    bodies: update.bodies.into_iter().collect(),
                }
            });
    }

    /// `shape` filled with the pixels of `body`. A body that has moved since brings its own along.
    fn fill(&self, shape: &RectShape, body: &Body) -> RectShape {
        let painted = self
            .bodies
            .get(&body.id)
            .filter(|it| it.size() == body.rect.size());
        let (rect, size) = (painted.unwrap_or(&body.rect), self.whole.points().size());
        let [min, max] = [rect.min, rect.max].map(|it| pos2(it.x / size.x, it.y / size.y));
        let fill = Color32::from_white_alpha(shape.fill.a());
        RectShape {
            fill,
            stroke: Stroke::NONE,
            ..shape.clone()
        }
        .with_texture(self.texture.id(), Rect::from_min_max(min, max))
    }
}

#[derive(Default)]
pub struct Skin {
    pub look: Option<Look>,
    worker: Option<Worker>,
    is_starting: bool,
    /// That of the last look, until the next is ready.
    swatch: Option<Swatch>,
    layers: [Option<Layer>; LAYERS],
    pub layout: Option<Layout>,
    /// The numbers of the last layout that was sent, and of the last that was painted in full.
    counts: [u64; 2],
    /// Why the look is not painted.
    pub failure: Option<String>,
}

impl Skin {
    pub fn is_current(&self) -> bool {
        self.worker.is_none() || (self.layout.is_some() && self.counts[0] == self.counts[1])
    }

    pub fn is_preparing(&self) -> bool {
        self.is_starting
    }

    /// The colours to draw a world in, once its look can be painted.
    pub fn palette(
        &mut self,
        context: &Context,
        studio: Option<&Arc<dyn Studio>>,
        look: Option<Look>,
        waits: bool,
    ) -> Option<Palette> {
        // One painter starts at a time, however fast the look changes.
        let must_wait = self.is_starting && look.is_some();
        if (look != self.look && !must_wait) || (look.is_none() && self.worker.is_some()) {
            let last = std::mem::take(self);
            if let Some((studio, look)) = studio.zip(look.clone()) {
                (self.swatch, self.layers) = (last.swatch, last.layers);
                self.is_starting = true;
                self.worker = Some(Worker::start(
                    context.clone(),
                    Arc::clone(studio),
                    look,
                    waits,
                ));
            }
            self.look = look;
        }
        self.receive(context, |skin| waits && skin.swatch.is_none());
        self.swatch.map(|it| it.palette)
    }

    fn receive(&mut self, context: &Context, waits: impl Fn(&Self) -> bool) {
        while let Some(Worker { reports, .. }) = &self.worker
            && let Some(report) = if waits(self) {
                reports.recv().ok()
            } else {
                reports.try_recv().ok()
            }
        {
            match report {
                Report::Ready(swatch) => {
                    (self.swatch, self.layers, self.is_starting) =
                        (Some(*swatch), Default::default(), false);
                    context.request_repaint();
                }
                Report::Painted(updates) => {
                    self.layers
                        .iter_mut()
                        .zip(updates)
                        .for_each(|(layer, update)| Layer::update(layer, context, update));
                }
                Report::Finished(number) => self.counts[1] = number,
                Report::Failed(why) => {
                    *self = Self {
                        look: self.look.take(),
                        failure: Some(why),
                        ..Self::default()
                    }
                }
            }
        }
    }

    /// Fills the bodies that were marked among the shapes from `first` on, and has their layout painted.
    /// Highlights stay flat in a world that `has_accent` of its own.
    pub fn cover(&mut self, ui: &Ui, first: ShapeIdx, has_accent: bool, waits: bool) {
        let (frame, mut marked) = (ui.clip_rect(), Body::take_marked(ui));
        marked.retain(|it| it.rect.is_positive() && !(has_accent && it.part.layer() == LAYERS - 1));
        if self.swatch.is_none() || !frame.is_positive() || !frame.is_finite() {
            return;
        }
        let mut found = Vec::new();
        ui.ctx().graphics_mut(|graphics| {
            for (at, clipped) in graphics
                .entry(ui.layer_id())
                .all_entries()
                .enumerate()
                .skip(first.0)
            {
                let Shape::Rect(shape) = &clipped.shape else {
                    continue;
                };
                let is_there = |it: &Body| {
                    it.rect.min.distance(shape.rect.min) + it.rect.max.distance(shape.rect.max)
                        < 1.0
                };
                if let Some(body) = marked
                    .iter()
                    .position(is_there)
                    .filter(|_| shape.fill.a() > 0)
                    .map(|it| marked.remove(it))
                {
                    let body = Body {
                        rect: body.rect.translate(-frame.min.to_vec2()),
                        pointer: body.pointer.map(|it| it - frame.min.to_vec2()),
                        radius: shape.corner_radius.nw.into(),
                        ..body
                    };
                    found.push((ShapeIdx(at), shape.clone(), body));
                }
            }
        });
        let most = (MAX_PIXELS / frame.area())
            .sqrt()
            .min((ui.input(|input| input.max_texture_side) - 1) as f32 / frame.size().max_elem());
        let layout = Layout {
            size: frame.size(),
            scale: ui.pixels_per_point().min(most),
            bodies: found.iter().map(|it| it.2).collect(),
        };
        if let Some(worker) = self
            .worker
            .as_ref()
            .filter(|_| self.layout.as_ref() != Some(&layout))
        {
            self.counts[0] += 1;
            let _ = worker
                .layouts
                .send((self.counts[0], self.layout.insert(layout).clone()));
        }
        if waits {
            self.receive(ui.ctx(), |skin| !skin.is_current());
        }
        let Some(swatch) = self.swatch else {
            return;
        };
        for (at, shape, body) in found {
            let layer = body.part.layer();
            let mut shapes = vec![Shape::Rect(match &self.layers[layer] {
                Some(layer) => layer.fill(&shape, &body),
                None => RectShape {
                    fill: swatch.colors[layer].gamma_multiply_u8(shape.fill.a()),
                    ..shape.clone()
                },
            })];
            // A press shows at once, in a shade that only makes the text on it clearer.
            let is_dark = swatch.bands[layer].is_dark;
            let fill = match (body.is_pressed && body.part != Part::Field, is_dark) {
                (false, _) => Color32::TRANSPARENT,
                (true, true) => Color32::from_black_alpha(70),
                (true, false) => Color32::from_white_alpha(80),
            };
            shapes.push(RectShape { fill, ..shape }.into());
            ui.ctx().graphics_mut(|graphics| {
                graphics
                    .entry(ui.layer_id())
                    .mutate_shape(at, |it| it.shape = Shape::Vec(shapes))
            });
        }
    }
}
