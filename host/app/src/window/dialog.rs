//! The frame of the window's own dialogs.

use diorama_display::theme;
use egui::{Id, Label, Modal, ScrollArea, Ui};

/// Returns whether the user dismissed it, with Escape or a click beside it.
pub fn dialog_ui(ui: &Ui, title: &str, contents: impl FnOnce(&mut Ui)) -> bool {
    let modal =
        Modal::new(Id::unique(("dialog", title))).backdrop_color(theme::palette(ui).shade());
    let shown = modal
        .frame(theme::card(ui).inner_margin(20))
        .show(ui.ctx(), |ui| {
            ui.set_width((ui.ctx().content_rect().width() - 80.0).min(640.0));
            ui.add(Label::new(theme::strong(title, 18.0)).truncate());
            ui.add_space(4.0);
            contents(ui);
        });
    shown.should_close()
}

/// A dialog's body. It has its height at once, and leaves `spare` of the window's to the rest.
pub fn scroll_area(ui: &Ui, spare: f32) -> ScrollArea {
    let height = ui.ctx().content_rect().height() - spare;
    ScrollArea::vertical()
        .min_scrolled_height(height)
        .max_height(height)
}
