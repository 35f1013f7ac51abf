//! The units of measure that `units.txt` lists.

use std::sync::LazyLock;

pub struct Unit {
    /// The first name in its paragraph of the list. Units convert only within a kind.
    pub kind: &'static str,
    pub size: f64,
    /// What is added to a value first, on a scale that does not start at nothing.
    pub offset: f64,
    names: Vec<&'static str>,
}

static UNITS: LazyLock<Vec<Unit>> = LazyLock::new(|| {
    let paragraphs = include_str!("units.txt").split("\n\n");
    let lines = paragraphs.flat_map(|text| {
        let kind = text.split([' ', ',']).nth(1).unwrap_or_default();
        text.lines().map(move |line| (kind, line))
    });
    let unit = |(kind, line): (&'static str, &'static str)| {
        let (numbers, names) = line.split_once(' ')?;
        let (size, offset) = numbers.split_once('+').unwrap_or((numbers, "0"));
        Some(Unit {
            kind,
            size: size.parse().ok()?,
            offset: offset.parse().ok()?,
            names: names.split(", ").collect(),
        })
    };
    lines.filter_map(unit).collect()
});

/// The units that a name may stand for: an ounce is a weight or a volume.
pub fn named(name: &str) -> Result<Vec<&'static Unit>, String> {
    let plain = name
        .trim()
        .replace('²', "2")
        .replace('³', "3")
        .replace(['-', '_'], " ");
    let lowered = plain.to_lowercase();
    let spellings = [
        &plain,
        &lowered,
        lowered.strip_suffix('s').unwrap_or(&lowered),
    ];
    let units = |spelling: &str| {
        UNITS
            .iter()
            .filter(|it| it.names.contains(&spelling))
            .collect::<Vec<_>>()
    };
    let found = spellings
        .into_iter()
        .map(units)
        .find(|units| !units.is_empty());
    found.ok_or_else(|| {
        format!("`{name}` is no known unit; they have English names such as `km`, `pounds` or `°F`")
    })
}
