//! The light and dark colours, and those that follow from a world's style.

use diorama_tree::Value;
use egui::{Color32, Rgba};

#[derive(Clone, Copy)]
pub struct Palette {
    /// Behind a world.
    pub canvas: Color32,
    /// Cards, inputs and panels.
    pub surface: Color32,
    /// Hovered things and empty tracks.
    pub wash: Color32,
    pub border: Color32,
    /// The outline of a control.
    pub outline: Color32,
    pub text: Color32,
    pub muted: Color32,
    pub accent: Color32,
    pub accent_wash: Color32,
    pub on_accent: Color32,
    /// The accent where it has to be read against the canvas.
    pub link: Color32,
    pub info: Color32,
    pub danger: Color32,
    pub warning: Color32,
    pub success: Color32,
    pub is_dark: bool,
}

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

pub const LIGHT: Palette = Palette {
    canvas: rgb(0xF7F6F3),
    surface: rgb(0xFFFFFF),
    wash: rgb(0xEDEBE6),
    border: rgb(0xE4E2DC),
    outline: rgb(0xCFCCC4),
    text: rgb(0x1D1C21),
    muted: rgb(0x66646D),
    accent: rgb(0x4F46E5),
    accent_wash: rgb(0xE6E5FC),
    on_accent: rgb(0xFFFFFF),
    danger: rgb(0xB42318),
    link: rgb(0x4F46E5),
    info: rgb(0x1D5FBF),
    warning: rgb(0x9A5B00),
    success: rgb(0x14753C),
    is_dark: false,
};

pub const DARK: Palette = Palette {
    canvas: rgb(0x131317),
    surface: rgb(0x1C1C22),
    wash: rgb(0x2B2B34),
    border: rgb(0x2C2C35),
    outline: rgb(0x41414D),
    text: rgb(0xECECF1),
    muted: rgb(0xA0A0AD),
    accent: rgb(0x9496FA),
    accent_wash: rgb(0x2C2C55),
    on_accent: rgb(0x14142B),
    danger: rgb(0xFF9B90),
    link: rgb(0xA5A7FB),
    info: rgb(0x8CBCFF),
    warning: rgb(0xF5C064),
    success: rgb(0x6FD79B),
    is_dark: true,
};

/// Colours for the series of a chart, distinct on both canvases.
const SERIES: [u32; 8] = [
    0x6366F1, 0x14B8A6, 0xF59E0B, 0xEC4899, 0x38BDF8, 0x84CC16, 0xA855F7, 0x94A3B8,
];

/// The contrast that small text needs, as WCAG measures it.
const READABLE: f32 = 4.5;

pub fn color(hex: &Value) -> Option<Color32> {
    Color32::from_hex(hex.as_text()?).ok()
}

fn contrast(a: Color32, b: Color32) -> f32 {
    let [a, b] = [a, b]
        .map(Rgba::from)
        .map(|it| 0.2126 * it.r() + 0.7152 * it.g() + 0.0722 * it.b() + 0.05);
    a.max(b) / a.min(b)
}

fn is_dark(color: Color32) -> bool {
    contrast(color, Color32::WHITE) > contrast(color, Color32::BLACK)
}

impl Palette {
    /// The colours that a style gives are used exactly, and the others are made to go with them.
    pub fn styled(self, style: &Value) -> Self {
        let given = |name| color(style.field(name)).map(|it| it.to_opaque());
        let ground = given("background").or(given("surface")).map(is_dark);
        let mut palette = match ground.or(given("text").map(|text| !is_dark(text))) {
            Some(true) => DARK,
            Some(false) => LIGHT,
            None => self,
        };
        if let Some(canvas) = given("background") {
            palette.canvas = canvas;
            palette.surface =
                canvas.lerp_to_gamma(Color32::WHITE, if palette.is_dark { 0.06 } else { 0.75 });
        }
        palette.surface = given("surface").unwrap_or(palette.surface);
        palette.text = given("text").unwrap_or(palette.text);
        if ground.is_some() {
            [palette.wash, palette.border, palette.outline, palette.muted] =
                [0.08, 0.09, 0.22, 0.68]
                    .map(|share| palette.canvas.lerp_to_gamma(palette.text, share));
        }
        if let Some(accent) = given("accent") {
            palette.accent = accent;
            palette.on_accent = if contrast(accent, Color32::WHITE) >= 3.0 {
                Color32::WHITE
            } else {
                LIGHT.text
            };
            palette.link = palette.readable(accent);
        }
        if ground.is_some() || given("accent").is_some() {
            palette.accent_wash = palette.wash_of(palette.accent);
        }
        palette
    }

    /// What lies over all that is behind a dialog.
    pub fn shade(&self) -> Color32 {
        Color32::from_black_alpha(if self.is_dark { 130 } else { 60 })
    }

    /// A faint ground for text of this colour.
    pub fn wash_of(&self, color: Color32) -> Color32 {
        self.surface
            .lerp_to_gamma(color, if self.is_dark { 0.17 } else { 0.12 })
    }

    /// `color`, moved towards that of text until it can be read.
    pub fn readable(&self, color: Color32) -> Color32 {
        let mut shades = (0..10).map(|step| color.lerp_to_gamma(self.text, step as f32 / 10.0));
        shades
            .find(|shade| contrast(*shade, self.wash_of(color)) >= READABLE)
            .unwrap_or(self.text)
    }

    /// The first series has the accent, unless a later one looks much the same.
    pub fn series(&self, index: usize) -> Color32 {
        let distance = |color: Color32| {
            (0..3)
                .map(|at| u32::from(color[at].abs_diff(self.accent[at])))
                .sum::<u32>()
        };
        let mut colors = SERIES.map(rgb);
        let nearest = (0..colors.len())
            .min_by_key(|at| distance(colors[*at]))
            .unwrap_or(0);
        colors.swap(0, nearest);
        colors[0] = if contrast(self.accent, self.surface) >= 2.5 {
            self.accent
        } else {
            self.link
        };
        colors[index % colors.len()]
    }
}
