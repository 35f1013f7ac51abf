//! Steps, gestures, edits and several writers.

use diorama_session::{Error, Gesture, Input, Move};
use diorama_tree::Role;
use serde_json::json;

use crate::support::{wait, world};

const LIST: &str =
    "rows = state([])\nname = text('Name')\nif button('Add'):\n    rows.append(name)\nshow(rows)";

#[test]
fn a_gesture_is_merged_until_saved_and_is_one_undo_step_after() {
    let tested = world(LIST);
    let mut world = tested.open();
    let typed = |text, gesture| Input {
        gesture: Some(Gesture::Replacing(gesture)),
        ..Input::set("text-input:Name", text)
    };
    wait(async {
        world.act(typed("first", 1)).await?;
        world.stage(typed("a", 2)).await?;
        world.act(typed("ab", 2)).await?;
        world.act(typed("abc", 2)).await
    })
    .unwrap();
    assert_eq!(world.log().events().unwrap().len(), 4);
    tested.go(Move::Undo);
    assert_eq!(tested.values(Role::TextInput), json!(["first"]));
    tested.go(Move::Redo);
    assert_eq!(tested.values(Role::TextInput), json!(["abc"]));
}

#[test]
fn an_action_runs_again_when_another_writer_came_first() {
    let tested = world(LIST);
    let mut late = tested.open();
    wait(late.stage(Input::click("Add"))).unwrap();
    tested.set("Name", "other");
    tested.click("Add");
    wait(late.save()).unwrap();
    assert_eq!(tested.texts(), json!(["other, other"]));

    wait(late.stage(Input::click("Add"))).unwrap();
    tested.edit("show('no button')").unwrap();
    assert!(matches!(wait(late.save()), Err(Error::Refused(_))));
    assert!(!late.has_unsaved());
}

#[test]
fn an_edit_keeps_the_data_is_checked_on_it_and_can_be_undone() {
    let world = world(LIST);
    world.set("Name", "ash");
    world.click("Add");
    let message = world
        .edit("rows = state([])\nshow([row['name'] for row in rows])")
        .unwrap_err()
        .to_string();
    assert!(message.contains("line 2"), "{message}");
    assert_eq!(world.open().program(), LIST);

    world.edit("show('without the list')").unwrap();
    world.edit("rows = state([])\nshow(len(rows))").unwrap();
    assert_eq!(world.texts(), json!(["1"]));
    world.go(Move::Undo);
    world.go(Move::Undo);
    assert_eq!(world.open().program(), LIST);
}

#[test]
fn an_edit_is_accepted_while_an_input_causes_an_error() {
    let world = world("show(1 / number('X', 1))");
    world.set("X", "0");
    world
        .edit("title('New')\nshow(2 / number('X', 1))")
        .unwrap();
    assert_eq!(world.nodes(Role::Heading).len(), 1);
}

#[test]
fn adding_a_row_to_a_long_list_logs_only_that_row() {
    let world = world(
        "rows = state([{'n': n} for n in range(5000)])\nif button('Add'):\n    rows.append({'n': -1})",
    );
    world.click("Add");
    world.click("Add");
    let log = diorama_session::Log::open(&world.path).unwrap();
    let mut replay = log.replay().unwrap();
    let counts: Vec<_> = std::iter::from_fn(|| {
        replay
            .next_step(&log)
            .unwrap()
            .map(|(.., changes)| changes.len())
    })
    .collect();
    assert_eq!(counts.last(), Some(&1));
}

#[test]
fn the_same_actions_give_the_same_bytes_ten_times_in_ten() {
    let run = || {
        let world = world(
            "rolls = state([])\nseen = state(set())\nif button('Roll'):\n    rolls.append(random.random())\n    \
             seen.add(str(rolls[-1]))\ntable(rolls)\nshow(seen, {'x', 'y', 'z'}, hash('a'))",
        );
        (0..3).for_each(|_| world.click("Roll"));
        let rolls = world.values(Role::Table);
        assert_ne!(rolls[0][0], rolls[0][1]);
        world.tree().to_json().to_string()
    };
    let first = run();
    (1..10).for_each(|_| assert_eq!(run(), first));
}
