//! Services, versions, cycles, and loading and unloading again and again.

use std::sync::Arc;

use diorama_session::registry::Event;
use diorama_session::{Host, Unobserved};

use super::{fixture, has};
use crate::support::{Desk, succeeded};

/// A component that imports and exports interfaces with one function, `f`.
fn linking(imports: &[&str], exports: &[&str]) -> String {
    let imports = imports
        .iter()
        .map(|it| format!(r#"(import "{it}" (instance (export "f" (func (result u32)))))"#));
    let exports = exports
        .iter()
        .map(|it| format!(r#"(export "{it}" (instance $own))"#));
    format!(
        r#"(component {}
            (core module $m (func (export "f") (result i32) i32.const 7))
            (core instance $i (instantiate $m))
            (func $f (result u32) (canon lift (core func $i "f")))
            (instance $own (export "f" (func $f)))
            {})"#,
        imports.collect::<String>(),
        exports.collect::<String>()
    )
}

#[test]
fn a_plugin_waits_for_its_service_stops_when_that_goes_and_resumes_when_it_returns() {
    let desk = Desk::with_plugin("consumer");
    let sum = "plugin call consumer sum [[1,2,3]]";
    let waiting = "waiting: it needs test:plugins/shelf@1.2.0, which no plugin provides";
    assert_eq!(desk.state("consumer"), waiting);
    has(desk.fails(sum), "it needs test:plugins/shelf");
    for (goes, returns) in [
        ("plugin disable unruly", "plugin enable unruly"),
        ("plugin remove unruly", "plugin list"),
    ] {
        desk.add(&fixture("unruly"), "unruly");
        assert_eq!(desk.does(sum), "[6,1,0]\n");
        let order = desk.does("plugin list");
        assert!(
            order.starts_with("unruly") && order.lines().nth(1).unwrap().starts_with("consumer"),
            "{order}"
        );
        desk.does(goes);
        assert_eq!(desk.state("consumer"), waiting);
        desk.does(returns);
        assert_eq!(
            desk.state("consumer").starts_with("running"),
            returns.contains("enable")
        );
    }
}

#[test]
fn cycles_and_versions_that_do_not_fit_are_reported_by_name() {
    let desk = Desk::new();
    desk.add_text("hen", &linking(&["farm:yard/egg"], &["farm:yard/hen"]));
    desk.add_text("egg", &linking(&["farm:yard/hen"], &["farm:yard/egg"]));
    desk.add_text("cook", &linking(&["farm:yard/egg"], &[]));
    assert_eq!(
        desk.state("hen"),
        "failed: it is in a cycle of plugins that need each other: hen → egg → hen"
    );
    assert_eq!(
        desk.state("cook"),
        "waiting: it needs farm:yard/egg, whose provider `egg` is not running"
    );

    desk.add_text("mill", &linking(&[], &["farm:mill/flour@1.4.0"]));
    desk.add_text(
        "baker",
        &linking(&["farm:mill/flour@1.1.0"], &["farm:shop/bread"]),
    );
    desk.add_text("modern", &linking(&["farm:mill/flour@2.0.0"], &[]));
    assert_eq!(desk.does("plugin call baker f"), "7\n");
    assert_eq!(
        desk.state("modern"),
        "waiting: it needs farm:mill/flour@2.0.0, but `mill` provides farm:mill/flour@1.4.0"
    );

    for name in ["diorama:plugin/own-data@0.2.0", "wasi:random/random@0.3.0"] {
        desk.write("later.wasm", wat::parse_str(linking(&[name], &[])).unwrap());
        has(
            desk.fails("plugin add later.wasm"),
            &format!("it was built for {name}"),
        );
    }
}

#[test]
fn other_compatible_versions_of_wasi_and_of_the_plugin_interfaces_link() {
    let desk = Desk::new();
    for version in ["0.2.0", "0.2.99"] {
        let import = format!(
            r#"(component (import "wasi:random/random@{version}" (instance (export "get-random-u64" (func (result u64)))))"#
        );
        desk.add_text(
            "dice",
            &linking(&[], &["game:dice/roll"]).replace("(component", &import),
        );
        assert_eq!(desk.does("plugin call dice f"), "7\n");
    }
    let mut bytes = std::fs::read(fixture("unruly")).unwrap();
    let places: Vec<_> = (0..bytes.len())
        .filter(|at| bytes[*at..].starts_with(b"@0.1.0"))
        .collect();
    places.iter().for_each(|at| bytes[at + 5] = b'7');
    desk.add(&desk.write("later.wasm", bytes), "later");
    has(
        desk.does("plugin inspect later"),
        "diorama:plugin/surface@0.1.7",
    );
    desk.start("widget(\"later\")");
    assert_eq!(desk.does("plugin run later peek"), "nothing\n");
}

#[test]
fn a_thousand_loads_leave_nothing_behind() {
    // Memory is measured in a process that runs no other test.
    let mut alone = std::process::Command::new(std::env::current_exe().unwrap());
    alone.args([
        "--exact",
        "plugins::composition::loads_and_unloads",
        "--ignored",
        "--nocapture",
    ]);
    let said = succeeded(alone.output().unwrap());
    println!("{said}");
    has(said, "1 passed");
}

#[tokio::test]
#[ignore = "a_thousand_loads_leave_nothing_behind runs it"]
async fn loads_and_unloads() {
    let desk = Desk::with_plugin("unruly");
    desk.configure(
        "[plugin.unruly.settings]\nintercepts = \"request\"\nappends = \"!\"\nticks = true",
    );
    let host = Host::new(desk.home(), Arc::new(Unobserved)).unwrap();
    let usage = || {
        let status = std::fs::read_to_string("/proc/self/status").unwrap();
        let kib = status
            .split("VmRSS:")
            .nth(1)
            .unwrap()
            .split_whitespace()
            .next()
            .unwrap()
            .parse::<usize>()
            .unwrap();
        let mappings = std::fs::read_to_string("/proc/self/maps")
            .unwrap()
            .lines()
            .count();
        [
            kib,
            mappings,
            std::fs::read_dir("/proc/self/fd").unwrap().count(),
        ]
    };
    let (own, mut early) = (host.functions().await.unwrap().len() - 1, [0; 3]);
    for cycle in 0..1050 {
        host.plugins().enable("unruly", true).unwrap();
        let active = Arc::clone(host.plugins().remount().active().next().unwrap());
        assert!(
            active.widget().await.is_some()
                && !active.tools().await.is_empty()
                && !active.commands().await.is_empty()
        );
        assert_eq!(active.contributions().await.unwrap().timers.len(), 1);
        let intercepted = async || {
            host.plugins()
                .mounted()
                .intercept(Event::REQUEST, &mut Event::REQUEST.with("go"))
                .await
                .unwrap()
        };
        assert_eq!(intercepted().await, Some("go!".into()));
        let (health, gone) = (
            Arc::clone(&active.plugin.setup.health),
            Arc::downgrade(&active),
        );
        assert!(health.memory() > 0);
        drop(active);

        host.plugins().enable("unruly", false).unwrap();
        assert_eq!(host.plugins().remount().active().count(), 0);
        assert!(intercepted().await.is_none() && gone.upgrade().is_none() && health.memory() == 0);
        if cycle == 49 {
            early = usage();
        }
    }
    let late = usage();
    println!("resident KiB, mappings and open files: {early:?} before and {late:?} after");
    assert!(late[0] < early[0] + 2048 && late[1] < early[1] + 10 && late[2] == early[2]);
    assert_eq!(host.functions().await.unwrap().len(), own);
}
