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
    TimeInput = "time-input",
    PasswordInput = "password-input",
    ColorInput = "color-input",
    FileInput = "file-input",
    Radio = "radio",
    MultiSelect = "multi-select",
    Toggle = "toggle",
    RangeSlider = "range-slider",
    Rating = "rating",
    Button = "button",
    Heading = "heading",
    Text = "text",
    Markdown = "markdown",
    Code = "code",
    Image = "image",
    Badge = "badge",
    Alert = "alert",
    Metric = "metric",
    Progress = "progress",
    Table = "table",
    Chart = "chart",
    Canvas = "canvas",
    Shader = "shader",
    Frame = "frame",
    Timer = "timer",
    Error = "error",
    Tabs = "tabs",
    Tab = "tab",
    Columns = "columns",
    Column = "column",
    Card = "card",
    Row = "row",
    Grid = "grid",
    Sidebar = "sidebar",
    Expander = "expander",
    Form = "form",
    Dialog = "dialog",
    Page = "page",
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
                | Self::TimeInput
                | Self::PasswordInput
                | Self::ColorInput
                | Self::FileInput
                | Self::Radio
                | Self::MultiSelect
                | Self::Toggle
                | Self::RangeSlider
                | Self::Rating
        )
    }

    pub fn is_control(self) -> bool {
        self.is_input() || self == Self::Button
    }

    /// Whether the role is a picture that takes a [`crate::CanvasEvent`].
    pub fn is_scene(self) -> bool {
        matches!(self, Self::Canvas | Self::Shader | Self::Frame)
    }

    /// Whether an action can be aimed at the role.
    pub fn is_target(self) -> bool {
        self.is_control()
            || self.is_scene()
            || matches!(self, Self::Table | Self::Timer | Self::Dialog)
    }

    /// What `node` lacks to be drawn in this role, if anything.
    pub(crate) fn missing(self, node: &Node) -> Option<&'static str> {
        let finite = |value: &Value| value.as_number().filter(|number| number.is_finite());
        let is_list = |value: &Value| matches!(value, Value::List(_));
        let within = |name, range: std::ops::RangeInclusive<f64>| {
            finite(node.property(name)).is_some_and(|number| range.contains(&number))
        };
        let (met, needed) = match self {
            Self::TextInput | Self::DateInput | Self::TimeInput | Self::ColorInput => {
                (node.value.as_text().is_some(), "a text value")
            }
            Self::NumberInput | Self::Progress => (finite(&node.value).is_some(), "a number"),
            Self::Checkbox | Self::Toggle => (
                matches!(node.value, Value::Bool(_)),
                "a true or false value",
            ),
            Self::Slider => {
                let parts = [node.property("min"), &node.value, node.property("max")].map(finite);
                let ordered = parts.iter().all(Option::is_some) && parts.is_sorted();
                (ordered, "a value between its min and max")
            }
            Self::Select | Self::Radio | Self::MultiSelect => {
                (is_list(node.property("options")), "a list of options")
            }
            Self::RangeSlider => {
                let ends = [node.property("min"), node.property("max")].map(finite);
                let inner = node.value.items().iter().map(finite);
                let parts: Vec<_> = [ends[0]]
                    .into_iter()
                    .chain(inner)
                    .chain([ends[1]])
                    .collect();
                let ordered = parts.len() == 4 && parts[0].is_some() && parts.is_sorted();
                (ordered, "two values in order between its min and max")
            }
            Self::Rating => (within("max", 1.0..=10.0), "a max from 1 to 10"),
            Self::Timer => (
                within("seconds", 0.01..=86_400.0),
                "seconds from 0.01 to 86400",
            ),
            Self::Canvas => (
                is_list(&node.value) && within("width", 1.0..=1e4) && within("height", 1.0..=1e4),
                "a list of shapes, and a width and a height from 1 to 10000",
            ),
            Self::Shader | Self::Frame => (
                matches!(node.value, Value::Map(_))
                    && within("width", 1.0..=2048.0)
                    && within("height", 1.0..=2048.0),
                "a map of values, and a width and a height from 1 to 2048",
            ),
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
