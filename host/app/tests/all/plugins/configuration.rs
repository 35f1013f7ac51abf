//! The layers of the configuration, and rows that are wrong.

use super::{fixture, has, lacks, text};
use crate::support::{COUNTER, Desk};

#[test]
fn each_layer_overrides_those_below_and_the_dump_says_which() {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("home/profiles")).unwrap();
    desk.write(
        "home/profiles/work.toml",
        "[limits]\nhandles = 11\nlog-kib = 11\nmemory-mib = 111\n",
    );
    desk.write(
        "home/config.toml",
        "\u{feff}[limits]\r\nlog-kib = 22\r\nmemory-mib = 222\r\n",
    );
    desk.write("more.toml", "limits.memory-mib = 333");
    let dump =
        desk.does("--profile work config dump --patch more.toml --patch limits.storage-mib=44");
    let row = |name: &str| {
        dump.lines()
            .find(|it| it.contains(name))
            .unwrap()
            .split_whitespace()
            .take(5)
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(
        [
            "tree-depth",
            "handles",
            "log-kib",
            "memory-mib",
            "storage-mib"
        ]
        .map(row),
        [
            "limits.tree-depth = 48 # built-in",
            "limits.handles = 11 # profile",
            "limits.log-kib = 22 # user",
            "limits.memory-mib = 333 # --patch",
            "limits.storage-mib = 44 # --patch"
        ]
    );
    desk.write("dump.toml", &dump);
    assert_eq!(desk.remarks("config dump --patch dump.toml"), "");
}

#[test]
fn a_broken_row_or_plugin_is_reported_and_all_else_works() {
    let desk = Desk::with(COUNTER);
    desk.write("home/junk.wasm", "junk");
    desk.configure(
        "colour = 1\n[limits]\nmemory-mib = \"lots\"\nevent-seconds = -1\nspeed = 3\nhandles = 77\n[plugin]\nscript.component = 5\n\
         junk.component = \"junk.wasm\"\ngone.component = \"gone.wasm\"\nbare.enabled = true\n\"../up\".component = \"junk.wasm\"",
    );
    let remarks = desk.remarks("act w.world --click Add --profile absent");
    for part in [
        "`colour`",
        "limits.memory-mib",
        "limits.event-seconds",
        "limits.speed",
        "plugin.script.component",
        "`bare`",
        "../up",
        "absent.toml",
    ] {
        has(&remarks, part);
    }
    has(desk.does("config dump"), "limits.handles = 77");
    has(desk.state("junk"), "failed: it is no WebAssembly component");
    has(desk.state("gone"), "gone.wasm");

    desk.write("home/config.toml", "[limits]\nhandles = = 1\n");
    has(desk.remarks("act w.world --click Add"), "line 2");
    assert_eq!(desk.value("w.world", "Count"), 2);
    has(
        desk.fails(&format!("plugin add {}", text(&fixture("unruly")))),
        "line 2",
    );
    assert_eq!(
        std::fs::read(desk.path("home/config.toml")).unwrap(),
        b"[limits]\nhandles = = 1\n"
    );
}

#[test]
fn a_row_replaces_a_built_in_component() {
    let desk = Desk::new();
    desk.write("w.json", "{}");
    let row = format!(
        "--patch 'plugin.script.component=\"{}\"'",
        text(&fixture("unruly"))
    );
    desk.does(&format!("new w.world --program w.json {row}"));
    has(desk.does(&format!("show w.world {row}")), "Ferries");
    lacks(desk.does("show w.world"), "Ferries");

    std::fs::copy(fixture("unruly"), desk.path("builder.wasm")).unwrap();
    has(desk.fails("plugin add builder.wasm"), "--as builder");
    desk.does("plugin add builder.wasm --as builder");
    has(desk.state("builder"), "running");
    desk.does("plugin remove builder");
    has(desk.state("builder"), "built in");
}
