//! Finds what has changed in a layer, by a fingerprint of the bodies that reach each tile.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use egui::{Rect, Vec2, pos2};

use super::body::{Body, Layout};

/// In pixels.
const TILE: usize = 8;

/// A patch has at most this many rows of tiles, which bounds the work of one call.
const MAX_ROWS: usize = 16;

/// The fingerprint of a tile that a later body wholly covers.
const COVERED: u64 = 1;

/// A rectangle of one layer, in its pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    pub layer: usize,
    pub scale: f32,
    pub corner: [usize; 2],
    pub size: [usize; 2],
}

impl Area {
    pub fn pixels(&self) -> usize {
        self.size[0] * self.size[1]
    }

    pub fn points(&self) -> Rect {
        let [corner, size] =
            [self.corner, self.size].map(|[x, y]| pos2(x as f32, y as f32) / self.scale);
        Rect::from_min_size(corner, size.to_vec2())
    }
}

pub struct Tiles {
    /// The whole layer.
    pub whole: Area,
    frame: Vec2,
    across: usize,
    /// `None` where the layer has no body.
    prints: Vec<Option<u64>>,
}

fn print(body: &Body) -> u64 {
    let Body {
        rect,
        radius,
        level,
        pointer,
        ..
    } = *body;
    let pointer = pointer.unwrap_or(pos2(f32::NAN, f32::NAN));
    let numbers = [
        rect.min.x, rect.min.y, rect.max.x, rect.max.y, radius, level, pointer.x, pointer.y,
    ];
    let all = (
        numbers.map(f32::to_bits),
        body.part,
        body.is_pressed,
        body.has_focus,
    );
    BuildHasherDefault::<DefaultHasher>::default().hash_one(all)
}

impl Tiles {
    pub fn of(layout: &Layout, layer: usize, scale: f32) -> Self {
        let size = [layout.size.x, layout.size.y].map(|it| (it * scale).ceil().max(1.0) as usize);
        let [across, down] = size.map(|it| it.div_ceil(TILE));
        let (mut prints, side) = (vec![None; across * down], TILE as f32 / scale);
        let shown = layout.bodies.iter().filter(|it| it.shows_in(layer));
        let (own, later): (Vec<&Body>, Vec<&Body>) = shown.partition(|it| it.part.layer() == layer);
        for body in own.into_iter().chain(later) {
            let (is_own, reach) = (body.part.layer() == layer, body.reach(layer, 1.0 / scale));
            let own_print = if is_own {
                print(body)
            } else {
                print(&Body {
                    radius: body.radius,
                    ..Body::still(body.id, body.part, body.rect)
                })
            };
            let span = |from: f32, to: f32, count: usize| {
                (from / side) as usize..count.min((to / side).ceil() as usize)
            };
            for y in span(reach.min.y, reach.max.y, down) {
                for x in span(reach.min.x, reach.max.x, across) {
                    let tile =
                        Rect::from_min_size(pos2(x as f32, y as f32) * side, Vec2::splat(side));
                    let known = &mut prints[y * across + x];
                    *known = match *known {
                        None | Some(COVERED) if !is_own => *known,
                        _ if !is_own && body.rect.shrink(body.radius).contains_rect(tile) => {
                            Some(COVERED)
                        }
                        before => Some(before.unwrap_or(0_u64).rotate_left(7) ^ own_print),
                    };
                }
            }
        }
        let whole = Area {
            layer,
            scale,
            corner: [0, 0],
            size,
        };
        Self {
            whole,
            frame: layout.size,
            across,
            prints,
        }
    }

    /// Whether what was painted for `other` has a place in this.
    pub fn fits(&self, other: &Self) -> bool {
        (self.whole, self.frame) == (other.whole, other.frame)
    }

    /// What must be painted to get from `painted` to this.
    pub fn changed(&self, painted: Option<&Self>) -> Vec<Area> {
        let painted = painted.filter(|it| self.fits(it));
        let is_due = |at: usize| {
            self.prints[at].is_some() && painted.is_none_or(|it| it.prints[at] != self.prints[at])
        };
        let mut areas: Vec<Area> = Vec::new();
        for (row, top) in (0..self.whole.size[1]).step_by(TILE).enumerate() {
            let due: Vec<_> = (0..self.across)
                .map(|x| is_due(row * self.across + x))
                .collect();
            let mut left = 0;
            for run in due.chunk_by(|a, b| a == b) {
                let size = [
                    (run.len() * TILE).min(self.whole.size[0] - left),
                    TILE.min(self.whole.size[1] - top),
                ];
                let is_above = |it: &&mut Area| {
                    (it.corner[0], it.size[0], it.corner[1] + it.size[1]) == (left, size[0], top)
                        && it.size[1] < MAX_ROWS * TILE
                };
                if run[0] {
                    match areas.iter_mut().rev().find(is_above) {
                        Some(above) => above.size[1] += size[1],
                        None => areas.push(Area {
                            corner: [left, top],
                            size,
                            ..self.whole
                        }),
                    }
                }
                left += size[0];
            }
        }
        areas
    }
}
