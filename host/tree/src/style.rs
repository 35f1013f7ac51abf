//! A world's look, exact colours, font, logo and size: a map in the `style` property of its root.

use crate::{Value, typed};

/// The slot in which the user's own settings are stored. They win over the program's.
pub const SLOT: &str = "style/";

pub const COLORS: [&str; 4] = ["accent", "background", "surface", "text"];
pub const SIZES: [&str; 4] = ["phone", "tablet", "column", "desktop"];

/// The settings that are typed. The logo is the hash of a file, under `logo`.
pub const SETTINGS: [&str; 8] = [
    "accent",
    "background",
    "surface",
    "text",
    "font",
    "size",
    "look",
    "seed",
];

/// The look of a world that is not painted.
pub const PLAIN: &str = "plain";

/// The embedding model reads little more than this many characters.
const MAX_LOOK: usize = 400;

/// What a world is painted in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Look {
    pub words: String,
    pub seed: u64,
}

impl Look {
    pub fn of(style: &Value) -> Option<Self> {
        let words = style.field("look").as_text().filter(|it| *it != PLAIN)?;
        Some(Self {
            words: words.chars().take(MAX_LOOK).collect(),
            seed: style.field("seed").as_number().unwrap_or_default() as u64,
        })
    }
}

/// Reads the value of a setting. `default` gives [`Value::None`], which removes it.
pub fn read(setting: &str, typed: &str) -> Result<Value, String> {
    let typed = typed.trim();
    let lowered = typed.to_lowercase();
    let value = match setting {
        _ if lowered == "default" => Ok(Value::None),
        "look" if [PLAIN, "none", "off"].contains(&lowered.as_str()) => Ok(PLAIN.into()),
        "look" if typed.contains(char::is_alphanumeric) && typed.chars().count() <= MAX_LOOK => {
            Ok(typed
                .split_whitespace()
                .collect::<Vec<_>>()
                .join(" ")
                .into())
        }
        "look" => Err(format!(
            "words such as `brushed copper at dusk`, {MAX_LOOK} characters at most, or `{PLAIN}`"
        )),
        "seed" => typed
            .parse::<u32>()
            .map(|it| Value::Int(it.into()))
            .map_err(|_| "a whole number from 0".to_owned()),
        "font" if !typed.is_empty() => Ok(typed.into()),
        "font" => Err("sans, serif, mono or the name of an installed font".to_owned()),
        "size" if SIZES.contains(&lowered.as_str()) => Ok(lowered.into()),
        "size" => Err(format!("one of {}", SIZES.join(", "))),
        _ => typed::color(typed),
    };
    value.map_err(|expected| format!("`{setting}` takes {expected}, not `{typed}`"))
}

/// The settings that a request such as "accent teal, phone size" consists of, or `None` if it says
/// anything else.
pub fn in_words(words: &str) -> Option<Vec<(&'static str, Value)>> {
    let words = words
        .trim()
        .trim_end_matches(['.', '!'])
        .replace(" and ", ";")
        .replace(", ", ";");
    words.split(';').map(setting_in).collect()
}

fn setting_in(phrase: &str) -> Option<(&'static str, Value)> {
    const FILLERS: &[&str] = &[
        "a", "an", "as", "at", "change", "color", "colour", "for", "in", "is", "it", "make", "on",
        "please", "set", "show", "sized", "the", "to", "use", "with",
    ];
    let mut words: Vec<_> = phrase
        .split([' ', ':', '='])
        .filter(|word| !word.is_empty() && !FILLERS.contains(&word.to_lowercase().as_str()))
        .collect();
    let named = words.iter().enumerate().find_map(|(at, word)| {
        Some((
            at,
            SETTINGS
                .into_iter()
                .find(|it| it.eq_ignore_ascii_case(word) && !["look", "seed"].contains(it))?,
        ))
    });
    let setting = match named {
        Some((at, setting)) => {
            words.remove(at);
            setting
        }
        None if read("size", &words.concat()).is_ok() => "size",
        None => "accent",
    };
    let value = words.join(if setting == "font" { " " } else { "" });
    // "A bigger font" names no font, and "add" is a colour only to a parser of hexadecimal digits.
    let is_name = ["sans", "serif", "mono", "default"].contains(&value.as_str())
        || (!words.is_empty()
            && words
                .iter()
                .all(|word| word.starts_with(char::is_uppercase))
            && !phrase.starts_with(&value));
    let is_word =
        value.chars().all(|it| it.is_ascii_hexdigit()) || (named.is_none() && value == "default");
    if (setting == "font" && !is_name) || is_word {
        return None;
    }
    Some((setting, read(setting, &value).ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_request_that_is_all_settings_restyles() {
        let settings =
            in_words("Make the accent colour #F60, use font DejaVu Serif and phone size.").unwrap();
        assert_eq!(
            settings,
            [
                ("accent", "#ff6600".into()),
                ("font", "DejaVu Serif".into()),
                ("size", "phone".into())
            ]
        );
        assert_eq!(
            in_words("make it dark green"),
            Some(vec![("accent", "#006400".into())])
        );
        for edit in [
            "add",
            "",
            "add a red button",
            "Bigger font",
            "add a phone",
            "red and add a chart",
        ] {
            assert_eq!(in_words(edit), None, "{edit}");
        }
    }
}
