//! The functions that a world program may call.

mod arguments;
mod catalogue;
mod charts;
mod choices;
mod controls;
mod drawing;
mod formulas;
mod layout;
mod numbers;
mod outputs;
mod scenes;
mod tables;
mod units;
mod widget;

use std::sync::LazyLock;

use foldhash::HashMap;
use monty_types::{CallArgs, MontyObject};

use self::arguments::Arguments;
pub use self::catalogue::{CONTROLS, ROWS, STATE};
pub use self::formulas::FORMULAS;
use crate::pass::Pass;

/// A function's result, or the message of the exception that it raises.
type Returned = Result<MontyObject, String>;

pub struct Function {
    pub group: &'static str,
    /// As Python writes it. Parameters with a default are optional.
    pub signature: &'static str,
    pub summary: &'static str,
    /// `None` for a function that is all in the prelude or the translation.
    native: Option<fn(&mut Pass, &Arguments) -> Returned>,
}

/// A function with its signature taken apart.
pub struct Native {
    function: &'static Function,
    parameters: Vec<&'static str>,
}

/// By the name that the prelude calls: `draw_rect` for `canvas.rect`.
static NATIVES: LazyLock<HashMap<String, Native>> = LazyLock::new(|| {
    let is_called = |it: &&Function| it.native.is_some() || it.group == STATE;
    let entry = |function: &'static Function| {
        let parameters = function.parameters().collect();
        (
            function.name().replace("canvas.", "draw_"),
            Native {
                function,
                parameters,
            },
        )
    };
    Function::all().filter(is_called).map(entry).collect()
});

impl Function {
    pub fn all() -> impl Iterator<Item = &'static Self> {
        catalogue::TABLE.iter().chain(formulas::TABLE)
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        Self::all().find(|it| it.name() == name)
    }

    pub fn native(name: &str) -> Option<&'static Native> {
        NATIVES.get(name)
    }

    pub fn name(&self) -> &'static str {
        self.signature.split('(').next().unwrap_or_default()
    }

    pub fn parameters(&self) -> impl Iterator<Item = &'static str> + use<> {
        let list = self.signature[self.name().len()..].trim_matches(['(', ')']);
        list.split(", ")
            .filter_map(|parameter| parameter.split('=').next())
            .filter(|it| !it.is_empty())
    }
}

impl Native {
    pub fn call(&'static self, pass: &mut Pass, given: &CallArgs) -> Returned {
        let Function {
            native, signature, ..
        } = self.function;
        let Some(native) = native else {
            return Err(format!(
                "write this on a line of its own as `name = {signature}`"
            ));
        };
        let returned = Arguments::bind(self, given).and_then(|arguments| native(pass, &arguments));
        returned.map_err(|problem| format!("{signature}: {problem}"))
    }
}
