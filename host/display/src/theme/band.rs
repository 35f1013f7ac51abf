//! The colours that a painted layer is held to, so that text on it can be read.
//!
//! A band is a range of each channel. Brightness rises with every channel, so all within it is as
//! dark or as light as its corner: also any mixture that scaling a layer up makes.

use egui::Color32;

use super::palette::luminance;

/// The room that the usual colour of a layer is given for its shading, in levels of 255.
const HEADROOM: i16 = 10;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Band {
    /// The colour in it that is the hardest to read on.
    pub edge: Color32,
    pub is_dark: bool,
    /// Brings a layer that lies outside the band into it.
    shift: [i16; 3],
}

impl Band {
    pub const ANY: Self = Self {
        edge: Color32::WHITE,
        is_dark: true,
        shift: [0; 3],
    };

    /// The band in the hue of `usual` whose luminance is at most `limit` if it `is_dark`, and else at least.
    pub fn new(usual: Color32, is_dark: bool, limit: f32) -> Self {
        let flip = |level: f32| if is_dark { level } else { 255.0 - level };
        let along = |step: u16| {
            let share = f32::from(step) / 64.0;
            let [red, green, blue] =
                [0, 1, 2].map(|at| flip((flip(usual[at].into()) + 12.0) * share) as u8);
            Color32::from_rgb(red, green, blue)
        };
        let edge = (0..1400)
            .map(along)
            .take_while(|it| (luminance(*it) <= limit) == is_dark)
            .last();
        let edge = edge.unwrap_or(along(0));
        let shift =
            [0, 1, 2].map(
                |at| match (i16::from(edge[at]) - i16::from(usual[at]), is_dark) {
                    (room, true) => (room - HEADROOM).min(0) * i16::from(edge[at] < 255),
                    (room, false) => (room + HEADROOM).max(0) * i16::from(edge[at] > 0),
                },
            );
        Self {
            edge,
            is_dark,
            shift,
        }
    }

    pub fn clamp(&self, color: Color32) -> Color32 {
        Self {
            shift: [0; 3],
            ..*self
        }
        .fit([color[0], color[1], color[2]])
    }

    /// A painted pixel as it is shown.
    pub fn fit(&self, pixel: [u8; 3]) -> Color32 {
        let [red, green, blue] = [0, 1, 2].map(|at| {
            let (low, high) = if self.is_dark {
                (0, self.edge[at])
            } else {
                (self.edge[at], 255)
            };
            (i16::from(pixel[at]) + self.shift[at])
                .max(low.into())
                .min(high.into()) as u8
        });
        Color32::from_rgb(red, green, blue)
    }
}
