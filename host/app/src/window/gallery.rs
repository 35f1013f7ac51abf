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

pub const SHELVES: &[(&str, &[Example])] = &[
    (
        "Everyday tools",
        examples! {
            "Budget": "budget.py",
            "Inventory": "inventory.py",
            "Lab log": "lab-log.py",
            "Tasks": "tasks.py",
            "Habits": "habits.py",
            "Stopwatch": "stopwatch.py",
            "Mortgage": "mortgage.py",
            "Unit converter": "unit-converter.py",
        },
    ),
    (
        "Prototypes",
        examples! {
            "Shop": "shop.py",
            "Sign-up": "sign-up.py",
        },
    ),
    (
        "Creative tools",
        examples! {
            "Sketchpad": "sketchpad.py",
            "Spirograph": "spirograph.py",
            "Palette": "palette.py",
            "Ripples": "ripples.py",
            "Coral": "coral.py",
        },
    ),
    (
        "Lessons",
        examples! {
            "Projectile motion": "projectile.py",
            "Quiz": "quiz.py",
        },
    ),
    (
        "Games",
        examples! {
            "Snake": "snake.py",
            "Minesweeper": "minesweeper.py",
        },
    ),
];

pub const SEVEN_GUIS: &[Example] = examples! {
    "Counter": "7guis/counter.py",
    "Temperature converter": "7guis/temperature.py",
    "Flight booker": "7guis/flight-booker.py",
    "Timer": "7guis/timer.py",
    "CRUD": "7guis/crud.py",
    "Circle drawer": "7guis/circle-drawer.py",
    "Cells": "7guis/cells.py",
};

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
