//! Runs the binary in a folder and a home of its own.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::{Duration, Instant};

use diorama_session::Home;
use serde_json::Value as Json;
use tempfile::TempDir;

/// It outlasts a run, so that components are compiled and the model is fetched only once.
const SHARED_HOME: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/home");

pub const SMALL_MODEL: &str = "HuggingFaceTB/SmolLM2-135M-Instruct";

pub const COUNTER: &str = r#"title("Counter")
count = state(0)
step = number("Step", 1)
if button("Add"):
    count += step
metric("Count", count)
"#;

/// A process that is killed when the test ends.
pub struct Running(pub std::process::Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Desk(TempDir);

impl Desk {
    /// A desk whose home has the shared compiled components, and no model.
    pub fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        std::fs::create_dir(desk.path("home")).unwrap();
        desk.share("cache");
        desk
    }

    /// A desk with the world `w.world`.
    pub fn with(program: &str) -> Self {
        let desk = Self::new();
        std::fs::write(desk.path("w.py"), program).unwrap();
        desk.run(&["new", "w.world", "--program", "w.py"]);
        desk
    }

    /// Puts the small model and ONNX Runtime in the home.
    pub fn with_model(self) -> Self {
        let mut pull = self.command(&["model", "pull", SMALL_MODEL]);
        succeeded(pull.env("DIORAMA_HOME", SHARED_HOME).output().unwrap());
        for entry in Path::new(SHARED_HOME).read_dir().unwrap() {
            let name = entry.unwrap().file_name().into_string().unwrap();
            if name == "models" || name.starts_with("onnxruntime") {
                self.share(&name);
            }
        }
        self
    }

    fn share(&self, name: &str) {
        let shared = Path::new(SHARED_HOME).join(name);
        std::fs::create_dir_all(&shared).unwrap();
        std::os::unix::fs::symlink(shared, self.path("home").join(name)).unwrap();
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        std::fs::write(self.path(name), content).unwrap();
        self.path(name)
    }

    /// The rows of the first list of `w.world`.
    pub fn rows(&self) -> Json {
        let state: Json = self.run(&["state", "w.world", "--json"]).parse().unwrap();
        state
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["row_ids"].is_array())
            .unwrap()["value"]
            .clone()
    }

    pub fn home(&self) -> Home {
        Home::at(self.path("home"))
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_diorama"));
        command
            .args(arguments)
            .current_dir(self.0.path())
            .env("DIORAMA_HOME", self.path("home"));
        for name in [
            "DISPLAY",
            "WAYLAND_DISPLAY",
            "DIORAMA_MODEL",
            "DIORAMA_DEVICE",
        ] {
            command.env_remove(name);
        }
        command
    }

    /// Runs a command that must succeed, and returns what it printed.
    pub fn run(&self, arguments: &[&str]) -> String {
        succeeded(self.command(arguments).output().unwrap())
    }

    pub fn refuse(&self, arguments: &[&str]) -> String {
        refused(&mut self.command(arguments))
    }

    /// A narrow picture of `w.world`.
    pub fn shot(&self) -> image::RgbaImage {
        self.run(&["shot", "w.world", "w.png", "--width", "440"]);
        image::open(self.path("w.png")).unwrap().into_rgba8()
    }

    /// The value of the node with this label, as `show --json` has it.
    pub fn value(&self, world: &str, label: &str) -> Json {
        let mut pending: Vec<Json> = vec![self.run(&["show", world, "--json"]).parse().unwrap()];
        while let Some(node) = pending.pop() {
            if node["label"] == label {
                return node["value"].clone();
            }
            pending.extend(node["children"].as_array().unwrap().clone());
        }
        panic!("nothing is labelled {label}");
    }
}

pub fn succeeded(output: Output) -> String {
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

/// Runs a command that must fail with one message and no result, and returns the message.
pub fn refused(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let complaint = String::from_utf8(output.stderr).unwrap();
    assert!(
        output.status.code() == Some(1) && output.stdout.is_empty(),
        "{complaint}"
    );
    assert_eq!(
        complaint
            .lines()
            .filter(|line| line.starts_with("error: "))
            .count(),
        1,
        "{complaint}"
    );
    complaint
}

/// Waits for something that must happen. The limit is far beyond any honest delay.
pub fn eventually(what: &str, mut has_happened: impl FnMut() -> bool) {
    let started = Instant::now();
    while !has_happened() {
        assert!(
            started.elapsed() < Duration::from_secs(240),
            "gave up waiting until {what}"
        );
        std::thread::sleep(Duration::from_millis(20));
    }
}
