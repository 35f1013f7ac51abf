//! Workbooks. The files were made with openpyxl.

use std::path::Path;

use diorama_data::{Error, Options, Table, read};
use diorama_tree::Value::{self, Bool, Float, Int};

use crate::{assert_noted, column, date, datetime, texts};

fn workbook(name: &str, sheet: Option<&str>) -> Result<Table, Error> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/files");
    let options = Options {
        sheet: sheet.map(str::to_owned),
        ..Options::default()
    };
    read(&folder.join(name), &options)
}

/// Beside an empty sheet, a hidden one and one of notes, this starts at B4, below a title:
///
/// | Code, as `00000` | Price | Count | Bought |
/// |---|---|---|---|
/// | 123 | 0.1 + 0.2 | "1 500" | 2024-01-31 00:00 |
/// | 45678 | "12,50" | #DIV/0! | "15.02.2024" |
/// | Total | 12.8 | | |
#[test]
fn an_untidy_workbook_gives_clean_rows() {
    let table = workbook("stock.xlsx", None).unwrap();
    assert_eq!(table.columns, ["Code", "Price", "Count", "Bought"]);
    assert_eq!(column(&table, "Code"), texts(["00123", "45678"]));
    assert_eq!(column(&table, "Price"), [Float(0.3), Float(12.5)]);
    assert_eq!(column(&table, "Count"), [Int(1500), Value::None]);
    assert_eq!(
        column(&table, "Bought"),
        ["2024-01-31", "2024-02-15"].map(date)
    );
    assert_noted(&table, "sheet `Stock`");
    assert_noted(&table, "`#DIV/0!` on line 6");
}

#[test]
fn dates_may_count_from_1904() {
    let table = workbook("log-1904.xlsx", None).unwrap();
    let taken = ["2024-03-14 09:30:00.000000", "2024-03-15 00:00:00.000000"];
    assert_eq!(column(&table, "Taken"), taken.map(datetime));
    assert_eq!(column(&table, "At"), texts(["09:30:00", "17:05:09"]));
    assert_eq!(column(&table, "Passed"), [Bool(true), Bool(false)]);
}

#[test]
fn several_tables_need_a_choice() {
    let Err(Error::SeveralSheets { names }) = workbook("years.xlsx", None) else {
        panic!("a sheet was chosen without asking");
    };
    assert_eq!(names, ["2023", "2024"]);
    let table = workbook("years.xlsx", Some("2024")).unwrap();
    assert_eq!(column(&table, "Item"), texts(["Jam"]));
    let unknown = workbook("years.xlsx", Some("2025"));
    assert!(matches!(unknown, Err(Error::UnknownSheet { .. })));
}
