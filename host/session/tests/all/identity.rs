//! Which control is which, as programs and rows change.

use diorama_session::Input;
use diorama_tree::{Role, Slot};
use serde_json::json;

use crate::support::world;

#[test]
fn a_value_outlasts_edits_and_hiding() {
    let world = world("if checkbox('More', True):\n    number('Size', 1)");
    let id = world.id(Role::NumberInput, 0);
    world.set("Size", "7");
    world.set("More", "false");
    world
        .edit("title('New')\nnumber('Other', 2)\nwith card('Box'):\n    number('Size', 3)")
        .unwrap();
    assert_eq!(world.values(Role::NumberInput), json!([2, 7]));
    assert_eq!(world.id(Role::NumberInput, 1), id);
}

#[test]
fn a_control_stays_with_its_row_among_rows_that_look_alike() {
    for (rows, each, delete) in [
        (
            "'milk', 'milk', 'milk'",
            "for row in rows:",
            "rows.remove(row)",
        ),
        (
            "{'a': 1}, {'a': 1}, {'a': 1}",
            "for i, row in enumerate(rows):",
            "del rows[i]",
        ),
        (
            "{'a': 1}, {'a': 1}, {'a': 1}",
            "for row in rows:",
            "rows = [it for it in rows if it is not row]",
        ),
        (
            "('a', 1), ('a', 2), ('a', 3)",
            "for i, (name, n) in enumerate(rows):",
            "rows.pop(i)",
        ),
        (
            "'aa', 'aa', 'aa'",
            "count = len(rows)\nfor i in range(count):\n    rows[i]",
            "rows.pop(i)",
        ),
        (
            "'a', 'b', 'c'",
            "i = 0\nwhile i < len(rows):\n    row = rows[i]\n    i += 1",
            "rows.remove(row)",
        ),
        ("5, 5, 5", "for i in range(len(rows)):", "rows.pop(i)"),
    ] {
        let world = world(&format!(
            "rows = state([{rows}])\n{each}\n    number('Mark')\n    if button('Delete'):\n        {delete}"
        ));
        for position in 0..3 {
            world.set(
                &world.id(Role::NumberInput, position),
                &(position + 1).to_string(),
            );
        }
        let second = world.id(Role::Button, 1);
        world.click(&second);
        assert_eq!(
            world.values(Role::NumberInput),
            json!([1, 3]),
            "{each} {delete}"
        );
        assert!(
            world
                .act(Input::click(&second))
                .unwrap_err()
                .to_string()
                .contains("no control")
        );
        assert!(
            world
                .act(Input::click("Delete"))
                .unwrap_err()
                .to_string()
                .contains("several controls")
        );
    }
}

#[test]
fn a_control_follows_its_row_through_sorting_helpers_and_comprehensions() {
    let world = world(
        "rows = state([{'n': 2}, {'n': 1}])\ndef mark():\n    return number('Mark')\n\
         if button('Sort'):\n    rows.sort(key=lambda row: row['n'])\nfor row in rows:\n    mark()\n\
         ticks = [checkbox('Tick') for row in rows]",
    );
    world.set(&world.id(Role::NumberInput, 0), "8");
    world.set(&world.id(Role::Checkbox, 0), "true");
    world.click("Sort");
    assert_eq!(world.values(Role::NumberInput), json!([0, 8]));
    assert_eq!(world.values(Role::Checkbox), json!([false, true]));
}

#[test]
fn a_new_row_inherits_nothing_from_a_deleted_one() {
    let world = world(
        "rows = state([])\nif button('Add'):\n    rows.append('same')\nif button('Clear'):\n    rows = []\nfor row in rows:\n    checkbox(row)",
    );
    world.click("Add");
    world.set("same", "true");
    world.click("Clear");
    world.click("Add");
    assert_eq!(world.values(Role::Checkbox), json!([false]));
    let reopened = world.open();
    let slots: Vec<_> = reopened.state().0.values().collect();
    assert!(
        matches!(slots[..], [Slot::Many(rows)] if rows.items[0].id.0 == 2),
        "{slots:?}"
    );
}

#[test]
fn an_input_given_from_state_follows_it() {
    let world = world(
        "rows = state([{'done': False}])\nname = state('')\nname = text('Name', name)\n\
         for row in rows:\n    row['done'] = checkbox('Done', row['done'])\n\
         if button('Reset'):\n    name = ''\n    rows[0]['done'] = False\nshow(name, rows[0]['done'])",
    );
    for _ in 0..2 {
        world.set("Done", "true");
        world.set("Name", "x");
        assert_eq!(world.texts(), json!(["x true"]));
        world.click("Reset");
        assert_eq!(
            (world.values(Role::Checkbox), world.values(Role::TextInput)),
            (json!([false]), json!([""]))
        );
    }
}

#[test]
fn a_stored_value_is_fitted_to_a_changed_control() {
    let world = world("slider('S', 0, 100, 1)\nselect('C', ['a', 'b'])");
    world.set("S", "80");
    world.set("C", "b");
    world
        .edit("show(slider('S', 0, 10, 1), select('C', ['x', 'y']), select('None', []))")
        .unwrap();
    assert_eq!(world.texts(), json!(["10 x "]));
}

#[test]
fn ids_are_distinct_and_free_of_equals_signs() {
    let world = world(
        "for label in ['+', '-', 'a=b', 'a%3Db']:\n    button(label)\ntext('T')\ntext('T')\ntext('T#2')",
    );
    assert_eq!(
        world
            .tree()
            .controls()
            .filter(|node| !node.id.0.contains('='))
            .count(),
        7
    );
    world.click("a=b");
}

#[test]
fn a_rebuilt_row_is_known_by_its_name() {
    let program = |rows: &str| {
        format!(
            "rows = state([{{'name': name, 'n': 0}} for name in '{rows}'])\nfor row in rows:\n    text('Note')\n\
             if button('Turn'):\n    rows = [{{**row, 'n': 1}} for row in reversed(rows)]\n\
             if button('Others'):\n    rows = [{{'name': name}} for name in 'xyz']"
        )
    };
    let world = world(&program("ab"));
    world.set(&world.id(Role::TextInput, 0), "on a");
    world.edit(&program("cba")).unwrap();
    assert_eq!(world.values(Role::TextInput), json!(["", "", "on a"]));
    world.click("Turn");
    assert_eq!(world.values(Role::TextInput), json!(["on a", "", ""]));
    world.click("Others");
    assert_eq!(world.values(Role::TextInput), json!(["", "", ""]));
}
