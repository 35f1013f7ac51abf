//! Reads what a person types. Each reader fails with what it expected.

use std::num::IntErrorKind::{NegOverflow, PosOverflow};

use jiff::civil::{Date, DateTime, Time};

use crate::{Node, Role, Value};

pub fn number(typed: &str) -> Result<Value, String> {
    let typed = typed.trim().replace('\u{2212}', "-");
    match (typed.parse::<i64>(), typed.parse::<f64>()) {
        (Ok(whole), _) => Ok(Value::Int(whole)),
        (Err(error), _)
            if matches!(error.kind(), PosOverflow | NegOverflow)
                && !typed.contains(['.', 'e', 'E']) =>
        {
            Err("a number of at most 18 digits, or one with an exponent".to_owned())
        }
        (_, Ok(real)) if real.fract() == 0.0 && real.abs() < 1e15 => Ok(Value::Int(real as i64)),
        (_, Ok(real)) if real.is_finite() => Ok(Value::Float(real)),
        // 1,250 is a thousand and more in one country and a fraction in the next.
        _ if typed.contains(',') => {
            Err("a number with a point for decimals and no commas".to_owned())
        }
        _ => Err("a number".to_owned()),
    }
}

fn flag(typed: &str) -> Result<Value, String> {
    match typed.trim().to_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Ok(Value::Bool(true)),
        "false" | "no" | "off" | "0" => Ok(Value::Bool(false)),
        _ => Err("true or false".to_owned()),
    }
}

fn date(typed: &str) -> Result<Value, String> {
    match Date::strptime("%Y-%m-%d", typed.trim()) {
        Ok(date) if date.year() >= 1000 => Ok(date.to_string().into()),
        _ => Err("a date as YYYY-MM-DD".to_owned()),
    }
}

fn time(typed: &str) -> Result<Time, String> {
    let typed = typed.trim().to_uppercase().replace(' ', "");
    let formats = ["%H:%M", "%H:%M:%S%.f", "%I:%M%p", "%I%p"];
    let time = formats
        .iter()
        .find_map(|format| Time::strptime(format, &typed).ok());
    time.ok_or_else(|| "a time such as 14:30 or 2:30 pm".to_owned())
}

/// A colour as CSS writes it, returned as `#rrggbb` or `#rrggbbaa`.
pub fn color(typed: &str) -> Result<Value, String> {
    match csscolorparser::parse(typed) {
        Ok(color) => Ok(color.to_css_hex().to_string().into()),
        Err(_) => Err("a colour such as #4f46e5 or teal".to_owned()),
    }
}

/// Reads a table's cell as a value of the same type as `like`.
pub fn cell(like: &Value, typed: &str) -> Result<Value, String> {
    let tagged = |tag: &str, value| Ok(Value::tagged(tag, value));
    match like {
        Value::Int(_) | Value::Float(_) if typed.trim().is_empty() => Ok(Value::None),
        Value::Tagged(tag, _) if typed.trim().is_empty() && tag != "tuple" => Ok(Value::None),
        Value::Bool(_) => flag(typed),
        Value::Int(_) => number(typed),
        Value::Float(_) => Ok(number(typed)?.as_number().into()),
        Value::Text(_) => Ok(typed.into()),
        // Nothing says what the column holds, so the text does. A leading zero or plus marks a code.
        Value::None => match (number(typed), date(typed)) {
            (Ok(number), _)
                if !typed.starts_with(['0', '+']) || typed == "0" || typed.starts_with("0.") =>
            {
                Ok(number)
            }
            (_, Ok(date)) => tagged("date", date),
            _ => Ok(typed.into()),
        },
        Value::Tagged(tag, _) if tag == "date" => tagged(tag, date(typed)?),
        Value::Tagged(tag, _) if tag == "decimal" => {
            number(typed).and(tagged(tag, typed.trim().replace('\u{2212}', "-").into()))
        }
        Value::Tagged(tag, _) if tag == "time" => {
            tagged(tag, format!("{:.6}", time(typed)?).into())
        }
        Value::Tagged(tag, _) if tag == "datetime" => match typed.trim().parse::<DateTime>() {
            Ok(at) => tagged(tag, format!("{} {:.6}", at.date(), at.time()).into()),
            Err(_) => Err("a date and time as YYYY-MM-DD HH:MM".to_owned()),
        },
        _ => Err("no typed value, since it holds several".to_owned()),
    }
}

