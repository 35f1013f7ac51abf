//! The binary in a real window, on an X server of the test's own, driven by xdotool.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::failures::without_drivers;
use crate::support::{Desk, Running, SMALL_MODEL, eventually, refused};

struct Screen {
    display: String,
    _server: Running,
}

impl Screen {
    fn start() -> Self {
        let mut server = Command::new("Xvfb");
        server.args([
            "-displayfd",
            "1",
            "-screen",
            "0",
            "1280x900x24",
            "-nolisten",
            "tcp",
            "-noreset",
        ]);
        let mut server = Running(
            server
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .expect("Xvfb is installed"),
        );
        let mut number = String::new();
        BufReader::new(server.0.stdout.as_mut().unwrap())
            .read_line(&mut number)
            .unwrap();
        Self {
            display: format!(":{}", number.trim()),
            _server: server,
        }
    }

    fn xdotool(&self, arguments: &[&str]) -> Option<String> {
        let output = Command::new("xdotool")
            .args(arguments)
            .env("DISPLAY", &self.display)
            .output();
        let output = output.expect("xdotool is installed");
        output
            .status
            .success()
            .then(|| String::from_utf8(output.stdout).unwrap())
    }

    /// Starts the binary, and waits until its window shows a world.
    fn open(&self, desk: &Desk, arguments: &[&str]) -> Running {
        let mut running = Running(
            desk.command(arguments)
                .env("DISPLAY", &self.display)
                .spawn()
                .unwrap(),
        );
        eventually("a world is on screen", || {
            assert_eq!(running.0.try_wait().unwrap(), None);
            self.xdotool(&[
                "search",
                "--onlyvisible",
                "--name",
                ". Diorama$",
                "windowfocus",
                "--sync",
            ])
            .is_some()
        });
        running
    }
}

#[test]
fn the_mouse_and_keys_act_on_a_world_and_a_kill_loses_nothing() {
    let (desk, screen) = (
        Desk::with("note = textarea('Note')\nmetric('Length', len(note))"),
        Screen::start(),
    );
    let window = screen.open(&desk, &["w.world"]);
    let wait_for = |length: i64| {
        eventually("the step is saved", || {
            desk.value("w.world", "Length") == length
        })
    };
    screen
        .xdotool(&[
            "mousemove",
            "400",
            "140",
            "sleep",
            "0.5",
            "click",
            "1",
            "sleep",
            "0.5",
            "type",
            "hello",
        ])
        .unwrap();
    wait_for(5);
    screen.xdotool(&["key", "ctrl+z"]).unwrap();
    wait_for(0);
    screen.xdotool(&["key", "ctrl+y"]).unwrap();
    wait_for(5);
    drop(window);
    assert_eq!(desk.value("w.world", "Note"), "hello");
    desk.run(&["verify", "w.world"]);
}

#[test]
fn a_request_as_the_only_argument_leaves_a_world_in_the_data_folder() {
    let (desk, screen) = (Desk::new().with_model(), Screen::start());
    drop(screen.open(
        &desk,
        &["speed from distance and time", "--model", SMALL_MODEL],
    ));
    let worlds = desk.home().worlds();
    assert!(
        desk.run(&["history", worlds[0].to_str().unwrap()])
            .contains("speed from distance and time")
    );
}

#[test]
fn a_window_without_a_graphics_driver_says_what_to_install() {
    let (desk, screen) = (Desk::new(), Screen::start());
    let message =
        refused(without_drivers(&mut desk.command(&["a clock"])).env("DISPLAY", &screen.display));
    assert!(message.contains("mesa-vulkan-drivers"), "{message}");
}
