//! Importing into a list that has rows.

use diorama_data::{Error, merge};
use diorama_tree::Value::{self, Bool, Float, Int};

use crate::{csv, texts};

#[test]
fn columns_take_the_names_and_types_of_the_list() {
    let row = |code: &str, price, day: &str, is_paid| {
        vec![
            ("code", code.into()),
            ("unit_price", Float(price)),
            ("day", day.into()),
            ("paid", Bool(is_paid)),
        ]
    };
    let held = Value::record(row("123", 2.0, "2024-01-31", true));
    let table = csv("Shelf,DAY,Unit Price,Code,Tax rate\nA,31/01/2024,2,123,7\n");
    let merged = merge(&table, &[&held], &["tax_rate".into(), "other".into()]).unwrap();

    let mut expected = row("123", 2.0, "2024-01-31", false);
    expected.extend([("Shelf", "A".into()), ("tax_rate", Int(7))]);
    assert_eq!(merged.rows, [Value::record(expected)]);
    assert_eq!(
        merged.matched[1],
        ("Unit Price".into(), "unit_price".into())
    );
    assert_eq!(merged.matched.len(), 4);
    assert_eq!(merged.added, ["Shelf"]);
    assert_eq!(merged.missing, ["paid"]);
    assert_eq!(merged.duplicates, [0]);
}

#[test]
fn an_exact_name_comes_before_a_like_one() {
    let held = Value::record([("name", "x".into())]);
    let merged = merge(&csv("Name,name\na,b\n"), &[&held], &[]).unwrap();
    let expected = Value::record([("name", "b".into()), ("Name", "a".into())]);
    assert_eq!(merged.rows, [expected]);
}

#[test]
fn each_held_row_accounts_for_one_duplicate() {
    let held = Value::record([("item", "tea".into()), ("cost", Int(1))]);
    let table = csv("item,cost\ntea,1.0\njam,2.5\ntea,1\ntea,1\n");
    let merged = merge(&table, &[&held, &held], &[]).unwrap();
    assert_eq!(merged.duplicates, [0, 2]);
    assert_eq!(merged.rows[1].field("cost"), &Float(2.5));
}

#[test]
fn rows_without_a_shared_field_are_not_duplicates() {
    let held = Value::record([("other", Int(0))]);
    let merged = merge(&csv("a\n1\n"), &[&held], &[]).unwrap();
    assert!(merged.duplicates.is_empty());
}

#[test]
fn a_list_of_plain_values_takes_one_column_only() {
    let held = Value::from("12");
    let merged = merge(&csv("n\n7\n12\n"), &[&held], &[]).unwrap();
    assert_eq!(merged.rows, texts(["7", "12"]));
    assert_eq!(merged.duplicates, [1]);
    let refused = merge(&csv("a,b\n1,2\n"), &[&held], &[]);
    assert!(matches!(refused, Err(Error::NotRecords { columns: 2 })));
}

/// Quadratic work would take hours here.
#[test]
fn a_hundred_thousand_rows_are_read_and_merged() {
    let lines: Vec<String> = (0..100_000)
        .map(|it| format!("Shop {it},{it}.25\n"))
        .collect();
    let table = csv(format!("Payee,Amount\n{}", lines.concat()));
    let held: Vec<&Value> = table.rows.iter().rev().collect();
    assert_eq!(merge(&table, &held, &[]).unwrap().duplicates.len(), 100_000);
}
