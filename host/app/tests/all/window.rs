//! Typing, undo, saving and requests in the window.

use egui::accesskit::Role;
use egui::{Key, Modifiers, vec2};
use egui_kittest::kittest::Queryable;

use crate::support::{COUNTER, Desk};
use crate::user::User;

#[test]
fn a_world_computes_is_undone_by_key_and_survives_closing() {
    let desk = Desk::with(COUNTER);
    let mut user = User::open(&desk);
    user.type_into("Step", "2.50");
    assert_eq!(user.value("Step"), "2.50");
    user.click(Role::Button, "Add");
    user.click(Role::Button, "Add");
    assert_eq!(user.value("Count"), "5");
    user.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(user.value("Count"), "2.5");
    user.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);
    drop(user);
    assert_eq!(User::open(&desk).value("Count"), "5");
}

#[test]
fn a_run_of_typing_is_one_undo_step_even_across_saves() {
    let desk = Desk::with("text('Note', 'old')");
    let mut user = User::open(&desk);
    user.type_into("Note", "new");
    user.0.get_by_label("Note").type_text(" text");
    user.settle();
    assert_eq!(desk.value("w.world", "Note"), "new text");
    user.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(user.value("Note"), "old");
}

#[test]
fn typing_that_is_not_yet_saved_is_saved_on_closing() {
    let desk = Desk::with("text('Note')");
    let mut user = User::open(&desk);
    user.click(Role::TextInput, "Note");
    user.0.get_by_label("Note").type_text("last words");
    user.0.step();
    drop(user);
    assert_eq!(desk.value("w.world", "Note"), "last words");
}

#[test]
fn each_drag_of_a_slider_is_one_undo_step() {
    let desk = Desk::with("slider('Size', 0, 100, 0)");
    let mut user = User::open(&desk);
    let rail = user.0.get_by_role_and_label(Role::Slider, "Size").rect();
    let mut drag = |from: f32, to: f32| {
        let at = |share: f32| rail.left_center() + vec2(rail.width() * share, 0.0);
        user.0.drag_at(at(from));
        for step in 1..=10 {
            user.0.hover_at(at(from + (to - from) * step as f32 / 10.0));
            user.0.step();
        }
        user.0.drop_at(at(to));
        user.settle();
        desk.value("w.world", "Size")
    };
    assert_eq!([drag(0.1, 0.5), drag(0.5, 1.0)], [50, 100]);
    for expected in [50, 0] {
        user.click(Role::Button, "Undo");
        assert_eq!(desk.value("w.world", "Size"), expected);
    }
}

#[test]
fn half_typed_text_is_explained_and_not_stored() {
    let desk = Desk::with("date('Day', '2027-01-02')");
    let mut user = User::open(&desk);
    user.type_into("Day", "2027-13");
    user.0.get_by_label("Enter a date as YYYY-MM-DD");
    assert_eq!(desk.value("w.world", "Day"), "2027-01-02");
    user.type_into("Day", "2028-02-29");
    assert_eq!(desk.value("w.world", "Day"), "2028-02-29");
}

#[test]
fn tabs_menus_and_checkboxes_work() {
    let desk = Desk::with(
        "a, b = tabs(['One', 'Two'])\nwith b:\n    metric('Order', f\"{select('Size', ['S', 'L'])} {checkbox('Hot')}\")",
    );
    let mut user = User::open(&desk);
    assert!(user.0.query_by_label("Order").is_none());
    user.click(Role::Tab, "Two");
    user.click(Role::CheckBox, "Hot");
    user.choose("Size", "L");
    assert_eq!(user.value("Order"), "L True");
}

#[test]
fn the_window_draws_while_a_guest_spins_and_lives_on() {
    let desk = Desk::with(&format!(
        "{COUNTER}if button('Spin'):\n    count = 99\n    while True: pass"
    ));
    let mut user = User::open(&desk);
    user.0.get_by_label("Spin").click();
    user.0.run_steps(5);
    assert!(!user.0.state().as_ref().unwrap().is_settled());
    user.settle();
    assert!(user.message(Role::Alert).contains("never ends"));
    user.click(Role::Button, "Add");
    assert_eq!(user.value("Count"), "1");
    assert!(user.0.query_by_role(Role::Alert).is_none());
}

#[test]
fn an_example_opens_without_a_model_and_is_found_again() {
    let desk = Desk::new();
    let mut user = User::start(&desk, Vec::new());
    user.click(Role::Button, "Open Tasks");
    user.click(Role::CheckBox, "Repot the fern");
    assert!(desk.path("home/worlds/tasks.world").exists() && !desk.path("home/models").exists());
    user.press(Modifiers::COMMAND, Key::W);
    user.click(Role::Button, "Open tasks");
    assert_eq!(user.value("Done"), "3");
}

#[test]
fn a_request_shows_controls_as_they_are_written_and_can_be_cancelled() {
    let desk = Desk::new().with_model();
    let mut user = User::start(&desk, Vec::new());
    user.click(Role::Button, "Create");
    assert!(user.message(Role::Alert).contains("request is empty"));

    let words = "volume of a box from its length, width and height";
    user.type_into("Request", words);
    user.0.key_press(Key::Enter);
    user.until("a control is previewed", |harness| {
        harness.query_by_label("Cancel").is_some()
            && harness.query_all_by_role(Role::TextInput).count() > 0
    });
    user.press(Modifiers::NONE, Key::Escape);
    assert_eq!(
        (user.value("Request").as_str(), desk.home().worlds().len()),
        (words, 0)
    );

    user.click(Role::Button, "Create");
    user.0.get_by_label("Edit");
    assert_eq!(desk.home().worlds().len(), 1);
}
