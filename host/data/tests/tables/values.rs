//! Numbers, codes and dates, and what decides between two readings.

use diorama_data::{DateOrder, DecimalMark, Error, Options, Table};
use diorama_tree::Value::{self, Bool, Float, Int};

use crate::{assert_noted, column, csv, date, datetime, read_with, texts, try_csv};

/// A file with tabs, which say nothing about the decimal mark.
fn file(cells: &[&str]) -> String {
    let lines: Vec<String> = cells.iter().map(|cell| format!("x\t{cell}\n")).collect();
    format!("name\tv\n{}", lines.concat())
}

fn table(cells: &[&str]) -> Table {
    csv(file(cells))
}

fn values(cells: &[&str]) -> Vec<Value> {
    column(&table(cells), "v")
}

#[test]
fn numbers_are_read_in_every_spelling() {
    let spellings = [
        "-1,234.56",
        "-1.234,56",
        "-1 234,56",
        "-1\u{202F}234,56",
        "-1'234.56",
        "(1,234.56)",
        "1234.56-",
        "−1234.56",
        "-$1,234.56",
        "$-1234.56",
        "($1,234.56)",
        "-1.234,56 €",
        "CHF -1’234.56",
        "-1.23456E+03",
        "－１２３４．５６",
    ];
    for text in spellings {
        assert_eq!(values(&[text]), [Float(-1234.56)], "{text}");
    }
    assert_eq!(values(&["₹12,34,567", "12,-"]), [Int(1_234_567), Int(12)]);
    assert_eq!(values(&["+12.50", "+3"]), [Float(12.5), Float(3.0)]);
}

#[test]
fn one_fraction_makes_a_column_of_floats() {
    assert_eq!(values(&["1", "2.00", ""]), [Int(1), Int(2), Value::None]);
    assert_eq!(values(&["1", ".5"]), [Float(1.0), Float(0.5)]);
}

#[test]
fn percentages_are_fractions() {
    assert_eq!(values(&["12.3%", "7 %"]), [Float(0.123), Float(0.07)]);
}

#[test]
fn codes_and_phone_numbers_stay_text() {
    for code in [
        "007",
        "+4915112345678",
        "1234567890123456",
        "1.2.10",
        "CAD1001",
    ] {
        assert_eq!(values(&["12", code]), texts(["12", code]));
    }
    assert_eq!(values(&["=\"007\"", "=\"12\""]), texts(["007", "12"]));
}

#[test]
fn only_true_and_false_are_flags() {
    assert_eq!(
        values(&["TRUE", "false", ""]),
        [Bool(true), Bool(false), Value::None]
    );
    assert_eq!(values(&["yes", "no"]), texts(["yes", "no"]));
}

#[test]
fn placeholders_are_empty_except_in_text() {
    assert_eq!(
        values(&["N/A", "3", "-"]),
        [Value::None, Int(3), Value::None]
    );
    assert_noted(&table(&["N/A", "3", "-"]), "2 cells");
    assert_eq!(values(&["NA", "DE", "-"]), texts(["NA", "DE", "-"]));
}

#[test]
fn a_column_that_stays_text_names_the_line() {
    assert_noted(&table(&["1", "2O", "3"]), "`2O` on line 3 is not a number");
    assert_noted(
        &table(&["2024-01-31", "2024-02-31"]),
        "line 3 is not a date",
    );
    assert_noted(&table(&["$1", "€2"]), "`€2` on line 3");
    assert_noted(
        &table(&["1.5", "2,5"]),
        "`2,5` on line 3 has a decimal comma",
    );
    assert_noted(
        &table(&["13/01/2024", "01/13/2024"]),
        "line 3 has the month first",
    );
    assert_noted(&table(&["1 kg", "2 kg"]), "unit `kg`");
}

#[test]
fn a_unit_that_the_header_names_is_dropped() {
    let table = csv("Name,Mass (g)\na,1.5 g\nb,2g\n");
    assert_eq!(column(&table, "Mass (g)"), [Float(1.5), Float(2.0)]);
}

