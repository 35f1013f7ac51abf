//! Plugins in the running window: the manager, commands, timers, and changes from outside.

use egui::accesskit::Role;
use egui_kittest::kittest::Queryable;

use super::{another_version, fixture, has, spawn, text};
use crate::support::{Desk, eventually};
use crate::user::User;

impl User<'_> {
    fn sees(&mut self, label: &str) {
        self.until(label, |harness| {
            harness.query_all_by_label_contains(label).next().is_some()
        });
        self.settle();
    }

    fn loses(&mut self, label: &str) {
        self.until(label, |harness| {
            harness.query_all_by_label_contains(label).next().is_none()
        });
        self.settle();
    }
}

#[test]
fn a_plugin_is_added_granted_revoked_and_removed_in_the_manager() {
    let desk = Desk::with_plugin("consumer");
    std::fs::create_dir(desk.path("data")).unwrap();
    let file = desk.write("data/a.txt", "alpha");
    desk.configure(&format!(
        "[plugin.unruly.settings]\npath = \"{}\"",
        text(&file)
    ));
    let mut user = User::start(&desk, Vec::new());
    user.sees("none names its `component`");
    user.button("Open plugins");
    user.sees("It needs test:plugins/shelf@1.2.0");
    user.type_into("A plugin to add", text(&fixture("unruly")));
    user.button("Add");
    user.sees("Uses test:plugins/shelf@1.2.0 from unruly");
    user.button("Done");

    user.command("unruly: Do peek");
    user.sees("unruly asked to read");
    user.button("Open plugins");
    let thing = format!("read {}", text(&desk.path("data")));
    user.sees(&format!("Let it {thing}?"));
    user.button(&format!("Let unruly {thing}, for this run"));
    user.sees("May read");
    user.button("Done");
    user.command("unruly: Do peek");
    has(user.message(Role::Note), "alpha");
    // Another process does not share this run's grants.
    assert_eq!(desk.does("plugin run unruly peek"), "nothing\n");

    user.command("Plugins");
    user.sees("May read");
    user.button(&format!("Revoke: {thing}"));
    user.loses("May read");
    user.button("Done");
    user.command("unruly: Do peek");
    has(user.message(Role::Note), "nothing");
    user.command("Plugins");
    user.sees("Let it read");
    user.button("Remove unruly");
    user.button("Really remove unruly");
    user.sees("It needs test:plugins/shelf@1.2.0");
}

#[test]
fn changes_from_the_command_line_reach_the_open_window_and_its_state_stays() {
    let desk = Desk::with_plugin("unruly");
    desk.configure("[plugin.unruly.settings]\nticks = true");
    desk.start("widget(\"unruly\")");
    let mut user = User::open(&desk);
    user.button("More");
    let ticks = || {
        desk.does("plugin run unruly notes --patch plugin.unruly.enabled=true")
            .lines()
            .count()
    };
    eventually("the timer runs", || ticks() > 1);

    desk.does("plugin disable unruly");
    user.sees("is disabled");
    let before = ticks();
    std::thread::sleep(std::time::Duration::from_millis(400));
    assert_eq!(ticks(), before);

    desk.add(&another_version(&desk, "unruly"), "unruly");
    user.sees("Ferries");
    user.command("Plugins");
    user.sees("The open world uses another version");
    user.button("Move the world to this version of unruly");
    has(desk.does("history w.world"), "Upgrade unruly");
    assert_eq!(user.value("Ferries"), "1");
}

#[test]
fn dev_swaps_each_build_into_the_window_keeps_its_grants_and_shows_its_log() {
    let desk = Desk::new();
    desk.does("plugin new tally --kind surface --lang c");
    std::fs::create_dir(desk.path("data")).unwrap();
    let source = std::fs::read_to_string(desk.path("tally/app.c")).unwrap();
    let (running, mut wait_for) = spawn(&mut desk.line("plugin dev tally"));
    wait_for("tally is live");
    desk.does("plugin grant tally --read data");
    desk.start("widget(\"tally\")");
    let mut user = User::open(&desk);
    user.button("Add");

    desk.write("tally/app.c", "not C");
    wait_for("The last good build stays");
    let loud = "#include <stdio.h>\n__attribute__((constructor)) static void greet(void) { fputs(\"hello\\n\", stderr); }\n";
    desk.write(
        "tally/app.c",
        format!("{loud}{}", source.replace("\"Add\"", "\"Plus\"")),
    );
    wait_for("tally is live");
    user.sees("Plus");
    wait_for("[tally] hello");
    user.button("Plus");
    assert_eq!(user.value("Count"), "2");
    let digest = desk.does("plugin list").split("sha256:").nth(1).unwrap()[..12].to_owned();
    has(desk.does("plugin grants"), &digest);

    drop(running);
    user.sees("this world needs the plugin `tally`");
}
