//! Controls and tables in the window, by pointer, keyboard and input method.

use egui::accesskit::Role;
use egui::{Event, ImeEvent, Key, Modifiers};
use egui_kittest::kittest::{NodeT, Queryable};
use serde_json::json;

use crate::support::Desk;
use crate::user::User;

fn keys(user: &mut User, keys: &[Key]) {
    keys.iter()
        .for_each(|key| user.press(Modifiers::NONE, *key));
}

#[test]
fn tab_reaches_each_kind_of_control_in_order_and_keys_work_it() {
    let desk = Desk::with(
        "text('First')\nvalues = [toggle('T'), radio('R', ['a', 'b']), multiselect('M', ['x']), range_slider('Range', 0, 9), rating('Stars', 0, 2)]\n\
         with expander('More'):\n    values.append(checkbox('Inner'))\nmetric('All', repr(values))",
    );
    let mut user = User::open(&desk);
    user.click(Role::TextInput, "First");
    use Key::{ArrowLeft, ArrowRight, Enter, Space, Tab};
    keys(
        &mut user,
        &[
            Tab, Space, Tab, Tab, Space, Tab, Space, Tab, ArrowRight, Tab, ArrowLeft, Tab, Tab,
            Space, Tab, Enter, Tab, Space,
        ],
    );
    assert_eq!(user.value("All"), "[True, 'b', ['x'], (1, 8), 2, True]");
}

#[test]
fn a_table_is_corrected_sorted_and_searched() {
    let desk = Desk::with(
        "rows = state([{'name': f'part {n}', 'count': n} for n in range(30)])\ntable(rows)",
    );
    let mut user = User::open(&desk);
    user.click(Role::GridCell, "part 1");
    keys(&mut user, &[Key::ArrowRight, Key::Enter]);
    user.0.event(Event::Text("many".to_owned()));
    keys(&mut user, &[Key::Enter]);
    assert!(user.has("Enter a number") && desk.rows()[1]["count"] == 1);
    user.press(Modifiers::COMMAND, Key::A);
    user.0.event(Event::Text("99".to_owned()));
    keys(&mut user, &[Key::Enter, Key::End, Key::Delete]);
    assert_eq!(
        (
            &desk.rows()[1]["count"],
            desk.rows().as_array().unwrap().len()
        ),
        (&json!(99), 29)
    );
    assert!(user.has("part 28") && !user.has("part 3"));

    user.click(Role::ColumnHeader, "Sort by Count");
    user.click(Role::ColumnHeader, "Sort by Count");
    user.type_into("Search rows", "part 1");
    let cells: Vec<_> = user
        .0
        .query_all_by_role(Role::GridCell)
        .take(3)
        .filter_map(|it| it.accesskit_node().label())
        .collect();
    assert!(
        cells == ["part 1", "99", "part 21"] && user.has("12 of 29 rows"),
        "{cells:?}"
    );
}

#[test]
fn typing_replaces_a_cell_and_is_kept_when_the_window_closes() {
    let desk = Desk::with("rows = state([{'n': 3}])\ntable(rows)");
    let mut user = User::open(&desk);
    user.click(Role::GridCell, "3");
    keys(&mut user, &[Key::Enter]);
    user.0.event(Event::Text("7".to_owned()));
    user.settle();
    drop(user);
    assert_eq!(desk.rows(), json!([{"n": 7}]));
}

#[test]
fn the_calendar_opens_on_the_last_day_there_is() {
    let desk = Desk::with("date('Until', '9999-12-31')");
    let mut user = User::open(&desk);
    user.button("Calendar for Until");
    assert_eq!(user.value("Until"), "9999-12-31");
}

#[test]
fn only_the_rows_in_view_of_a_long_table_are_laid_out() {
    let desk = Desk::with("rows = state([])\ntable(rows)");
    desk.write(
        "rows.csv",
        format!(
            "name,n\n{}",
            (0..100_000)
                .map(|n| format!("row {n},{n}\n"))
                .collect::<String>()
        ),
    );
    desk.run(&["import", "w.world", "rows.csv", "--as", "rows"]);
    let mut user = User::open(&desk);
    user.click(Role::GridCell, "row 0");
    keys(&mut user, &[Key::End]);
    assert!(user.has("row 99999") && user.0.query_all_by_role(Role::GridCell).count() <= 30);
}

#[test]
fn a_form_is_not_submitted_with_the_last_value_that_a_field_could_read() {
    let desk = Desk::with(
        "rows = state([])\nwith form():\n    n = number('N')\n    if button('Add'):\n        rows.append(n)",
    );
    let mut user = User::open(&desk);
    user.type_into("N", "12,50");
    user.button("Add");
    assert!(user.has("no commas") && desk.rows() == json!([]));
    user.type_into("N", "12.50");
    user.button("Add");
    assert_eq!(
        (desk.rows(), user.value("N")),
        (json!([12.5]), "0".to_owned())
    );
}

#[test]
fn an_input_method_composes_text() {
    let desk = Desk::with("text('Note')");
    let mut user = User::open(&desk);
    user.click(Role::TextInput, "Note");
    user.0.event(Event::Ime(ImeEvent::Preedit {
        text: "e'".to_owned(),
        active_range_chars: None,
    }));
    user.settle();
    user.0.event(Event::Ime(ImeEvent::Commit("é".to_owned())));
    user.settle();
    assert_eq!(desk.value("w.world", "Note"), "é");
}

#[test]
fn a_dialog_leaves_the_windows_own_controls_usable() {
    let desk = Desk::with(
        "if button('Open'):\n    go('Hello')\nwith dialog('Hello'):\n    show('inside')",
    );
    let mut user = User::open(&desk);
    user.button("Open");
    assert!(user.has("inside") && user.is_disabled(Role::Button, "Open"));
    user.button("Undo");
    assert!(!user.has("inside"));
}

#[test]
fn a_dropped_file_goes_to_the_input_that_takes_it_and_a_bad_picture_says_so() {
    let desk = Desk::with("image(file('Photo', ['png', 'svg']), 'The photo')");
    let mut user = User::open(&desk);
    user.drop_file(desk.write("a.png", "not a picture"));
    user.until("the picture is refused", |it| {
        it.query_by_label_contains("cannot be shown").is_some()
    });
    user.drop_file(desk.write(
        "b.svg",
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>"#,
    ));
    user.until("the picture shows", |it| {
        it.query_by_role_and_label(Role::Image, "The photo")
            .is_some()
    });
}