#[test]
fn day_numbers_are_pointed_out() {
    assert_noted(&csv("Date,n\n45294,1\n"), "format them as dates");
    assert_noted(&table(&["45365.3958333333"]), "format them as dates");
    assert!(table(&["45365.39", "30000"]).notes.is_empty());
}

#[test]
fn dates_are_read_in_every_spelling() {
    let spellings = [
        "2024-12-31",
        "31/12/2024",
        "12/31/24",
        "31.12.2024",
        "2024/12/31",
        "31 Dec 2024",
        "Dec 31, 2024",
        "31-Dec-24",
        "Tuesday, December 31st, 2024",
    ];
    for text in spellings {
        assert_eq!(values(&[text]), [date("2024-12-31")], "{text}");
    }
    assert_eq!(values(&["31/12/75"]), [date("1975-12-31")]);
}

#[test]
fn one_time_makes_a_column_of_datetimes() {
    let found = values(&[
        "2024-12-31T08:05:09.25",
        "12/31/2024 12:30 AM",
        "2024-12-31",
    ]);
    let times = ["08:05:09.250000", "00:30:00.000000", "00:00:00.000000"];
    assert_eq!(
        found,
        times.map(|time| datetime(&format!("2024-12-31 {time}")))
    );
}

#[test]
fn timestamps_with_a_zone_stay_text() {
    for text in [
        "2024-12-31T08:05:09Z",
        "2024-12-31 08:05+01:00",
        "2024-12-31 08:05:09.1-0500",
    ] {
        assert_eq!(values(&[text]), texts([text]));
    }
}

#[test]
fn evidence_comes_from_any_row_or_column() {
    assert_eq!(values(&["01/02/2024", "13/02/2024"])[0], date("2024-02-01"));
    assert_eq!(values(&["1.234", "5,5"])[0], Float(1234.0));
    let table = csv("a\tb\tc\td\n01/02/2024\t01/13/2024\t1,234\t0,5\n");
    assert_eq!(column(&table, "a"), [date("2024-01-02")]);
    assert_eq!(column(&table, "c"), [Float(1.234)]);
    let titled = csv("Printed 28/02/2024\na,b\n01/02/2024,1\n");
    assert_eq!(column(&titled, "a"), [date("2024-02-01")]);
}

#[test]
fn the_delimiter_decides_only_where_it_is_sound() {
    assert_eq!(column(&csv("a,b\nx,1.234\n"), "b"), [Float(1.234)]);
    assert_eq!(column(&csv("a,b\nx,\"1,234\"\n"), "b"), [Int(1234)]);
    assert_eq!(column(&csv("a;b\nx;1,234\n"), "b"), [Float(1.234)]);
    assert!(matches!(
        try_csv("a;b\nx;1.234\n"),
        Err(Error::AmbiguousDecimal { .. })
    ));
}

#[test]
fn what_is_ambiguous_names_the_line_the_value_and_the_fix() {
    let message = |cells| try_csv(file(cells)).unwrap_err().to_string();
    let dates = message(&["01/01/2024", "01/02/2024"]);
    for part in ["line 3", "`01/02/2024`", "--dates day-first"] {
        assert!(dates.contains(part), "{dates}");
    }
    let numbers = message(&["5", "1,234"]);
    for part in ["line 3", "`1,234`", "--decimal comma"] {
        assert!(numbers.contains(part), "{numbers}");
    }
}

#[test]
fn options_settle_what_is_ambiguous() {
    let options = Options {
        dates: Some(DateOrder::MonthFirst),
        decimal: Some(DecimalMark::Comma),
        sheet: None,
    };
    let table = read_with("a.tsv", "a\tb\tc\n01/02/2024\t1.234\t2.5\n", &options).unwrap();
    assert_eq!(column(&table, "a"), [date("2024-01-02")]);
    assert_eq!(column(&table, "b"), [Int(1234)]);
    assert_eq!(column(&table, "c"), [Float(2.5)]);
    assert_noted(&table, "`c` can only be read with a decimal point");
}
