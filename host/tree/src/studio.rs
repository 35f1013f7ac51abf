//! What a display asks of models: the painted frame, and the pictures of `frame` nodes.

use crate::Node;
use crate::style::Look;

/// Calls block, and may first fetch a model.
pub trait Studio: Send + Sync {
    fn painter(&self, look: &Look) -> Result<Box<dyn Painter>, String>;

    fn picture(&self, frame: &Node) -> Result<Picture, String>;
}

pub trait Painter {
    /// The colours of each patch of a frame of this size in points, three bytes for a pixel.
    fn paint(&mut self, size: [f32; 2], patches: Vec<Patch>) -> Result<Vec<Vec<u8>>, String>;
}

/// The `patch` of `wit/painter.wit`.
pub struct Patch {
    pub layer: usize,
    pub scale: f32,
    pub corner: [usize; 2],
    pub size: [usize; 2],
    pub shape: Vec<u8>,
    pub state: Vec<u8>,
}

/// Red, green, blue and alpha bytes, row by row.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    pub size: [usize; 2],
    pub pixels: Vec<u8>,
}
