//! Any component as a set of tools, and ONNX graphs through wasi-nn.

use serde_json::{Value as Json, json};

use super::{fixture, has, text};
use crate::onnx::{LONG, field, input, model, node, output};
use crate::support::Desk;

fn everything() -> Json {
    json!({
        "flag": true, "small": [255, -128, 65535, -32768], "large": [u32::MAX, i32::MIN, u64::MAX, i64::MIN],
        "floats": [0.1, "NaN", "-inf"], "letter": "ß", "text": "a \"b\" 🦀", "toppings": ["olives"], "size": "large",
        "shapes": [{"point": null}, {"circle": 0.1}], "maybe": null, "twice": [null, {"some": null}, {"some": 3}],
        "results": [{"ok": 1}, {"err": "no"}], "bare": {"err": null},
    })
}

#[test]
fn a_value_of_every_type_goes_into_a_file_that_is_not_installed_and_comes_back() {
    let (desk, file) = (Desk::new(), fixture("unruly"));
    for name in [
        "echo",
        "values.echo",
        "test:plugins/values#echo",
        "test:plugins/values@1.2.0#echo",
    ] {
        let echoed = desk.run(&[
            "plugin",
            "call",
            text(&file),
            name,
            &json!([everything()]).to_string(),
        ]);
        assert_eq!(echoed.parse::<Json>().unwrap(), everything());
    }
    let calls = "'[constructor]tally' [5] '[method]tally.add' '[{\"handle\": 0}, 2]'";
    assert_eq!(
        desk.does(&format!("plugin call {} {calls}", text(&file))),
        "{\"handle\":0}\n7\n"
    );
}

#[test]
fn a_wrong_argument_is_refused_with_its_place_and_what_was_expected() {
    let desk = Desk::with_plugin("unruly");
    for (field, value, complaint) in [
        (
            "small",
            json!([256, 0, 0, 0]),
            "in `value`, in `small`, at [0], expected an integer from 0 to 255, not 256",
        ),
        ("large", json!([1.5, 0, 0, 0]), "not 1.5"),
        ("letter", json!("ab"), "one character"),
        ("shapes", json!([{"circle": 1e300}]), "fits 32 bits"),
        ("size", json!("huge"), "one of [\"small\", \"large\"]"),
        ("colour", json!(1), "`colour` is none of"),
    ] {
        let mut given = everything();
        given[field] = value;
        has(
            desk.refuse(&[
                "plugin",
                "call",
                "unruly",
                "echo",
                &json!([given]).to_string(),
            ]),
            complaint,
        );
    }
    has(desk.fails("plugin call unruly echo"), "`value` is missing");
    has(
        desk.fails("plugin call unruly echo [1,2]"),
        "an array of 1 arguments",
    );
    has(desk.fails("plugin call unruly echo [oops"), "not JSON");
    has(
        desk.fails("plugin call unruly ecco"),
        "test:plugins/values@1.2.0#echo",
    );
}

#[test]
fn exported_functions_are_listed_with_schemas_of_their_types() {
    let about: Json = Desk::with_plugin("unruly")
        .does("plugin inspect unruly --json")
        .parse()
        .unwrap();
    let tools = about["tools"].as_array().unwrap();
    assert!(
        tools
            .iter()
            .all(|it| !it["name"].as_str().unwrap().starts_with("diorama:"))
    );
    let echo = tools
        .iter()
        .find(|it| it["name"] == "test:plugins/values@1.2.0#echo")
        .unwrap();
    let record = &echo["parameters"]["properties"]["value"];
    assert_eq!(*record, echo["result"]);
    assert_eq!(
        record["properties"]["small"]["prefixItems"][1],
        json!({"type": "integer", "minimum": -128, "maximum": 127})
    );
    assert_eq!(
        record["properties"]["shapes"]["items"]["oneOf"][1]["required"],
        json!(["circle"])
    );
    assert_eq!(
        record["required"].as_array().unwrap().len(),
        everything().as_object().unwrap().len() - 1
    );
}

/// An ONNX graph of `y = x * w` in 64-bit integers, where `weight` holds the one number of `w`.
fn product(weight: &[u8]) -> Vec<u8> {
    let weight = field(5, &[&[0x08, 1, 0x10, LONG], &field(8, &[b"w"]), weight]);
    model(&[
        node("Mul", &["x", "w"], "y"),
        weight,
        input("x", LONG, None),
        output("y", LONG),
    ])
}

#[test]
fn a_plugin_runs_its_own_graph_on_integers_and_the_graph_can_read_no_file() {
    let desk = Desk::with_plugin("unruly").with_model();
    let infer = |graph: Vec<u8>| {
        desk.command(&[
            "plugin",
            "call",
            "unruly",
            "infer",
            &json!([graph, [1_i64 << 60, -2]]).to_string(),
        ])
        .output()
        .unwrap()
    };
    let output = infer(product(&field(9, &[&3_i64.to_le_bytes()])));
    assert_eq!(
        crate::support::succeeded(output),
        format!("{}\n", json!({"ok": [3_i64 << 60, -6]}))
    );

    let file = desk.write("weight.bin", 3_i64.to_le_bytes());
    let from_root = format!("{}{}", "../".repeat(12), text(&file));
    for location in ["weight.bin", text(&file), &from_root] {
        let external = [
            field(
                13,
                &[&field(1, &[b"location"]), &field(2, &[location.as_bytes()])],
            ),
            vec![0x70, 1],
        ]
        .concat();
        let output = infer(product(&external));
        assert!(
            output.stdout.is_empty() && output.status.code() == Some(1),
            "{location}: {output:?}"
        );
    }
    assert_eq!(infer(b"no graph".into()).status.code(), Some(1));
}
