//! Numbers as people write them: grouped, signed in several ways, with a currency or a percent sign.

use std::borrow::Cow;

use crate::DecimalMark;
use crate::convention::{Convention, Readings};

/// The most digits before the decimal mark. An `f64` holds these exactly; longer runs are ids.
const MAX_DIGITS: usize = 15;

/// Where one sign begins another, the longer comes first.
const CURRENCIES: [&str; 42] = [
    "US$", "CA$", "AU$", "NZ$", "HK$", "R$", "C$", "A$", "$", "€", "£", "¥", "₹", "₩", "₽", "₺",
    "₪", "₫", "₴", "₦", "₱", "฿", "円", "元", "zł", "Kč", "kr.", "kr", "Fr.", "Rs.", "USD", "EUR",
    "GBP", "CHF", "JPY", "CAD", "AUD", "INR", "SEK", "NOK", "DKK", "PLN",
];

pub(crate) const PERCENT: &str = "%";

#[derive(Clone, Copy, Debug)]
pub(crate) struct Number {
    pub readings: Readings<f64>,
    /// A currency or [`PERCENT`].
    pub unit: Option<&'static &'static str>,
    /// Only a plus and digits, which may as well be a phone number.
    pub is_dialable: bool,
}

pub(crate) enum Numeral {
    Number(Number),
    /// Digits that a number would spoil: a leading zero, or too many of them.
    Code,
}

impl Number {
    pub fn certain(value: f64) -> Self {
        Self {
            readings: Readings::certain(value),
            unit: None,
            is_dialable: false,
        }
    }
}

/// Whether an integer holds the number without change.
pub(crate) fn is_whole(number: f64) -> bool {
    number.fract() == 0.0 && number.abs() < 1e15
}

pub(crate) fn parse(text: &str) -> Option<Numeral> {
    let text = plain_characters(text);
    let Affixes { digits, sign, unit } = Affixes::strip(&text)?;
    let (mantissa, mut exponent) = match digits.split_once(['e', 'E']) {
        Some((mantissa, exponent)) => (mantissa, i32::from(exponent.parse::<i16>().ok()?)),
        None => (digits, 0),
    };
    // Moving the exponent is exact, where dividing by 100 is not.
    if unit == Some(&PERCENT) {
        exponent -= 2;
    }
    let mut readings = [None; 2];
    for (reading, mark) in readings.iter_mut().zip(DecimalMark::BOTH) {
        let Some((whole, fraction)) = split(mantissa, mark) else {
            continue;
        };
        if whole.len() > MAX_DIGITS || (whole.len() > 1 && whole.starts_with('0')) {
            return Some(Numeral::Code);
        }
        let size = magnitude(&whole, fraction, exponent)?;
        let is_negative = sign == Some('-') && size != 0.0;
        *reading = Some(if is_negative { -size } else { size });
    }
    let is_bare = unit.is_none() && !text.contains(['.', ',']);
    Some(Numeral::Number(Number {
        readings: Readings::new(readings)?,
        unit,
        is_dialable: sign == Some('+') && is_bare,
    }))
}

/// Replaces typographic and full-width characters by those of the keyboard.
fn plain_characters(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let plain = |character: char| match character {
        '−' | '–' | '‑' => '-',
        '’' => '\'',
        '￥' => '¥',
        '！'..='～' => char::from_u32(u32::from(character) - 0xFEE0).unwrap_or(character),
        space if space.is_whitespace() => ' ',
        other => other,
    };
    text.chars().map(plain).collect()
}

/// A number taken apart from what stands around it.
struct Affixes<'a> {
    digits: &'a str,
    sign: Option<char>,
    unit: Option<&'static &'static str>,
}

