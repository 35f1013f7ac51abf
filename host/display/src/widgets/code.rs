//! Code, highlighted.

use egui::text::LayoutJob;
use egui::{Frame, Label, ScrollArea, Ui};
use egui_extras::syntax_highlighting::{CodeTheme, TokenType, highlight};

use crate::theme;

pub fn highlighted(ui: &Ui, code: &str, language: &str) -> LayoutJob {
    let palette = theme::palette(ui);
    let mut colors = if palette.is_dark {
        CodeTheme::dark(13.0)
    } else {
        CodeTheme::light(13.0)
    };
    for (token, color) in [
        (TokenType::Comment, palette.muted),
        (TokenType::Function, palette.info),
        (TokenType::Keyword, palette.link),
        (TokenType::Literal, palette.text),
        (TokenType::StringLiteral, palette.success),
        (TokenType::Punctuation, palette.muted),
    ] {
        colors.format_mut(token).color = color;
    }
    let mut job = highlight(ui.ctx(), ui.style(), &colors, code, language);
    job.sections
        .iter_mut()
        .for_each(|it| it.format.line_height = Some(19.0));
    job
}

pub fn code_ui(ui: &mut Ui, code: &str, language: &str) {
    let frame = Frame::new()
        .fill(theme::palette(ui).wash.gamma_multiply(0.6))
        .corner_radius(theme::CONTROL_RADIUS)
        .inner_margin(12);
    frame.show(ui, |ui| {
        let scroll = ScrollArea::horizontal()
            .id_salt(code)
            .auto_shrink([false, true]);
        scroll.show(ui, |ui| {
            ui.add(Label::new(highlighted(ui, code, language)).extend())
        });
    });
}
