//! What outputs make of the data that they are given.

use diorama_tree::Role;
use serde_json::json;

use crate::support::world;

#[test]
fn numbers_show_without_float_noise_and_stay_numbers() {
    let world = world(
        "metric('A', 0.1 + 0.2)\nmetric('B', 100.1 - 100)\nmetric('C', 6 / 2)\nmetric('D', 1234567890123.45)\nmetric('E', 0.3 - 0.1 - 0.2)\nmetric('F', 1.6e-19)\n\
         show(f'{1.1 * 3} kg, {1 / 3}, v1.2.3')",
    );
    assert_eq!(
        world.values(Role::Metric),
        json!([0.3, 0.1, 3, 1_234_567_890_123.45, 0, 1.6e-19])
    );
    assert_eq!(world.texts(), json!(["3.3 kg, 0.3333333333333333, v1.2.3"]));
}

#[test]
fn charts_take_lists_dicts_pairs_and_rows() {
    for data in [
        "{'a': 1, 'b': 2}",
        "[('a', 1), ('b', 2)]",
        "zip('ab', [1, 2])",
        "{'a': 1, 'b': 2}.items()",
        "['a', 'b'], [1, 2]",
        "[{'name': 'a', 'n': 1}, {'name': 'b', 'n': 2}]",
        "{'name': ['a', 'b'], 'n': [1, 2]}",
    ] {
        let series = world(&format!("bar_chart('n', {data})")).values(Role::Chart);
        assert_eq!(
            series,
            json!([[{"name": "n", "points": [["a", 1], ["b", 2]]}]]),
            "{data}"
        );
    }
    let charts =
        world("line_chart('L', [5, 6])\npie_chart('P', [('a', 1), ('a', 2)])\nbar_chart('B', [])")
            .values(Role::Chart);
    let points: Vec<_> = (0..3).map(|chart| &charts[chart][0]["points"]).collect();
    assert_eq!(json!(points), json!([[[1, 5], [2, 6]], [["a", 3]], []]));
}

#[test]
fn tables_name_their_columns() {
    for (rows, expected) in [
        ("[{'a': 1}, {'b': 2}]", json!([{"a": 1}, {"b": 2}])),
        ("{'a': [1, 2]}", json!([{"a": 1}, {"a": 2}])),
        ("{'a': 1}", json!([{"Name": "a", "Value": 1}])),
        ("[(1, 2)], ['x', 'y']", json!([{"x": 1, "y": 2}])),
        ("['a']", json!([{"Item": "a"}])),
    ] {
        assert_eq!(
            world(&format!("table({rows})")).values(Role::Table)[0],
            expected
        );
    }
}

#[test]
fn a_large_table_prints_its_first_page_and_its_count() {
    let table = world("table([{'n': n} for n in range(2000)])").nodes(Role::Table)[0].to_json();
    assert_eq!(
        (table["value"].as_array().unwrap().len(), &table["count"]),
        (500, &json!(2000))
    );
}

#[test]
fn the_children_of_all_tabs_are_present() {
    let world = world(
        "a, b = tabs(['A', 'B'])\nwith b:\n    show('in b')\nwith a:\n    show('in a')\nshow('after')",
    );
    assert_eq!(world.texts(), json!(["in a", "in b", "after"]));
}
