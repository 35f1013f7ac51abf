//! The plugin host, with real components.

mod authors;
mod composition;
mod configuration;
mod containment;
mod files;
mod hooks;
mod installing;
mod network;
mod painters;
mod tools;
mod window;
mod worlds;

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use serde_json::{Value as Json, json};

use crate::support::{Desk, Running, succeeded};

/// It outlasts a run, so that the SDK is compiled once.
const TARGET: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/plugins-target");

/// One of the components in `tests/plugins`.
fn fixture(name: &str) -> PathBuf {
    static BUILT: LazyLock<PathBuf> = LazyLock::new(|| {
        let mut cargo = Command::new("cargo");
        cargo.args([
            "build",
            "--release",
            "--locked",
            "--target",
            "wasm32-wasip2",
            "--target-dir",
            TARGET,
        ]);
        succeeded(
            cargo
                .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/plugins"))
                .output()
                .unwrap(),
        );
        Path::new(TARGET).join("wasm32-wasip2/release")
    });
    BUILT.join(format!("{name}.wasm"))
}

/// The same component with another digest.
fn another_version(desk: &Desk, name: &str) -> PathBuf {
    let custom_section = [0, 2, 1, b'v'];
    desk.write(
        &format!("{name}.wasm"),
        [std::fs::read(fixture(name)).unwrap(), custom_section.into()].concat(),
    )
}

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

impl Desk {
    fn with_plugin(name: &str) -> Self {
        let desk = Self::new();
        desk.add(&fixture(name), name);
        desk
    }

    fn add(&self, component: &Path, name: &str) {
        self.run(&["plugin", "add", text(component), "--as", name]);
    }

    fn add_text(&self, name: &str, component: &str) {
        self.add(
            &self.write(&format!("{name}.wasm"), wat::parse_str(component).unwrap()),
            name,
        );
    }

    /// Adds to the user's layer.
    fn configure(&self, rows: &str) {
        let old = std::fs::read_to_string(self.path("home/config.toml")).unwrap_or_default();
        self.write("home/config.toml", format!("{old}\n{rows}\n"));
    }

    /// Runs a command line, which is split as a shell would split it.
    fn line(&self, line: &str) -> Command {
        let words = shlex::split(line).unwrap();
        self.command(&words.iter().map(String::as_str).collect::<Vec<_>>())
    }

    fn does(&self, line: &str) -> String {
        succeeded(self.line(line).output().unwrap())
    }

    fn fails(&self, line: &str) -> String {
        crate::support::refused(&mut self.line(line))
    }

    /// What a command that succeeds says besides its result.
    fn remarks(&self, line: &str) -> String {
        let output = self.line(line).output().unwrap();
        let remarks = String::from_utf8(output.stderr.clone()).unwrap();
        succeeded(output);
        remarks
    }

    fn start(&self, program: &str) {
        self.write("w.py", program);
        self.does("new w.world --program w.py");
    }

    /// A plugin's state, and the reason for it.
    fn state(&self, name: &str) -> String {
        let all: Json = self.does("plugin list --json").parse().unwrap();
        let it = all
            .as_array()
            .unwrap()
            .iter()
            .find(|it| it["name"] == name)
            .unwrap();
        format!(
            "{}: {}",
            it["state"].as_str().unwrap(),
            it["reason"].as_str().unwrap_or_default()
        )
    }

    /// Runs the command that a refusal gives.
    fn obey(&self, refusal: &str) {
        self.does(
            refusal
                .split_once("To allow it: diorama ")
                .unwrap()
                .1
                .lines()
                .next()
                .unwrap(),
        );
    }
}

/// The command line for a call of `unruly`.
fn call(function: &str, arguments: &[&str]) -> String {
    format!(
        "plugin call unruly {function} {}",
        shlex::try_quote(&json!(arguments).to_string()).unwrap()
    )
}

/// A command that goes on running, and the lines of its standard error.
fn spawn(command: &mut Command) -> (Running, impl FnMut(&str) + use<>) {
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
    let wait_for = move |wanted: &str| {
        let seen: Vec<_> = lines
            .by_ref()
            .map(Result::unwrap)
            .inspect(|it| println!("{it}"))
            .filter(|it| it.contains(wanted))
            .take(1)
            .collect();
        assert_eq!(seen.len(), 1, "it ended without saying `{wanted}`");
    };
    (Running(child), wait_for)
}

#[track_caller]
fn has(text: impl AsRef<str>, part: &str) {
    assert!(
        text.as_ref().contains(part),
        "`{part}` is not in:\n{}",
        text.as_ref()
    );
}

#[track_caller]
fn lacks(text: impl AsRef<str>, part: &str) {
    assert!(
        !text.as_ref().contains(part),
        "`{part}` is in:\n{}",
        text.as_ref()
    );
}
