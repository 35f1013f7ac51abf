//! A stand-in for a model: it paints every look in the same colours, shaded by the maps.
//! To run an ONNX graph here, add the SDK's feature `nn`.

use diorama_sdk::painter::{Guest, Layer, Patch, Scene, export_painter};
use diorama_sdk::types::Fault;

struct Clay;

impl Guest for Clay {
    fn paint(scene: Scene) -> Result<Vec<Vec<u8>>, Fault> {
        Ok(scene.patches.iter().map(paint).collect())
    }
}

fn paint(patch: &Patch) -> Vec<u8> {
    let colour = match patch.layer {
        Layer::Backdrop => [206.0, 150.0, 120.0],
        Layer::Sheet => [244.0, 230.0, 216.0],
        Layer::Panel | Layer::Control => [255.0, 248.0, 240.0],
        Layer::Highlight => [150.0, 62.0, 36.0],
    };
    let maps = patch.shape.chunks(4).zip(patch.state.chunks(4));
    maps.flat_map(|(shape, state)| {
        let [down, hover, clearance] = [shape[2], state[0], state[3]].map(|it| it as f32 / 255.0);
        let shadow = (1.0 - clearance).powi(4);
        let light = 1.0 - 0.05 * down + 0.1 * hover - 0.12 * shadow;
        colour.map(|channel: f32| (channel * light) as u8)
    })
    .collect()
}

export_painter!(Clay);
