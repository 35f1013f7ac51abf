//! Grants of folders: what they open, what they do not, and when they end.

use std::os::unix::fs::symlink;

use super::{another_version, call, fixture, has, lacks, spawn, text};
use crate::support::Desk;

/// A desk with `my data/a.txt`, whose path this gives, and `private.txt` beside that folder.
fn desk() -> (Desk, String) {
    let desk = Desk::with_plugin("unruly");
    std::fs::create_dir_all(desk.path("my data/inner")).unwrap();
    desk.write("private.txt", "private");
    let file = desk.write("my data/a.txt", "alpha");
    (desk, text(&file).to_owned())
}

#[test]
fn a_plugin_has_nothing_until_the_command_in_its_refusal_is_run() {
    let (desk, file) = desk();
    assert_eq!(desk.does(&call("misbehave", &["environment"])), "\"[]\"\n");
    assert_eq!(desk.does(&call("misbehave", &["socket"])), "\"false\"\n");
    desk.fails(&call("names", &["/"]));
    let refusal = desk.fails(&call("read", &[&file]));
    has(&refusal, &format!("unruly asked to read {file}"));
    desk.obey(&refusal);
    has(desk.does(&call("read", &[&file])), "alpha");
    has(
        desk.does(&call("names", &[text(&desk.path("my data"))])),
        "a.txt",
    );

    let refusal = desk.fails(&call("save", &[&file, "beta"]));
    has(desk.does(&call("read", &[&file])), "alpha");
    desk.obey(&refusal);
    desk.does(&call(
        "save",
        &[text(&desk.path("my data/inner/b.txt")), "beta"],
    ));
    assert_eq!(
        std::fs::read(desk.path("my data/inner/b.txt")).unwrap(),
        b"beta"
    );

    let audit = desk.does("plugin audit unruly");
    for entry in [
        "refused  use a socket",
        &format!("refused  read {file}"),
        &format!("used     read {file}"),
        "granted  read and write",
    ] {
        has(&audit, entry);
    }
    has(desk.does("plugin grants"), "on the command line");
}

#[test]
fn no_path_leads_out_of_a_granted_folder() {
    let (desk, _) = desk();
    symlink(desk.path("private.txt"), desk.path("my data/absolute")).unwrap();
    symlink("..", desk.path("my data/up")).unwrap();
    symlink("a.txt", desk.path("my data/within")).unwrap();
    std::fs::create_dir(desk.path("my data too")).unwrap();
    desk.write("my data too/private.txt", "private");
    desk.does("plugin grant unruly --write 'my data'");
    for path in [
        "my data/../private.txt",
        "my data/inner/../../private.txt",
        "my data/absolute",
        "my data/up/private.txt",
        "my data too/private.txt",
    ] {
        let path = desk.path(path);
        has(desk.fails(&call("read", &[text(&path)])), "was refused");
        desk.fails(&call("save", &[text(&path), "changed"]));
        has(
            desk.does("plugin audit --last 2"),
            &format!("refused  read {}", text(&path)),
        );
    }
    assert_eq!(std::fs::read(desk.path("private.txt")).unwrap(), b"private");
    has(
        desk.does(&call("read", &[text(&desk.path("my data/within"))])),
        "alpha",
    );
    for folder in [".", "home", "home/plugins", "/"] {
        has(
            desk.fails(&format!("plugin grant unruly --read {folder}")),
            "where Diorama keeps",
        );
    }
}

#[test]
fn a_grant_ends_after_one_call_or_one_run_or_its_time() {
    let (desk, file) = desk();
    let read = call("read", &[&file]);
    desk.does("plugin grant unruly --read 'my data' --for once");
    let twice = desk
        .line(&format!("{read} read '[\"{file}\"]'"))
        .output()
        .unwrap();
    assert_eq!(
        (twice.status.code(), &twice.stdout[..]),
        (Some(1), &b"{\"ok\":\"alpha\"}\n"[..])
    );
    desk.fails(&read);

    desk.does(&format!("{read} --read 'my data'"));
    desk.fails(&read);

    desk.does("plugin grant unruly --read 'my data' --for 1h");
    desk.does(&read);
    desk.does("plugin revoke unruly");
    desk.does("plugin grant unruly --read 'my data' --for 1s");
    std::thread::sleep(std::time::Duration::from_millis(1100));
    desk.fails(&read);
    assert_eq!(desk.does("plugin grants"), "");
}

#[test]
fn revoking_stops_a_plugin_that_has_the_file_open() {
    let (desk, file) = desk();
    desk.does("plugin grant unruly --read 'my data'");
    let (_running, mut wait_for) = spawn(&mut desk.line(&format!(
        "{} --patch limits.call-seconds=200",
        call("hold", &[&file])
    )));
    wait_for("holding");
    desk.does("plugin revoke 1");
    wait_for("a grant that it was using has ended");
}

#[test]
fn a_model_has_a_grant_for_one_call_through_a_whole_reply_unless_that_is_revoked() {
    let (desk, file) = desk();
    desk.write("my data/a.txt", "title('Read')\nshow('all of it')\n");
    desk.configure(&format!("[plugin.unruly.settings]\nreply = '{file}'"));
    let new = |name| format!("new {name}.world --prompt anything --model unruly");
    desk.does("plugin grant unruly --read 'my data' --for once");
    desk.does(&new("first"));
    has(desk.does("show first.world"), "all of it");
    has(desk.fails(&new("second")), "was refused");

    desk.does("plugin grant unruly --read 'my data'");
    let endless = format!(
        "{} --patch plugin.unruly.settings.endless=true",
        new("third")
    );
    let (_running, mut wait_for) = spawn(&mut desk.line(&endless));
    wait_for("holding");
    desk.does("plugin revoke unruly");
    wait_for("a grant that it was using has ended");
}

#[test]
fn an_updated_plugin_inherits_no_grant() {
    let (desk, file) = desk();
    desk.does("plugin grant unruly --read 'my data'");
    desk.add(&another_version(&desk, "unruly"), "unruly");
    has(desk.fails(&call("read", &[&file])), "was refused");
}

#[test]
fn a_plugin_gets_nothing_as_it_starts_or_while_it_draws_a_world() {
    let (desk, file) = desk();
    let notes = desk.does(&format!(
        "plugin run unruly notes --patch 'plugin.unruly.settings.read-at-start=\"{file}\"'"
    ));
    assert_eq!(notes, "nothing\n");
    desk.does("plugin grant unruly --read 'my data'");
    desk.start(&format!(
        "widget(\"unruly\", how=\"read\", path=\"{file}\")"
    ));
    assert_eq!(desk.value("w.world", "Read"), "nothing");
}

#[test]
fn a_service_uses_a_grant_only_if_its_caller_has_it_too() {
    let (desk, file) = desk();
    desk.add(&fixture("consumer"), "consumer");
    desk.does("plugin grant unruly --read 'my data'");
    let fetch = format!("plugin call consumer fetch '[\"{file}\"]'");
    let refusal = desk.fails(&fetch);
    has(&refusal, "diorama plugin grant consumer");
    lacks(&refusal, "alpha");
    desk.obey(&refusal);
    has(desk.does(&fetch), "alpha");
    desk.does("plugin revoke unruly");
    has(desk.fails(&fetch), "diorama plugin grant unruly");
    desk.does("plugin grant unruly --read 'my data' --for once");
    has(desk.does(&fetch), "alpha");
    has(desk.fails(&fetch), "diorama plugin grant unruly");
}
