//! What can be done to a table.

use diorama_session::{Input, Move};
use diorama_tree::Role;
use serde_json::json;

use crate::support::world;

const STOCK: &str = r#"stock = state([
    {"name": "nail", "count": 30, "price": 0.5, "since": date(2026, 5, 1), "sold": False},
    {"name": "Bolt", "count": 4, "price": 2.0, "since": date(2026, 1, 9), "sold": True},
    {"name": "washer", "count": None, "price": 0.1, "since": date(2026, 3, 3), "sold": False},
])
"#;

#[test]
fn a_plain_table_lets_cells_be_corrected_in_their_own_type() {
    let world = world(&format!(
        "{STOCK}table(stock)\nshow(repr(stock[1]), repr(stock[2]['count']))"
    ));
    for edit in [
        "2 name=007",
        "2 count=5",
        "2 price=3",
        "2 since=2027-02-01",
        "2 sold=no",
        "3 count=8",
    ] {
        world.set("stock", &format!("edit {edit}"));
    }
    assert_eq!(
        world.texts(),
        json!([
            "{'name': '007', 'count': 5, 'price': 3.0, 'since': datetime.date(2027, 2, 1), 'sold': False} 8"
        ])
    );
    assert!(
        world
            .refusal(Input::set("stock", "edit 1 count=many"))
            .contains("`count` takes a number, not `many`")
    );
    assert!(
        world
            .refusal(Input::set("stock", "edit 9 count=1"))
            .contains("from 1 to 3")
    );
    assert!(
        world
            .refusal(Input::set("stock", "edit 1 colour=red"))
            .contains("one of the columns")
    );
}

#[test]
fn rows_are_numbered_as_shown_through_filters_sorts_and_searches() {
    let world = world(&format!(
        "{STOCK}table([row for row in stock if not row['sold']], ['name', 'price'])"
    ));
    world.set("table", "sort name descending");
    world.set("table", "edit 1 price=9");
    world.set("table", "search NAI");
    assert_eq!(
        world.values(Role::Table),
        json!([[{"name": "nail", "price": 0.5}]])
    );
    world.set("table", "delete 1");
    let rows = world.rows("stock");
    assert_eq!(
        json!([rows[0]["name"], rows[1]["price"], rows[2]]),
        json!(["Bolt", 9.0, null])
    );
    world.go(Move::Undo);
    assert_eq!(world.rows("stock")[0]["name"], "nail");
}

#[test]
fn sorting_ignores_case_and_leaves_empty_cells_last() {
    let world = world(&format!("{STOCK}table(stock)"));
    let names = |sort| {
        world.set("stock", sort);
        world.values(Role::Table)[0]
            .as_array()
            .unwrap()
            .iter()
            .map(|row| row["name"].as_str().unwrap().to_owned())
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(
        [
            names("sort name"),
            names("sort count"),
            names("sort count descending"),
            names("sort")
        ],
        [
            "Bolt nail washer",
            "Bolt nail washer",
            "nail Bolt washer",
            "nail Bolt washer"
        ]
    );
}

#[test]
fn equal_single_values_and_tuples_are_edited_by_their_place() {
    let world = world(
        "marks = state([1, 1, 1])\npairs = state([('a', 1)])\ntable(marks)\ntable(pairs, ['key', 'n'])\nshow(repr(pairs))",
    );
    world.set("marks", "edit 2 Item=5");
    world.set("marks", "delete 3");
    world.set("pairs", "edit 1 n=2");
    assert_eq!(
        (world.rows("marks"), world.texts()),
        (json!([1, 5]), json!(["[('a', 2)]"]))
    );
}

#[test]
fn rows_that_the_program_builds_or_locks_cannot_be_changed() {
    let world = world(&format!(
        "{STOCK}table([{{'n': row['name']}} for row in stock], label='Built')\ntable(stock, label='Locked', editable=False)"
    ));
    for table in ["Built", "Locked"] {
        assert!(
            world
                .refusal(Input::set(table, "delete 1"))
                .contains("no changes to its rows")
        );
    }
}

#[test]
fn the_program_follows_an_edit_up_and_gets_the_very_rows_that_are_selected() {
    let world = world(&format!(
        "{STOCK}most = state(0)\nchosen = table(stock, select='many')\nif stock[0]['count'] > most:\n    most = stock[0]['count']\n\
         if button('Sell'):\n    for row in chosen:\n        row['sold'] = True\nmetric('Most', most)\nmetric('Chosen', len(chosen))"
    ));
    world.set("stock", "edit 1 count=99");
    world.set("stock", "edit 1 count=1");
    world.set("stock", "select 2 3");
    world.set("stock", "delete 2");
    world.click("Sell");
    let rows = world.rows("stock");
    assert_eq!(
        (
            world.values(Role::Metric),
            json!([rows[0]["sold"], rows[1]["sold"]])
        ),
        (json!([99, 1]), json!([false, true]))
    );
}

#[test]
fn sorting_a_table_that_a_button_showed_leaves_it_in_view() {
    let world = world("if button('Roll'):\n    table([{'n': 2}, {'n': 1}])");
    world.click("Roll");
    world.set("table", "sort n");
    assert_eq!(world.values(Role::Table), json!([[{"n": 1}, {"n": 2}]]));
}

#[test]
fn the_first_value_in_an_empty_column_gives_it_its_type() {
    let world = world(
        "rows = state([{'n': None, 'code': None, 'day': None}])\ntable(rows)\nshow(repr(rows[0]))",
    );
    for edit in ["n=5", "code=007", "day=2027-01-31"] {
        world.set("rows", &format!("edit 1 {edit}"));
    }
    assert_eq!(
        world.texts(),
        json!(["{'n': 5, 'code': '007', 'day': datetime.date(2027, 1, 31)}"])
    );
}

#[test]
fn what_was_typed_for_one_row_is_not_offered_for_the_next() {
    let world = world(
        "rows = state([{'n': 'a', 'q': 1}, {'n': 'b', 'q': 1}])\nrow = table(rows, select=True)\nif row:\n    number('Q', row['q'])",
    );
    world.set("rows", "select 1");
    world.set("Q", "9");
    world.set("rows", "select 2");
    assert_eq!(world.values(Role::NumberInput), json!([1]));
}
