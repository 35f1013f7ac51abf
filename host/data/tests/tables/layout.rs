//! Encodings, delimiters, and the lines around the data.

use std::path::Path;

use diorama_data::{Error, Options, is_table_file, read};
use diorama_tree::Value;

use crate::{assert_noted, column, csv, date, read_with, texts, try_csv};

const CLEAN: &str =
    "Date,Payee,Amount\n2024-01-03,Café Müller,-4.50\n2024-01-15,Bäckerei,1200.25\n";

#[test]
fn a_clean_file_gives_typed_rows_and_no_notes() {
    let table = csv(CLEAN);
    let first = [
        ("Date", date("2024-01-03")),
        ("Payee", "Café Müller".into()),
        ("Amount", Value::Float(-4.5)),
    ];
    assert_eq!(table.rows[0], Value::record(first));
    assert_eq!((table.rows.len(), table.notes.len()), (2, 0));
}

#[test]
fn files_as_people_save_them_give_the_clean_rows() {
    let semicolons = CLEAN.replace(',', ";").replace('.', ",");
    let saved = [
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', " | "),
        CLEAN.replace(',', "\u{A0}, "),
        CLEAN.replace('\n', ",,\n"),
        CLEAN.replace('\n', "\n\n,,\n  \n"),
        CLEAN.replace("é", "e\u{301}"),
        CLEAN.replace(",Bäckerei", ", \"Bäckerei\" "),
        CLEAN.replace("50\n", "50\nDate,Payee,Amount\n"),
        CLEAN.replace("Amount\n", "Amount\n,,EUR\n"),
        format!("\u{FEFF}{CLEAN}"),
        format!("sep=;\r\n{semicolons}"),
        format!("Statement, January\nBank, Town\nKept, 2024\n{semicolons}"),
        format!("Statement,,\n,,\n{CLEAN}"),
        format!("# Exported: 2024-02-01\n{CLEAN}"),
        format!("Account,12345\nOpening balance,,100.00\n\n{CLEAN}"),
        format!("Details,,Values\n{CLEAN}"),
        format!("{CLEAN}Total,,1195.75\n"),
        format!("{CLEAN},,1195.75\n"),
        format!("{CLEAN}\nClosing balance,,1295.75\n"),
        format!("{CLEAN},Total:,1195.75\n\nPrinted by the bank\nPage 1\n"),
        semicolons,
    ];
    for text in saved {
        assert_eq!(csv(&text).rows, csv(CLEAN).rows, "{text:?}");
    }
}

#[test]
fn utf_16_and_windows_encodings_are_read() {
    let text = format!("\u{FEFF}{}", CLEAN.replace(',', "\t"));
    let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
    let windows = encoding_rs::WINDOWS_1252.encode(CLEAN).0.into_owned();
    for bytes in [little, big, windows] {
        assert_eq!(csv(bytes).rows, csv(CLEAN).rows);
    }
}

#[test]
fn quotes_hold_delimiters_line_breaks_and_quotes() {
    let table = csv("a,b\r\n\"x, y\",\"one\r\ntwo\"\r\n\"Big\" Joe,5\" nail\r\n\"\"\"q\"\"\"\r\n");
    assert_eq!(column(&table, "a"), texts(["x, y", "\"Big\" Joe", "\"q\""]));
    assert_eq!(column(&table, "b"), texts(["one\ntwo", "5\" nail", ""]));
}

#[test]
fn other_delimiters_inside_cells_do_not_split_them() {
    assert_eq!(
        csv("name,tags\nA,x;y;z\nB,u;v;w\n").columns,
        ["name", "tags"]
    );
    assert_eq!(csv("Name\nCher\nSmith, John\nBono\n").columns, ["Name"]);
    assert_eq!(
        csv("Task\nBuy milk, eggs\nCall\nPay rent, gas\n")
            .rows
            .len(),
        3
    );
    let amounts = csv("Amount\n1,50\n22,75\n");
    assert_eq!(column(&amounts, "Amount"), [1.5, 22.75].map(Value::Float));
}

#[test]
fn every_column_gets_a_name_of_its_own() {
    let table = csv(",Name,Name,Name 2\n0,a,b,c\n1,d,e,f\n");
    assert_eq!(table.columns, ["Column 1", "Name", "Name 3", "Name 2"]);
    assert_eq!(table.rows.len(), 2);
}

#[test]
fn years_may_name_columns() {
    let table = csv("Region,2023,2024\nNorth,10,20\nSouth,30,40\n");
    assert_eq!(table.columns, ["Region", "2023", "2024"]);
}

