//! Guesses the next tokens by finding the latest ones in text that the reply may repeat.

/// Matches longer than this earn no longer guess.
const LONGEST_MATCH: usize = 12;

/// What followed the longest match of the end of `written` in `source`; the later one on a tie.
///
/// Each guessed token adds about a quarter to the cost of a step, so a weak match guesses little.
pub fn guess<'a>(source: &'a [u32], written: &[u32]) -> &'a [u32] {
    let matched = |end: usize| {
        let pairs = source[..end].iter().rev().zip(written.iter().rev());
        pairs
            .take(LONGEST_MATCH)
            .take_while(|(a, b)| a == b)
            .count()
    };
    let Some((length, end)) = (1..source.len()).map(|end| (matched(end), end)).max() else {
        return &[];
    };
    let count = match length {
        0 => 0,
        1..=2 => 1,
        3..=5 => 2,
        6..LONGEST_MATCH => 3,
        _ => 7,
    };
    &source[end..source.len().min(end + count)]
}
