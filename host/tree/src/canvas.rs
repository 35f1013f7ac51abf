//! What a pointer or a key does on a canvas.

use crate::{Node, Value, typed};

#[derive(Clone, Debug, PartialEq)]
pub enum CanvasEvent {
    /// One of [`Self::POINTER`], at a point in the canvas's own units.
    Pointer(&'static str, [f64; 2]),
    /// A character, or a name such as `left` or `space`.
    Key(String),
}

impl CanvasEvent {
    pub const POINTER: [&str; 4] = ["click", "right_click", "drag", "release"];

    /// Refuses a point that is off the canvas.
    pub(crate) fn on(self, canvas: &Node) -> Result<Self, String> {
        let size =
            ["width", "height"].map(|name| canvas.property(name).as_number().unwrap_or_default());
        match self {
            Self::Pointer(_, point)
                if !point
                    .iter()
                    .zip(size)
                    .all(|(at, size)| (0.0..=size).contains(at)) =>
            {
                Err(format!("a point within {} by {}", size[0], size[1]))
            }
            event => Ok(event),
        }
    }

    /// Reads text such as `click 10 20` or `key left`.
    pub fn read(given: &Value) -> Result<Self, String> {
        let text = given.to_string().replace(',', " ");
        let number = |text| typed::number(text).ok()?.as_number();
        let event = match text.split_whitespace().collect::<Vec<_>>()[..] {
            ["key", key] => Some(Self::Key(key.to_lowercase())),
            [kind, x, y] => {
                let kind = Self::POINTER.into_iter().find(|it| *it == kind);
                kind.zip(number(x).zip(number(y)))
                    .map(|(kind, (x, y))| Self::Pointer(kind, [x, y]))
            }
            _ => None,
        };
        event.ok_or_else(|| {
            format!(
                "`key NAME`, or one of {} and then X Y",
                Self::POINTER.join(", ")
            )
        })
    }
}

impl Node {
    /// Where a shader or a frame was last touched, from 0 to 1, and 1 while it still is.
    pub fn pointer(&self) -> [f64; 3] {
        let given = |at| {
            self.property("pointer")
                .items()
                .get(at)
                .and_then(Value::as_number)
        };
        [(0, 0.5), (1, 0.5), (2, 0.0)].map(|(at, otherwise)| given(at).unwrap_or(otherwise))
    }
}

impl From<CanvasEvent> for Value {
    fn from(event: CanvasEvent) -> Self {
        match event {
            CanvasEvent::Pointer(kind, [x, y]) => format!("{kind} {x} {y}").into(),
            CanvasEvent::Key(key) => format!("key {key}").into(),
        }
    }
}
