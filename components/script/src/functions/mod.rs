//! The table of functions that a world program may call. The reference in the manual and the
//! model's instructions are made from it.

mod arguments;
mod charts;
mod controls;
mod layout;
mod outputs;

use monty_types::{CallArgs, MontyObject};

use self::arguments::Arguments;
use crate::pass::Pass;

pub const STATE: &str = "State";
pub const CONTROLS: &str = "Controls";
const OUTPUTS: &str = "Outputs";
const LAYOUT: &str = "Layout";
const TIME: &str = "Time";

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

pub const FUNCTIONS: &[Function] = &[
    Function {
        group: STATE,
        signature: "state(initial)",
        summary: "Written as `name = state(initial)`: a variable that is stored under its name.",
        native: None,
    },
    Function {
        group: CONTROLS,
        signature: "number(label, value=0, min=None, max=None, step=None)",
        summary: "A box for a number. Returns an `int` when the number is whole and `value` is no `float`.",
        native: Some(controls::number),
    },
    Function {
        group: CONTROLS,
        signature: "slider(label, min=0, max=100, value=None, step=None)",
        summary: "A slider. It moves in whole numbers when all its arguments are `int`.",
        native: Some(controls::slider),
    },
    Function {
        group: CONTROLS,
        signature: "text(label, value=\"\")",
        summary: "A box for one line of text.",
        native: Some(controls::text),
    },
    Function {
        group: CONTROLS,
        signature: "textarea(label, value=\"\")",
        summary: "A box for several lines of text.",
        native: Some(controls::textarea),
    },
    Function {
        group: CONTROLS,
        signature: "checkbox(label, value=False)",
        summary: "A box to tick. Returns `True` or `False`.",
        native: Some(controls::checkbox),
    },
    Function {
        group: CONTROLS,
        signature: "select(label, options, value=None)",
        summary: "A menu. Returns the chosen option, or `None` when there are no options.",
        native: Some(controls::select),
    },
    Function {
        group: CONTROLS,
        signature: "date(label, value=None)",
        summary: "A date picker, set to today unless `value` is given. Returns a `datetime.date`.",
        native: Some(controls::date),
    },
    Function {
        group: CONTROLS,
        signature: "button(label)",
        summary: "A button. Returns `True` for the run in which it is pressed.",
        native: Some(controls::button),
    },
    Function {
        group: OUTPUTS,
        signature: "title(text)",
        summary: "The name of the world, shown large.",
        native: Some(outputs::title),
    },
    Function {
        group: OUTPUTS,
        signature: "heading(text)",
        summary: "The heading of a section.",
        native: Some(outputs::heading),
    },
    Function {
        group: OUTPUTS,
        signature: "show(*values, sep=None, end=None)",
        summary: "Text, or a table for a list of dicts. `print` does the same; `end` is ignored.",
        native: Some(outputs::show),
    },
    Function {
        group: OUTPUTS,
        signature: "metric(label, value, unit=None)",
        summary: "A result, shown large.",
        native: Some(outputs::metric),
    },
    Function {
        group: OUTPUTS,
        signature: "table(rows, columns=None)",
        summary: "A table of dicts, lists or single values, or of a dict's entries.",
        native: Some(outputs::table),
    },
    Function {
        group: OUTPUTS,
        signature: "progress(label, fraction, total=None)",
        summary: "A bar filled to `fraction`, from 0 to 1, or to `fraction / total`.",
        native: Some(outputs::progress),
    },
    Function {
        group: OUTPUTS,
        signature: "bar_chart(label, data, values=None)",
        summary: "Bars. `data` is numbers, pairs, rows, a dict of numbers or of lists, or the labels of `values`.",
        native: Some(|pass, arguments| charts::chart("bar", pass, arguments)),
    },
    Function {
        group: OUTPUTS,
        signature: "line_chart(label, data, values=None)",
        summary: "Lines, from the same data as bars.",
        native: Some(|pass, arguments| charts::chart("line", pass, arguments)),
    },
    Function {
        group: OUTPUTS,
        signature: "pie_chart(label, data, values=None)",
        summary: "Shares of a whole, from the same data as bars. Slices with one label are added up.",
        native: Some(|pass, arguments| charts::chart("pie", pass, arguments)),
    },
    Function {
        group: LAYOUT,
        signature: "tabs(labels)",
        summary: "Returns a list of tabs, each to be filled under `with`.",
        native: Some(layout::tabs),
    },
    Function {
        group: LAYOUT,
        signature: "columns(n)",
        summary: "Returns a list of `n` columns, each to be filled under `with`.",
        native: Some(layout::columns),
    },
    Function {
        group: LAYOUT,
        signature: "card(title=\"\")",
        summary: "A framed group, to be filled under `with`.",
        native: Some(layout::card),
    },
    Function {
        group: TIME,
        signature: "today()",
        summary: "The local date.",
        native: None,
    },
    Function {
        group: TIME,
        signature: "now()",
        summary: "The local date and time, to the second.",
        native: None,
    },
];

impl Function {
    pub fn named(name: &str) -> Option<&'static Self> {
        let is_named = |it: &&Self| {
            it.signature
                .strip_prefix(name)
                .is_some_and(|rest| rest.starts_with('('))
        };
        FUNCTIONS.iter().find(is_named)
    }

    pub fn name(&self) -> &'static str {
        self.signature.split('(').next().unwrap_or_default()
    }

    pub fn parameters(&self) -> impl Iterator<Item = &'static str> {
        let list = self.signature[self.name().len()..].trim_matches(['(', ')']);
        list.split(", ")
            .filter_map(|parameter| parameter.split('=').next())
    }

    pub fn call(&'static self, pass: &mut Pass, given: &CallArgs) -> Returned {
        let Some(native) = self.native else {
            return Err(format!(
                "write this on a line of its own as `name = {}`",
                self.signature
            ));
        };
        let returned = Arguments::bind(self, given).and_then(|arguments| native(pass, &arguments));
        returned.map_err(|problem| format!("{}: {problem}", self.signature))
    }
}
