//! Where values stand on a chart's axes, and how those are marked.

use std::collections::HashMap;

use diorama_tree::Value;
use egui_plot::GridMark;

use super::Series;
use crate::format;

/// What the horizontal axis measures.
pub enum Scale<'a> {
    Numbers,
    /// Days since 1970 began.
    Dates,
    /// Labels that stand at 0, 1, 2 and, if the series do not all have the same, the place of each.
    Labels(Vec<&'a Value>, HashMap<String, usize>),
}

const EPOCH: jiff::civil::Date = jiff::civil::Date::constant(1970, 1, 1);

fn days(x: &Value) -> Option<f64> {
    let date: jiff::civil::Date = x
        .as_text()
        .filter(|it| it.len() == "YYYY-MM-DD".len())?
        .parse()
        .ok()?;
    Some(date.since(EPOCH).ok()?.get_days().into())
}

impl<'a> Scale<'a> {
    pub fn of(series: &[Series<'a>], longest: &Series<'a>, kind: &str) -> Self {
        let all = |test: fn(&Value) -> Option<f64>| {
            kind != "bar"
                && series
                    .iter()
                    .flat_map(|it| &it.points)
                    .all(|(x, _)| test(x).is_some())
        };
        if all(Value::as_number) {
            return Self::Numbers;
        }
        if all(days) && longest.points.len() > 1 {
            return Self::Dates;
        }
        let mut labels: Vec<_> = longest.points.iter().map(|(x, _)| *x).collect();
        let mut places = HashMap::new();
        for other in series
            .iter()
            .filter(|it| !Self::follows(it, &longest.points))
        {
            if places.is_empty() {
                places.extend(labels.iter().map(ToString::to_string).zip(0..));
            }
            for (x, _) in &other.points {
                if *places.entry(x.to_string()).or_insert(labels.len()) == labels.len() {
                    labels.push(x);
                }
            }
        }
        Self::Labels(labels, places)
    }

    fn follows(series: &Series, others: &[(&Value, f64)]) -> bool {
        series
            .points
            .iter()
            .zip(others)
            .all(|((a, _), (b, _))| a == b)
    }

    pub fn place(&self, at: usize, x: &Value) -> f64 {
        match self {
            Self::Numbers => x.as_number().unwrap_or_default(),
            Self::Dates => days(x).unwrap_or_default(),
            Self::Labels(labels, _) if labels.get(at) == Some(&x) => at as f64,
            Self::Labels(_, places) => places.get(&x.to_string()).copied().unwrap_or(at) as f64,
        }
    }

    /// A label on an axis that covers `span`.
    pub fn short_label(&self, x: f64, span: f64) -> String {
        let label = self.label(x);
        match label.parse::<jiff::civil::Date>() {
            Ok(date) if matches!(self, Self::Dates) => date
                .strftime(if span < 330.0 { "%-d %b" } else { "%b %Y" })
                .to_string(),
            _ => label,
        }
    }

    pub fn label(&self, x: f64) -> String {
        match self {
            Self::Numbers => format::number(x),
            Self::Dates => {
                let span = jiff::Span::new().try_days(x.round() as i64);
                span.and_then(|span| EPOCH.checked_add(span))
                    .map(|it| it.to_string())
                    .unwrap_or_default()
            }
            Self::Labels(labels, _) => labels
                .get(x.round().max(0.0) as usize)
                .map(|it| format::value(it))
                .unwrap_or_default(),
        }
    }
}

/// Marks at multiples of 1, 2 or 5 times a power of ten, at most about `most` of them.
pub fn round_marks((low, high): (f64, f64), most: f64, are_whole: bool) -> Vec<GridMark> {
    let rough = ((high - low) / most).max(f64::from(are_whole));
    let unit = 10_f64.powf(rough.log10().floor());
    let step = [1.0, 2.0, 5.0]
        .iter()
        .map(|it| it * unit)
        .find(|it| *it >= rough)
        .unwrap_or(10.0 * unit);
    let values = (0..=most as i32).map(|at| ((low / step).ceil() + f64::from(at)) * step);
    values
        .filter(|it| *it <= high)
        .map(|value| GridMark {
            value,
            step_size: high - low,
        })
        .collect()
}
