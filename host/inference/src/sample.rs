//! Chooses a token from logits.

/// Tokens less likely than this share of the likeliest are never drawn.
const MIN_RELATIVE_PROBABILITY: f32 = 0.02;

#[derive(Clone, Copy, Default)]
pub struct Sampling {
    /// 0 takes the likeliest token.
    pub temperature: f32,
    pub seed: u64,
}

/// Draws one of the tokens that `allows` accepts. It is asked only about likely ones.
pub fn sample(logits: &[f32], sampling: Sampling, allows: impl Fn(u32) -> bool) -> Option<u32> {
    let tokens = || (0..).zip(logits.iter().copied());
    let mut best = None;
    let mut top = f32::NEG_INFINITY;
    for (token, logit) in tokens() {
        if logit > top && allows(token) {
            (best, top) = (Some(token), logit);
        }
    }
    if sampling.temperature <= 0.0 {
        return best;
    }
    let floor = top + sampling.temperature * MIN_RELATIVE_PROBABILITY.ln();
    let mut random = fastrand::Rng::with_seed(sampling.seed);
    // The greatest logit after adding Gumbel noise is a draw from the softmax.
    let candidates = tokens().filter(|(token, logit)| *logit >= floor && allows(*token));
    let noisy = candidates.map(|(token, logit)| {
        (
            token,
            logit / sampling.temperature - (-random.f32().ln()).ln(),
        )
    });
    noisy
        .max_by(|a, b| a.1.total_cmp(&b.1))
        .map(|(token, _)| token)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn draws_follow_the_softmax_of_the_allowed_tokens() {
        let logits = [9.0, 3.0_f32.ln(), 0.0, -9.0];
        let draw = |seed| {
            sample(
                &logits,
                Sampling {
                    temperature: 1.0,
                    seed,
                },
                |token| token != 0,
            )
        };
        let count = |token| (0..4000).filter(|seed| draw(*seed) == Some(token)).count();
        assert_eq!(count(0) + count(3), 0);
        assert!((2850..3150).contains(&count(1)), "{}", count(1));
        assert_eq!(
            sample(&logits, Sampling::default(), |token| token != 0),
            Some(1)
        );
    }
}
