//! Colours, type and spacing, for worlds and for the window around them.

mod band;
mod fonts;
mod palette;

use diorama_tree::Value;
use egui::style::WidgetVisuals;
use egui::{
    Button, Context, CornerRadius, FontFamily, FontId, Frame, Id, Margin, Rect, Response, RichText,
    Stroke, StrokeKind, Style, TextStyle, Theme, Ui, Vec2, vec2,
};

pub use self::band::Band;
use self::palette::{DARK, LIGHT};
pub use self::palette::{Palette, color, luminance};
use crate::paint::{Body, Part};

/// The height of inputs and buttons.
pub const CONTROL_HEIGHT: f32 = 34.0;

/// The space between neighbouring things.
pub const GAP: f32 = 14.0;

/// A column this wide is still easy to read.
pub const COLUMN_WIDTH: f32 = 720.0;

pub const CONTROL_RADIUS: u8 = 8;
const CARD_RADIUS: u8 = 12;

fn world_palette() -> Id {
    Id::unique("the palette of the world that is being drawn")
}

pub fn palette(ui: &Ui) -> Palette {
    let own = ui.data(|data| data.get_temp(world_palette()));
    own.unwrap_or(if ui.visuals().dark_mode { DARK } else { LIGHT })
}

/// Draws `contents` in a world's own style, or in the colours of its `painted` look. `waits` says
/// whether to load its font before drawing.
pub(crate) fn styled_ui(
    ui: &mut Ui,
    style: &Value,
    painted: Option<Palette>,
    waits: bool,
    contents: impl FnOnce(&mut Ui),
) {
    let palette = painted.map_or_else(|| palette(ui).styled(style), |it| it.with_accent(style));
    let font = style.field("font").as_text();
    let families = font.map(|name| fonts::families(ui.ctx(), name, waits));
    ui.data_mut(|data| data.insert_temp(world_palette(), palette));
    ui.scope(|ui| {
        apply(ui.style_mut(), &palette);
        if let Some(fonts::Families::Ready([regular, strong])) = &families {
            for (text_style, font) in &mut ui.style_mut().text_styles {
                match text_style {
                    TextStyle::Monospace => {}
                    TextStyle::Heading => font.family = strong.clone(),
                    _ => font.family = regular.clone(),
                }
            }
        }
        contents(ui);
        if let (Some(font), Some(fonts::Families::Missing)) = (font, families) {
            ui.vertical_centered(|ui| {
                let note = caption(ui, format!("The font “{font}” is not installed here."));
                ui.label(note.background_color(palette.canvas))
            });
        }
    });
    ui.data_mut(|data| data.remove::<Palette>(world_palette()));
}

pub fn font(ui: &Ui, size: f32, is_strong: bool) -> FontId {
    let style = if is_strong {
        TextStyle::Heading
    } else {
        TextStyle::Body
    };
    FontId::new(size, style.resolve(ui.style()).family)
}

/// Shows that a widget which draws itself has the keyboard.
pub fn focus_ring(ui: &Ui, response: &Response, around: Rect, radius: f32) {
    if response.has_focus() {
        ui.painter().rect_stroke(
            around.expand(2.0),
            radius + 2.0,
            Stroke::new(2.0, palette(ui).link),
            StrokeKind::Outside,
        );
    }
    if response.gained_focus() && !response.hovered() {
        ui.scroll_to_rect(around.expand(8.0), None);
    }
}

/// Gives a widget a name other than the text on it.
pub fn name(response: &Response, name: impl Into<String>) {
    response
        .ctx
        .accesskit_node_builder(response.id, |node| node.set_label(name.into()));
}

