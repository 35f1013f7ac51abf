//! A painter that paints as its setting `paints` says.

use diorama_sdk::painter::{Guest, Patch, Scene};
use diorama_sdk::types::Fault;

use crate::Unruly;
use crate::extension::{misbehave, setting};

impl Guest for Unruly {
    fn paint(scene: Scene) -> Result<Vec<Vec<u8>>, Fault> {
        misbehave("paints");
        let (how, mut random) = (setting("paints").to_string(), scene.look.seed | 1);
        if how == "slowly" {
            // About a second of work. A painter's clock stands still.
            std::hint::black_box(
                (0..800_000_000).fold(random, |it, _| (it ^ it >> 7).wrapping_mul(31)),
            );
        }
        let mut paint = |patch: &Patch| match how.as_str() {
            "noise" => Vec::from_iter((0..patch.shape.len() / 4 * 3).map(|_| {
                random = random
                    .wrapping_mul(6_364_136_223_846_793_005)
                    .wrapping_add(1);
                (random >> 56) as u8
            })),
            "NaN" => f32::NAN
                .to_le_bytes()
                .into_iter()
                .cycle()
                .take(patch.shape.len() / 4 * 3)
                .collect(),
            "too little" => vec![0; 3],
            _ => vec![100; patch.shape.len() / 4 * 3],
        };
        Ok(scene.patches.iter().map(&mut paint).collect())
    }
}
