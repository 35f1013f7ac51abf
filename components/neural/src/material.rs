//! The surface of a look's material. It does not depend on the layout, and so is woven once.

use std::collections::HashMap;

use diorama_sdk::nn::tensor::{Tensor, TensorType};

use crate::network::{Network, floats};

/// The shape of the white noise that the network takes.
const LATTICES: [usize; 3] = [20, 64, 64];

/// Rows that are woven at a time.
const STRIP: usize = 32;

/// The strips that are kept.
const MAX_BYTES: usize = 96 << 20;

pub struct Material {
    network: Network,
    /// Which material, as the bytes of a tensor.
    index: Vec<u8>,
    noise: Vec<f32>,
    /// The width in points that `strips` are for.
    width: f32,
    /// By the bits of their scale and their number. A pixel has four bytes.
    strips: HashMap<(u32, usize), Vec<u8>>,
}

impl Material {
    pub fn new(index: Vec<u8>, seed: u64) -> Result<Self, String> {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut normal = || {
            (-2.0 * (1.0 - random.f32()).ln()).sqrt() * (std::f32::consts::TAU * random.f32()).cos()
        };
        Ok(Self {
            network: Network::load(include_bytes!("../../../models/painter/material.onnx"))?,
            noise: (0..LATTICES.iter().product::<usize>())
                .map(|_| normal())
                .collect(),
            width: 0.0,
            strips: HashMap::new(),
            index,
        })
    }

    /// A row of the surface, in a frame of this size in points.
    pub fn row(&mut self, [points, _]: [f32; 2], scale: f32, y: usize) -> Result<&[u8], String> {
        if std::mem::replace(&mut self.width, points) != points {
            self.strips.clear();
        }
        let (width, key) = (
            (points * scale).ceil() as usize,
            (scale.to_bits(), y / STRIP),
        );
        if !self.strips.contains_key(&key) {
            if self.strips.values().map(Vec::len).sum::<usize>() > MAX_BYTES {
                self.strips.clear();
            }
            let places = |from: usize, count| {
                floats(
                    &[count],
                    (from..from + count).map(|at| (at as f32 + 0.5) / scale),
                )
            };
            let inputs = [
                ("material", Tensor::new(&[1], TensorType::I64, &self.index)),
                ("lattices", floats(&LATTICES, self.noise.iter().copied())),
                ("xs", places(0, width)),
                ("ys", places(key.1 * STRIP, STRIP)),
                ("step", floats(&[1], [1.0 / scale].into_iter())),
            ];
            let [surface] = self.network.run(inputs, ["surface"])?;
            self.strips.insert(key, surface);
        }
        Ok(&self.strips[&key][y % STRIP * 4 * width..][..4 * width])
    }
}
