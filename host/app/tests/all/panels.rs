//! The window around a world: history, editor, inspector, design, tabs, the palette and importing.

use egui::accesskit::Role;
use egui::{Event, Key, Modifiers};
use egui_kittest::kittest::{NodeT, Queryable};
use serde_json::json;

use crate::support::{COUNTER, Desk};
use crate::user::User;

const LIST: &str = "rows = state([{'item': 'Tea', 'amount': 2}, {'item': 'Jam', 'amount': 3}])\ntable(rows)\nmetric('Total', total(rows, 'amount'))";

fn events(desk: &Desk) -> usize {
    desk.run(&["history", "w.world"]).lines().count()
}

#[test]
fn scrubbing_only_looks_and_a_fork_or_a_checkpoint_can_be_made_anywhere() {
    let desk = Desk::with(COUNTER);
    let mut user = User::open(&desk);
    (0..3).for_each(|_| user.button("Add"));
    user.slide("Scrub", 3.0);
    user.button("Add");
    assert_eq!((user.value("Count"), events(&desk)), ("2".to_owned(), 4));
    user.button("Step 2: Press Add");
    user.button("Checkpoint here");
    user.0.event(Event::Text("one".to_owned()));
    user.press(Modifiers::NONE, Key::Enter);
    user.button("Fork here");
    user.press(Modifiers::NONE, Key::Enter);
    user.type_into("Step", "5");
    user.button("Add");
    assert_eq!([user.value("Branch"), user.value("Count")], ["fork-1", "6"]);
    let details = |step| {
        user.0
            .get_by_label(step)
            .accesskit_node()
            .description()
            .unwrap()
    };
    assert!(
        details("Step 2: Press Add").ends_with("· one")
            && details("Step 4: Press Add").ends_with("· main")
    );
    user.choose("Branch", "main");
    assert_eq!(user.value("Count"), "3");
}

#[test]
fn a_deleted_row_is_found_compared_and_brought_back() {
    let desk = Desk::with(LIST);
    let mut user = User::open(&desk);
    user.button("Delete row Tea");
    user.button("Delete row Jam");
    user.type_into("Search the history", "new tea");
    assert!(!user.has("Step 3"));
    user.button("Step 1: New world");
    user.button("Compare");
    user.button("Bring back row Jam");
    user.button("Back to now");
    assert_eq!(user.value("Total"), "3");
}

#[test]
fn the_editor_applies_what_runs_and_shows_where_the_rest_fails() {
    let desk = Desk::with(COUNTER);
    let mut user = User::open(&desk);
    user.button("Add");
    user.button("Program");
    user.click(Role::MultilineTextInput, "Source");
    user.press(Modifiers::COMMAND, Key::End);
    for typed in ["if count:", "\n", "metric('Twice', cont"] {
        match typed {
            "\n" => user.0.key_press(Key::Enter),
            text => user.0.event(Event::Text(text.to_owned())),
        }
    }
    user.0.event(Event::Text(")".to_owned()));
    user.settle();
    assert_eq!(
        user.message(Role::Alert),
        "line 8: NameError: name 'cont' is not defined"
    );
    assert_eq!(desk.run(&["source", "w.world"]), COUNTER);
    (0..3).for_each(|_| user.0.key_press(Key::Backspace));
    user.0.event(Event::Text("unt * 2)".to_owned()));
    user.settle();
    assert_eq!(user.value("Twice"), "2");
    user.button("Undo");
    assert_eq!(user.value("Source"), COUNTER);
}

#[test]
fn the_inspector_shows_and_recovers_what_the_program_no_longer_names() {
    let desk = Desk::with(LIST);
    desk.run(&["act", "w.world", "--set", "rows=edit 1 amount=7"]);
    desk.write(
        "w.py",
        "costs = state([])\nmetric('Total', total(costs, 'amount'))",
    );
    desk.run(&["edit", "w.world", "--program", "w.py"]);
    let mut user = User::open(&desk);
    user.button("Inspector");
    assert!(user.has("rows: 2 rows") && user.has("Tea · 7"));
    user.button("Put rows into…");
    user.button("costs");
    assert_eq!(user.value("Total"), "10");
    user.button("Tree");
    user.button("Node metric:Total");
    assert!(user.0.query_all_by_value("metric:Total").next().is_some());
}

#[test]
fn the_style_is_set_in_words_or_in_the_panel_and_is_undone() {
    let desk = Desk::with(COUNTER);
    let style = || {
        desk.run(&["show", "w.world", "--json"])
            .parse::<serde_json::Value>()
            .unwrap()["style"]
            .clone()
    };
    let mut user = User::open(&desk);
    user.type_into("Request", "accent teal, phone size");
    user.button("Restyle");
    user.button("Design");
    user.type_into("Background", "#102030");
    assert_eq!(
        style(),
        json!({"accent": "#008080", "size": "phone", "background": "#102030"})
    );
    user.button("Undo");
    assert_eq!(style(), json!({"accent": "#008080", "size": "phone"}));
    assert!(!desk.path("home/models").exists());
}

#[test]
fn selecting_a_control_does_not_press_it_and_goes_into_the_request() {
    let desk = Desk::with(COUNTER).with_model();
    let mut user = User::open(&desk);
    user.press(Modifiers::COMMAND, Key::E);
    user.button("Choose Add");
    assert!(user.has("About the button “Add”") && user.value("Count") == "0");
    user.0.event(Event::Text("call it More".to_owned()));
    user.press(Modifiers::NONE, Key::Enter);
    assert!(
        desk.run(&["history", "w.world"])
            .contains("For the button \"Add\": call it More")
    );
}

#[test]
fn worlds_are_open_side_by_side_and_the_palette_runs_commands() {
    let desk = Desk::with(COUNTER);
    let mut user = User::open(&desk);
    user.button("Add");
    user.command("example counter");
    assert_eq!(user.value("Count"), "0");
    user.click(Role::Tab, "w");
    assert_eq!(user.value("Count"), "1");
    user.command("theme dark");
    user.press(Modifiers::COMMAND, Key::Plus);
    drop(user);
    let user = User::start(&desk, Vec::new());
    assert!(user.has("Open w") && user.has("Open counter"));
    assert_eq!(
        (user.0.ctx.theme(), user.0.ctx.zoom_factor()),
        (egui::Theme::Dark, 1.1)
    );
}

#[test]
fn a_dropped_table_is_asked_about_previewed_and_imported() {
    let desk = Desk::with(LIST);
    let mut user = User::open(&desk);
    user.drop_file(desk.write(
        "more.csv",
        "Item;Amount;Day\r\nTea;2;01/02/2027\r\nOats;1,5;03/04/2027\r\n",
    ));
    assert!(user.has("whether the day or the month comes first"));
    user.button("Day first");
    assert!(user.has("Already in the list (1 row)") && user.has("New columns: Day"));
    user.button("Append new rows");
    assert_eq!(
        (user.value("Total"), &desk.rows()[2]["Day"]),
        ("6.5".to_owned(), &json!("2027-04-03"))
    );
}

#[test]
fn a_table_dropped_on_the_start_screen_opens_without_a_model() {
    let desk = Desk::new();
    let mut user = User::start(&desk, Vec::new());
    user.drop_file(desk.write("parts list.csv", "code,name\n007,Bolt\n"));
    user.button("Open as a table");
    user.0.get_by_role_and_label(Role::GridCell, "007");
    assert!(desk.path("home/worlds/parts-list.world").exists());
}
