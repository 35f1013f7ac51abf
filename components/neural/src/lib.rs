//! The painter. One network reads the look, a second weaves its material from noise, and a third
//! colours each pixel from that and the maps. models/painter says how they were trained.

mod material;
mod network;

use std::cell::RefCell;

use diorama_sdk::nn::tensor::{Tensor, TensorType};
use diorama_sdk::painter::{Guest, Look, Patch, Scene, export_painter};
use diorama_sdk::tree::Fault;
use diorama_sdk::types;

use self::material::Material;
use self::network::{Network, floats};

const LAYERS: usize = 5;

/// The bytes that the shading network takes for a pixel.
const INPUTS: usize = 15;

/// Pixels are shaded this many at a time, so that the network's values stay in the processor's cache.
const BATCH: usize = 24_576;

struct Neural {
    look: Look,
    /// The weights of the shading network, for each layer in turn.
    weights: Vec<u8>,
    shade: Network,
    material: Material,
}

thread_local! {
    static NEURAL: RefCell<Option<Neural>> = const { RefCell::new(None) };
}

impl Guest for Neural {
    fn paint(scene: Scene) -> Result<Vec<Vec<u8>>, types::Fault> {
        let is_same = |it: &Neural| {
            (it.look.seed, &it.look.meaning) == (scene.look.seed, &scene.look.meaning)
        };
        let neural = NEURAL
            .take()
            .filter(is_same)
            .map_or_else(|| Self::new(scene.look), Ok);
        let mut neural = neural.map_err(Fault::new)?;
        let layers = scene.patches.chunk_by(|a, b| a.layer == b.layer);
        let painted: Result<Vec<_>, _> = layers
            .map(|it| neural.layer([scene.width, scene.height], it))
            .collect();
        NEURAL.set(Some(neural));
        Ok(painted.map_err(Fault::new)?.into_iter().flatten().collect())
    }
}

impl Neural {
    fn new(look: Look) -> Result<Self, String> {
        let reader = Network::load(include_bytes!("../../../models/painter/look.onnx"))?;
        let meaning = floats(&[1, look.meaning.len()], look.meaning.iter().copied());
        let [material, weights] = reader.run([("meaning", meaning)], ["material", "weights"])?;
        Ok(Self {
            material: Material::new(material, look.seed)?,
            shade: Network::load(include_bytes!("../../../models/painter/shade.onnx"))?,
            weights,
            look,
        })
    }

    /// Paints patches of one layer.
    fn layer(&mut self, size: [f32; 2], patches: &[Patch]) -> Result<Vec<Vec<u8>>, String> {
        let layer = patches[0].layer as usize;
        let (mut pixels, mut colours) = (Vec::with_capacity(BATCH), Vec::new());
        for patch in patches {
            let (left, width) = (patch.x as usize, patch.width as usize);
            let share = |at: usize, axis: usize| {
                (255.0 * (at as f32 + 0.5) / patch.scale / size[axis]) as u8
            };
            let across: Vec<_> = (left..left + width).map(|x| share(x, 0)).collect();
            let rows = patch
                .shape
                .chunks(4 * width)
                .zip(patch.state.chunks(4 * width));
            for (y, (shape, state)) in (patch.y as usize..).zip(rows) {
                if pixels.len() + width > BATCH {
                    self.shade(layer, &mut pixels, &mut colours)?;
                }
                let (down, surface) = (share(y, 1), self.material.row(size, patch.scale, y)?);
                let maps = shape
                    .as_chunks::<4>()
                    .0
                    .iter()
                    .zip(state.as_chunks::<4>().0);
                let places = surface.as_chunks::<4>().0[left..].iter().zip(&across);
                pixels.extend(maps.zip(places).map(|((shape, state), (surface, across))| {
                    let is = |roles: u16| 255 * (roles >> (shape[0] & 15) & 1) as u8;
                    let mut pixel = [0; INPUTS];
                    pixel[1..5].copy_from_slice(shape);
                    pixel[5..9].copy_from_slice(state);
                    pixel[9..13].copy_from_slice(surface);
                    // Whether the role is the second of its layer, or the third.
                    [pixel[0], pixel[1], pixel[13], pixel[14]] =
                        [is(0b0_1001_0000), is(0b1_0010_0000), *across, down];
                    pixel
                }));
            }
        }
        self.shade(layer, &mut pixels, &mut colours)?;
        let mut rest = &colours[..];
        let take = |patch: &Patch| {
            rest.split_off(..patch.shape.len() / 4 * 3)
                .unwrap_or_default()
                .to_vec()
        };
        Ok(patches.iter().map(take).collect())
    }

    /// Moves `pixels` through the network, onto the end of `colours`.
    fn shade(
        &self,
        layer: usize,
        pixels: &mut Vec<[u8; INPUTS]>,
        colours: &mut Vec<u8>,
    ) -> Result<(), String> {
        let length = self.weights.len() / LAYERS;
        let weights = Tensor::new(
            &[length as u32 / 4],
            TensorType::Fp32,
            &self.weights[layer * length..][..length],
        );
        let given = Tensor::new(
            &[pixels.len() as u32, INPUTS as u32],
            TensorType::U8,
            pixels.as_flattened(),
        );
        let [shaded] = self
            .shade
            .run([("weights", weights), ("pixels", given)], ["colours"])?;
        colours.extend(shaded);
        pixels.clear();
        Ok(())
    }
}

export_painter!(Neural);
