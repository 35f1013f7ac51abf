//! Extensions: hooks, commands, skills and private storage.

use super::{another_version, fixture, has, lacks, text};
use crate::mock::Mock;
use crate::support::{COUNTER, Desk};

const FORM: &str =
    "name = text(\"Name\")\npassword(\"Password\")\nfile(\"Picked\")\nbutton(\"Go\")\n";

fn desk(settings: &str) -> Desk {
    let desk = Desk::with_plugin("unruly");
    desk.start(FORM);
    desk.configure(&format!("[plugin.unruly.settings]\n{settings}"));
    desk
}

#[test]
fn interceptors_change_an_action_in_their_order_and_observers_see_the_result() {
    let desk =
        desk("intercepts = \"action\"\nappends = \"-late\"\norder = 5\nobserves = \"action\"");
    desk.add(&fixture("unruly"), "zealous");
    desk.configure(
        "[plugin.zealous.settings]\nintercepts = \"action\"\nappends = \"-early\"\norder = -5",
    );
    desk.does("act w.world --set Name=Ada --click Go");
    desk.does("act w.world --set Password=hunter2");
    assert_eq!(desk.value("w.world", "Name"), "Ada-early-late");
    let notes = desk.does("plugin run unruly notes");
    has(&notes, r#""label":"Name","value":"Ada-early-late""#);
    assert_eq!(notes.lines().count(), 2, "{notes}");
    assert_eq!(desk.does("plugin run zealous notes"), "");

    desk.does("plugin remove unruly");
    desk.does("plugin remove zealous");
    has(desk.does("verify w.world"), "same result: 3");
}

#[test]
fn an_interceptor_that_refuses_or_crashes_stops_the_event_and_an_observer_cannot() {
    let desk = desk("intercepts = \"action\"");
    let with =
        |row: &str| format!("act w.world --set Name=Ada --patch 'plugin.unruly.settings.{row}'");
    has(
        desk.fails(&with("refuses=\"not on Sundays\"")),
        "the plugin `unruly` refused this: not on Sundays",
    );
    has(
        desk.fails(&with("in-hook=\"crash\"")),
        "diorama plugin disable unruly",
    );
    assert_eq!(desk.value("w.world", "Name"), "");
    let observing = "--patch 'plugin.unruly.settings={intercepts=false,observes=\"action\"}'";
    has(
        desk.remarks(&format!("{} {observing}", with("in-hook=\"crash\""))),
        "warning: the plugin `unruly` crashed",
    );
    assert_eq!(desk.value("w.world", "Name"), "Ada");
}

#[test]
fn an_extension_that_does_not_start_is_reported_and_holds_nothing_up() {
    let desk = desk("intercepts = \"action\"\nat-start = \"crash\"");
    has(
        desk.remarks("act w.world --set Name=Ada"),
        "the plugin `unruly` crashed",
    );
    has(desk.state("unruly"), "failed: the plugin `unruly` crashed");
}

#[test]
fn programs_and_calls_of_tools_are_events_too() {
    let desk =
        desk("intercepts = \"program\"\nappends = \"metric('Added', 1)\"\nobserves = \"tool\"");
    desk.does("edit w.world --program w.py");
    assert_eq!(desk.value("w.world", "Added"), 1);
    desk.does("plugin call unruly misbehave '[\"not\"]'");
    has(
        desk.does("plugin run unruly notes"),
        r#"tool {"plugin":"unruly","name":"misbehave","arguments":{"how":"not"}}"#,
    );
}

#[test]
fn the_builder_gets_the_request_as_hooks_leave_it_with_plugins_skills_and_widgets() {
    let desk =
        desk("intercepts = \"request\"\nappends = \", in green\"\nskill = \"Count in dozens.\"");
    let mock = Mock::added_to(&desk, false, &[]);
    mock.replies(&[
        "title(\"Ferries\")\nferries = widget(\"unruly\", how=\"sturdy\")\nmetric(\"Twice\", 2 * ferries)\n",
    ]);
    desk.does("new made.world --prompt 'a ferry counter'");
    let prompt = mock.take_messages().remove(0).join("\n");
    for part in [
        "a ferry counter, in green\nCount in dozens.",
        "widget(\"unruly\", how=\"well\"): Counts ferries",
        "= widget(\"unruly\", how",
        "unruly misbehave(how)",
    ] {
        has(&prompt, part);
    }
    desk.does("act made.world --click More");
    assert_eq!(desk.value("made.world", "Twice"), 2);

    desk.does("plugin disable unruly");
    mock.replies(&[COUNTER]);
    desk.does("new plain.world --prompt 'a counter'");
    let prompt = mock.take_messages().remove(0).join("\n");
    lacks(&prompt, "dozens");
    lacks(&prompt, "unruly");
}

#[test]
fn a_command_acts_as_the_plugin_and_wholly_or_not_at_all_and_never_picks_a_file() {
    let desk = desk("");
    let acting = |actions: &str| {
        format!("plugin run unruly act w.world --patch 'plugin.unruly.settings.actions={actions}'")
    };
    desk.does(&acting(r#"[["Name", "Ada"], ["Go"]]"#));
    has(desk.does("history w.world --json"), r#""author": "plugin""#);
    let picking = format!(
        r#"[["Name", "Eve"], ["Picked", "{}"]]"#,
        text(&desk.path("w.py"))
    );
    has(
        desk.fails(&acting(&picking)),
        "only the user may give `Picked`",
    );
    assert_eq!(desk.value("w.world", "Name"), "Ada");
    has(desk.fails("plugin run unruly nonsense"), "notes, act");
}

#[test]
fn private_storage_has_a_limit_outlasts_an_update_and_goes_with_its_plugin() {
    let desk = desk("observes = \"action\"");
    desk.does("act w.world --click Go");
    has(
        desk.does("plugin run unruly fill --patch limits.storage-mib=1"),
        "limited to 1 MiB",
    );
    desk.add(&another_version(&desk, "unruly"), "unruly");
    has(desk.does("plugin run unruly notes"), "Go");
    desk.does("plugin remove unruly");
    desk.add(&fixture("unruly"), "unruly");
    assert_eq!(desk.does("plugin run unruly notes"), "");
}
