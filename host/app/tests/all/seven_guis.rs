//! The seven tasks of the 7GUIs benchmark, used through the window.

use egui::accesskit::Role;
use egui::{Key, Modifiers, PointerButton};
use egui_kittest::kittest::Queryable;

use crate::support::Desk;
use crate::user::User;

#[test]
fn counter() {
    let desk = Desk::new();
    let mut user = User::example(&desk, "Counter");
    user.button("Count up");
    user.button("Count up");
    assert_eq!(user.value("Count"), "2");
}

#[test]
fn temperature_converter() {
    let desk = Desk::new();
    let mut user = User::example(&desk, "Temperature converter");
    user.type_into("Celsius", "100");
    assert_eq!(user.value("Fahrenheit"), "212");
    user.type_into("Fahrenheit", "-40");
    assert_eq!(user.value("Celsius"), "-40");
    user.type_into("Celsius", "warm");
    assert_eq!(
        [user.value("Celsius"), user.value("Fahrenheit")],
        ["warm", "-40"]
    );
}

#[test]
fn flight_booker() {
    let desk = Desk::new();
    let mut user = User::example(&desk, "Flight booker");
    assert!(user.is_disabled(Role::TextInput, "Return"));
    user.choose("Flight", "return flight");
    user.type_into("Start", "2099-05-02");
    assert!(user.is_disabled(Role::Button, "Book"));
    user.type_into("Return", "2099-05-09");
    user.type_into("Start", "soon");
    user.button("Book");
    assert!(user.has("Enter a date") && !user.has("You have booked"));
    user.type_into("Start", "2099-05-03");
    user.button("Book");
    assert!(user.has("You have booked a return flight from 2099-05-03 to 2099-05-09"));
}

#[test]
fn timer() {
    let desk = Desk::new();
    let mut user = User::example(&desk, "Timer");
    let seconds = |user: &User| user.value("Seconds").parse::<f64>().unwrap();
    user.slide("Duration", 0.0);
    user.button("Reset");
    assert_eq!(seconds(&user), 0.0);
    for duration in [1.0, 2.0] {
        user.press(Modifiers::NONE, Key::Tab);
        user.slide("Duration", duration);
        user.until("the gauge is full", |it| {
            it.get_by_label("Seconds").value() == Some(format!("{duration:.1}"))
        });
    }
    // The ticks go with the step that set them going, and do not start again over it.
    user.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(seconds(&user), 1.0);
    user.press(Modifiers::COMMAND, Key::Y);
    assert_eq!(seconds(&user), 2.0);
}

#[test]
fn crud() {
    let desk = Desk::new();
    let mut user = User::example(&desk, "CRUD");
    assert!(user.is_disabled(Role::Button, "Update"));
    user.click(Role::GridCell, "Tisch");
    assert_eq!(user.value("Name"), "Roman");
    user.type_into("Name", "Rita");
    user.button("Update");
    user.type_into("Surname", "Teller");
    user.button("Create");
    user.type_into("Filter prefix", "t");
    assert_eq!(
        (
            user.0
                .query_all_by_role_and_label(Role::GridCell, "Rita")
                .count(),
            user.has("Mustermann")
        ),
        (2, false)
    );
    user.button("Delete");
    assert!(
        user.0
            .query_by_role_and_label(Role::GridCell, "Tisch")
            .is_none()
            && user.is_disabled(Role::Button, "Delete")
    );
}

#[test]
fn circle_drawer() {
    let desk = Desk::new();
    let mut user = User::example(&desk, "Circle drawer");
    let mut click = |x| {
        user.stroke("Circles", PointerButton::Primary, &[(x, 0.5)]);
        user.value("Circles drawn")
    };
    assert_eq!([click(0.2), click(0.21), click(0.8)], ["1", "1", "2"]);
    user.stroke("Circles", PointerButton::Secondary, &[(0.2, 0.5)]);
    user.slide("Diameter", 120.0);
    user.slide("Diameter", 200.0);
    user.press(Modifiers::NONE, Key::Escape);
    user.stroke("Circles", PointerButton::Primary, &[(0.38, 0.5)]);
    assert_eq!(user.value("Circles drawn"), "2");
    user.button("Undo circle");
    user.button("Undo circle");
    assert_eq!(user.value("Circles drawn"), "1");
    user.button("Redo circle");
    assert_eq!(user.value("Circles drawn"), "2");
}

#[test]
fn cells() {
    let desk = Desk::new();
    let mut user = User::example(&desk, "Cells");
    let mut enter = |cell, formula| {
        user.type_into("Cell", cell);
        user.type_into("Formula", formula);
        user.value("Value")
    };
    assert_eq!(
        [
            enter("F8", "20"),
            enter("F9", "=F8*(1+2)"),
            enter("G9", "=sum(F8:F9)"),
            enter("F8", "111")
        ],
        ["20", "60", "80", "111"]
    );
    user.type_into("Cell", "G9");
    assert_eq!(user.value("Value"), "444");
    user.type_into("Formula", "=G9");
    assert!(user.value("Value").starts_with('#'));
}
