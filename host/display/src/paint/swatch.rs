//! The usual colour of each layer in a look, and the bands and the palette that follow from those.

use diorama_tree::studio::{Painter, Patch};
use egui::Color32;

use super::body::{LAYERS, Part};
use crate::theme::{Band, Palette, luminance};

/// The frame that is painted for it, in points and in pixels. It is the same for any window.
const FRAME: [f32; 2] = [1280.0, 800.0];
const PIXELS: [usize; 2] = [40, 25];

/// The most luminance of a dark ground, and the least of a light one.
const GROUND: [f32; 2] = [0.085, 0.52];

/// The same for a highlight, which has white or black text.
const HIGHLIGHT: [f32; 2] = [0.175, 0.215];

#[derive(Clone, Copy)]
pub struct Swatch {
    pub colors: [Color32; LAYERS],
    pub bands: [Band; LAYERS],
    pub palette: Palette,
}

impl Swatch {
    pub fn of(painter: &mut dyn Painter) -> Result<Self, String> {
        let count = PIXELS[0] * PIXELS[1];
        let patch = |part: Part| Patch {
            layer: part.layer(),
            scale: PIXELS[0] as f32 / FRAME[0],
            corner: [0, 0],
            size: PIXELS,
            shape: [part as u8, 100, 128, 0].repeat(count),
            state: [0, 0, 0, 255].repeat(count),
        };
        let parts = [
            Part::Backdrop,
            Part::Sheet,
            Part::Panel,
            Part::Button,
            Part::Primary,
        ];
        let painted = painter.paint(FRAME, parts.map(patch).into())?;
        let means: [[u8; 3]; LAYERS] = std::array::from_fn(|layer| {
            [0, 1, 2].map(|at| {
                (painted[layer]
                    .iter()
                    .skip(at)
                    .step_by(3)
                    .map(|it| usize::from(*it))
                    .sum::<usize>()
                    / count) as u8
            })
        });
        let usual = means.map(|it| Band::ANY.fit(it));
        let is_dark = luminance(usual[1]) < 0.25;
        let is_highlight_dark = !is_dark && luminance(usual[4]) < 0.2;
        let bands: [Band; LAYERS] = std::array::from_fn(|layer| match layer {
            0 => Band::ANY,
            4 => Band::new(
                usual[4],
                is_highlight_dark,
                HIGHLIGHT[usize::from(!is_highlight_dark)],
            ),
            _ => Band::new(usual[layer], is_dark, GROUND[usize::from(!is_dark)]),
        });
        let colors = std::array::from_fn(|layer| bands[layer].fit(means[layer]));
        let palette = Palette::painted(
            bands[2],
            [colors[1], colors[2], colors[4]],
            is_highlight_dark,
        );
        Ok(Self {
            colors,
            bands,
            palette,
        })
    }
}
