//! The shapes and types of JSON.

use diorama_data::{Error, Options, Table};
use diorama_tree::Value::{self, Float, Int};

use crate::{assert_noted, column, date, read_with, texts};

fn json(text: &str) -> Result<Table, Error> {
    read_with("table.json", text, &Options::default())
}

#[test]
fn every_shape_gives_the_same_rows() {
    let shapes = [
        r#"[{"a": "007", "b": 1}, {"b": 2.5, "a": "12"}]"#,
        r#"{"count": 2, "items": [{"a": "007", "b": 1}, {"a": "12", "b": 2.5}]}"#,
        "\u{FEFF}{\"a\": \"007\", \"b\": 1}\r\n{\"a\": \"12\", \"b\": 2.5}\r\n",
        r#"[["a", "b"], ["007", 1], ["12", 2.5]]"#,
        r#"{"a": ["007", "12"], "b": [1, 2.5]}"#,
        r#"{"columns": ["a", "b"], "data": [["007", 1], ["12", 2.5]]}"#,
    ];
    for text in shapes {
        let table = json(text).unwrap();
        assert_eq!(column(&table, "a"), texts(["007", "12"]), "{text}");
        assert_eq!(column(&table, "b"), [Float(1.0), Float(2.5)], "{text}");
    }
}

#[test]
fn strings_stay_text_except_iso_dates() {
    let table = json(r#"[{"n": "12", "d": "2024-01-31", "l": [1.0]}, {}]"#).unwrap();
    assert_eq!(column(&table, "n"), texts(["12", ""]));
    assert_eq!(column(&table, "d"), [date("2024-01-31"), Value::None]);
    assert_eq!(column(&table, "l")[0], Value::List(vec![Float(1.0)]));
    assert_noted(&table, "`n` stays text");
}

#[test]
fn text_among_numbers_is_pointed_out() {
    let table = json(r#"[{"n": 1}, {"n": "two"}]"#).unwrap();
    assert_eq!(column(&table, "n"), [Int(1), "two".into()]);
    assert_noted(&table, "item 2");
}

#[test]
fn nesting_ends_at_eight() {
    let nested = |depth| format!("[{{\"a\": {}{}}}]", "[".repeat(depth), "]".repeat(depth));
    assert!(json(&nested(8)).is_ok());
    assert!(matches!(json(&nested(9)), Err(Error::TooDeep { .. })));
}

#[test]
fn other_json_is_refused_with_its_cause() {
    for text in [
        "5",
        r#"[{"a": 1}, 2]"#,
        r#"{"a": [1], "b": []}"#,
        r#"{"a": [{}], "b": [{}]}"#,
    ] {
        assert!(matches!(json(text), Err(Error::NotATable(_))), "{text}");
    }
    let message = json("[\n{\"a\": NaN}]").unwrap_err().to_string();
    assert!(
        message.contains("line 2") && message.contains("NaN"),
        "{message}"
    );
}
