//! Importing, exporting, comparing and watching from the command line.

use serde_json::json;

use crate::support::{Desk, Running, SMALL_MODEL, eventually};

const LEDGER: &str = "rows = state([])\ntable(rows)\nmetric('Total', total(rows, 'amount'))\n";

#[test]
fn an_ambiguous_file_is_refused_until_an_option_decides() {
    let desk = Desk::with(LEDGER);
    desk.write("a.csv", "day,amount\n01/02/2027,0.1\n03/02/2027,0.2\n");
    let import = [
        "import",
        "w.world",
        "a.csv",
        "--as",
        "rows",
        "--dates",
        "day-first",
        "--append",
    ];
    assert!(
        desk.refuse(&import[..5])
            .contains("a.csv: line 2, column `day`")
    );
    desk.run(&import[..7]);
    assert_eq!(
        (desk.value("w.world", "Total"), &desk.rows()[0]["day"]),
        (json!(0.3), &json!("2027-02-01"))
    );
    assert!(
        desk.refuse(&import[..7])
            .contains("Already in the list (2 rows)")
    );
    desk.run(&import);
    assert_eq!(desk.value("w.world", "Total"), 0.6);
    desk.run(&["verify", "w.world"]);
}

#[test]
fn exported_rows_come_back_the_same_and_no_file_is_written_over() {
    let desk = Desk::with(LEDGER);
    desk.write(
        "a.csv",
        "code,note,day,amount\n007,=SUM(A1),2027-01-31,-1.5\n010,\"a, \"\"b\"\"\",2027-02-01,2\n",
    );
    desk.run(&["import", "w.world", "a.csv", "--as", "rows"]);
    let rows = desk.rows();
    assert!(
        desk.refuse(&["export", "w.world", "a.csv"])
            .contains("already exists")
    );
    for file in ["b.csv", "b.json"] {
        desk.run(&["export", "w.world", file]);
        desk.run(&["import", "w.world", file, "--as", "rows", "--replace"]);
        assert_eq!(desk.rows(), rows);
    }
    assert!(
        std::fs::read_to_string(desk.path("b.csv"))
            .unwrap()
            .contains(",'=SUM(A1),")
    );
}

#[test]
fn export_writes_a_copy_and_a_picture_of_each_page_in_the_worlds_colours() {
    let desk = Desk::with("page('List')\nshow('a')\npage('Check out')\nshow('b')");
    desk.run(&["style", "w.world", "--background", "#102030"]);
    assert!(
        desk.refuse(&["style", "w.world", "--accent", "blu"])
            .contains("`accent` takes a colour")
    );
    desk.run(&["export", "w.world", "copy.world"]);
    assert_eq!(desk.run(&["history", "copy.world"]).lines().count(), 1);
    assert_eq!(
        desk.run(&["export", "copy.world", "p.png"]),
        "p-1-list.png\np-2-check-out.png\n"
    );
    let [first, second] = ["p-1-list.png", "p-2-check-out.png"]
        .map(|name| image::open(desk.path(name)).unwrap().into_rgb8());
    assert!(first != second && second.get_pixel(2, 2).0 == [0x10, 0x20, 0x30]);
}

#[test]
fn a_drawing_cannot_pull_in_a_file_from_the_machine() {
    let desk = Desk::new();
    let red = r#"<svg xmlns="http://www.w3.org/2000/svg" width="99" height="99"><rect width="99" height="99" fill="red"/></svg>"#;
    let linking = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="99" height="99"><image width="99" height="99" href="{}"/></svg>"#,
        desk.write("red.svg", red).display()
    );
    let shows_red = |name: &str, svg: &str| {
        desk.write("w.py", format!("image({svg:?})"));
        desk.run(&["new", name, "--program", "w.py"]);
        desk.run(&["shot", name, "w.png"]);
        image::open(desk.path("w.png"))
            .unwrap()
            .into_rgb8()
            .pixels()
            .any(|it| it.0 == [255, 0, 0])
    };
    assert_eq!(
        [
            shows_red("own.world", red),
            shows_red("linking.world", &linking)
        ],
        [true, false]
    );
}

#[test]
fn diff_names_the_row_that_bring_takes() {
    let desk = Desk::with(LEDGER);
    desk.write("a.csv", "item,amount\nTea,2\nJam,3\n");
    desk.run(&["import", "w.world", "a.csv", "--as", "rows"]);
    desk.run(&[
        "act",
        "w.world",
        "--set",
        "rows=delete 1",
        "--set",
        "rows=edit 1 amount=4",
    ]);
    assert_eq!(
        desk.run(&["diff", "w.world", "2"]),
        "- rows[1] = item: Tea, amount: 2\n- rows[2] = item: Jam, amount: 3\n+ rows[2] = item: Jam, amount: 4\n"
    );
    assert!(
        desk.run(&["history", "w.world", "--search", "delete"])
            .trim_end()
            .ends_with("Delete Tea")
    );
    assert!(
        desk.refuse(&[
            "bring", "w.world", "--from", "2", "--value", "rows", "--row", "9"
        ])
        .contains("no row 9")
    );
    desk.run(&[
        "bring", "w.world", "--from", "2", "--value", "rows", "--row", "1",
    ]);
    assert_eq!(desk.value("w.world", "Total"), 6);
}

#[test]
fn a_request_with_data_gives_a_world_over_all_of_its_rows() {
    let desk = Desk::new().with_model();
    desk.write(
        "sales 2026.csv",
        format!("region,amount\n{}", "North,2\nSouth,3\n".repeat(300)),
    );
    desk.run(&[
        "new",
        "w.world",
        "--prompt",
        "the total amount",
        "--data",
        "sales 2026.csv",
        "--model",
        SMALL_MODEL,
    ]);
    assert!(
        desk.run(&["source", "w.world"])
            .contains("\nsales = state([])\n")
    );
    assert_eq!(desk.rows().as_array().unwrap().len(), 600);
}

#[test]
fn watch_follows_a_file_through_a_broken_save_and_keeps_the_data() {
    let desk = Desk::new();
    let program = "n = state(0)\nif button('Add'):\n    n += 1\n";
    desk.write("w.py", program);
    let log = std::fs::File::create(desk.path("log")).unwrap();
    let _watching = Running(
        desk.command(&["watch", "w.py"])
            .stderr(log)
            .spawn()
            .unwrap(),
    );
    let has_said = |text| {
        eventually(text, || {
            std::fs::read_to_string(desk.path("log"))
                .unwrap()
                .contains(text)
        })
    };
    has_said("runs the file");
    desk.run(&["act", "w.world", "--click", "Add"]);
    desk.write("w.py", format!("{program}metric('N', m)"));
    has_said("line 4: NameError");
    desk.write("w.py", format!("{program}metric('N', n)"));
    eventually("the world shows the metric", || {
        desk.run(&["show", "w.world"]).contains("metric N: 1")
    });
}
