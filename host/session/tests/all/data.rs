//! Rows on their way into a world and out of it, and copies to share.

use diorama_session::data::Format;
use diorama_session::{Move, Placement, Restyle, World};
use diorama_tree::{Content, Role};
use serde_json::json;

use crate::support::{HOST, file_holds, wait, world};

const LEDGER: &str =
    "rows = state([])\ntable(rows)\nmetric('Total', sum(row['amount'] for row in rows))";

#[test]
fn columns_take_the_names_that_the_program_uses_and_an_import_is_one_step() {
    let world = world(LEDGER);
    world
        .import(
            "Code;Day;Amount\r\n007;31.01.2027;1.234,50\r\n",
            "rows",
            None,
        )
        .unwrap();
    assert_eq!(
        (world.rows("rows"), world.values(Role::Metric)),
        (
            json!([{"Code": "007", "Day": "2027-01-31", "amount": 1234.5}]),
            json!([1234.5])
        )
    );
    world.go(Move::Undo);
    assert_eq!(world.rows("rows"), json!([]));
}

#[test]
fn a_list_with_rows_takes_more_only_when_told_how() {
    let world = world("rows = state([{'item': 'Tea', 'amount': 2}])");
    let file = "Item,Amount\nTea,2\nJam,3\n";
    let error = world.import(file, "rows", None).unwrap_err().to_string();
    assert!(
        [
            "--append",
            "Item as item",
            "Already in the list (1 row): row 1"
        ]
        .iter()
        .all(|it| error.contains(it)),
        "{error}"
    );
    let length = |placement| {
        world.import(file, "rows", Some(placement)).unwrap();
        world.rows("rows").as_array().unwrap().len()
    };
    assert_eq!(
        [Placement::AppendNew, Placement::Append, Placement::Replace].map(length),
        [2, 4, 2]
    );
    assert!(
        world
            .import(file, "row", None)
            .unwrap_err()
            .to_string()
            .contains("its lists are rows")
    );
}

#[test]
fn a_table_exports_what_it_shows_with_exact_numbers_and_harmless_text() {
    let tested = world(
        "rows = state([{'note': '=1+1', 'x': 1 / 3, 'hidden': 1}, {'note': 'b', 'x': -2, 'hidden': 2}])\ntable(rows, ['note', 'x'])",
    );
    let csv = |target| {
        String::from_utf8(
            wait(tested.open().export_rows(None, target, Format::Csv))
                .unwrap()
                .bytes,
        )
        .unwrap()
    };
    tested.set("rows", "search =");
    assert_eq!(csv(None), "\u{feff}note,x\r\n'=1+1,0.3333333333333333\r\n");
    assert_eq!(csv(Some("rows")).lines().count(), 3);
}

#[test]
fn a_copy_holds_one_point_and_nothing_that_was_deleted() {
    let program = "# first draft\nold = state('')\nrows = state([])\nold = text('Old', old)\nif button('Add'):\n    rows.append({'note': text('Note')})";
    let tested = world(
        &program
            .replace("if button", "note = text('Note')\nif button")
            .replace("text('Note')})", "note})"),
    );
    for (label, typed) in [("Old", "forgotten-variable"), ("Note", "deleted-row")] {
        tested.set(label, typed);
    }
    tested.click("Add");
    tested.set("Note", "kept-row");
    tested.click("Add");
    tested
        .edit("rows = state([])\ntext('Visible')\ntable(rows)\nimage(file('Photo'))")
        .unwrap();
    tested.set("rows", "delete 1");
    tested.set("Visible", "kept-input");
    tested.set(
        "Photo",
        tested
            .file("photo.svg", "<svg id='photo'/>")
            .to_str()
            .unwrap(),
    );
    let logo = Some(tested.file("logo.svg", "<svg id='logo'/>"));
    wait(tested.open().restyle(Restyle {
        settings: vec![("accent", "#ff0000".into())],
        logo,
        gesture: None,
    }))
    .unwrap();

    for with_data in [true, false] {
        let path = tested.path.with_file_name(format!("{with_data}.world"));
        wait(tested.open().share(&path, None, with_data)).unwrap();
        for (text, is_there) in [
            ("first draft", false),
            ("forgotten-variable", false),
            ("deleted-row", false),
            ("kept-row", with_data),
            ("kept-input", with_data),
            ("photo.svg", with_data),
        ] {
            assert_eq!(file_holds(&path, text), is_there, "{text}");
        }
        let mut copy = World::open(&HOST, &path).unwrap();
        let tree = wait(copy.tree()).unwrap();
        assert_eq!(
            (copy.log().events().unwrap().len(), &tree.content),
            (1, &Content::File(b"<svg id='logo'/>"[..].into()))
        );
        assert_eq!(tree == tested.tree(), with_data);
        wait(copy.verify()).unwrap();
        assert!(
            wait(tested.open().share(&path, None, with_data))
                .unwrap_err()
                .to_string()
                .contains("already exists")
        );
    }
}

#[test]
fn a_file_takes_on_the_types_of_the_list_or_says_where_it_cannot() {
    let world = world(
        "rows = state([{'code': 'A1', 'paid': True, 'n': 1}])\nmetric('N', sum(row['n'] for row in rows))",
    );
    let append = |csv| {
        world
            .import(csv, "rows", Some(Placement::Append))
            .map(drop)
            .map_err(|it| it.to_string())
    };
    append("code,paid,n\n1.10,no,2\n12E3,Yes,\n").unwrap();
    assert_eq!(
        world.rows("rows").as_array().unwrap()[1..],
        [
            json!({"code": "1.10", "paid": false, "n": 2}),
            json!({"code": "12E3", "paid": true, "n": null})
        ]
    );
    assert_eq!(world.values(Role::Metric), json!([3]));
    assert!(
        append("code,n\nB,10\nC,2O\n")
            .unwrap_err()
            .contains("row 2 has `2O` for `n`")
    );
    assert!(
        append("x,y\n1,2\n")
            .unwrap_err()
            .contains("none of its columns")
    );
}