/// Semi-bold text.
pub fn strong(text: impl Into<String>, size: f32) -> RichText {
    RichText::new(text)
        .text_style(TextStyle::Heading)
        .size(size)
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

/// The frame of a message in this colour.
pub fn alert(ui: &Ui, color: egui::Color32) -> Frame {
    let frame = Frame::new().fill(palette(ui).wash_of(color));
    frame
        .corner_radius(CONTROL_RADIUS)
        .inner_margin(Margin::symmetric(14, 10))
}

/// A filled button, for the one thing that a person is most likely to do.
pub fn primary_button_ui(ui: &mut Ui, label: &str) -> egui::Response {
    let palette = palette(ui);
    // Shading must not bring the fill nearer to the label.
    let away = if luminance(palette.on_accent) > 0.5 {
        egui::Color32::BLACK
    } else {
        egui::Color32::WHITE
    };
    let scope = ui.scope(|ui| {
        let widgets = &mut ui.visuals_mut().widgets;
        for (state, shade) in [
            (&mut widgets.inactive, 0.0),
            (&mut widgets.hovered, 0.12),
            (&mut widgets.active, 0.2),
        ] {
            state.weak_bg_fill = palette.accent.lerp_to_gamma(away, shade);
            state.bg_stroke.color = state.weak_bg_fill;
        }
        ui.add(
            Button::new(strong(label, 14.0).color(palette.on_accent))
                .min_size(vec2(0.0, CONTROL_HEIGHT)),
        )
    });
    Body::of(&scope.inner, Part::Primary).mark(ui);
    focus_ring(ui, &scope.inner, scope.inner.rect, CONTROL_RADIUS.into());
    scope.inner
}

pub fn button_ui(ui: &mut Ui, label: &str) -> Response {
    let response = ui.add(Button::new(label).min_size(vec2(44.0, CONTROL_HEIGHT)));
    Body::of(&response, Part::Button).mark(ui);
    focus_ring(ui, &response, response.rect, CONTROL_RADIUS.into());
    response
}

/// A button that fits in a line of text.
pub fn small_button_ui(ui: &mut Ui, label: &str) -> Response {
    let padding = std::mem::replace(&mut ui.spacing_mut().button_padding, vec2(10.0, 4.0));
    let response =
        ui.add(Button::new(RichText::new(label).size(13.0)).wrap_mode(egui::TextWrapMode::Extend));
    ui.spacing_mut().button_padding = padding;
    Body::of(&response, Part::Button).mark(ui);
    focus_ring(ui, &response, response.rect, CONTROL_RADIUS.into());
    response
}

/// The mark of a menu.
pub fn chevron(ui: &Ui, rect: egui::Rect, visuals: &WidgetVisuals, _is_open: bool) {
    crate::icons::Icon::Down.paint(ui, rect.center(), visuals.fg_stroke.color);
}

/// Lays `contents` out in a centred column.
pub fn column_ui<R>(ui: &mut Ui, width: f32, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let available = ui.available_rect_before_wrap();
    let margin = ((available.width() - width) / 2.0).max(20.0).round();
    let column = egui::UiBuilder::new().max_rect(available.shrink2(vec2(margin, 0.0)));
    ui.scope_builder(column, contents).inner
}

/// Sets the fonts and the light and dark styles.
pub fn install(context: &Context) {
    fonts::install(context);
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
    style.text_styles.insert(
        TextStyle::Heading,
        FontId::new(18.0, FontFamily::Name(fonts::STRONG.into())),
    );
    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(8.0, 6.0);
    spacing.button_padding = vec2(14.0, 8.0);
    spacing.interact_size = Vec2::splat(22.0);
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
    visuals.selection.stroke = Stroke::new(1.5, palette.link);
    visuals.text_cursor.stroke.color = palette.link;
    // A blinking cursor would keep an idle window drawing.
    visuals.text_cursor.blink = false;
    visuals.menu_corner_radius = CONTROL_RADIUS.into();
    visuals.dark_mode = palette.is_dark;
    visuals.window_corner_radius = CARD_RADIUS.into();
    visuals.popup_shadow = egui::Shadow {
        offset: [0, 6],
        blur: 20,
        spread: 0,
        color: egui::Color32::from_black_alpha(if palette.is_dark { 110 } else { 30 }),
    };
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
