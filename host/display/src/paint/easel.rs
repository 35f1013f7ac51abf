//! Brings the layers of a frame up to date with a layout, at a resolution that there is time for.

use std::time::{Duration, Instant};

use diorama_tree::studio::Painter;
use egui::{ColorImage, Id, Rect};

use super::body::{LAYERS, Layout};
use super::maps::Maps;
use super::swatch::Swatch;
use super::tiles::{Area, Tiles};

/// The seconds that a frame may take while things move.
const BUDGET: f32 = 0.025;

/// The pixels to a point that a layer falls back to. A painter may keep things for each.
const SCALES: [f32; 6] = [1.0, 0.7, 0.5, 0.4, 0.28, 0.2];

/// The pixels of one call into the painter.
const BATCH: usize = 1 << 20;

/// New pixels for one layer.
pub struct Update {
    pub whole: Area,
    /// Each with its corner. If the layer's size is new, the first is all of it.
    pub images: Vec<([usize; 2], ColorImage)>,
    pub is_new: bool,
    /// Where each body that is wholly in the frame was painted.
    pub bodies: Vec<(Id, Rect)>,
}

/// Where the time has gone.
#[derive(Clone, Copy, Default)]
pub struct Spent {
    pub pixels: usize,
    /// Drawing them, and reading them back.
    pub maps: Duration,
    pub painter: Duration,
}

pub struct Easel {
    pub swatch: Swatch,
    pub spent: Spent,
    painter: Box<dyn Painter>,
    maps: Maps,
    painted: [Option<Tiles>; LAYERS],
    seconds_per_pixel: f32,
}

impl Easel {
    pub fn new(mut painter: Box<dyn Painter>) -> Result<Self, String> {
        Ok(Self {
            swatch: Swatch::of(&mut *painter)?,
            spent: Spent::default(),
            maps: Maps::new()?,
            painted: Default::default(),
            seconds_per_pixel: 4.5e-8,
            painter,
        })
    }

    fn scales(&self, layout: &Layout) -> [f32; LAYERS] {
        self.painted.each_ref().map(|it| {
            it.as_ref()
                .map_or(layout.scale, |it| it.whole.scale.min(layout.scale))
        })
    }

    fn due(&self, layout: &Layout, layer: usize, scale: f32) -> usize {
        Tiles::of(layout, layer, scale)
            .changed(self.painted[layer].as_ref())
            .iter()
            .map(Area::pixels)
            .sum()
    }

    /// Paints what has changed. The layers that would take most of the budget get fewer pixels.
    pub fn follow(&mut self, layout: &Layout) -> Result<Vec<Update>, String> {
        let (mut scales, budget) = (
            self.scales(layout),
            (BUDGET / self.seconds_per_pixel) as usize,
        );
        let mut due: [usize; LAYERS] =
            std::array::from_fn(|layer| self.due(layout, layer, scales[layer]));
        let heavy: Vec<_> = (0..LAYERS)
            .filter(|it| due[*it] > budget / (2 * LAYERS))
            .collect();
        for lower in SCALES {
            if due.iter().sum::<usize>() <= budget {
                break;
            }
            for layer in heavy.iter().copied() {
                scales[layer] = scales[layer].min(lower);
                due[layer] = self.due(layout, layer, scales[layer]);
            }
        }
        let started = Instant::now();
        let updates = self.paint(layout, scales)?;
        let pixels: usize = due.iter().sum();
        if pixels > budget / 4 {
            // The first frame at a scale may be slow for good reason, so it rises by steps.
            self.seconds_per_pixel =
                (started.elapsed().as_secs_f32() / pixels as f32).min(1.3 * self.seconds_per_pixel);
        }
        Ok(updates)
    }

    /// Paints one more layer at full resolution. Returns `None` once all are.
    pub fn sharpen(&mut self, layout: &Layout) -> Option<Result<Vec<Update>, String>> {
        let mut scales = self.scales(layout);
        *scales.iter_mut().rfind(|it| **it < layout.scale)? = layout.scale;
        Some(self.paint(layout, scales))
    }

    /// Forgets what has been painted.
    pub fn clear(&mut self) {
        self.painted = Default::default();
    }

    /// Paints what has changed, with these pixels to a point in each layer.
    pub fn paint(&mut self, layout: &Layout, scales: [f32; LAYERS]) -> Result<Vec<Update>, String> {
        let (mut updates, mut areas) = (Vec::new(), Vec::new());
        for (layer, painted) in self.painted.iter_mut().enumerate() {
            let tiles = Tiles::of(layout, layer, scales[layer]);
            let is_new = !painted.as_ref().is_some_and(|it| tiles.fits(it));
            let blank = is_new.then(|| {
                (
                    [0, 0],
                    ColorImage::filled(tiles.whole.size, self.swatch.colors[layer]),
                )
            });
            let frame = Rect::from_min_size(egui::Pos2::ZERO, layout.size);
            let bodies = layout
                .bodies
                .iter()
                .filter(|it| it.part.layer() == layer && frame.contains_rect(it.rect));
            updates.push(Update {
                whole: tiles.whole,
                images: blank.into_iter().collect(),
                is_new,
                bodies: bodies.map(|it| (it.id, it.rect)).collect(),
            });
            areas.extend(tiles.changed(painted.as_ref()));
            *painted = Some(tiles);
        }
        let mut pixels = 0;
        let is_same_batch = |_: &Area, next: &Area| {
            pixels += next.pixels();
            pixels < BATCH || std::mem::take(&mut pixels) == 0
        };
        for batch in areas.chunk_by(is_same_batch) {
            for (area, colors) in batch.iter().zip(self.colors(layout, batch)?) {
                let (band, update) = (self.swatch.bands[area.layer], &mut updates[area.layer]);
                let pixels: Vec<_> = colors
                    .as_chunks()
                    .0
                    .iter()
                    .map(|it| band.fit(*it))
                    .collect();
                if update.is_new {
                    let rows = update.images[0]
                        .1
                        .pixels_mut()
                        .chunks_mut(update.whole.size[0])
                        .skip(area.corner[1]);
                    for (row, painted) in rows.zip(pixels.chunks(area.size[0])) {
                        row[area.corner[0]..][..area.size[0]].copy_from_slice(painted);
                    }
                } else {
                    update
                        .images
                        .push((area.corner, ColorImage::new(area.size, pixels)));
                }
            }
        }
        Ok(updates)
    }

    fn colors(&mut self, layout: &Layout, areas: &[Area]) -> Result<Vec<Vec<u8>>, String> {
        let started = Instant::now();
        // A device that was lost is opened again, once.
        let patches = self.maps.draw(layout, areas).or_else(|_| {
            self.maps = Maps::new()?;
            self.maps.draw(layout, areas)
        })?;
        let drawn = Instant::now();
        let colors = self.painter.paint(layout.size.into(), patches)?;
        self.spent.pixels += areas.iter().map(Area::pixels).sum::<usize>();
        self.spent.maps += drawn - started;
        self.spent.painter += drawn.elapsed();
        Ok(colors)
    }
}
