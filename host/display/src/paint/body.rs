//! The bodies that are painted, and how widgets say where theirs are.

use egui::{Id, Pos2, Rect, Response, Ui, Vec2};

use crate::theme;

pub const LAYERS: usize = 5;

/// The roles of `wit/painter.wit`, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Backdrop,
    Sheet,
    Panel,
    Field,
    Button,
    Track,
    Primary,
    Fill,
    Knob,
}

impl Part {
    pub const FIRST_OF_EACH_LAYER: [Self; LAYERS] = [
        Self::Backdrop,
        Self::Sheet,
        Self::Panel,
        Self::Field,
        Self::Primary,
    ];

    pub fn layer(self) -> usize {
        Self::FIRST_OF_EACH_LAYER.partition_point(|first| *first as u8 <= self as u8) - 1
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    pub id: Id,
    pub part: Part,
    pub rect: Rect,
    pub radius: f32,
    pub level: f32,
    /// Where it is hovered.
    pub pointer: Option<Pos2>,
    pub is_pressed: bool,
    pub has_focus: bool,
}

/// The bodies in view, from the top left of the frame.
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    pub size: Vec2,
    /// The pixels to a point at which the frame is sharp.
    pub scale: f32,
    pub bodies: Vec<Body>,
}

fn marked() -> Id {
    Id::unique("the bodies of the world that is being drawn")
}

impl Body {
    /// One that does not answer to the pointer.
    pub fn still(id: Id, part: Part, rect: Rect) -> Self {
        Self {
            id,
            part,
            rect,
            radius: 0.0,
            level: 0.0,
            pointer: None,
            is_pressed: false,
            has_focus: false,
        }
    }

    pub fn of(response: &Response, part: Part) -> Self {
        Self {
            pointer: response.hover_pos().map(|it| (it / 4.0).round() * 4.0),
            is_pressed: response.is_pointer_button_down_on(),
            has_focus: response.has_focus(),
            ..Self::still(response.id, part, response.rect)
        }
    }

    /// A part of the same control.
    pub fn with(self, part: Part, rect: Rect, level: f32) -> Self {
        Self {
            id: self.id.with(part),
            part,
            rect,
            level,
            ..self
        }
    }

    /// Has the rectangle that a widget fills in this place painted instead, if the world has a look.
    pub fn mark(self, ui: &Ui) {
        if theme::palette(ui).ground.is_some() && ui.is_rect_visible(self.rect.expand(super::REACH))
        {
            ui.data_mut(|data| {
                data.get_temp_mut_or_default::<Vec<Self>>(marked())
                    .push(self)
            });
        }
    }

    pub(crate) fn take_marked(ui: &Ui) -> Vec<Self> {
        ui.data_mut(|data| data.remove_temp(marked()))
            .unwrap_or_default()
    }

    /// Whether the maps of a layer show this body, as one of their own or as one above them.
    pub(super) fn shows_in(&self, layer: usize) -> bool {
        // All else lies within the sheet.
        self.part.layer() >= layer && (layer > 0 || self.part.layer() < 2)
    }

    /// Where it counts in the maps of a layer whose pixels are this many points wide.
    pub(super) fn reach(&self, layer: usize, pixel: f32) -> Rect {
        self.rect.expand(if self.part.layer() == layer {
            2.0 * pixel
        } else {
            super::REACH
        })
    }
}
