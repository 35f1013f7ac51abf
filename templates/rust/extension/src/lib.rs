//! Counts the user's actions, and trims the spaces around the text that they enter.

use diorama_sdk::extension::{
    Answer, Command, Contributions, Guest, Hook, Verdict, export_extension,
};
use diorama_sdk::tree::{Fault, Value};
use diorama_sdk::wire::Wire;
use diorama_sdk::{own_data, types};

/// The key of the count in private storage. A variable would be lost when the host drops the instance.
const COUNT: &str = "count";

struct Extension;

impl Guest for Extension {
    fn start() -> Result<Contributions, types::Fault> {
        let command = Command {
            name: "count".into(),
            title: "Count the actions so far".into(),
        };
        let observer = Hook {
            event: "action".into(),
            order: None,
        };
        let interceptor = Hook {
            event: "action".into(),
            order: Some(0),
        };
        Ok(Contributions {
            commands: vec![command],
            hooks: vec![observer, interceptor],
            timers: vec![],
            skills: vec![],
        })
    }

    fn run(_command: String, _shown: Option<types::Tree>) -> Result<Answer, types::Fault> {
        let count = stored_count().map_err(Fault::new)?;
        Ok(Answer {
            message: Some(format!("{count} actions so far")),
            actions: vec![],
        })
    }

    fn tick(_timer: String) -> Result<(), types::Fault> {
        Ok(())
    }

    fn observe(_event: String, _details: types::Value) {
        if let Err(why) = count_one() {
            eprintln!("the action was not counted: {why}");
        }
    }

    fn intercept(_event: String, details: types::Value) -> Verdict {
        // `lift` reads a value that comes from the host, and `lower` makes one to send back.
        let details = Value::lift(details).unwrap_or_default();
        match details.field("value") {
            Value::Text(text) if text.trim() != text => {
                Verdict::Change(Value::from(text.trim()).lower())
            }
            _ => Verdict::Proceed,
        }
    }
}

fn stored_count() -> Result<u64, String> {
    let bytes = own_data::get(COUNT)?.and_then(|bytes| bytes.try_into().ok());
    Ok(bytes.map_or(0, u64::from_le_bytes))
}

fn count_one() -> Result<(), String> {
    let count = stored_count()? + 1;
    own_data::set(COUNT, Some(&count.to_le_bytes()))
}

export_extension!(Extension);
