//! The leading apostrophe that keeps text from being read as a formula, a number or a date.

use crate::cell::Kind;

/// What makes a spreadsheet evaluate a cell.
const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

/// Whether a text needs the guard wherever it stands. One that already looks guarded needs
/// another, since reading removes one.
pub(crate) fn is_needed(text: &str) -> bool {
    text.starts_with(FORMULA_STARTS) || remove(text).is_some()
}

/// The text under a guard. Other apostrophes, as in `'s-Hertogenbosch`, are part of the text.
pub(crate) fn remove(text: &str) -> Option<&str> {
    let guarded = text.strip_prefix('\'')?;
    let bare = guarded.trim_start_matches('\'');
    let is_guard = bare.starts_with(FORMULA_STARTS) || Kind::of(bare).class().is_some();
    is_guard.then_some(guarded)
}
