//! Rounds weights to a few bits, in the layout of ONNX Runtime's `MatMulNBits`.

use rayon::prelude::*;

/// Spans to try, as a share of a block's whole range. Clipping the extremes often serves the rest.
const SPANS: [f32; 8] = [1.04, 1.0, 0.96, 0.92, 0.88, 0.84, 0.8, 0.75];

/// Adding and subtracting this rounds a small float, in a way that the compiler vectorises.
const ROUNDER: f32 = 12_582_912.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Precision {
    FourBits = 4,
    EightBits = 8,
}

/// A weight is `scale * (level - zero_point)`.
pub struct Quantised {
    /// Weights that share one scale and zero point.
    pub block: usize,
    pub levels: Vec<u8>,
    pub scales: Vec<f32>,
    pub zero_points: Vec<u8>,
}

/// Quantises a matrix, if its rows are a whole number of blocks. `costs` says for each column how
/// much a squared error in it counts.
pub fn quantise(weights: &[f32], costs: &[f32], precision: Precision) -> Option<Quantised> {
    let width = costs.len();
    // Large blocks multiply faster, and lose little only if the costs are known.
    let is_measured = costs.iter().any(|it| *it != 1.0);
    let quantise_row = match width {
        _ if is_measured && width.is_multiple_of(128) => quantise_row::<128>,
        _ if width.is_multiple_of(32) => quantise_row::<32>,
        _ => return None,
    };
    let rows: Vec<_> = weights
        .par_chunks(width)
        .map(|row| quantise_row(row, costs, precision))
        .collect();
    Some(Quantised {
        block: rows.first()?.block,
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
    })
}

fn quantise_row<const BLOCK: usize>(row: &[f32], costs: &[f32], precision: Precision) -> Quantised {
    let top = ((1_u32 << precision as u32) - 1) as f32;
    let (mut levels, mut scales, mut zero_points) =
        (Vec::with_capacity(row.len()), Vec::new(), Vec::new());
    for (block, costs) in row.as_chunks::<BLOCK>().0.iter().zip(costs.as_chunks().0) {
        let (steps, scale, zero_point) = fit(block, costs, top);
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
        block: BLOCK,
        levels: pack(levels),
        scales,
        zero_points: pack(zero_points),
    }
}

/// The steps from the zero point, the scale and the zero point with the least squared error.
fn fit<const BLOCK: usize>(
    block: &[f32; BLOCK],
    costs: &[f32; BLOCK],
    top: f32,
) -> ([f32; BLOCK], f32, f32) {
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
        let weighed = std::array::from_fn(|at| steps[at] * costs[at]);
        let (along, length) = (dot(block, &weighed), dot(&steps, &weighed));
        // The best scale for these steps leaves an error of |block|² less this gain.
        let gain = along * along / length;
        if gain > best_gain {
            (best, best_gain) = ((steps, along / length, zero_point), gain);
        }
    }
    best
}

fn dot<const BLOCK: usize>(a: &[f32; BLOCK], b: &[f32; BLOCK]) -> f32 {
    let mut lanes = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        lanes = std::array::from_fn(|lane| lanes[lane] + a[lane] * b[lane]);
    }
    lanes.iter().sum()
}
