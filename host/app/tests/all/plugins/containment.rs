//! Misbehaving plugins are stopped and reported, and all else goes on.

use super::{call, has, lacks};
use crate::support::Desk;

const SHORT: &str = "--patch plugin.unruly.limits.call-seconds=0.5";

#[test]
fn a_call_is_stopped_at_each_limit() {
    let desk = Desk::with_plugin("unruly");
    for (how, limit, complaint) in [
        ("spin", SHORT, "limit of 0.5 seconds"),
        ("sleep", SHORT, "limit of 0.5 seconds"),
        ("grow", "", "limit of 512 MiB"),
        ("grow", "--patch limits.memory-mib=64", "limit of 64 MiB"),
        ("recurse", "", "crashed"),
        ("flood", "", "crashed"),
        ("hand over", "--patch limits.transfer-mib=1", "crashed"),
        ("crash", "", "as told"),
        (
            "nothing",
            "--patch limits.table-elements=3",
            "limit of 3 entries",
        ),
    ] {
        let error = desk.fails(&format!("{} {limit}", call("misbehave", &[how])));
        has(&error, "the plugin `unruly`");
        has(&error, complaint);
    }
    assert_eq!(
        desk.does(&call("misbehave", &["hand over"])).len(),
        (2 << 20) + 3
    );
}

#[test]
fn output_past_its_limit_is_dropped() {
    let said = Desk::with_plugin("unruly").remarks(&format!(
        "{} --patch limits.log-kib=1",
        call("misbehave", &["shout"])
    ));
    has(&said, "[unruly] line 100\n");
    has(&said, "more bytes were over the limit");
    lacks(&said, "line 200");
}

#[test]
fn a_component_that_spins_as_it_starts_is_stopped() {
    let desk = Desk::new();
    desk.add_text(
        "stuck",
        r#"(component
            (core module $m (func $start (loop (br 0))) (start $start) (func (export "f")))
            (core instance $i (instantiate $m))
            (func (export "f") (canon lift (core func $i "f"))))"#,
    );
    has(
        desk.fails("plugin call stuck f --patch limits.call-seconds=0.3"),
        "limit of 0.3 seconds",
    );
}

#[test]
fn a_widget_that_misbehaves_shows_an_error_and_the_rest_of_the_world_works() {
    let desk = Desk::with_plugin("unruly");
    desk.add(&super::another_version(&desk, "unruly"), "calm");

    desk.start("how = text(\"How\", \"well\")\ncalm = widget(\"calm\")\nwidget(\"unruly\", how=how)\nmetric(\"Calm\", calm)\n");
    let ways = [
        ("spin", "limit of 0.2 seconds"),
        ("sleep", "limit of 0.2 seconds"),
        ("grow", "MiB"),
        ("recurse", "crashed"),
        ("flood", "crashed"),
        ("huge", "more than 100000 elements"),
        ("deep", "nested more than 48"),
        ("cyclic", "before its parent"),
    ];
    for (presses, (how, complaint)) in (1..).zip(ways) {
        let is_slow = complaint.contains("seconds");
        let limit = if is_slow {
            "--patch plugin.unruly.limits.event-seconds=0.2"
        } else {
            "--patch plugin.unruly.limits.event-seconds=60"
        };
        desk.does(&format!(
            "act w.world --set How={how} --click widget:calm>more {limit}"
        ));
        let shown = desk.does(&format!("show w.world {limit}"));
        has(&shown, complaint);
        has(&shown, &format!("metric Calm: {presses}"));
    }
    desk.does("act w.world --set How=well");
    lacks(desk.does("show w.world"), "error");
    has(
        desk.does("show w.world --patch plugin.unruly.limits.tree-nodes=2"),
        "limit of 2 elements",
    );
    desk.does("verify w.world");
}

#[test]
fn compiled_code_is_loaded_only_from_the_file_that_was_written_for_it() {
    let desk = Desk::new();
    let giving = |number: u32| {
        wat::parse_str(format!(
            r#"(component
                (core module $m (func (export "f") (result i32) i32.const {number}))
                (core instance $i (instantiate $m))
                (func (export "f") (result u32) (canon lift (core func $i "f"))))"#
        ))
        .unwrap()
    };
    let run = |file: &str| {
        let mut command = desk.line(&format!("plugin call {file} f"));
        command
            .env("DIORAMA_CACHE", desk.path("own-cache"))
            .output()
            .unwrap()
    };
    let compiled = || {
        let files = desk
            .path("own-cache/components")
            .read_dir()
            .unwrap()
            .map(|it| it.unwrap().path());
        files
            .filter(|it| it.extension().unwrap() == "cwasm")
            .collect::<Vec<_>>()
    };
    desk.write("one.wasm", giving(1));
    desk.write("two.wasm", giving(2));
    assert_eq!(run("one.wasm").stdout, b"1\n");
    let one = compiled().remove(0);
    assert_eq!(run("two.wasm").stdout, b"2\n");
    let two = compiled().into_iter().find(|it| *it != one).unwrap();
    std::fs::copy(&two, &one).unwrap();
    assert_eq!(run("one.wasm").stdout, b"1\n");

    std::fs::copy(&two, desk.path("native.wasm")).unwrap();
    has(
        String::from_utf8(run("native.wasm").stderr).unwrap(),
        "compiled elsewhere is never loaded",
    );
}
