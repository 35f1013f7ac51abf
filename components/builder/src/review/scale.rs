//! Follows the units in labels through a formula, to find a result that is off by a unit's factor.
//!
//! It speaks only when the formula has the dimension of its label, and knows every part of it.

use diorama_sdk::units;

use crate::python::{self, assignment, label};
use crate::words::numbers;

/// For each kind of unit, its powers of metre, kilogram, second and byte, and its size in those.
const KINDS: &[(&str, [i32; 4], f64)] = &[
    ("m", [1, 0, 0, 0], 1.0),
    ("m2", [2, 0, 0, 0], 1.0),
    ("l", [3, 0, 0, 0], 1e-3),
    ("kg", [0, 1, 0, 0], 1.0),
    ("s", [0, 0, 1, 0], 1.0),
    ("km/h", [1, 0, -1, 0], 1.0 / 3.6),
    ("j", [2, 1, -2, 0], 1.0),
    ("w", [2, 1, -3, 0], 1.0),
    ("B", [0, 0, 0, 1], 1.0),
];

/// Constants that belong to a shape, and change no unit.
const SHAPES: &[f64] = &[0.5, 2.0, 3.0];

/// The factors that are put right. A week of work or a month has no one size.
const FACTORS: &[f64] = &[3.6, 10.0, 60.0, 100.0, 1e3, 3600.0, 1e4, 1e5, 1e6];

const PER: &[&str] = &["per", "pro", "por", "par", "au", "al", "je"];

/// A number that stands for `size` times itself in SI units.
#[derive(Clone, Copy)]
struct Unit {
    powers: [i32; 4],
    size: f64,
}

impl Unit {
    fn plain(size: f64) -> Self {
        Self {
            powers: [0; 4],
            size,
        }
    }

    fn times(self, other: Self, power: i32) -> Self {
        Self {
            powers: std::array::from_fn(|at| self.powers[at] + power * other.powers[at]),
            size: self.size * other.size.powi(power),
        }
    }

    fn named(name: &str) -> Option<Self> {
        let [unit] = units::named(name).ok()?[..] else {
            return None;
        };
        let (_, powers, size) = KINDS.iter().find(|it| it.0 == unit.kind)?;
        Some(Self {
            powers: *powers,
            size: size * unit.size,
        })
    }

    /// The unit in `Price per 100 g (€)` or `Total minutes`. A label that names none is a count.
    fn of_label(label: &str) -> Option<Self> {
        let (words, bracket) = label
            .trim_matches(['"', ')'])
            .split_once('(')
            .unwrap_or((label.trim_matches('"'), ""));
        let sides = |text: &str| {
            let text = PER.iter().fold(text.to_owned(), |text, per| {
                text.replace(&format!(" {per} "), "/")
            });
            let (above, below) = text.split_once('/').unwrap_or((&text, ""));
            (above.trim().to_owned(), below.trim().to_owned())
        };
        let ((words, words_below), (bracket, bracket_below)) = (sides(words), sides(bracket));
        let above = match bracket.as_str() {
            "%" => Self::plain(0.01),
            "€" | "$" | "£" => Self::plain(1.0),
            "" => words
                .split(' ')
                .filter(|it| it.len() > 3 && it.ends_with('s') && !it.ends_with("alories"))
                .find_map(Self::named)
                .unwrap_or(Self::plain(1.0)),
            name => Self::named(name)?,
        };
        let below = match (words_below + &bracket_below).as_str() {
            "" => return Some(above),
            text => match text
                .split_once(' ')
                .and_then(|(count, name)| Some((count.parse().ok()?, name)))
            {
                Some((count, name)) => Self::named(name)?.times(Self::plain(count), 1),
                None => Self::named(text)?,
            },
        };
        (above.powers != below.powers).then(|| above.times(below, -1))
    }
}

/// Reads an arithmetic expression that follows `lines`.
struct Reader<'a> {
    rest: &'a str,
    lines: &'a [String],
    request: &'a str,
}

