//! The window's model picker, further tries, and the working behind a metric.

use egui::accesskit::Role;
use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use serde_json::json;

use crate::mock::{Mock, plain};
use crate::support::{COUNTER, Desk};
use crate::user::User;

#[test]
fn a_server_is_added_chosen_used_and_removed_in_the_window() {
    let (desk, mock) = (Desk::new(), Mock::start());
    let mut user = User::start(&desk, Vec::new());
    user.button("Models");
    user.button("Add a server…");
    user.type_into("Address of an OpenAI-compatible server", &mock.url);
    user.type_into("Its name for the model", "maker/big");
    mock.answers([plain("404 No", json!({"error": "no such model"}))]);
    user.button("Test and add");
    let refusal = user.message(Role::Alert);
    assert!(refusal.contains("no such model"), "{refusal}");
    mock.replies(&[COUNTER]);
    user.button("Test and add");
    user.click(Role::RadioButton, "Use big");
    user.button("Done");
    assert!(user.has("Requests go to big on 127.0.0.1"));

    user.type_into("Request", "a counter");
    user.button("Create");
    user.button("Add");
    assert_eq!(user.value("Count"), "1");
    assert!(
        std::fs::read_to_string(desk.path("home/models.toml"))
            .unwrap()
            .contains("chosen = \"big\"")
    );

    user.press(Modifiers::COMMAND, Key::M);
    user.button("Remove big");
    user.button("Really remove big");
    user.button("Done");
    assert!(!user.has("Requests go to") && desk.run(&["model", "list"]).is_empty());
}

#[test]
fn a_try_on_a_server_shows_what_would_be_sent_before_anything_is() {
    let desk = Desk::new();
    let mock = Mock::added_to(&desk, false, &[]);
    mock.replies(&[COUNTER, &COUNTER.replace("+=", "-=")]);
    desk.run(&["new", "w.world", "--prompt", "a counter for ferries"]);
    mock.take_asked();
    let mut user = User::open(&desk);
    for answer in ["Cancel", "Send"] {
        user.button("Try another model…");
        user.button("Try again with mock");
        assert!(user.has("[user]\na counter for ferries") && mock.take_asked().is_empty());
        user.button(answer);
    }
    assert!(user.message(Role::Note).contains("try-2"));
    user.button("Add");
    assert_eq!(user.value("Count"), "-1");
}

#[test]
fn a_metric_shows_its_formula_and_inputs() {
    let desk =
        Desk::with("side = number(\"Side\", 3)\narea = side * side\nmetric(\"Paint\", area / 2)\n");
    let mut user = User::open(&desk);
    assert!(!user.has("area = side * side"));
    user.button("How Paint is worked out");
    for text in ["side, from “Side”", "area = side * side", "9", "area / 2"] {
        user.0.get_by_label(text);
    }
}
