//! The contract of the command line.

use serde_json::{Value as Json, json};

use crate::support::{COUNTER, Desk, SMALL_MODEL};

#[test]
fn the_tree_is_printed_in_the_agreed_shape() {
    let desk = Desk::with("slider('Size', 1, 9, 3)\nselect('Kind', ['a'])\nmetric('Half', 0.5)");
    let leaf = |id, role, label, value| json!({"id": id, "role": role, "label": label, "value": value, "children": []});
    let mut slider = leaf("slider:Size", "slider", "Size", json!(3));
    (slider["min"], slider["max"], slider["step"]) = (json!(1), json!(9), json!(1));
    let mut select = leaf("select:Kind", "select", "Kind", json!("a"));
    select["options"] = json!(["a"]);
    let mut root = leaf("world", "world", "", Json::Null);
    root["children"] = json!([
        slider,
        select,
        leaf("metric:Half", "metric", "Half", json!(0.5))
    ]);
    assert_eq!(
        desk.run(&["show", "w.world", "--json"])
            .parse::<Json>()
            .unwrap(),
        root
    );
    assert_eq!(
        desk.run(&["show", "w.world"]),
        "slider Size: 3  [slider:Size]\nselect Kind: a  [select:Kind]\nmetric Half: 0.5\n"
    );
}

#[test]
fn actions_run_in_the_order_given_and_all_or_none() {
    let desk = Desk::with(COUNTER);
    desk.run(&[
        "act",
        "w.world",
        "--click",
        "Add",
        "--set",
        "Step=-10",
        "--click",
        "button:Add",
        "--set",
        "Step=3",
    ]);
    assert_eq!(desk.value("w.world", "Count"), -9);
    for (bad, complaint) in [
        (["--click", "Missing"], "`button:Add`"),
        (["--set", "Step=ten"], "takes a number"),
        (["--set", "Add=1"], "clicked, not set"),
        (["--click", "Step"], "set, not clicked"),
        (["--set", "Step"], "TARGET=VALUE"),
    ] {
        let message = desk.refuse(&["act", "w.world", "--click", "Add", bad[0], bad[1]]);
        assert!(message.contains(complaint), "{message}");
    }
    assert_eq!(desk.value("w.world", "Count"), -9);
}

#[test]
fn labels_and_values_may_hold_equals_signs_and_hyphens() {
    let desk = Desk::with("text('y = ax')\nbutton('-')");
    desk.run(&["act", "w.world", "--set", "y = ax=a=b", "--click", "-"]);
    assert_eq!(desk.value("w.world", "y = ax"), "a=b");
}

#[test]
fn history_can_be_undone_forked_named_and_looked_back_on() {
    let desk = Desk::with(COUNTER);
    let count_after = |arguments: &[&str]| {
        desk.run(&[&[arguments[0], "w.world"], &arguments[1..]].concat());
        desk.value("w.world", "Count")
    };
    assert_eq!(count_after(&["act", "--click", "Add", "--click", "Add"]), 2);
    assert_eq!(count_after(&["checkpoint", "two"]), 2);
    assert_eq!(count_after(&["undo"]), 1);
    assert_eq!(count_after(&["redo"]), 2);
    assert_eq!(count_after(&["fork", "early", "--at", "1"]), 0);
    assert_eq!(
        count_after(&["act", "--set", "Step=7", "--click", "Add"]),
        7
    );
    assert_eq!(count_after(&["switch", "main"]), 2);
    assert_eq!(count_after(&["restore", "early"]), 7);
    assert!(
        desk.run(&["show", "w.world", "--at", "two"])
            .contains("Count: 2")
    );

    let history: Json = desk.run(&["history", "w.world", "--json"]).parse().unwrap();
    let kinds: Vec<_> = history
        .as_array()
        .unwrap()
        .iter()
        .map(|event| event["kind"].as_str().unwrap())
        .collect();
    assert_eq!(
        kinds.join(" "),
        "create act act checkpoint undo redo fork act act switch restore"
    );
    assert!(desk.run(&["history", "w.world"]).contains("Set Step to 7"));
    assert!(desk.run(&["verify", "w.world"]).contains("same result: 5"));
}

#[test]
fn a_program_file_is_read_however_it_was_saved() {
    let program = "title('Größe')\nshow('''a\nb''')\n";
    let windows = program.replace('\n', "\r\n");
    let desk = Desk::with(COUNTER);
    for bytes in [
        format!("\u{FEFF}{windows}").into_bytes(),
        format!("\u{FEFF}{windows}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect(),
    ] {
        std::fs::write(desk.path("saved.py"), bytes).unwrap();
        desk.run(&["edit", "w.world", "--program", "saved.py"]);
        assert_eq!(desk.run(&["source", "w.world"]), program);
    }
    assert_eq!(desk.run(&["source", "w.world", "--at", "1"]), COUNTER);
    std::fs::write(desk.path("saved.py"), b"title('Gr\xF6\xDFe')").unwrap();
    assert!(
        desk.refuse(&["edit", "w.world", "--program", "saved.py"])
            .contains("save it as UTF-8")
    );
}

#[test]
fn the_clock_is_read_in_the_local_zone() {
    let desk =
        Desk::with("show(round((now() - datetime(1970, 1, 1)).total_seconds() - time.time()))");
    let shown = desk
        .command(&["show", "w.world"])
        .env("TZ", "XXX-5:30")
        .output()
        .unwrap();
    assert_eq!(String::from_utf8(shown.stdout).unwrap(), "text: 19800\n");
}

#[test]
fn a_shot_shows_the_world_and_its_state() {
    let desk = Desk::with(COUNTER);
    let shoot = |options: &[&str]| {
        desk.run(&[&["shot", "w.world", "out.png"], options].concat());
        image::open(desk.path("out.png")).unwrap().into_rgb8()
    };
    let before = shoot(&[]);
    assert_eq!(
        (before.width(), before.get_pixel(0, 0).0),
        (1600, [0xF7, 0xF6, 0xF3])
    );
    desk.run(&["act", "w.world", "--click", "Add"]);
    assert!(shoot(&[]) != before && shoot(&["--at", "1"]) == before);
    assert_eq!(shoot(&["--dark"]).get_pixel(0, 0).0, [0x13, 0x13, 0x17]);
    assert!(
        desk.refuse(&["shot", "w.world", "w.world"])
            .contains(".png")
    );
}

#[test]
fn a_request_makes_a_world_with_an_installed_model_and_no_network() {
    let desk = Desk::new().with_model();
    assert!(desk.run(&["model", "list"]).starts_with(SMALL_MODEL));
    let mut new = desk.command(&[
        "new",
        "w.world",
        "--prompt",
        "area of a square",
        "--model",
        SMALL_MODEL,
    ]);
    assert!(
        new.env("HF_ENDPOINT", crate::failures::dead_address())
            .status()
            .unwrap()
            .success()
    );
    assert!(desk.run(&["source", "w.world"]).starts_with("title("));
    let report = desk.run(&["doctor"]);
    assert!(
        report.contains("libonnxruntime") && report.contains(SMALL_MODEL),
        "{report}"
    );
}

#[test]
fn the_manual_lists_the_functions_that_exist() {
    assert_eq!(
        Desk::new().run(&["functions"]),
        include_str!("../../../../docs/functions.md")
    );
}
