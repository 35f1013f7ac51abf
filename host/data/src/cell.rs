//! One cell: its text, and what it could be. Its column decides what it is.

use unicode_normalization::UnicodeNormalization;

use crate::date::{self, Moment};
use crate::guard;
use crate::number::{self, Number, Numeral};

/// What people, programs and failed formulas put where there is no value.
#[rustfmt::skip]
const PLACEHOLDERS: [&str; 25] = [
    "-", "--", "---", "–", "—", "?", ".", "n/a", "n.a.", "na", "nan", "nat", "null", "none", "nil",
    "\\N", "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!",
];

/// No number or date is longer, in bytes, so longer text is not examined.
const MAX_TYPED_LENGTH: usize = 80;

#[derive(Clone, Debug)]
pub(crate) struct Cell {
    pub text: String,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Kind {
    Empty,
    Placeholder,
    Text,
    /// Digits that must stay text, such as `007`.
    Code,
    Bool(bool),
    Number(Number),
    Date(Moment),
}

/// What a column can be besides text.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Class {
    Bool,
    Number,
    Date,
}

impl Class {
    pub const ALL: [Self; 3] = [Self::Bool, Self::Number, Self::Date];
}

impl Kind {
    pub fn of(text: &str) -> Self {
        let is = |word: &str| text.eq_ignore_ascii_case(word);
        if text.is_empty() {
            Self::Empty
        } else if text.len() > MAX_TYPED_LENGTH {
            Self::Text
        } else if is("true") || is("false") {
            Self::Bool(is("true"))
        } else if PLACEHOLDERS.into_iter().any(is) || is_accounting_dash(text) {
            Self::Placeholder
        } else if let Some(moment) = date::parse(text) {
            Self::Date(moment)
        } else {
            match number::parse(text) {
                Some(Numeral::Number(number)) => Self::Number(number),
                Some(Numeral::Code) => Self::Code,
                None => Self::Text,
            }
        }
    }

    /// Codes count as numbers here: both are values, and neither is the name of a column.
    pub fn class(&self) -> Option<Class> {
        match self {
            Self::Empty | Self::Placeholder | Self::Text => None,
            Self::Bool(_) => Some(Class::Bool),
            Self::Number(_) | Self::Code => Some(Class::Number),
            Self::Date(_) => Some(Class::Date),
        }
    }
}

impl Cell {
    pub const EMPTY: Self = Self::new(String::new(), Kind::Empty);

    pub const fn new(text: String, kind: Kind) -> Self {
        Self { text, kind }
    }

    pub fn parse(written: &str) -> Self {
        let text = written.trim_matches(is_padding);
        if let Some(guarded) = guard::remove(text) {
            return Self::new(guarded.to_owned(), Kind::Text);
        }
        // Exports write `="007"` to keep Excel from dropping the zeros.
        let formula = text.strip_prefix("=\"").and_then(|it| it.strip_suffix('"'));
        if let Some(quoted) = formula.filter(|it| !it.contains('"')) {
            let kind = match Kind::of(quoted) {
                Kind::Empty => Kind::Empty,
                Kind::Number(_) | Kind::Code => Kind::Code,
                _ => Kind::Text,
            };
            return Self::new(quoted.to_owned(), kind);
        }
        let text = normalize(text);
        let kind = Kind::of(&text);
        Self::new(text, kind)
    }

    pub fn is_empty(&self) -> bool {
        matches!(self.kind, Kind::Empty)
    }

    pub fn is_text(&self) -> bool {
        matches!(self.kind, Kind::Text)
    }

    pub fn number(&self) -> Option<&Number> {
        match &self.kind {
            Kind::Number(number) => Some(number),
            _ => None,
        }
    }

    pub fn moment(&self) -> Option<&Moment> {
        match &self.kind {
            Kind::Date(moment) => Some(moment),
            _ => None,
        }
    }
}

/// Makes texts that look alike equal: accents are composed, and no-break spaces become spaces.
pub(crate) fn normalize(text: &str) -> String {
    if text.is_ascii() {
        return text.to_owned();
    }
    let plain = |character| match character {
        '\u{A0}' | '\u{202F}' => ' ',
        other => other,
    };
    text.nfc().map(plain).collect()
}

/// Joined files leave byte-order marks inside, and old programs end a file with `\x1A`.
fn is_padding(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\0' | '\x1A' | '\u{200B}' | '\u{FEFF}')
}

/// `$ -`, which the accounting format shows in place of an amount.
fn is_accounting_dash(text: &str) -> bool {
    text.trim_matches(['$', '€', '£', ' ']) == "-"
}
