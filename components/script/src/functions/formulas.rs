//! The table of well-known formulas. All but `convert` are written in the prelude.

use super::{Function, units};

pub const FORMULAS: &str = "Formulas";

const fn formula(signature: &'static str, summary: &'static str) -> Function {
    Function {
        group: FORMULAS,
        signature,
        summary,
        native: None,
    }
}

pub const TABLE: &[Function] = &[
    Function {
        native: Some(units::convert),
        ..formula(
            "convert(value, unit, to)",
            "A length, weight, volume, area, time, speed, energy, power, pressure, force, torque, amount of data, angle or temperature in another unit, as `convert(5, \"miles\", \"km\")`. Gallons, pints and cups are US ones unless called `imperial`, and a kB is 1,000 bytes.",
        )
    },
    formula(
        "loan_payment(amount, yearly_percent, years)",
        "The fixed monthly payment that pays a loan off.",
    ),
    formula(
        "loan_months(amount, yearly_percent, monthly_payment)",
        "The whole months that it takes to pay a loan off.",
    ),
    formula(
        "compound(start, yearly_percent, years, times_a_year=1)",
        "A balance after compound interest.",
    ),
    formula(
        "savings(start, monthly, yearly_percent, years)",
        "A balance with monthly interest and a deposit at the end of each month.",
    ),
    formula(
        "percent_change(old, new)",
        "The change as a percentage of `old`.",
    ),
    formula(
        "numbers(text)",
        "The numbers in a text. A comma separates them, and a point marks decimals.",
    ),
    formula("words(text)", "The words of a text, without punctuation."),
    formula(
        "median(values)",
        "The middle value, or `None` if there is none.",
    ),
    formula(
        "stdev(values, sample=True)",
        "The standard deviation, or `None` for too few values.",
    ),
    formula("is_prime(number)", "Whether a number is prime."),
    formula(
        "prime_factors(number)",
        "The prime factors, the smallest first.",
    ),
    formula(
        "roman(number)",
        "A number from 1 to 3999 in Roman numerals.",
    ),
    formula(
        "from_roman(text)",
        "The number that Roman numerals stand for.",
    ),
    formula(
        "age(born, on=None)",
        "Whole years from a date to today, or to `on`.",
    ),
    formula(
        "add_months(day, months)",
        "The same day in another month, or that month's last.",
    ),
    formula(
        "working_days(first, last)",
        "The days from Monday to Friday between two dates, both included.",
    ),
    formula(
        "hours_between(start, end)",
        "The hours from one time of day to the next time that the clock shows `end`.",
    ),
    formula("clock(seconds)", "A duration as `4:05` or `1:02:05`."),
    formula(
        "distance_km(lat, lon, lat2, lon2)",
        "The distance between two places along a great circle.",
    ),
    formula(
        "dew_point(celsius, humidity_percent)",
        "In °C, by the Magnus formula.",
    ),
    formula(
        "wind_chill(celsius, kmh)",
        "In °C, by the North American index. Above 10 °C or below 4.8 km/h it is the temperature.",
    ),
    formula(
        "resting_calories(kg, cm, years, is_male)",
        "The kilocalories used in a day at rest, by Mifflin and St Jeor.",
    ),
];
