//! The two habits that differ between countries, and the evidence that a file gives for them.

use crate::{DateOrder, DecimalMark};

/// One of two ways to write a value.
pub(crate) trait Convention: Copy + PartialEq {
    const BOTH: [Self; 2];

    fn describe(self) -> &'static str;
}

impl Convention for DateOrder {
    const BOTH: [Self; 2] = [Self::DayFirst, Self::MonthFirst];

    fn describe(self) -> &'static str {
        match self {
            Self::DayFirst => "the day first",
            Self::MonthFirst => "the month first",
        }
    }
}

impl Convention for DecimalMark {
    const BOTH: [Self; 2] = [Self::Point, Self::Comma];

    fn describe(self) -> &'static str {
        match self {
            Self::Point => "a decimal point",
            Self::Comma => "a decimal comma",
        }
    }
}

/// What a cell means under each of [`Convention::BOTH`]. At least one reading is there.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Readings<T>([Option<T>; 2]);

impl<T: Copy + PartialEq> Readings<T> {
    pub fn new(readings: [Option<T>; 2]) -> Option<Self> {
        readings
            .iter()
            .any(Option::is_some)
            .then_some(Self(readings))
    }

    pub fn certain(value: T) -> Self {
        Self([Some(value); 2])
    }

    pub fn under<C: Convention>(&self, convention: C) -> Option<T> {
        self.0[usize::from(convention != C::BOTH[0])]
    }

    pub fn all(&self) -> impl Iterator<Item = T> {
        self.0.into_iter().flatten()
    }

    pub fn is_ambiguous(&self) -> bool {
        matches!(self.0, [Some(first), Some(second)] if first != second)
    }

    /// The convention that the cell proves, by making no sense under the other.
    pub fn proves<C: Convention>(&self) -> Option<C> {
        match self.0 {
            [Some(_), None] => Some(C::BOTH[0]),
            [None, Some(_)] => Some(C::BOTH[1]),
            _ => None,
        }
    }
}

/// The convention of the whole file, if all its proofs agree.
pub(crate) fn unanimous<C: Convention>(mut proofs: impl Iterator<Item = C>) -> Option<C> {
    let first = proofs.next()?;
    proofs.all(|proof| proof == first).then_some(first)
}
