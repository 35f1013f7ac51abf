//! Dates and times as people write them, and as a [`Value`] holds them.

use std::ops::RangeInclusive;

use diorama_tree::Value;
use jiff::civil::{Date, DateTime, Time};

use crate::convention::Readings;

/// Two-digit years below this are in the 2000s, and the others in the 1900s.
const CENTURY_PIVOT: i16 = 50;

#[rustfmt::skip]
const MONTHS: [&str; 12] = [
    "january", "february", "march", "april", "may", "june",
    "july", "august", "september", "october", "november", "december",
];

#[rustfmt::skip]
const WEEKDAYS: [&str; 7] = [
    "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday",
];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Moment {
    pub readings: Readings<DateTime>,
    pub has_time: bool,
}

/// Reads a date with an optional time. One with a zone is not read, as a value cannot hold the zone.
pub(crate) fn parse(text: &str) -> Option<Moment> {
    let (day, time) = match text.find(':') {
        Some(colon) => {
            let before = text[..colon].trim_end_matches(|it: char| it.is_ascii_digit());
            let time = parse_time(&text[before.len()..])?;
            let day = before.trim_end_matches([' ', 'T', ',']);
            (day.trim_end_matches(" at"), Some(time))
        }
        None => (text, None),
    };
    let days = if day.contains(|it: char| it.is_ascii_alphabetic()) {
        [Some(named_day(day)?); 2]
    } else {
        numeric_day(day)?
    };
    let at_time = |day: Date| day.to_datetime(time.unwrap_or(Time::midnight()));
    Some(Moment {
        readings: Readings::new(days.map(|day| day.map(at_time)))?,
        has_time: time.is_some(),
    })
}

/// Reads only `YYYY-MM-DD`, with an optional time. The flag says whether there was one.
pub(crate) fn parse_iso(text: &str) -> Option<(DateTime, bool)> {
    let [_, _, _, _, b'-', _, _, b'-', _, _, ..] = text.as_bytes() else {
        return None;
    };
    let moment = parse(text)?;
    Some((moment.readings.all().next()?, moment.has_time))
}

pub(crate) fn to_value(moment: DateTime, with_time: bool) -> Value {
    if with_time {
        let text = format!("{} {:.6}", moment.date(), moment.time());
        Value::tagged("datetime", text)
    } else {
        Value::tagged("date", moment.date().to_string())
    }
}

/// The text of a `datetime` without the zeros that end its fraction.
pub(crate) fn shorten(text: &str) -> &str {
    if text.contains('.') {
        text.trim_end_matches('0').trim_end_matches('.')
    } else {
        text
    }
}

/// The day as read with the day first, and with the month first.
fn numeric_day(text: &str) -> Option<[Option<Date>; 2]> {
    let separator = text.chars().find(|it| !it.is_ascii_digit())?;
    if !['-', '/', '.'].contains(&separator) {
        return None;
    }
    let mut parts = text.split(separator).map(str::trim);
    let (first, second, third) = (parts.next()?, parts.next()?, parts.next()?);
    if parts.next().is_some() {
        return None;
    }
    let day = |year_text, month, day| {
        Date::new(year(year_text)?, digits(month, 1..=2)?, digits(day, 1..=2)?).ok()
    };
    if first.len() == 4 {
        return Some([day(first, second, third); 2]);
    }
    // `1.2.10` is a version, and `3-1-12` a shelf.
    if separator != '/' && third.len() == 2 && first.len() + second.len() < 4 {
        return None;
    }
    Some([day(third, second, first), day(third, first, second)])
}

fn named_day(text: &str) -> Option<Date> {
    let words = text.split([' ', '-', '/', '.', ',']);
    let mut words = words.filter(|word| !word.is_empty()).peekable();
    words.next_if(|word| position_in(&WEEKDAYS, word).is_some());
    let (first, second, third) = (words.next()?, words.next()?, words.next()?);
    if words.next().is_some() {
        return None;
    }
    let (year_text, month, day) = match position_in(&MONTHS, first) {
        Some(month) => (third, month, second),
        None if first.len() == 4 && year(first).is_some() => {
            (first, position_in(&MONTHS, second)?, third)
        }
        None => (third, position_in(&MONTHS, second)?, first),
    };
    let mut endings = ["st", "nd", "rd", "th"].into_iter();
    let day = endings.find_map(|it| day.strip_suffix(it)).unwrap_or(day);
    Date::new(year(year_text)?, month, digits(day, 1..=2)?).ok()
}

/// The position, from 1, of the name that begins with a word of three letters or more.
fn position_in(names: &[&str], word: &str) -> Option<i8> {
    let begins = |name: &&str| {
        let start = name.get(..word.len());
        word.len() >= 3 && start.is_some_and(|start| start.eq_ignore_ascii_case(word))
    };
    i8::try_from(names.iter().position(begins)? + 1).ok()
}

fn year(text: &str) -> Option<i16> {
    match (text.len(), digits(text, 2..=4)?) {
        (2, year) if year < CENTURY_PIVOT => Some(2000 + year),
        (2, year) => Some(1900 + year),
        (4, year) if year > 0 => Some(year),
        _ => None,
    }
}

fn parse_time(text: &str) -> Option<Time> {
    let clock = text.trim_end_matches(|it: char| !it.is_ascii_digit());
    let half_of_day = text[clock.len()..].trim().replace('.', "");
    let (clock, fraction) = clock.split_once(['.', ',']).unwrap_or((clock, ""));
    let mut parts = clock.splitn(3, ':');
    let hour: i8 = digits(parts.next()?, 1..=2)?;
    let minute = digits(parts.next()?, 2..=2)?;
    let second = parts.next().map_or(Some(0), |it| digits(it, 2..=2))?;
    let hour = match half_of_day.to_ascii_lowercase().as_str() {
        "" => hour,
        "am" if hour <= 12 => hour % 12,
        "pm" if hour <= 12 => hour % 12 + 12,
        _ => return None,
    };
    let nanosecond = match fraction {
        "" => 0,
        _ => digits(&format!("{fraction:0<9}"), 9..=9)?,
    };
    Time::new(hour, minute, second, nanosecond).ok()
}

fn digits<T: std::str::FromStr>(text: &str, count: RangeInclusive<usize>) -> Option<T> {
    let fits = count.contains(&text.len()) && text.bytes().all(|it| it.is_ascii_digit());
    fits.then(|| text.parse().ok())?
}
