//! Each failure gives one message with the next step, and loses nothing.

use std::net::TcpListener;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::support::{COUNTER, Desk, refused};

/// An address on loopback at which a server of ours no longer listens.
pub fn dead_address() -> String {
    format!(
        "http://{}",
        TcpListener::bind("127.0.0.1:0")
            .unwrap()
            .local_addr()
            .unwrap()
    )
}

#[test]
fn new_never_overwrites_and_says_so_before_any_download() {
    let desk = Desk::with(COUNTER);
    for file in ["w.world", "w.py"] {
        let before = std::fs::read(desk.path(file)).unwrap();
        assert!(
            desk.refuse(&["new", file, "--prompt", "a clock"])
                .contains("already exists")
        );
        assert_eq!(std::fs::read(desk.path(file)).unwrap(), before);
    }
    assert!(
        desk.refuse(&["new", "no/folder.world", "--prompt", "a clock"])
            .contains("cannot use no")
    );
    assert!(!desk.path("home/models").exists());
}

#[test]
fn a_missing_or_foreign_file_is_named() {
    let desk = Desk::with(COUNTER);
    for arguments in [
        &["show", "gone.world"][..],
        &["gone.world"],
        &["undo", "gone.world"],
    ] {
        assert!(desk.refuse(arguments).contains("gone.world does not exist"));
    }
    assert!(
        desk.refuse(&["undo", "w.py"])
            .contains("w.py is not a Diorama world")
    );
    assert!(!desk.path("gone.world").exists());
}

#[test]
fn an_empty_request_is_explained() {
    let desk = Desk::with(COUNTER);
    for arguments in [
        &[" "][..],
        &["new", "a.world", "--prompt", ""],
        &["edit", "w.world", "--prompt", " "],
    ] {
        assert!(desk.refuse(arguments).contains("the request is empty"));
    }
}

#[test]
fn without_a_network_nothing_is_made_or_changed() {
    let desk = Desk::with(COUNTER);
    let before = std::fs::read(desk.path("w.world")).unwrap();
    for (verb, file) in [("new", "a.world"), ("edit", "w.world")] {
        let message = refused(
            desk.command(&[verb, file, "--prompt", "a clock"])
                .env("HF_ENDPOINT", dead_address()),
        );
        assert!(
            message.contains("Check the network connection"),
            "{message}"
        );
    }
    assert!(!desk.path("a.world").exists());
    assert_eq!(std::fs::read(desk.path("w.world")).unwrap(), before);
}

#[test]
fn without_a_display_the_command_line_is_offered_and_nothing_is_fetched() {
    let desk = Desk::new();
    assert!(desk.refuse(&["a clock"]).contains("diorama new"));
    assert!(!desk.path("home/models").exists());
}

pub fn without_drivers(command: &mut Command) -> &mut Command {
    command
        .env("VK_ICD_FILENAMES", "none.json")
        .env("__EGL_VENDOR_LIBRARY_FILENAMES", "none.json")
}

#[test]
fn without_a_graphics_driver_only_drawing_fails() {
    let desk = Desk::with(COUNTER);
    assert!(
        refused(without_drivers(
            &mut desk.command(&["shot", "w.world", "a.png"])
        ))
        .contains("mesa-vulkan-drivers")
    );
    assert!(!desk.path("a.png").exists());
    assert!(
        without_drivers(&mut desk.command(&["doctor"]))
            .output()
            .unwrap()
            .status
            .success()
    );
}

#[test]
fn verify_fails_on_an_altered_log() {
    let desk = Desk::with(COUNTER);
    desk.run(&["act", "w.world", "--click", "Add"]);
    let file = rusqlite::Connection::open(desk.path("w.world")).unwrap();
    file.execute("UPDATE events SET changes = replace(changes, '1', '5')", [])
        .unwrap();
    assert!(desk.refuse(&["verify", "w.world"]).contains("event 2"));
}

#[test]
fn every_acknowledged_action_survives_kills_at_any_moment() {
    let desk = Desk::with(COUNTER);
    let (mut count, mut killed) = (0, 0);
    for round in 0..80 {
        let mut child = desk
            .command(&["act", "w.world", "--click", "Add"])
            .spawn()
            .unwrap();
        std::thread::sleep(Duration::from_micros(round * 400));
        child.kill().unwrap();
        let is_acknowledged = child.wait().unwrap().success();
        let now = desk.value("w.world", "Count").as_i64().unwrap();
        assert!(
            now == count + 1 || (now == count && !is_acknowledged),
            "{count} became {now}"
        );
        (count, killed) = (now, killed + usize::from(!is_acknowledged));
    }
    assert!(killed > 0);
    desk.run(&["verify", "w.world"]);
}

#[test]
fn writers_at_the_same_time_lose_no_step() {
    let desk = Desk::with(COUNTER);
    let start = |_| {
        desk.command(&["act", "w.world", "--click", "Add"])
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
    };
    for mut child in (0..12).map(start).collect::<Vec<_>>() {
        assert!(child.wait().unwrap().success());
    }
    assert_eq!(desk.value("w.world", "Count"), 12);
    desk.run(&["verify", "w.world"]);
}