impl Reader<'_> {
    fn takes(&mut self, token: &str) -> bool {
        let rest = self.rest.trim_start().strip_prefix(token);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn whole(mut self) -> Option<Unit> {
        self.sum().filter(|_| self.rest.trim().is_empty())
    }

    fn sum(&mut self) -> Option<Unit> {
        let first = self.product()?;
        while self.takes("+") || self.takes("-") {
            self.product()
                .filter(|it| it.powers == first.powers && is_near(it.size, first.size))?;
        }
        Some(first)
    }

    fn product(&mut self) -> Option<Unit> {
        let (mut unit, mut sign) = (Unit::plain(1.0), 1);
        loop {
            let factor = self.factor()?;
            let power = [2, 3]
                .into_iter()
                .find(|it| self.takes(&format!("** {it}")))
                .unwrap_or(1);
            unit = unit.times(factor, sign * power);
            sign = match [("*", 1), ("/", -1)]
                .into_iter()
                .find(|it| self.takes(it.0))
            {
                Some((_, sign)) => sign,
                None => return Some(unit),
            };
        }
    }

    fn factor(&mut self) -> Option<Unit> {
        if self.takes("(") {
            return self.sum().filter(|_| self.takes(")"));
        } else if self.takes("math.pi") {
            return Some(Unit::plain(1.0));
        } else if self.takes("total(") || self.takes("average(") {
            let (arguments, rest) = self.rest.split_once(')')?;
            self.rest = rest;
            let key = format!("{}: ", arguments.split_once(", ")?.1);
            let mut rows = self.lines.iter().filter(|line| line.contains(".append("));
            let (_, value) = rows.find_map(|line| line.split_once(&key))?;
            return self.variable(value.split([',', '}']).next()?);
        }
        let text = self.rest.trim_start();
        let (word, rest) = text.split_at(
            text.find(|it: char| !it.is_alphanumeric() && !"._".contains(it))
                .unwrap_or(text.len()),
        );
        self.rest = rest;
        match word.parse::<f64>() {
            Ok(number) if numbers(self.request).contains(&number) && number != 100.0 => {
                let (_, after) = self.request.split_once(&format!("{word} "))?;
                let unit = after
                    .split_whitespace()
                    .next()?
                    .trim_end_matches(['.', ',', '!']);
                // Without a slash it may be a rate that the next words complete.
                Unit::of_label(&format!("({unit})")).filter(|_| unit.contains('/'))
            }
            Ok(number) if SHAPES.contains(&number) => Some(Unit::plain(1.0)),
            Ok(number) => FACTORS
                .contains(&number)
                .then(|| Unit::plain(number.recip())),
            Err(_) => self.variable(word),
        }
    }

    fn variable(&self, name: &str) -> Option<Unit> {
        let mut places =
            (0..self.lines.len()).filter(|at| python::target(&self.lines[*at]) == Some(name));
        let at = places.next().filter(|_| places.next().is_none())?;
        let (_, value) = assignment(&self.lines[at])?;
        match python::input_call(value) {
            Some(call)
                if call == value && (call.starts_with("number") || call.starts_with("slider")) =>
            {
                Unit::of_label(label(call)?)
            }
            _ => Reader {
                rest: value,
                lines: &self.lines[..at],
                ..*self
            }
            .whole(),
        }
    }
}

fn is_near(a: f64, b: f64) -> bool {
    (a / b - 1.0).abs() < 1e-6
}

/// If the metric at `at` is off by a unit's factor: what to say of it, and the line put right.
pub fn mended(request: &str, lines: &[String], at: usize) -> Option<(String, String)> {
    let line = &lines[at];
    let name = label(line.trim_start().starts_with("metric(").then_some(line)?)?;
    let value = line
        .split_once(name)?
        .1
        .trim_end()
        .strip_prefix(", ")?
        .strip_suffix(')')?;
    let rounded = value
        .strip_prefix("round(")
        .and_then(|it| it.strip_suffix(')'));
    let formula = rounded.map_or(value, |it| it.rsplit_once(", ").map_or(it, |it| it.0));
    let wanted = Unit::of_label(name).filter(|it| it.powers != [0; 4])?;
    let found = Reader {
        rest: formula,
        lines: &lines[..at],
        request,
    }
    .whole()
    .filter(|it| it.powers == wanted.powers)?;
    let (factor, (size, sign, undone)) = FACTORS.iter().find_map(|factor| {
        let ways = [
            (wanted.size / found.size, ("large", '/', '*')),
            (found.size / wanted.size, ("small", '*', '/')),
        ];
        Some((
            factor,
            ways.into_iter().find(|it| is_near(it.0, *factor))?.1,
        ))
    })?;
    let right = match formula.strip_suffix(&format!(" {undone} {factor}")) {
        _ if formula.contains(['+', '-']) => format!("({formula}) {sign} {factor}"),
        Some(without) => without.to_owned(),
        None => format!("{formula} {sign} {factor}"),
    };
    let start = line.rfind(formula)?;
    let line = format!(
        "{}{right}{}",
        &line[..start],
        &line[start + formula.len()..]
    );
    Some((
        format!("{name} is {factor} times too {size} for its unit"),
        line,
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mend(metric: &str) -> Option<String> {
        let lines = python::statements(&format!(
            "area = number(\"Roof (m²)\", 40)\nrain = number(\"Rain (cm)\", 2)\nfall = area * rain\n\
             flow = number(\"Pump (litres per minute)\", 9)\ndose = number(\"Dose (mg/kg)\", 5)\n{metric}"
        ));
        mended("", &lines, 5).map(|(_, line)| line)
    }

    #[test]
    fn a_missing_or_needless_factor_is_put_right() {
        assert_eq!(
            mend("metric(\"Water (litres)\", round(fall, 1))").unwrap(),
            "metric(\"Water (litres)\", round(fall * 10, 1))\n"
        );
        assert_eq!(
            mend("metric(\"Pumping minutes\", fall * 10 / flow * 60)").unwrap(),
            "metric(\"Pumping minutes\", fall * 10 / flow)\n"
        );
    }

    #[test]
    fn what_is_right_or_not_understood_is_left() {
        for metric in [
            "metric(\"Water (m³)\", fall / 100)",
            "metric(\"Water (litres)\", fall * 8.5)",
            "metric(\"Water (kg)\", fall)",
            "metric(\"Water (litres)\", fall * dose)",
        ] {
            assert_eq!(mend(metric), None, "{metric}");
        }
    }
}
