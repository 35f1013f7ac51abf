//! Programs that misbehave.

use diorama_session::Input;
use diorama_tree::Role;
use serde_json::json;

use crate::support::{try_world, wait, world};

const BOMB: &str = "[bytes(9_000_000) + b'x' for _ in range(1000)]";

#[test]
fn a_loop_a_memory_bomb_or_a_trap_fails_the_action_and_the_world_goes_on() {
    for (misdeed, complaint) in [
        ("while True: pass", "stopped after running for 5 seconds"),
        (BOMB, "more than 512 MiB"),
        ("[0] * 2**30", "the plugin crashed"),
        ("deeper()", "RecursionError"),
    ] {
        let tested = world(&format!(
            "def deeper():\n    deeper()\nn = state(0)\nif button('Add'):\n    n += 1\nif button('Bad'):\n    n += 100\n    {misdeed}\nshow(n)"
        ));
        let mut world = tested.open();
        let message = wait(world.act(Input::click("Bad")))
            .unwrap_err()
            .to_string();
        assert!(message.contains(complaint), "{message}");
        wait(world.act(Input::click("Add"))).unwrap();
        assert_eq!(tested.texts(), json!(["1"]));
    }
}

#[test]
fn a_world_that_cannot_be_drawn_shows_an_error_node_and_can_be_edited() {
    // The first world may have to wait for the component to be compiled.
    drop(world("show(1)"));
    let soon = jiff::Timestamp::now().as_second() + 8;
    let world = world(&format!(
        "if time.time() >= {soon}:\n    {BOMB}\nshow('fine')"
    ));
    while jiff::Timestamp::now().as_second() < soon {
        std::thread::sleep(std::time::Duration::from_millis(100));
    }
    assert!(
        world.values(Role::Error)[0]
            .as_str()
            .unwrap()
            .contains("memory")
    );
    world.edit("show('mended')").unwrap();
    assert_eq!(world.texts(), json!(["mended"]));
}

#[test]
fn a_program_reaches_no_file_and_no_environment() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("note.txt");
    std::fs::write(&file, "private").unwrap();
    for program in [
        format!("show(open({file:?}).read())"),
        format!("from pathlib import Path\nPath({file:?}).write_text('changed')"),
        "import os\nshow(os.getenv('PATH'))".to_owned(),
    ] {
        assert!(
            try_world(&program)
                .err()
                .unwrap()
                .to_string()
                .contains("no access"),
            "{program}"
        );
    }
    assert_eq!(std::fs::read_to_string(file).unwrap(), "private");
}