impl Node {
    /// Reads a value, or the text of one, as this input's value.
    pub(crate) fn read(&self, given: &Value) -> Result<Value, String> {
        let typed = given.to_string();
        match self.role() {
            Some(Role::NumberInput | Role::Slider) => self.read_number(&typed),
            Some(Role::Rating) => match self.read_number(&typed) {
                Ok(stars @ Value::Int(0..)) => Ok(stars),
                _ => Err(format!("a whole number from 0 to {}", self.property("max"))),
            },
            Some(Role::RangeSlider) => self.read_range(&typed),
            Some(Role::Checkbox | Role::Toggle) => flag(&typed),
            Some(Role::Select | Role::Radio) => self.read_option(&typed),
            Some(Role::MultiSelect) => self.read_options(given),
            Some(Role::DateInput) => date(&typed),
            Some(Role::TimeInput) => Ok(time(&typed)?.strftime("%H:%M").to_string().into()),
            Some(Role::ColorInput) => color(&typed),
            Some(Role::FileInput) if typed.is_empty() => Ok(Value::None),
            Some(Role::FileInput) => given
                .get("hash")
                .map(|_| given.clone())
                .ok_or("a file".to_owned()),
            Some(Role::Timer) => match number(&typed).ok().and_then(|it| it.as_number()) {
                Some(seconds) if seconds > 0.0 => Ok(Value::Float(seconds)),
                _ => Err("the seconds that have passed".to_owned()),
            },
            _ => Ok(typed.into()),
        }
    }

    fn read_number(&self, typed: &str) -> Result<Value, String> {
        let value = number(typed)?;
        let number = value.as_number();
        let (min, max) = (self.property("min"), self.property("max"));
        let too_low = min.as_number().is_some_and(|min| number < Some(min));
        let too_high = max.as_number().is_some_and(|max| number > Some(max));
        if too_low || too_high {
            return Err(match (min, max) {
                (min, Value::None) => format!("a number of at least {min}"),
                (Value::None, max) => format!("a number of at most {max}"),
                (min, max) => format!("a number from {min} to {max}"),
            });
        }
        let counts = !self.is(Role::NumberInput) && matches!(self.property("step"), Value::Int(_));
        if counts && matches!(value, Value::Float(_)) {
            return Err("a whole number".to_owned());
        }
        Ok(value)
    }

    fn read_range(&self, typed: &str) -> Result<Value, String> {
        let ends = [" to ", "..", ","]
            .iter()
            .find_map(|between| typed.split_once(between));
        let (low, high) = ends.ok_or("two numbers, such as 10 to 20")?;
        let (low, high) = (self.read_number(low)?, self.read_number(high)?);
        match low.as_number() <= high.as_number() {
            true => Ok(Value::List(vec![low, high])),
            false => Err("the lower number first".to_owned()),
        }
    }

    /// A list of options, one option, or several with commas between them.
    fn read_options(&self, given: &Value) -> Result<Value, String> {
        let typed = given.to_string();
        let parts: Vec<_> = match (given, serde_json::from_str::<Vec<String>>(&typed)) {
            (Value::List(items), _) => items.iter().map(Value::to_string).collect(),
            _ if self.read_option(&typed).is_ok() => vec![typed],
            (_, Ok(quoted)) => quoted,
            _ => typed
                .split(',')
                .filter(|it| !it.trim().is_empty())
                .map(str::to_owned)
                .collect(),
        };
        let chosen: Result<Vec<_>, _> = parts.iter().map(|part| self.read_option(part)).collect();
        let chosen = chosen.map_err(|_| format!("any of [{}]", self.property("options")))?;
        let options = self.property("options").items().iter();
        Ok(Value::List(
            options.filter(|it| chosen.contains(it)).cloned().collect(),
        ))
    }

