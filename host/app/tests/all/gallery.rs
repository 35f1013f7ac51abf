//! The example worlds, used through the window.

use egui::accesskit::Role;
use egui::{Key, Modifiers, PointerButton};
use egui_kittest::kittest::{NodeT, Queryable};

use crate::support::Desk;
use crate::user::User;

#[test]
fn every_example_is_in_the_gallery_and_all_that_takes_the_keyboard_has_a_name() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples");
    let files = ["", "/7guis"]
        .iter()
        .flat_map(|part| std::fs::read_dir(format!("{folder}{part}")).unwrap());
    let desk = Desk::new();
    let mut user = User::start(&desk, Vec::new());
    let labels = user
        .0
        .query_all_by_role(Role::Button)
        .filter_map(|it| it.accesskit_node().label());
    let examples: Vec<_> = labels
        .filter_map(|it| Some(it.strip_prefix("Open ")?.to_owned()))
        .filter(|it| it != "a file…")
        .collect();
    assert_eq!(
        examples.len(),
        files
            .filter(|it| it.as_ref().unwrap().path().is_file())
            .count()
    );
    for (example, panel) in examples.iter().zip(
        [Key::Num2, Key::Num3, Key::Num4, Key::Num1]
            .into_iter()
            .cycle(),
    ) {
        user.button(&format!("Open {example}"));
        user.press(Modifiers::COMMAND, panel);
        let is_unnamed = |node: &egui_kittest::kittest::AccessKitNode| {
            node.data().supports_action(egui::accesskit::Action::Focus)
                && (node.label().unwrap_or_default().is_empty() || node.role() == Role::Unknown)
        };
        let unnamed: Vec<_> = user
            .0
            .query_all_by(is_unnamed)
            .map(|it| format!("{:?} at {:?}", it.accesskit_node().role(), it.rect()))
            .collect();
        assert!(
            unnamed.is_empty() && user.0.query_by_role(Role::Alert).is_none(),
            "{example}: {unnamed:?}"
        );
        user.press(Modifiers::COMMAND, Key::W);
    }
}

#[test]
fn budget() {
    let desk = Desk::new();
    let mut user = User::example(&desk, "Budget");
    user.type_into("Amount ($)", "4.5");
    user.type_into("Item", "Tea");
    user.press(Modifiers::NONE, Key::Enter);
    assert_eq!(
        [user.value("Spent in all"), user.value("Item")],
        ["$4,602.70", ""]
    );
    user.button("Delete row Tyres");
    assert_eq!(user.value("Spent in all"), "$4,292.70");
}

#[test]
fn shop() {
    let desk = Desk::new();
    let mut user = User::example(&desk, "Shop");
    user.button("View Noodle bowl");
    user.type_into("Quantity", "2");
    for button in ["Add to cart", "Check out", "Place order"] {
        user.button(button);
    }
    assert!(user.has("Name is required") && user.has("Address is required"));
    user.type_into("Name", "The workshop");
    user.click(Role::MultilineTextInput, "Address");
    user.0.event(egui::Event::Text("Kiln Lane 1".to_owned()));
    user.button("Place order");
    assert_eq!(user.value("Paid"), "$54.00");
}

#[test]
fn sign_up() {
    let desk = Desk::new();
    let mut user = User::example(&desk, "Sign-up");
    user.type_into("Username", "potter");
    user.click(Role::PasswordInput, "Password");
    user.0.event(egui::Event::Text("Clay-pots-42".to_owned()));
    user.settle();
    assert!(!format!("{:?}", user.0).contains("Clay-pots"));
    for button in ["Continue", "Next", "Finish"] {
        user.button(button);
    }
    assert!(user.has("Welcome, potter"));
}

#[test]
fn sketchpad() {
    let desk = Desk::new();
    let mut user = User::example(&desk, "Sketchpad");
    user.stroke(
        "Paper",
        PointerButton::Primary,
        &[(0.1, 0.1), (0.2, 0.3), (0.4, 0.2), (0.5, 0.6)],
    );
    assert!(user.has("Strokes: 4"));
    user.press(Modifiers::COMMAND, Key::Z);
    assert!(user.has("Strokes: 3"));
}

#[test]
fn palette() {
    let desk = Desk::new();
    let mut user = User::example(&desk, "Palette");
    user.type_into("Base colour", "red");
    user.choose("Harmony", "Triadic");
    assert!(user.has("#00ff00") && user.has("White 8.59"));
}

#[test]
fn projectile() {
    let desk = Desk::new();
    let mut user = User::example(&desk, "Projectile motion");
    user.slide("Angle (degrees)", 45.0);
    assert_eq!(user.value("Range"), "63.7 m");
    user.click(Role::RadioButton, "60°");
    assert!(user.has("Right."));
}

#[test]
fn snake() {
    let desk = Desk::new();
    let mut user = User::example(&desk, "Snake");
    user.press(Modifiers::NONE, Key::ArrowRight);
    user.until("the snake has hit the wall", |it| {
        it.get_by_label("Board")
            .accesskit_node()
            .description()
            .unwrap()
            .contains("Game over")
    });
    assert_ne!(user.value("Best"), "0");
}

#[test]
fn minesweeper() {
    let desk = Desk::new();
    let mut user = User::example(&desk, "Minesweeper");
    user.stroke("Field", PointerButton::Secondary, &[(0.02, 0.02)]);
    assert_eq!(user.value("Mines left"), "15");
    // Without a pointer: the arrows move one of the canvas's own, and Space clicks.
    user.press(Modifiers::NONE, Key::ArrowRight);
    user.press(Modifiers::NONE, Key::Space);
    assert!(!user.value("Cleared").starts_with('0'));
}
