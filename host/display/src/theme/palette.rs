//! The light and dark colours, and those that follow from a world's style.

use diorama_tree::Value;
use egui::{Color32, Rgba};

use super::Band;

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
    /// In a painted look, the band of what lies behind text.
    pub ground: Option<Band>,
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
    ground: None,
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
    ground: None,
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

pub fn luminance(color: Color32) -> f32 {
    let linear = Rgba::from(color);
    0.2126 * linear.r() + 0.7152 * linear.g() + 0.0722 * linear.b()
}

fn contrast(a: Color32, b: Color32) -> f32 {
    let [a, b] = [a, b].map(|it| luminance(it) + 0.05);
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
        if ground.is_some() {
            palette.accent_wash = palette.wash_of(palette.accent);
        }
        palette.with_accent(style)
    }

    /// With the style's accent, if it has one.
    pub fn with_accent(mut self, style: &Value) -> Self {
        if let Some(accent) = color(style.field("accent")).map(|it| it.to_opaque()) {
            self.accent = accent;
            self.on_accent = match (self.ground, contrast(accent, Color32::WHITE)) {
                (None, 3.0..) | (_, READABLE..) => Color32::WHITE,
                (None, _) => LIGHT.text,
                _ => Color32::BLACK,
            };
            self.link = self.readable(accent);
            self.accent_wash = self.wash_of(accent);
        }
        self
    }

    /// For a look whose sheet, panels and highlights usually have these colours.
    pub(crate) fn painted(
        ground: Band,
        [canvas, surface, accent]: [Color32; 3],
        is_accent_dark: bool,
    ) -> Self {
        let plain = if is_dark(surface) { DARK } else { LIGHT };
        let text = if plain.is_dark {
            rgb(0xFAFAFC)
        } else {
            rgb(0x141317)
        };
        let mut palette = Self {
            canvas,
            surface,
            text,
            accent,
            on_accent: if is_accent_dark {
                Color32::WHITE
            } else {
                rgb(0x101014)
            },
            wash: ground.clamp(surface.lerp_to_gamma(text, 0.07)),
            border: text.gamma_multiply(0.13),
            outline: text.gamma_multiply(0.32),
            ground: Some(ground),
            ..plain
        };
        palette.accent_wash = palette.wash_of(accent);
        let muted = canvas.lerp_to_gamma(text, 0.7);
        [
            palette.muted,
            palette.link,
            palette.info,
            palette.danger,
            palette.warning,
            palette.success,
        ] = [
            muted,
            accent,
            plain.info,
            plain.danger,
            plain.warning,
            plain.success,
        ]
        .map(|it| palette.readable(it));
        palette
    }

    /// What lies over all that is behind a dialog.
    pub fn shade(&self) -> Color32 {
        Color32::from_black_alpha(if self.is_dark { 130 } else { 60 })
    }

    /// A faint ground for text of this colour.
    pub fn wash_of(&self, color: Color32) -> Color32 {
        let wash = self
            .surface
            .lerp_to_gamma(color, if self.is_dark { 0.17 } else { 0.12 });
        self.ground.map_or(wash, |it| it.clamp(wash))
    }

    /// `color`, moved towards that of text until it can be read.
    pub fn readable(&self, color: Color32) -> Color32 {
        let mut shades = (0..10).map(|step| color.lerp_to_gamma(self.text, step as f32 / 10.0));
        // The edges of the other layers' bands are as bright as this one, to within a level or two.
        let (behind, needed) = self.ground.map_or((self.wash_of(color), READABLE), |it| {
            (it.edge, READABLE + 0.3)
        });
        shades
            .find(|shade| contrast(*shade, behind) >= needed)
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