#[test]
fn a_title_above_a_table_of_text_is_skipped() {
    let table = csv("Guests\nName,Town\nAda,Leeds\nBo\n");
    assert_eq!(column(&table, "Town"), texts(["Leeds", ""]));
    assert_noted(&table, "Skipped 1 line above the header");
}

#[test]
fn a_file_without_a_header_keeps_every_line() {
    let table = csv("Rent,2000\nTea,oops\nFood,300\nBus,20\n");
    assert_eq!(table.columns, ["Column 1", "Column 2"]);
    assert_eq!(table.rows.len(), 4);
    assert_noted(&table, "no header");
}

#[test]
fn a_header_alone_is_a_table_without_rows() {
    let table = csv("a,b\n");
    assert_eq!((table.columns.len(), table.rows.len()), (2, 0));
}

#[test]
fn rows_that_only_resemble_a_footer_are_kept() {
    for last in ["c,3", "Total Energies,3", "Total,70", "Milk"] {
        let table = csv(format!("Item,Cost\na,1\nb,2\n{last}\n"));
        assert_eq!(table.rows.len(), 3, "{last}");
    }
    assert_eq!(csv("n\n1\n2\n3\n").rows.len(), 3);
    assert_noted(&csv("Item,Cost\na,1\nTotal,70\n"), "Kept line 3");
    assert_noted(&csv("Item,Cost\na,1\nb,2\nTotal,3\n"), "total on line 4");
}

#[test]
fn an_unclosed_quote_names_its_line() {
    for text in ["a,b\n\n\"x,1\ny,2\n", "a,b\n\n\"x,1\n\"y\",2\n"] {
        let result = try_csv(text);
        assert!(
            matches!(result, Err(Error::UnclosedQuote { line: 3 })),
            "{result:?}"
        );
    }
}

#[test]
fn a_cell_too_many_names_its_line() {
    let result = try_csv("a,b\n\"x\ny\",1\n\nSmith, John,2\nz,3\n");
    assert!(
        matches!(result, Err(Error::TooManyCells { line: 5, .. })),
        "{result:?}"
    );
    let result = try_csv("a,b\nSmith, John,2\nz,3\ny,4\n");
    assert!(
        matches!(result, Err(Error::TooManyCells { line: 2, .. })),
        "{result:?}"
    );
}

#[test]
fn what_is_not_a_table_is_named() {
    assert!(matches!(try_csv(""), Err(Error::Empty)));
    assert!(matches!(try_csv("\u{FEFF},,\n"), Err(Error::Empty)));
    assert!(matches!(
        try_csv(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0"),
        Err(Error::Binary)
    ));
    assert!(matches!(try_csv("<html><table>"), Err(Error::Markup)));
    assert!(matches!(try_csv(b"PK\x03\x04cut"), Err(Error::Workbook(_))));
    let folder = tempfile::tempdir().unwrap();
    let options = Options::default();
    assert!(matches!(
        read(folder.path(), &options),
        Err(Error::Folder(_))
    ));
    let absent = folder.path().join("absent.csv");
    assert!(matches!(read(&absent, &options), Err(Error::Missing(_))));
}

#[test]
fn text_named_as_a_spreadsheet_is_read_as_text() {
    let table = read_with("export.xls", CLEAN, &Options::default()).unwrap();
    assert_eq!(table, csv(CLEAN));
}

#[test]
fn extensions_are_known_in_any_case() {
    assert!(is_table_file(Path::new("a.XLSX")) && is_table_file(Path::new("a.csv")));
    assert!(!is_table_file(Path::new("a.png")) && !is_table_file(Path::new("csv")));
}

#[test]
fn jumbled_text_never_panics() {
    let pieces = [
        ",", ";", "\t", "\n", "\n", "\r", "\"", "'", " ", "1", "2024", ".", "-", ":", "/", "é",
        "€", "(", ")", "Total", "e", "\u{FEFF}", "\u{A0}", "sep=", "# ", "Dec",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..3000 {
        let length = random.usize(..30);
        let text: String = (0..length).filter_map(|_| random.choice(pieces)).collect();
        let _ = try_csv(text);
    }
}

#[test]
fn a_typo_in_a_double_spaced_file_is_not_the_header() {
    let table = csv("Name,Score\r\r\nAda,absent\r\r\nBo,3\r\r\nCy,4\r\r\n");
    assert_eq!(column(&table, "Name"), texts(["Ada", "Bo", "Cy"]));
}

#[test]
fn a_cell_that_may_have_moved_is_pointed_out() {
    assert_noted(
        &csv("a,b,c\nx,1,234,\ny,5,\nz,6,\n"),
        "Line 2 has a separator too many",
    );
}
