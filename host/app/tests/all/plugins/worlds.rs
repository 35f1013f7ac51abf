//! Plugins as widgets and as whole worlds, and the versions that a world records.

use super::{another_version, fixture, has, lacks};
use crate::support::Desk;

#[test]
fn a_surface_plugin_is_a_whole_world_with_history_and_copies() {
    let desk = Desk::with_plugin("unruly");
    desk.does("new w.world --surface unruly");
    desk.does("act w.world --click More --click More --click More");
    desk.does("undo w.world");
    assert_eq!(desk.value("w.world", "Ferries"), 2);
    has(desk.does("verify w.world"), "same result: 4");
    desk.does("export w.world copy.world");
    assert_eq!(desk.value("copy.world", "Ferries"), 2);
    has(
        desk.fails("edit w.world --prompt 'add a chart'"),
        "drawn by the plugin `unruly`",
    );
    has(
        desk.fails("new other.world --surface absent"),
        "there is no plugin `absent`",
    );
    has(
        desk.fails("new other.world --surface builder"),
        "is no surface",
    );
}

#[test]
fn each_widget_keeps_its_own_state_with_its_row_and_through_edits() {
    let desk = Desk::with_plugin("unruly");
    let program = r#"ports = state([{"name": "Oslo"}, {"name": "Kiel"}])
total = 0
for port in ports:
    total += widget("unruly")
metric("Total", total)
if button("Drop first"):
    ports.pop(0)
"#;
    desk.start(program);
    let shown = desk.does("show w.world");
    let ids: Vec<_> = shown
        .lines()
        .filter(|it| it.contains("button More"))
        .map(|it| it.split(['[', ']']).nth(1).unwrap())
        .collect();
    desk.does(&format!(
        "act w.world --click {0} --click {1} --click {1}",
        ids[0], ids[1]
    ));
    assert_eq!(desk.value("w.world", "Total"), 3);
    desk.does("act w.world --click 'Drop first'");
    desk.write("w.py", format!("title(\"Ports\")\n{program}"));
    desk.does("edit w.world --program w.py");
    has(desk.fails("act w.world --click Break"), "unruly: it broke");
    assert_eq!(desk.value("w.world", "Total"), 2);
    has(desk.does("verify w.world"), "same result: 6");
    desk.does("export w.world copy.world");
    has(
        desk.does("plugin list --world copy.world"),
        "unruly  sha256:",
    );
}

#[test]
fn a_world_says_what_it_lacks_elsewhere_and_loses_nothing() {
    let (here, there) = (Desk::with_plugin("unruly"), Desk::new());
    here.start("note = text(\"Note\")\nwidget(\"unruly\")\n");
    here.does("act w.world --click More");
    std::fs::copy(here.path("w.world"), there.path("w.world")).unwrap();
    let digest = here
        .does("plugin list --world w.world")
        .split_whitespace()
        .nth(1)
        .unwrap()
        .to_owned();
    let shown = there.does("show w.world");
    has(&shown, "line 2: this world needs the plugin `unruly`");
    has(&shown, &digest);
    there.does("act w.world --set Note=kept");
    has(there.does("verify w.world"), "checked but not run: 2");

    there.add(&another_version(&there, "unruly"), "unruly");
    has(there.does("show w.world"), "diorama plugin upgrade");
    there.add(&fixture("unruly"), "renamed");
    assert_eq!(
        (
            there.value("w.world", "Ferries"),
            there.value("w.world", "Note")
        ),
        (1.into(), "kept".into())
    );
    there.does("verify w.world");
}

#[test]
fn a_world_keeps_its_version_until_one_undoable_step_moves_it() {
    let desk = Desk::with_plugin("unruly");
    desk.does("new w.world --surface unruly");
    let needs = || desk.does("plugin list --world w.world");
    let first = needs().split_whitespace().nth(1).unwrap().to_owned();
    desk.add(&another_version(&desk, "unruly"), "unruly");
    desk.does("act w.world --click More");
    has(needs(), &format!("{first}  another version is installed"));

    desk.does("plugin upgrade w.world");
    lacks(needs(), &first);
    assert_eq!(desk.value("w.world", "Ferries"), 1);
    desk.does("undo w.world");
    has(needs(), &first);
    has(desk.does("verify w.world"), "same result: 2");

    desk.add_text("unruly", "(component)");
    has(desk.fails("plugin upgrade w.world"), "stays on its own");
    assert_eq!(desk.value("w.world", "Ferries"), 1);
}
