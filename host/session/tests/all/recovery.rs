//! Edits that reshape data, comparing two points, and bringing things back.

use diorama_session::{EventId, Gesture, Move, Origin, Part};
use diorama_tree::{Role, RowId};
use serde_json::json;

use crate::support::{Tested, wait, world};

const LIST: &str = "rows = state([{'name': 'sample'}])\nname = text('Name')\nif button('Add'):\n    rows.append({'name': name})\ntable(rows)\n";

fn add(world: &Tested, name: &str) -> EventId {
    world.set("Name", name);
    world.click("Add");
    world.open().head().event
}

fn names(world: &Tested) -> String {
    world
        .rows("rows")
        .as_array()
        .unwrap()
        .iter()
        .map(|row| row["name"].as_str().unwrap())
        .collect::<Vec<_>>()
        .join(" ")
}

fn bring(world: &Tested, step: EventId, part: Part) {
    wait(world.open().bring(step, &part)).unwrap();
}

/// The row that is at `step` and is gone or different now.
fn missing_row(world: &Tested, step: EventId) -> Part {
    let mut open = world.open();
    let comparison = wait(open.compare(step, open.head().event)).unwrap();
    let id: RowId = comparison
        .values
        .iter()
        .find_map(|it| it.row.filter(|_| it.before.is_some()))
        .unwrap();
    Part::Row {
        list: "rows".to_owned(),
        id,
    }
}

#[test]
fn old_rows_get_a_default_for_each_new_field() {
    let world = world(LIST);
    add(&world, "a");
    let program = "rows = state([])\nname = text('Name')\nsize = select('Size', ['S', 'L'])\ncount = number('Count', 1)\ncost = count * 9.5\nif button('Add'):\n    \
                   row = {'name': name, 'size': size, 'count': count, 'cost': cost, 'done': False, 'at': now(), 'tag': f'#{name}'}\n    rows.append(row)\n\
                   metric('Cost', sum(row['cost'] for row in rows))";
    let notes = wait(world.open().edit(Origin::Program(program.to_owned()))).unwrap();
    assert_eq!(
        world.rows("rows")[1],
        json!({"name": "a", "size": "S", "count": 1, "cost": 0.0, "done": false, "at": null, "tag": ""})
    );
    assert!(
        notes[0].starts_with("2 rows in `rows` got size = \"S\""),
        "{notes:?}"
    );
}

#[test]
fn a_renamed_list_or_field_is_announced_kept_and_can_be_carried_over() {
    let world = world(LIST);
    add(&world, "a");
    let renamed = LIST
        .replace("rows", "items")
        .replace("[{'name': 'sample'}]", "[]");
    let notes = wait(world.open().edit(Origin::Program(renamed.clone()))).unwrap();
    assert!(notes[0].contains("no longer names `rows`"), "{notes:?}");
    bring(
        &world,
        world.open().head().event,
        Part::Value {
            name: "rows".to_owned(),
            into: "items".to_owned(),
        },
    );
    world.edit(&renamed.replace("'name':", "'title':")).unwrap();
    assert_eq!(world.rows("items")[1], json!({"name": "a", "title": ""}));
    bring(
        &world,
        world.open().head().event,
        Part::Field {
            list: "items".to_owned(),
            field: "name".to_owned(),
            into: "title".to_owned(),
        },
    );
    assert_eq!(world.rows("items")[1]["title"], "a");
}

#[test]
fn a_sitting_in_the_editor_is_one_step_and_leaves_no_half_typed_field() {
    let tested = world(LIST);
    add(&tested, "a");
    let mut world = tested.open();
    for field in ["c", "co", "cost"] {
        let typed = LIST.replace("name})", &format!("name, '{field}': 0}})"));
        wait(world.edit(Origin::Typed(typed, Gesture::Replacing(1)))).unwrap();
    }
    assert_eq!(tested.rows("rows")[1], json!({"name": "a", "cost": 0}));
    tested.go(Move::Undo);
    assert_eq!(
        (tested.open().program(), &tested.rows("rows")[1]),
        (LIST, &json!({"name": "a"}))
    );
}

#[test]
fn a_deleted_row_comes_back_to_its_place_and_all_else_stays() {
    let world = world(LIST);
    add(&world, "a");
    let step = add(&world, "b");
    world.set("rows", "delete 2");
    add(&world, "c");
    bring(&world, step, missing_row(&world, step));
    assert_eq!(
        (names(&world), world.values(Role::TextInput)),
        ("sample a b c".to_owned(), json!(["c"]))
    );
    world.go(Move::Undo);
    assert_eq!(names(&world), "sample b c");
    world.set("rows", "delete 1");
    bring(&world, EventId(1), missing_row(&world, EventId(1)));
    assert_eq!(names(&world), "sample b c");
}

#[test]
fn a_row_from_another_branch_does_not_replace_the_one_with_its_id() {
    let world = world(LIST);
    let there = add(&world, "there");
    world.go(Move::Fork("other".to_owned(), Some(EventId(1))));
    add(&world, "here");
    bring(&world, there, missing_row(&world, there));
    assert_eq!(names(&world), "sample there here");

    let world = crate::support::world(
        "rows = state([])\nn = number('N')\nif button('Add'):\n    rows.append({'name': 'same', 'n': n})",
    );
    world.click("Add");
    world.go(Move::Undo);
    world.set("N", "50");
    world.click("Add");
    bring(&world, EventId(2), missing_row(&world, EventId(2)));
    assert_eq!(world.rows("rows").as_array().unwrap().len(), 2);
}

#[test]
fn a_program_or_a_list_comes_back_alone() {
    let world = world(LIST);
    let step = add(&world, "a");
    world.edit(&format!("{LIST}show('new')\n")).unwrap();
    add(&world, "b");
    let mut open = world.open();
    assert!(
        wait(open.compare(step, open.head().event))
            .unwrap()
            .program
            .ends_with(" table(rows)\n+show('new')\n")
    );
    bring(
        &world,
        step,
        Part::Value {
            name: "rows".to_owned(),
            into: "rows".to_owned(),
        },
    );
    assert_eq!(
        (names(&world), world.texts()),
        ("sample a".to_owned(), json!(["new"]))
    );
    add(&world, "c");
    bring(&world, step, Part::Program);
    assert_eq!(
        (names(&world), world.texts()),
        ("sample a c".to_owned(), json!([]))
    );
}

#[test]
fn the_history_is_searched_in_its_summaries_values_and_programs() {
    let world = world(LIST);
    add(&world, "Äpfel");
    let found = |text| {
        world
            .open()
            .log()
            .search(text)
            .unwrap()
            .iter()
            .map(|it| it.id.0)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        [
            found("äpfel"),
            found("press add"),
            found("table(rows)"),
            found("pears")
        ],
        [vec![2, 3], vec![3], vec![1], vec![]]
    );
}

#[test]
fn a_program_that_needs_a_date_gets_one_and_one_that_cannot_read_old_rows_is_told_so() {
    let world = world(LIST);
    add(&world, "a");
    world
        .edit(&format!(
            "{}show([row['day'].year > 2000 for row in rows])",
            LIST.replace("({'name': name})", "(dict(name=name, day=today()))")
                .replace("{'name': 'sample'}", "")
        ))
        .unwrap();
    assert_eq!(world.texts(), json!(["true, true"]));
    let error = world
        .edit("rows = state([])\nshow([row.upper() for row in rows])")
        .unwrap_err()
        .to_string();
    assert!(error.contains("does not run on the stored data"), "{error}");
}
