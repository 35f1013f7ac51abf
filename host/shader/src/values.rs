//! The values of a shader, as variables and as the numbers of one uniform.

use std::fmt::Write;

use diorama_tree::{Node, Value};

/// The vectors of the uniform. A number, a vector and each item of an array take one.
pub const SLOTS: usize = 256;

#[derive(Default)]
pub struct Values {
    /// The same for any values of the same names and shapes.
    pub declarations: String,
    pub(crate) assignments: String,
    pub numbers: Vec<[f32; 4]>,
}

impl Values {
    pub fn of(node: &Node) -> Result<Self, String> {
        let mut values = Self::default();
        let size = ["width", "height"].map(|it| node.property(it).clone());
        let own = [
            ("resolution", size.to_vec().into()),
            ("pointer", node.pointer().map(Value::Float).to_vec().into()),
        ];
        for (name, value) in &own {
            if node.value.get(name).is_none() {
                values.add(name, value)?;
            }
        }
        for (name, value) in node.value.entries() {
            values.add(&name.to_string(), value)?;
        }
        match values.numbers.len() {
            ..=SLOTS => Ok(values),
            count => Err(format!(
                "a shader takes {SLOTS} numbers or vectors, and this has {count}"
            )),
        }
    }

    fn add(&mut self, name: &str, value: &Value) -> Result<(), String> {
        if !name.starts_with(char::is_alphabetic)
            || !name.chars().all(|it| it == '_' || it.is_alphanumeric())
        {
            return Err(format!("`{name}` cannot name a value of a shader"));
        }
        let (kind, read) = match vector(value) {
            Some(numbers) => self.slot(&numbers),
            None => {
                let items: Option<Vec<_>> = value.items().iter().map(vector).collect();
                let items = items
                    .filter(|all| !all.is_empty() && all.iter().all(|it| it.len() == all[0].len()));
                let items = items.ok_or_else(|| {
                    format!("the shader's value `{name}` must be a number, a colour, 2 to 4 numbers, or a list of one of those")
                })?;
                let (kinds, reads): (Vec<_>, Vec<_>) = items.iter().map(|it| self.slot(it)).unzip();
                (
                    format!("array<{}, {}>", kinds[0], kinds.len()),
                    format!("array({})", reads.join(", ")),
                )
            }
        };
        let _ = writeln!(self.declarations, "var<private> {name}: {kind};");
        let _ = writeln!(self.assignments, "{name} = {read};");
        Ok(())
    }

    /// Stores numbers, and returns their type and the expression that reads them.
    fn slot(&mut self, numbers: &[f32]) -> (String, String) {
        let read = format!(
            "diorama_values[{}].{}",
            self.numbers.len(),
            &"xyzw"[..numbers.len()]
        );
        self.numbers.push(std::array::from_fn(|at| {
            numbers.get(at).copied().unwrap_or_default()
        }));
        (
            ["f32", "vec2f", "vec3f", "vec4f"][numbers.len() - 1].to_owned(),
            read,
        )
    }
}

fn vector(value: &Value) -> Option<Vec<f32>> {
    let items = if (2..=4).contains(&value.items().len()) {
        value.items()
    } else {
        std::slice::from_ref(value)
    };
    items
        .iter()
        .map(|it| Some(it.as_number()? as f32))
        .collect()
}
