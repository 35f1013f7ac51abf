//! Shows what another try would send to a server, before it is sent.

use diorama_display::theme;
use egui::{Frame, RichText, ScrollArea, Ui};

use super::dialog::dialog_ui;
use super::status::Outgoing;
use super::{Request, Worker};

pub fn outgoing_ui(ui: &Ui, Outgoing { server, messages }: &Outgoing, worker: &mut Worker) {
    let mut is_refused = false;
    let is_dismissed = dialog_ui(ui, &format!("Send this to {}?", server.place()), |ui| {
        ui.label(match server.sees_data {
            true => "If the reply fails, its errors follow, and they may quote this world's data.",
            false => "If the reply fails, its errors follow. The data that you entered or imported stays here.",
        });
        ui.add_space(6.0);
        let height = (ui.ctx().content_rect().height() - 260.0).max(80.0);
        Frame::new()
            .fill(theme::palette(ui).wash)
            .corner_radius(8)
            .inner_margin(10)
            .show(ui, |ui| {
                // The end is what comes from this world.
                let scroll = ScrollArea::vertical()
                    .auto_shrink([false, true])
                    .min_scrolled_height(height)
                    .max_height(height)
                    .stick_to_bottom(true);
                scroll.show(ui, |ui| {
                    ui.label(RichText::new(messages).monospace().size(12.5))
                });
            });
        ui.add_space(10.0);
        ui.horizontal(|ui| {
            if theme::primary_button_ui(ui, "Send").clicked() {
                worker.send(Request::TryAgain {
                    model: server.name.clone(),
                    is_seen: true,
                });
            }
            is_refused = theme::button_ui(ui, "Cancel").clicked();
        });
    });
    if is_dismissed || is_refused {
        worker.send(Request::Tell(None));
    }
}