impl<'a> Affixes<'a> {
    /// Signs and units come in any order, as in `-$5`, `$-5` and `($5)`, but only one of each.
    fn strip(mut text: &'a str) -> Option<Self> {
        let is_digit = |character: char| character.is_ascii_digit();
        if !text.contains(is_digit) {
            return None;
        }
        let (mut sign, mut unit) = (None, None);
        loop {
            text = text.trim_matches(' ');
            let opens = text.starts_with(is_digit) || text.starts_with(['.', ',']);
            if opens && text.ends_with(is_digit) {
                let digits = text;
                return Some(Self { digits, sign, unit });
            }
            if sign.is_none()
                && let Some((rest, found)) = strip_sign(text)
            {
                (text, sign) = (rest, Some(found));
            } else if unit.is_none() {
                let (rest, found) = strip_unit(text)?;
                (text, unit) = (rest, Some(found));
            } else {
                return None;
            }
        }
    }
}

fn strip_sign(text: &str) -> Option<(&str, char)> {
    if let Some(rest) = text.strip_prefix('+') {
        return Some((rest, '+'));
    }
    // `12,-` is a price without cents, and not a negative one.
    if let Some(rest) = text.strip_suffix(",-").or(text.strip_suffix(".-")) {
        return Some(rest.strip_prefix('-').map_or((rest, '+'), |it| (it, '-')));
    }
    let bracketed = text.strip_prefix('(').and_then(|it| it.strip_suffix(')'));
    let rest = bracketed.or(text.strip_prefix('-'));
    Some((rest.or(text.strip_suffix('-'))?, '-'))
}

fn strip_unit(text: &str) -> Option<(&str, &'static &'static str)> {
    if let Some(rest) = text.strip_suffix(PERCENT) {
        return Some((rest, &PERCENT));
    }
    CURRENCIES.iter().find_map(|currency| {
        let Some(rest) = text.strip_prefix(currency) else {
            return Some((text.strip_suffix(currency)?, currency));
        };
        // `CAD1001` and `EUR-12` are more likely part numbers than amounts.
        let is_word = currency.ends_with(|it: char| it.is_ascii_alphabetic());
        let is_code = is_word && !rest.contains([' ', '.', ',']);
        (!is_code).then_some((rest, currency))
    })
}

/// The digits before and after the decimal mark, if the text makes sense with that mark.
fn split(text: &str, mark: DecimalMark) -> Option<(Cow<'_, str>, &str)> {
    let (decimal, thousands) = match mark {
        DecimalMark::Point => ('.', ','),
        DecimalMark::Comma => (',', '.'),
    };
    let (whole, fraction) = text.split_once(decimal).unwrap_or((text, ""));
    if !is_digits(fraction) || whole.len() + fraction.len() == 0 {
        return None;
    }
    let Some(separator) = whole.chars().find(|it| !it.is_ascii_digit()) else {
        return Some((whole.into(), fraction));
    };
    if ![thousands, ' ', '\''].contains(&separator) {
        return None;
    }
    let groups: Vec<&str> = whole.split(separator).collect();
    let [first, middle @ .., last] = groups.as_slice() else {
        return None;
    };
    let middle_has = |size: usize| middle.iter().all(|group| group.len() == size);
    let is_western = first.len() <= 3 && middle_has(3);
    let is_indian = separator == ',' && first.len() <= 2 && middle_has(2);
    let is_grouped = (is_western || is_indian)
        && last.len() == 3
        && first.starts_with(|it| matches!(it, '1'..='9'))
        && groups.iter().all(|group| is_digits(group));
    is_grouped.then(|| (groups.concat().into(), fraction))
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The float nearest to the written decimal, so that it prints as it was written.
fn magnitude(whole: &str, fraction: &str, exponent: i32) -> Option<f64> {
    let number: f64 = match (fraction, exponent) {
        ("", 0) => whole.parse().ok()?,
        (_, 0) => [whole, ".", fraction].concat().parse().ok()?,
        _ => format!("{whole}.{fraction}e{exponent}").parse().ok()?,
    };
    number.is_finite().then_some(number)
}
