//! The roles that the host knows, and what a node of each must carry.

use crate::{Node, Value};

macro_rules! roles {
    ($($role:ident = $name:literal,)*) => {
        /// A role in the catalogue. A node may have any other name; only its children are drawn.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Role {
            $($role,)*
        }

        impl Role {
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$role => $name,)*
                }
            }

            pub fn from_name(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$role),)*
                    _ => None,
                }
            }
        }
    };
}

roles! {
    World = "world",
    TextInput = "text-input",
    NumberInput = "number-input",
    Slider = "slider",
    Checkbox = "checkbox",
    Select = "select",
    DateInput = "date-input",
    Button = "button",
    Heading = "heading",
    Text = "text",
    Metric = "metric",
    Progress = "progress",
    Table = "table",
    Chart = "chart",
    Error = "error",
    Tabs = "tabs",
    Tab = "tab",
    Columns = "columns",
    Column = "column",
    Card = "card",
    Row = "row",
}

impl Role {
    /// Whether the role holds a value that the user sets.
    pub fn is_input(self) -> bool {
        matches!(
            self,
            Self::TextInput
                | Self::NumberInput
                | Self::Slider
                | Self::Checkbox
                | Self::Select
                | Self::DateInput
        )
    }

    pub fn is_control(self) -> bool {
        self.is_input() || self == Self::Button
    }

    /// What `node` lacks to be drawn in this role, if anything.
    pub(crate) fn missing(self, node: &Node) -> Option<&'static str> {
        let finite = |value: &Value| value.as_number().filter(|number| number.is_finite());
        let is_list = |value: &Value| matches!(value, Value::List(_));
        let (met, needed) = match self {
            Self::TextInput | Self::DateInput => (node.value.as_text().is_some(), "a text value"),
            Self::NumberInput | Self::Progress => (finite(&node.value).is_some(), "a number"),
            Self::Checkbox => (
                matches!(node.value, Value::Bool(_)),
                "a true or false value",
            ),
            Self::Slider => {
                let parts = [node.property("min"), &node.value, node.property("max")].map(finite);
                let ordered = parts.iter().all(Option::is_some) && parts.is_sorted();
                (ordered, "a value between its min and max")
            }
            Self::Select => (is_list(node.property("options")), "a list of options"),
            Self::Table => (
                is_list(&node.value) && is_list(node.property("columns")),
                "lists of rows and columns",
            ),
            Self::Chart => (is_list(&node.value), "a list of series"),
            _ => return None,
        };
        (!met).then_some(needed)
    }
}
