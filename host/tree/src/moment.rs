//! Time and randomness, as an event carries them.

/// All that a surface may know of the clock and of chance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Moment {
    pub seed: u64,
    pub unix_milliseconds: i64,
    pub utc_offset_seconds: i32,
}
