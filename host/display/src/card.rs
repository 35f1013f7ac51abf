//! The frame around a group, a figure or a table.

use egui::layers::ShapeIdx;
use egui::{Color32, Frame, Id, Margin, Rect, Shape, Stroke, Ui, UiBuilder, UiStackInfo};

use crate::paint::{Body, Part};
use crate::theme;

const TAG: &str = "card";

/// A card that has been drawn, and whose frame can still be made taller.
#[derive(Clone, Copy)]
pub struct Card {
    pub rect: Rect,
    frame: Frame,
    shape: ShapeIdx,
    id: Id,
}

fn last() -> Id {
    Id::unique("the last card")
}

/// A scope in which figures need no frame of their own.
pub fn inside() -> UiBuilder {
    UiBuilder::new().ui_stack_info(UiStackInfo::default().with_tag(TAG))
}

pub fn is_inside(ui: &Ui) -> bool {
    ui.stack().iter().any(|it| it.tags().contains(TAG))
}

impl Card {
    /// A card as wide as there is room.
    pub fn ui(ui: &mut Ui, margin: Margin, contents: impl FnOnce(&mut Ui)) {
        let frame = theme::card(ui).inner_margin(margin);
        let shape = ui.painter().add(Shape::Noop);
        let room = frame
            .fill(Color32::TRANSPARENT)
            .stroke(Stroke::new(frame.stroke.width, Color32::TRANSPARENT));
        let shown = room.show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.scope_builder(inside(), contents);
        });
        let card = Self {
            rect: shown.response.rect,
            frame,
            shape,
            id: shown.response.id,
        };
        card.reach(ui, card.rect.bottom());
        ui.data_mut(|data| data.insert_temp(last(), Some(card)));
    }

    /// Like [`Self::ui`], but with no frame inside another.
    pub fn single_ui(ui: &mut Ui, margin: Margin, contents: impl FnOnce(&mut Ui)) {
        match is_inside(ui) {
            true => contents(ui),
            false => Self::ui(ui, margin, contents),
        }
    }

    pub fn take_last(ui: &Ui) -> Option<Self> {
        ui.data_mut(|data| data.remove_temp::<Option<Self>>(last()))
            .flatten()
    }

    pub fn reach(self, ui: &Ui, bottom: f32) {
        Body::still(self.id, Part::Panel, self.rect.with_max_y(bottom)).mark(ui);
        ui.painter().set(
            self.shape,
            self.frame
                .paint(self.rect.with_max_y(bottom) - self.frame.total_margin()),
        );
    }
}
