//! The example worlds that are built into the binary.

pub struct Example {
    pub name: &'static str,
    pub program: &'static str,
}

macro_rules! examples {
    ($($name:literal: $file:literal,)*) => {
        &[$(Example { name: $name, program: include_str!(concat!("../../../../examples/", $file)) },)*]
    };
}

pub const SHELVES: &[(&str, &[Example])] = &[(
    "Everyday tools",
    examples! {
        "Budget": "budget.py",
        "Tasks": "tasks.py",
        "Mortgage": "mortgage.py",
        "Habits": "habits.py",
        "Unit converter": "unit-converter.py",
        "Quiz": "quiz.py",
    },
)];

pub const SEVEN_GUIS: &[Example] = examples! {};

pub fn all() -> impl Iterator<Item = &'static Example> {
    SHELVES
        .iter()
        .flat_map(|(_, examples)| *examples)
        .chain(SEVEN_GUIS)
}

impl Example {
    /// The comment with which the program opens.
    pub fn description(&self) -> &'static str {
        self.program
            .lines()
            .next()
            .unwrap_or_default()
            .trim_start_matches("# ")
    }
}
