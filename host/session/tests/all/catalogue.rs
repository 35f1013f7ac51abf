//! The inputs and outputs beyond the basic ones.

use diorama_session::Input;
use diorama_tree::{Content, Role};
use serde_json::json;

use crate::support::{try_world, world};

#[test]
fn each_input_gives_python_the_type_that_it_promises() {
    let world = world(
        "show(repr([radio('R', [1, 2]), multiselect('M', ['a', 'b', 'c'], ['b']), toggle('T'), color('C', 'red'), \
         time('At', '9:30'), range_slider('Range', 0, 1.0), rating('Stars')]))",
    );
    assert_eq!(
        world.texts(),
        json!(["[1, ['b'], False, '#ff0000', datetime.time(9, 30), (0.0, 1.0), 0]"])
    );
    for (label, typed) in [
        ("R", "2"),
        ("M", "c, a"),
        ("T", "on"),
        ("C", "#0F0"),
        ("At", "2:15 pm"),
        ("Range", "0.25 to 0.5"),
        ("Stars", "4"),
    ] {
        world.set(label, typed);
    }
    assert_eq!(
        world.texts(),
        json!(["[2, ['a', 'c'], True, '#00ff00', datetime.time(14, 15), (0.25, 0.5), 4]"])
    );
    assert!(
        world
            .refusal(Input::set("Stars", "6"))
            .contains("from 0 to 5")
    );
    assert!(
        world
            .refusal(Input::set("M", "z"))
            .contains("any of [a, b, c]")
    );
}

#[test]
fn the_new_names_leave_their_usual_meanings_alone() {
    let world = world(
        "from re import search\nfrom datetime import time\ntotal = total([1, 2])\npage = 2\nshow(search('a', 'ba').start(), time(9, 5), total, page)",
    );
    assert_eq!(world.texts(), json!(["1 09:05 3 2"]));
}

#[test]
fn a_disabled_control_is_refused_and_keeps_its_value() {
    let world = world(
        "locked = checkbox('Lock')\nshow(text('Name', 'a', disabled=locked))\nbutton('Go', disabled=locked)",
    );
    world.set("Name", "b");
    world.set("Lock", "true");
    assert_eq!(world.refusal(Input::set("Name", "c")), "`Name` is disabled");
    assert_eq!(world.refusal(Input::click("Go")), "`Go` is disabled");
    assert_eq!(world.texts(), json!(["b"]));
}

#[test]
fn a_picked_file_is_kept_in_the_world_without_its_path() {
    let world = world(
        "notes = file('Notes', ['txt'])\nshow(notes and notes['text'])\nimage(file('Photo'))",
    );
    let notes = world.file("notes.txt", "\u{feff}one\r\ntwo");
    let photo = world.file("photo.svg", "<svg/>");
    assert!(
        world
            .refusal(Input::set("Notes", photo.to_str().unwrap()))
            .contains("ends in one of [txt]")
    );
    world.set("Notes", notes.to_str().unwrap());
    world.set("Photo", photo.to_str().unwrap());
    std::fs::remove_file(&photo).unwrap();
    assert_eq!(
        (world.texts(), world.values(Role::FileInput)),
        (json!(["one\ntwo"]), json!(["notes.txt", "photo.svg"]))
    );
    assert_eq!(
        world.nodes(Role::Image)[0].content,
        Content::File(b"<svg/>"[..].into())
    );
    assert!(!crate::support::file_holds(
        &world.path,
        photo.parent().unwrap().to_str().unwrap()
    ));
    world.set("Notes", "");
    assert_eq!(world.texts(), json!([""]));
}

#[test]
fn a_formatted_metric_stays_a_number() {
    let metrics = world("metric('A', -1234.5, format='$', change=2)\nmetric('B', 0.25, format='%')\nmetric('C', 3.125, format='{:.1f} km')").nodes(Role::Metric);
    let shown: Vec<_> = metrics
        .iter()
        .map(|it| it.to_json())
        .map(|it| json!([it["value"], it["text"], it["change_text"]]))
        .collect();
    assert_eq!(
        json!(shown),
        json!([
            [-1234.5, "-$1,234.50", "$2.00"],
            [0.25, "25%", null],
            [3.125, "3.1 km", null]
        ])
    );
}

#[test]
fn histograms_count_every_value_and_charts_pick_their_fields() {
    let charts = world(
        "histogram('H', [0.1, 0.2, 0.3, 0.3, 0.5, None])\nhistogram('Two', [1, 2, 3], 2)\nhistogram('None', [])\n\
         scatter_chart('S', [{'id': 'a', 'w': 1, 'h': 2, 'z': 3}], x='w', y='z')",
    )
    .values(Role::Chart);
    let points: Vec<_> = (0..4).map(|chart| &charts[chart][0]["points"]).collect();
    assert_eq!(
        json!(points),
        json!([
            [[0.1, 1], [0.2, 1], [0.3, 2], [0.4, 0], [0.5, 1]],
            [[1, 1], [2, 2]],
            [],
            [[1, 3]]
        ])
    );
}

#[test]
fn a_slip_in_a_call_names_the_function_and_the_cause() {
    for (program, cause) in [
        ("image('/home/photo.png')", "cannot reach paths"),
        ("badge('x', 'sucess')", "`kind` must be info"),
        ("canvas('C').circle(1, 2)", "`radius` is missing"),
        (
            "canvas('C').rect(1, 2, 3, 4, fill='reed')",
            "`fill` must be a colour",
        ),
        ("timer(0)", "`seconds` must be from 0.01"),
        ("style(size='watch')", "one of phone"),
        (
            "total([{'amount': 1}], 'amont')",
            "no row has the field `amont`; the fields are [amount]",
        ),
        (
            "total([{'amount': 'n/a'}], 'amount')",
            "`n/a`, which is no number",
        ),
    ] {
        let error = try_world(program).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
