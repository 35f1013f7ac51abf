//! The library's formulas against published values, and the working behind a metric.

use diorama_tree::Role;
use serde_json::{Value as Json, json};

use crate::support::{try_world, world};

fn check(cases: &[(&str, Json)]) {
    let program: String = cases
        .iter()
        .map(|(code, _)| format!("metric('', {code})\n"))
        .collect();
    let shown = world(&program).values(Role::Metric);
    for (at, (code, expected)) in cases.iter().enumerate() {
        match (shown[at].as_f64(), expected.as_f64()) {
            (Some(got), Some(expected)) => assert!(
                (got - expected).abs() <= expected.abs() * 2e-5,
                "{code} is {got}"
            ),
            _ => assert_eq!(shown[at], *expected, "{code}"),
        }
    }
}

#[test]
fn units_convert_under_their_usual_names() {
    check(&[
        ("convert(26.2, 'Miles', 'km')", json!(42.1648)),
        ("convert(32, '°F', 'Celsius')", json!(0)),
        ("convert(-40, 'C', 'fahrenheit')", json!(-40)),
        ("convert(1, 'pounds', 'oz')", json!(16)),
        ("convert(1, 'cup', 'oz')", json!(8)),
        ("convert(1, 'acre', 'ft²')", json!(43560)),
        ("convert(100, 'Mb', 'MB')", json!(12.5)),
        ("convert(3, 'ms', 's')", json!(0.003)),
    ]);
    for (code, cause) in [
        ("convert(1, 'kg', 'km')", "do not measure the same"),
        ("convert(1, 'mb', 'GB')", "`mb` is no known unit"),
    ] {
        assert!(
            try_world(&format!("show({code})"))
                .err()
                .unwrap()
                .to_string()
                .contains(cause)
        );
    }
}

#[test]
fn formulas_give_the_known_results() {
    check(&[
        ("loan_payment(200000, 6, 30)", json!(1199.10)),
        ("loan_payment(1200, 0, 1)", json!(100)),
        ("loan_months(200000, 6, 1199.11)", json!(360)),
        ("compound(1000, 5, 10, 12)", json!(1647.01)),
        ("savings(0, 100, 5, 10)", json!(15528.23)),
        ("percent_change(-50, -25)", json!(50)),
        ("sum(numbers('1, 2.5; -3\\n4-2 1e2'))", json!(106.5)),
        ("len(words(\"It's a well-known café.\"))", json!(4)),
        ("median([4, None, 1, 2, 9])", json!(3)),
        ("stdev([2, 4, 4, 4, 5, 5, 7, 9], sample=False)", json!(2)),
        ("stdev([1])", Json::Null),
        (
            "str([n for n in range(12) if is_prime(n)])",
            json!("[2, 3, 5, 7, 11]"),
        ),
        ("str(prime_factors(360))", json!("[2, 2, 2, 3, 3, 5]")),
        ("roman(1994)", json!("MCMXCIV")),
        ("from_roman(' mmxxvi')", json!(2026)),
        ("age(date(2000, 2, 29), date(2023, 2, 28))", json!(22)),
        ("add_months(date(2023, 12, 31), 2)", json!("2024-02-29")),
        (
            "working_days(date(2026, 3, 6), date(2026, 3, 16))",
            json!(7),
        ),
        ("hours_between(time(22, 0), time(6, 30))", json!(8.5)),
        ("clock(3599.7)", json!("1:00:00")),
        (
            "round(distance_km(51.5074, -0.1278, 48.8566, 2.3522))",
            json!(344),
        ),
        ("round(dew_point(20, 50), 1)", json!(9.3)),
        ("round(wind_chill(-10, 30))", json!(-20)),
        ("resting_calories(70, 175, 30, True)", json!(1648.75)),
    ]);
}

#[test]
fn a_metric_carries_the_steps_and_inputs_behind_it_and_no_others() {
    let tested = world(
        "paid = state(5)\nhours = number(\"Hours\", 3)\nnote = text(\"Note\")\nwith card():\n    rate = 2\ncost = hours * rate\n\
         if hours > 8:\n    cost = 16\nmetric(\"Owed\", cost - paid)\nmetric(\"Fixed\", 1)\n",
    );
    tested.set("Hours", "4");
    let metrics = tested.nodes(Role::Metric);
    let steps = json!([
        ["paid, as stored", 5],
        ["hours, from “Hours”", 4],
        ["rate = 2", 2],
        ["cost = hours * rate", null],
        ["if hours > 8:\n    cost = 16", 8],
        ["cost - paid", null]
    ]);
    assert_eq!(metrics[0].to_json()["working"], steps);
    assert_eq!(metrics[1].to_json()["working"], Json::Null);
}

#[test]
fn a_working_holds_no_text_where_there_is_a_password() {
    let tested =
        world("word = password(\"Word\")\nturned = word[::-1]\nmetric(\"Length\", len(turned))\n");
    let mut open = tested.open();
    crate::support::wait(open.act(diorama_session::Input::set("Word", "stressed"))).unwrap();
    let tree = crate::support::wait(open.tree())
        .unwrap()
        .to_json()
        .to_string();
    assert!(
        tree.contains("turned = ") && !tree.contains("desserts"),
        "{tree}"
    );
}

#[test]
fn replacements_and_methods_as_keys_work_as_in_python() {
    check(&[
        (
            r"re.sub(r'(\d)([a-z])', r'\1_\2\\1', '4x 5y', count=1)",
            json!(r"4_x\1 5y"),
        ),
        (r"re.compile('(a)').sub(r'\1b', 'caa')", json!("cabab")),
        (
            r"re.sub(r'\d', lambda it: it.group() * 2, 'a1b2')",
            json!("a11b22"),
        ),
        ("max(['a', 'B'], key=str.lower)", json!("B")),
        ("max('abb', key='abb'.count)", json!("b")),
        ("''.join(map(str.strip, [' a', 'b ']))", json!("ab")),
    ]);
}
