//! Values as they read best on screen. The tree keeps the exact ones.

use diorama_tree::Value;

/// Digits that a fraction keeps, unless that would leave it fewer than two decimals.
const SIGNIFICANT_DIGITS: i32 = 6;

/// Smaller numbers, such as years, are not grouped in thousands.
const GROUPED_FROM: f64 = 10_000.0;

pub fn value(value: &Value) -> String {
    match value {
        Value::Bool(true) => "Yes".to_owned(),
        Value::Bool(false) => "No".to_owned(),
        Value::Int(whole) => grouped(whole.to_string(), *whole as f64),
        Value::Float(real) => number(*real),
        file if file.get("hash").is_some() => file.field("name").to_string(),
        other => other.to_string(),
    }
}

/// A value under a label. Where the label has a currency's sign, a fraction shows both digits of its cents.
pub fn named(label: &str, shown: &Value) -> String {
    match shown {
        Value::Float(amount)
            if label.contains(['$', '€', '£'])
                && amount.abs() >= 1.0
                && decimals(&number(*amount)) == 1 =>
        {
            aligned(*amount, 2)
        }
        other => value(other),
    }
}

/// A value with its unit. A currency's sign goes first, and brings its cents.
pub fn with_unit(label: &str, shown: &Value, unit: &str) -> String {
    match (shown.as_number(), unit) {
        (Some(amount), "$" | "€" | "£") => {
            let sign = if amount <= -0.005 { "-" } else { "" };
            format!(
                "{sign}{unit}{}",
                aligned(amount.abs(), if amount.fract() == 0.0 { 0 } else { 2 })
            )
        }
        (_, "" | "%" | "°") => format!("{}{unit}", named(label, shown)),
        _ => format!("{} {unit}", named(label, shown)),
    }
}

/// The name of a field, or a message, as it starts a line. A word such as pH stays as it is.
pub fn capitalised(text: &str) -> String {
    if text
        .split(' ')
        .next()
        .is_some_and(|word| word.contains(char::is_uppercase))
    {
        return text.to_owned();
    }
    let mut characters = text.chars();
    characters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(characters)
        .collect()
}

/// The digits after the point in a formatted number.
pub fn decimals(number: &str) -> usize {
    number
        .split_once('.')
        .map_or(0, |(_, decimals)| decimals.len())
}

pub fn number(number: f64) -> String {
    if !(1e-6..1e15).contains(&number.abs()) {
        return Value::Float(number + 0.0).to_string();
    }
    let decimals = (SIGNIFICANT_DIGITS - 1 - number.abs().log10().floor() as i32).max(2) as usize;
    grouped(
        format!("{number:.decimals$}")
            .trim_end_matches('0')
            .trim_end_matches('.')
            .to_owned(),
        number,
    )
}

/// A number with as many decimals as its neighbours in a column. It is no year, so a thousand is grouped.
pub fn aligned(number: f64, decimals: usize) -> String {
    grouped(format!("{number:.decimals$}"), number * 10.0)
}

fn grouped(mut text: String, number: f64) -> String {
    if number.abs() >= GROUPED_FROM {
        let first = usize::from(text.starts_with('-'));
        let whole_end = text.find('.').unwrap_or(text.len());
        for at in (first + 1..=whole_end.saturating_sub(3)).rev().step_by(3) {
            text.insert(at, ',');
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_grouped_and_shortened() {
        let shown = [
            0.0,
            2027.0,
            100.0,
            -123_456.789,
            1_234_567.5,
            1.0 / 3.0,
            0.000_123_456_78,
            1e-9,
        ]
        .map(number);
        assert_eq!(
            shown,
            [
                "0",
                "2027",
                "100",
                "-123,456.79",
                "1,234,567.5",
                "0.333333",
                "0.000123457",
                "1e-9"
            ]
        );
    }
}
