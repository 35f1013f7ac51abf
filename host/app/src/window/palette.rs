//! The command palette.

use diorama_display::theme;
use egui::{
    Align2, Button, Id, Key, Margin, Modal, Modifiers, RichText, ScrollArea, TextEdit, Ui, vec2,
};

use super::command::{Command, Entry};

#[derive(Default)]
pub struct Palette {
    query: String,
    cursor: usize,
}

pub enum Outcome {
    Open,
    Closed,
    Chosen(Command),
}

impl Palette {
    pub fn ui(&mut self, ui: &Ui, mut entries: Vec<Entry>) -> Outcome {
        let presses =
            |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key)) as isize;
        let moved = presses(Key::ArrowDown) - presses(Key::ArrowUp);
        let is_entered = presses(Key::Enter) > 0;
        let mut chosen = None;

        let (id, screen) = (Id::unique("palette"), ui.ctx().content_rect());
        let area = Modal::default_area(id).anchor(Align2::CENTER_TOP, vec2(0.0, 70.0));
        let modal = Modal::new(id)
            .area(area)
            .backdrop_color(theme::palette(ui).shade())
            .frame(theme::card(ui).inner_margin(10))
            .show(ui.ctx(), |ui| {
                ui.set_width((screen.width() - 60.0).min(520.0));
                let field = ui.add(
                    TextEdit::singleline(&mut self.query)
                        .hint_text("Type a command, a world or an example")
                        .margin(Margin::symmetric(10, 9))
                        .desired_width(f32::INFINITY),
                );
                theme::name(&field, "Command");
                if !field.has_focus() {
                    field.request_focus();
                }
                // Only now, since the last letters and Enter may come in one frame.
                let query = self.query.to_lowercase();
                entries.retain(|entry| {
                    entry.command != Command::Palette
                        && query
                            .split_whitespace()
                            .all(|word| entry.name.to_lowercase().contains(word))
                });
                entries.sort_by_key(|entry| !entry.name.to_lowercase().starts_with(&query));
                let from = if field.changed() { 0 } else { self.cursor };
                self.cursor = from
                    .saturating_add_signed(moved)
                    .min(entries.len().saturating_sub(1));
                chosen = is_entered.then_some(self.cursor);
                if entries.is_empty() {
                    ui.label(theme::caption(ui, "  Nothing has those words."));
                }
                let height = (screen.height() - 180.0).min(400.0);
                ScrollArea::vertical()
                    .max_height(height)
                    .min_scrolled_height(height)
                    .show(ui, |ui| {
                        ui.spacing_mut().item_spacing.y = 0.0;
                        ui.spacing_mut().button_padding = vec2(10.0, 7.0);
                        for (at, entry) in entries.iter().enumerate() {
                            let keys = entry
                                .keys
                                .first()
                                .map(|it| ui.ctx().format_shortcut(it))
                                .unwrap_or_default();
                            let button = Button::selectable(at == self.cursor, &entry.name)
                                .right_text(RichText::new(keys).size(12.0).weak());
                            let line =
                                ui.add(button.truncate().min_size(vec2(ui.available_width(), 0.0)));
                            theme::name(&line, &entry.name);
                            if at == self.cursor {
                                ui.ctx().accesskit_node_builder(field.id, |it| {
                                    it.set_active_descendant(line.id.accesskit_id())
                                });
                                if moved != 0 {
                                    line.scroll_to_me(None);
                                }
                            }
                            chosen = chosen.or(line.clicked().then_some(at));
                        }
                    });
            });
        match chosen.and_then(|at| entries.get(at)) {
            Some(entry) => Outcome::Chosen(entry.command.clone()),
            None if modal.should_close() => Outcome::Closed,
            None => Outcome::Open,
        }
    }
}
