//! A Diorama tool that returns its argument.

use diorama_sdk::tool::{Description, Guest, export_tool};
use diorama_sdk::types::{Fault, Value};

struct Echo;

impl Guest for Echo {
    fn describe() -> Vec<Description> {
        Vec::new()
    }

    fn call(_: String, arguments: Value) -> Result<Value, Fault> {
        Ok(arguments)
    }

    fn reverse(_: String, _: Value, _: Value) -> Result<(), Fault> {
        Ok(())
    }
}

export_tool!(Echo);
