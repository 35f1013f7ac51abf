//! Exports, and reading them back.

use std::path::Path;

use diorama_data::{Format, Options, write};
use diorama_tree::Value::{self, Bool, Float, Int};

use crate::{date, datetime, read_with, texts};

fn written(format: Format, fields: &[(&str, Value)]) -> String {
    let columns: Vec<String> = fields.iter().map(|(name, _)| (*name).to_owned()).collect();
    let row = Value::record(fields.iter().cloned());
    String::from_utf8(write(format, &columns, [&row].into_iter())).unwrap()
}

#[test]
fn formulas_are_guarded_and_negative_numbers_are_not() {
    let fields = [
        ("=a", "=1+1".into()),
        ("b", "-5".into()),
        ("c", Int(-5)),
        ("d", "@x".into()),
    ];
    let expected = "\u{FEFF}'=a,b,c,d\r\n'=1+1,'-5,-5,'@x\r\n";
    assert_eq!(written(Format::Csv, &fields), expected);
}

#[test]
fn tagged_numbers_are_numbers_and_times_are_short() {
    let fields = [
        ("a", Value::tagged("decimal", "-0.10")),
        ("b", Value::tagged("integer", "123456789012345678901")),
        ("c", datetime("2024-01-31 08:00:00.000000")),
    ];
    let csv = written(Format::Csv, &fields);
    assert!(
        csv.ends_with("\n-0.10,123456789012345678901,2024-01-31 08:00:00\r\n"),
        "{csv}"
    );
    let object = r#"{"a": -0.10, "b": 123456789012345678901, "c": "2024-01-31T08:00:00"}"#;
    assert_eq!(
        written(Format::Json, &fields),
        format!("[\n  {object}\n]\n")
    );
}

#[test]
fn a_missing_field_is_empty() {
    let row = Value::record([("b", Int(1))]);
    let bytes = write(Format::Csv, &["a".into(), "b".into()], [&row].into_iter());
    assert!(bytes.ends_with(b"\n,1\r\n"));
}

#[test]
fn an_export_reads_back_the_same() {
    let times = ["08:00:00.000000", "00:00:00.000000", "08:00:10.120000"];
    let all = [
        ("=formulas", texts(["=SUM(A1)", "+1", "-"])),
        ("controls", texts(["\tx", "\rx", "a\nb"])),
        ("apostrophes", texts(["'=x", "'tis", "'12"])),
        ("marks", texts(["a;b", "c;\"d\"", "e;f,g|h"])),
        ("codes", texts(["007", "12", "5"])),
        ("digits", texts(["10001", "1.50", "12"])),
        ("2024", [Int(-1), Int(2000), Int(3)]),
        ("thirds", [Float(1.234), Float(-5.678), Float(2.0)]),
        ("tiny", [Float(1e-9), Float(0.1 + 0.2), Float(1e20)]),
        ("flags", [Bool(true), Bool(false), Bool(true)]),
        ("days", ["2024-01-02", "2024-02-01", "1999-12-31"].map(date)),
        (
            "times",
            times.map(|it| datetime(&format!("2024-01-02 {it}"))),
        ),
    ];
    let formats = [
        (Format::Csv, "a.csv"),
        (Format::Tsv, "a.tsv"),
        (Format::Json, "a.json"),
    ];
    for fields in all.chunks(1).chain(all.chunks(2)).chain([all.as_slice()]) {
        let columns: Vec<String> = fields.iter().map(|(name, _)| (*name).to_owned()).collect();
        let row =
            |at: usize| Value::record(fields.iter().map(|(name, it)| (*name, it[at].clone())));
        let rows: Vec<Value> = (0..3).map(row).collect();
        for (format, name) in formats {
            let bytes = write(format, &columns, rows.iter());
            let table = read_with(name, bytes, &Options::default()).unwrap();
            assert_eq!(table.rows, rows, "{name}");
        }
    }
}

#[test]
fn the_extension_names_the_format() {
    assert_eq!(Format::of(Path::new("out.CSV")), Some(Format::Csv));
    assert_eq!(Format::of(Path::new("out.xlsx")), None);
}