    fn read_option(&self, typed: &str) -> Result<Value, String> {
        let options = self.property("options").items();
        if let Some(exact) = options.iter().find(|option| option.to_string() == typed) {
            return Ok(exact.clone());
        }
        let folded = typed.trim().to_lowercase();
        let mut alike = options
            .iter()
            .filter(|option| option.to_string().to_lowercase() == folded);
        match (alike.next(), alike.next()) {
            (Some(option), None) => Ok(option.clone()),
            _ => Err(format!("one of [{}]", self.property("options"))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn typed(node: &Node, text: &str) -> Result<Value, String> {
        match node.action(Some(&text.into())) {
            Ok(action) => Ok(action.value.unwrap()),
            Err(refusal) => Err(refusal.to_string()),
        }
    }

    #[test]
    fn numbers_are_read_as_typed_and_commas_are_not_guessed_at() {
        let node = Node::new(Role::NumberInput, "Price");
        assert_eq!(typed(&node, " 12 "), Ok(Value::Int(12)));
        assert_eq!(typed(&node, "12.0"), Ok(Value::Int(12)));
        assert_eq!(typed(&node, "−.5"), Ok(Value::Float(-0.5)));
        assert!(typed(&node, "1,250").unwrap_err().contains("no commas"));
        assert!(
            typed(&node, "nan")
                .unwrap_err()
                .contains("`Price` takes a number")
        );
    }

    #[test]
    fn a_slider_refuses_what_it_cannot_show() {
        let node = Node::new(Role::Slider, "People")
            .with("min", Value::Int(1))
            .with("max", Value::Int(9))
            .with("step", Value::Int(1));
        assert!(typed(&node, "10").unwrap_err().contains("from 1 to 9"));
        assert!(typed(&node, "2.5").unwrap_err().contains("whole number"));
    }

    #[test]
    fn an_option_is_found_whatever_its_case() {
        let node =
            Node::new(Role::Select, "Size").with("options", vec!["Big".into(), Value::Int(2)]);
        assert_eq!(typed(&node, "big"), Ok("Big".into()));
        assert_eq!(typed(&node, "2"), Ok(Value::Int(2)));
        assert!(typed(&node, "small").unwrap_err().contains("[Big, 2]"));
    }

    #[test]
    fn times_colours_ranges_and_several_options_are_read_as_typed() {
        assert_eq!(
            typed(&Node::new(Role::TimeInput, ""), "2:05 pm"),
            Ok("14:05".into())
        );
        assert!(typed(&Node::new(Role::TimeInput, ""), "25:00").is_err());
        assert_eq!(
            typed(&Node::new(Role::ColorInput, ""), "Teal"),
            Ok("#008080".into())
        );
        let range = Node::new(Role::RangeSlider, "")
            .with("min", Value::Int(-5))
            .with("max", Value::Int(9));
        assert_eq!(typed(&range, "-2 to 3").unwrap().to_string(), "-2, 3");
        assert!(
            typed(&range, "3,2")
                .unwrap_err()
                .contains("lower number first")
        );
        let tags = Node::new(Role::MultiSelect, "")
            .with("options", vec!["a, b".into(), "c".into(), "d".into()]);
        let count = |text| typed(&tags, text).unwrap().items().len();
        assert_eq!(
            [
                count(""),
                count("a, b"),
                count("D, c"),
                count(r#"["a, b", "d"]"#)
            ],
            [0, 1, 2, 2]
        );
    }

    #[test]
    fn a_date_must_exist_and_put_its_year_first() {
        let node = Node::new(Role::DateInput, "Day");
        assert_eq!(typed(&node, "2027-3-1"), Ok("2027-03-01".into()));
        for bad in ["2027-02-30", "01/02/2027", "01-02-27"] {
            assert!(typed(&node, bad).unwrap_err().contains("YYYY-MM-DD"));
        }
    }
}
