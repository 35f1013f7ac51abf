//! Colours, type and spacing, for worlds and for the window around them.

use std::sync::Arc;

use egui::style::{HandleShape, WidgetVisuals};
use egui::{
    Button, Color32, Context, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Frame,
    Margin, RichText, Stroke, Style, TextStyle, Theme, Ui, Vec2, vec2,
};

/// The height of inputs and buttons.
pub const CONTROL_HEIGHT: f32 = 34.0;

/// The space between neighbouring things.
pub const GAP: f32 = 14.0;

/// A column this wide is still easy to read.
const COLUMN_WIDTH: f32 = 720.0;

const CONTROL_RADIUS: u8 = 8;
const CARD_RADIUS: u8 = 12;
const STRONG: &str = "strong";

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
    pub danger: Color32,
    pub danger_wash: Color32,
}

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

const LIGHT: Palette = Palette {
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
    danger_wash: rgb(0xFDECEA),
};

const DARK: Palette = Palette {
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
    danger_wash: rgb(0x3A1D1C),
};

/// Colours for the series of a chart, distinct on both canvases.
const SERIES: [u32; 8] = [
    0x6366F1, 0x14B8A6, 0xF59E0B, 0xEC4899, 0x38BDF8, 0x84CC16, 0xA855F7, 0x94A3B8,
];

pub fn series_color(index: usize) -> Color32 {
    rgb(SERIES[index % SERIES.len()])
}

pub fn palette(ui: &Ui) -> &'static Palette {
    if ui.visuals().dark_mode {
        &DARK
    } else {
        &LIGHT
    }
}

/// Semi-bold text.
pub fn strong(text: impl Into<String>, size: f32) -> RichText {
    RichText::new(text).font(FontId::new(size, FontFamily::Name(STRONG.into())))
}

/// The small grey text of labels and notes.
pub fn caption(ui: &Ui, text: impl Into<String>) -> RichText {
    RichText::new(text).size(13.0).color(palette(ui).muted)
}

pub fn card(ui: &Ui) -> Frame {
    let palette = palette(ui);
    let frame = Frame::new()
        .fill(palette.surface)
        .stroke(Stroke::new(1.0, palette.border));
    frame.corner_radius(CARD_RADIUS).inner_margin(16)
}

/// The frame of an error.
pub fn alert(ui: &Ui) -> Frame {
    let frame = Frame::new().fill(palette(ui).danger_wash);
    frame
        .corner_radius(CONTROL_RADIUS)
        .inner_margin(Margin::symmetric(14, 10))
}

/// A filled button, for the one thing that a person is most likely to do.
pub fn primary_button_ui(ui: &mut Ui, label: &str) -> egui::Response {
    let palette = palette(ui);
    let scope = ui.scope(|ui| {
        let widgets = &mut ui.visuals_mut().widgets;
        for (state, shade) in [
            (&mut widgets.inactive, 0.0),
            (&mut widgets.hovered, 0.12),
            (&mut widgets.active, 0.2),
        ] {
            state.weak_bg_fill = palette.accent.lerp_to_gamma(palette.text, shade);
            state.bg_stroke.color = state.weak_bg_fill;
        }
        widgets.active.bg_stroke.color = palette.text;
        ui.add(
            Button::new(strong(label, 14.0).color(palette.on_accent))
                .min_size(vec2(0.0, CONTROL_HEIGHT)),
        )
    });
    scope.inner
}

/// The mark of a menu.
pub fn chevron(ui: &Ui, rect: egui::Rect, visuals: &WidgetVisuals, _is_open: bool) {
    let points =
        [vec2(-4.0, -2.0), vec2(0.0, 2.0), vec2(4.0, -2.0)].map(|point| rect.center() + point);
    ui.painter().add(egui::Shape::line(
        points.into(),
        Stroke::new(1.5, visuals.fg_stroke.color),
    ));
}

/// Lays `contents` out in a centred column.
pub fn column_ui<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let available = ui.available_rect_before_wrap();
    let margin = ((available.width() - COLUMN_WIDTH) / 2.0).max(20.0).round();
    let column = egui::UiBuilder::new().max_rect(available.shrink2(vec2(margin, 0.0)));
    ui.scope_builder(column, contents).inner
}

/// Sets the fonts and the light and dark styles.
pub fn install(context: &Context) {
    let mut fonts = FontDefinitions::default();
    let fallbacks = fonts.families[&FontFamily::Proportional].clone();
    let faces: [(_, _, &[u8]); 2] = [
        (
            FontFamily::Proportional,
            "Inter",
            include_bytes!("../fonts/Inter-Regular.otf"),
        ),
        (
            FontFamily::Name(STRONG.into()),
            "Inter SemiBold",
            include_bytes!("../fonts/Inter-SemiBold.otf"),
        ),
    ];
    for (family, name, bytes) in faces {
        fonts
            .font_data
            .insert(name.to_owned(), Arc::new(FontData::from_static(bytes)));
        fonts
            .families
            .insert(family, [&[name.to_owned()], &fallbacks[..]].concat());
    }
    context.set_fonts(fonts);
    context.style_mut_of(Theme::Light, |style| apply(style, &LIGHT));
    context.style_mut_of(Theme::Dark, |style| apply(style, &DARK));
    context.options_mut(|options| options.fallback_theme = Theme::Light);
}

fn apply(style: &mut Style, palette: &Palette) {
    for (text_style, size) in [
        (TextStyle::Body, 15.0),
        (TextStyle::Button, 14.0),
        (TextStyle::Small, 12.0),
    ] {
        style
            .text_styles
            .insert(text_style, FontId::proportional(size));
    }
    style
        .text_styles
        .insert(TextStyle::Monospace, FontId::monospace(13.0));
    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(8.0, 6.0);
    spacing.button_padding = vec2(14.0, 8.0);
    spacing.interact_size = Vec2::splat(22.0);
    spacing.slider_rail_height = 6.0;
    spacing.combo_height = 320.0;

    let visuals = &mut style.visuals;
    visuals.panel_fill = palette.surface;
    visuals.window_fill = palette.surface;
    visuals.window_stroke = Stroke::new(1.0, palette.outline);
    visuals.extreme_bg_color = palette.surface;
    visuals.faint_bg_color = palette.canvas;
    visuals.weak_text_color = Some(palette.muted);
    visuals.error_fg_color = palette.danger;
    visuals.selection.bg_fill = palette.accent_wash;
    visuals.selection.stroke = Stroke::new(1.5, palette.accent);
    visuals.text_cursor.stroke.color = palette.accent;
    // A blinking cursor would keep an idle window drawing.
    visuals.text_cursor.blink = false;
    visuals.menu_corner_radius = CONTROL_RADIUS.into();
    visuals.handle_shape = HandleShape::Circle;
    let state = |fill, outline| WidgetVisuals {
        bg_fill: palette.wash,
        weak_bg_fill: fill,
        bg_stroke: Stroke::new(1.0, outline),
        corner_radius: CornerRadius::same(CONTROL_RADIUS),
        fg_stroke: Stroke::new(1.5, palette.text),
        expansion: 0.0,
    };
    visuals.widgets.noninteractive = state(palette.surface, palette.border);
    visuals.widgets.inactive = state(palette.surface, palette.outline);
    visuals.widgets.hovered = state(palette.wash, palette.outline);
    visuals.widgets.active = state(palette.accent_wash, palette.accent);
    visuals.widgets.open = state(palette.surface, palette.accent);
}
