//! The side panel, and the views of the past that it leads to.

pub mod comparison;
pub mod design;
pub mod editor;
pub mod history;
pub mod inspector;
pub mod past;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    History,
    Program,
    Inspector,
    Design,
}

impl Side {
    pub const ALL: [Self; 4] = [Self::History, Self::Program, Self::Inspector, Self::Design];

    pub fn name(self) -> &'static str {
        match self {
            Self::History => "History",
            Self::Program => "Program",
            Self::Inspector => "Inspector",
            Self::Design => "Design",
        }
    }

    pub fn width(self) -> f32 {
        match self {
            Self::History | Self::Design => 310.0,
            Self::Program => 520.0,
            Self::Inspector => 380.0,
        }
    }
}
