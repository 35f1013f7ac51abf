//! An extension whose settings say what it hooks and how it answers.

use diorama_sdk::extension::{Answer, Command, Contributions, Guest, Hook, Timer, Verdict};
use diorama_sdk::tree::{Action, NodeId, Value};
use diorama_sdk::wire::Wire;
use diorama_sdk::{own_data, types};

use crate::Unruly;

pub fn setting(name: &str) -> Value {
    Value::lift(own_data::settings().unwrap())
        .unwrap()
        .field(name)
        .clone()
}

pub fn misbehave(name: &str) {
    <Unruly as crate::Guest>::misbehave(setting(name).to_string());
}

fn notes() -> String {
    String::from_utf8(own_data::get("notes").unwrap().unwrap_or_default()).unwrap()
}

fn note(line: &str) {
    own_data::set("notes", Some(format!("{}{line}\n", notes()).as_bytes())).unwrap();
}

impl Guest for Unruly {
    fn start() -> Result<Contributions, types::Fault> {
        misbehave("at-start");
        if let Some(path) = setting("read-at-start").as_text() {
            note(&std::fs::read_to_string(path).unwrap_or("nothing".to_owned()));
        }
        let hook = |name, order| {
            setting(name).as_text().map(|event| Hook {
                event: event.to_owned(),
                order,
            })
        };
        let order = setting("order").as_number().unwrap_or(0.0) as i32;
        let command = |name: &str| Command {
            name: name.to_owned(),
            title: format!("Do {name}"),
        };
        Ok(Contributions {
            commands: ["notes", "act", "fill", "peek"].map(command).into(),
            hooks: [hook("observes", None), hook("intercepts", Some(order))]
                .into_iter()
                .flatten()
                .collect(),
            timers: Vec::from_iter(setting("ticks").is_true().then(|| Timer {
                name: "tick".to_owned(),
                milliseconds: 100,
            })),
            skills: Vec::from_iter(setting("skill").as_text().map(str::to_owned)),
        })
    }

    fn run(name: String, _: Option<types::Tree>) -> Result<Answer, types::Fault> {
        let action = |pair: &Value| {
            Action {
                target: NodeId(pair.items()[0].to_string()),
                value: pair.items().get(1).cloned(),
            }
            .lower()
        };
        let message = match name.as_str() {
            "fill" => own_data::set("large", Some(&vec![0; 2 << 20])).err(),
            "peek" => Some(
                std::fs::read_to_string(setting("path").to_string())
                    .unwrap_or("nothing".to_owned()),
            ),
            _ => Some(notes()),
        };
        Ok(Answer {
            message,
            actions: setting("actions")
                .items()
                .iter()
                .filter(|_| name == "act")
                .map(action)
                .collect(),
        })
    }

    fn tick(name: String) -> Result<(), types::Fault> {
        note(&name);
        Ok(())
    }

    fn observe(event: String, details: types::Value) {
        misbehave("in-hook");
        note(&format!(
            "{event} {}",
            Value::lift(details).unwrap().to_json(9)
        ));
    }

    fn intercept(_: String, details: types::Value) -> Verdict {
        misbehave("in-hook");
        let details = Value::lift(details).unwrap();
        let last = details.entries().last().and_then(|it| it.1.as_text());
        match (
            setting("refuses").as_text(),
            setting("appends").as_text().zip(last),
        ) {
            (Some(why), _) => Verdict::Refuse(why.to_owned()),
            (_, Some((more, text))) => {
                Verdict::Change(Value::from(format!("{text}{more}")).lower())
            }
            _ => Verdict::Proceed,
        }
    }
}
