//! Rounds weights to a few bits, in the layout of ONNX Runtime's `MatMulNBits`.

use rayon::prelude::*;

/// Weights that share one scale and zero point.
pub const BLOCK: usize = 32;

/// Spans to try, as a share of a block's whole range. Clipping the extremes often serves the rest.
const SPANS: [f32; 6] = [1.04, 1.0, 0.96, 0.92, 0.88, 0.84];

/// Adding and subtracting this rounds a small float, in a way that the compiler vectorises.
const ROUNDER: f32 = 12_582_912.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Precision {
    FourBits = 4,
    EightBits = 8,
}

/// A weight is `scale * (level - zero_point)`.
pub struct Quantised {
    pub levels: Vec<u8>,
    pub scales: Vec<f32>,
    pub zero_points: Vec<u8>,
}

/// Quantises a matrix whose rows are `width` long, a multiple of [`BLOCK`].
pub fn quantise(weights: &[f32], width: usize, precision: Precision) -> Quantised {
    let rows: Vec<_> = weights
        .par_chunks(width)
        .map(|row| quantise_row(row, precision))
        .collect();
    Quantised {
        levels: rows
            .iter()
            .map(|row| &row.levels[..])
            .collect::<Vec<_>>()
            .concat(),
        scales: rows.iter().flat_map(|row| &row.scales).copied().collect(),
        zero_points: rows
            .iter()
            .flat_map(|row| &row.zero_points)
            .copied()
            .collect(),
    }
}

fn quantise_row(row: &[f32], precision: Precision) -> Quantised {
    let top = ((1_u32 << precision as u32) - 1) as f32;
    let (mut levels, mut scales, mut zero_points) =
        (Vec::with_capacity(row.len()), Vec::new(), Vec::new());
    for block in row.as_chunks().0 {
        let (steps, scale, zero_point) = fit(block, top);
        levels.extend(steps.map(|step| (step + zero_point) as u8));
        scales.push(scale);
        zero_points.push(zero_point as u8);
    }
    let pack = |values: Vec<u8>| match precision {
        Precision::FourBits => values
            .chunks(2)
            .map(|pair| pair[0] | pair.get(1).unwrap_or(&0) << 4)
            .collect(),
        Precision::EightBits => values,
    };
    Quantised {
        levels: pack(levels),
        scales,
        zero_points: pack(zero_points),
    }
}

/// The steps from the zero point, the scale and the zero point with the least squared error.
fn fit(block: &[f32; BLOCK], top: f32) -> ([f32; BLOCK], f32, f32) {
    let (low, high) = block.iter().fold((0.0_f32, 0.0_f32), |(low, high), it| {
        (low.min(*it), high.max(*it))
    });
    let mut best = ([0.0; BLOCK], 0.0, 0.0);
    let mut best_gain = 0.0;
    for span in SPANS {
        let inverse = top / ((high - low) * span).max(f32::MIN_POSITIVE * top);
        let zero_point = (top / 2.0 - (high + low) / 2.0 * inverse)
            .round()
            .clamp(0.0, top);
        let steps = block.map(|it| {
            ((it * inverse + ROUNDER) - ROUNDER)
                .max(-zero_point)
                .min(top - zero_point)
        });
        let (along, length) = (dot(block, &steps), dot(&steps, &steps));
        // The best scale for these steps leaves an error of |block|² less this gain.
        let gain = along * along / length;
        if gain > best_gain {
            (best, best_gain) = ((steps, along / length, zero_point), gain);
        }
    }
    best
}

fn dot(a: &[f32; BLOCK], b: &[f32; BLOCK]) -> f32 {
    let mut lanes = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        lanes = std::array::from_fn(|lane| lanes[lane] + a[lane] * b[lane]);
    }
    lanes.iter().sum()
}
