//! A tool that counts words. Try `diorama plugin call NAME count-words '["a b c"]'`.

use diorama_sdk::serde_json::json;
use diorama_sdk::tool::{Description, Effect, Guest, export_tool};
use diorama_sdk::tree::{Fault, Value};
use diorama_sdk::types;
use diorama_sdk::wire::Wire;

struct Tools;

impl Guest for Tools {
    fn describe() -> Vec<Description> {
        let parameters = json!({
            "type": "object",
            "properties": { "text": { "type": "string" } },
            "required": ["text"],
        });
        vec![Description {
            name: "count-words".into(),
            summary: "Counts the words in a text.".into(),
            parameters: parameters.to_string(),
            effect: Effect::ReadOnly,
        }]
    }

    fn call(name: String, arguments: types::Value) -> Result<types::Value, types::Fault> {
        // `lift` reads a value that comes from the host, and `lower` makes one to send back.
        let arguments = Value::lift(arguments)?;
        let returned = match name.as_str() {
            "count-words" => count_words(&arguments),
            _ => Err(Fault::new(format!("there is no tool `{name}`"))),
        };
        Ok(returned?.lower())
    }

    fn reverse(name: String, _: types::Value, _: types::Value) -> Result<(), types::Fault> {
        Err(Fault::new(format!("`{name}` has nothing to take back")).into())
    }
}

fn count_words(arguments: &Value) -> Result<Value, Fault> {
    let Some(text) = arguments.field("text").as_text() else {
        return Err(Fault::new("`text` must be a string"));
    };
    let words = text.split_whitespace().count();
    Ok(Value::record([("words", words.into())]))
}

export_tool!(Tools);
