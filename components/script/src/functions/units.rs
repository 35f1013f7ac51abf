//! Converts between units of measure.

use diorama_sdk::units::named;
use monty_types::MontyObject;

use super::{Arguments, Returned};
use crate::pass::Pass;

pub fn convert(_: &mut Pass, arguments: &Arguments) -> Returned {
    let value = arguments
        .number("value")?
        .and_then(|it| it.as_number())
        .ok_or("`value` is missing")?;
    let (unit, to) = (arguments.label("unit")?, arguments.label("to")?);
    let targets = named(&to)?;
    let pair = named(&unit)?
        .into_iter()
        .find_map(|from| Some((from, *targets.iter().find(|to| to.kind == from.kind)?)));
    let (from, to) =
        pair.ok_or_else(|| format!("{unit} and {to} do not measure the same thing"))?;
    let converted = (value + from.offset) * from.size / to.size - to.offset;
    // Taking an offset away leaves noise where there should be nothing: 32 °F is 0 °C.
    Ok(MontyObject::float(if to.offset == 0.0 {
        converted
    } else {
        (converted * 1e9).round() / 1e9 + 0.0
    }))
}
