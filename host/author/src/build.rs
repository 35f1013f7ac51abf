//! Runs a language's toolchain.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value as Json;

use crate::{Error, Language, Project, kit, write};

/// The world in a plugin's `wit` folder.
pub(crate) const WORLD: &str = "plugin";

const TARGET: &str = "wasm32-wasip2";

/// A program, and how to install it.
pub(crate) struct Tool(pub &'static str, pub &'static str);

const CARGO: Tool = Tool("cargo", "the command on https://rustup.rs");
const RUST_TARGET: Tool = Tool(
    "Rust's target wasm32-wasip2",
    "rustup target add wasm32-wasip2",
);
const COMPONENTIZE_PY: Tool = Tool("componentize-py", "pip install componentize-py==0.25.1");
const JCO: Tool = Tool(
    "jco",
    "npm install --global @bytecodealliance/jco@1.42.0 @bytecodealliance/componentize-js@0.23.0",
);

impl Tool {
    pub fn missing(&self) -> Error {
        Error::NoToolchain {
            tool: self.0,
            install: self.1,
        }
    }

    /// Returns what it printed, unless the command sends that elsewhere. Its errors go to standard error.
    pub fn run(&self, command: &mut Command) -> Result<String, Error> {
        let output = command
            .stdin(Stdio::null())
            .stderr(Stdio::inherit())
            .output()
            .map_err(|error| match error.kind() {
                ErrorKind::NotFound => self.missing(),
                _ => Error::Build(format!("{} does not start: {error}", self.0)),
            })?;
        match output.status.success() {
            true => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
            false => Err(Error::Build("the toolchain says why above".to_owned())),
        }
    }
}

impl Project {
    /// Returns the path of the component.
    pub fn build(&self) -> Result<PathBuf, Error> {
        self.unpack_kit()?;
        let folder = self.folder.join("build");
        std::fs::create_dir_all(&folder).map_err(Error::io(&folder))?;
        let output = folder.join(format!("{}.wasm", self.name));
        match self.language {
            Language::Rust => self.build_rust(&output),
            Language::Python => self.build_python(&output),
            Language::Js => self.build_js(&output),
            Language::C => self.build_c(&output),
        }?;
        Ok(output)
    }

    pub(crate) fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.folder);
        command
    }

    fn build_rust(&self, output: &Path) -> Result<(), Error> {
        let libraries = CARGO.run(self.command("rustc").args([
            "--print",
            "target-libdir",
            "--target",
            TARGET,
        ]))?;
        if !Path::new(libraries.trim_end()).is_dir() {
            return Err(RUST_TARGET.missing());
        }
        let arguments = [
            "build",
            "--release",
            "--target",
            TARGET,
            "--message-format",
            "json-render-diagnostics",
        ];
        let messages = CARGO.run(self.command("cargo").args(arguments))?;
        let built = messages.lines().rev().find_map(|line| {
            let message: Json = line.parse().ok()?;
            let mut files = message["filenames"]
                .as_array()?
                .iter()
                .filter_map(Json::as_str);
            files.find(|it| it.ends_with(".wasm")).map(PathBuf::from)
        });
        let built = built.ok_or_else(|| {
            Error::Build(
                "cargo made no component; Cargo.toml needs `crate-type = [\"cdylib\"]`".to_owned(),
            )
        })?;
        write(output, &std::fs::read(&built).map_err(Error::io(&built))?)
    }

    fn build_python(&self, output: &Path) -> Result<(), Error> {
        let run = |arguments: &[&str], last: &Path| {
            let mut command = self.command(COMPONENTIZE_PY.0);
            command.env("RUST_BACKTRACE", "0");
            COMPONENTIZE_PY.run(
                command
                    .args(["--quiet", "-d", "wit", "-w", WORLD])
                    .args(arguments)
                    .arg(last)
                    .stdout(io::stderr()),
            )
        };
        // They are for editors and type checkers.
        run(&["bindings"], &Path::new(kit::FOLDER).join("bindings"))?;
        run(
            &["componentize", "app", "-p", ".", "-p", kit::FOLDER, "-o"],
            output,
        )
        .map(drop)
    }

    fn build_js(&self, output: &Path) -> Result<(), Error> {
        let own = self.folder.join("node_modules/.bin/jco");
        let run = |arguments: &[&str], last: &Path| {
            let mut command = self.command(if own.exists() { &own } else { Path::new(JCO.0) });
            JCO.run(
                command
                    .args(arguments)
                    .arg(last)
                    .args(["--world-name", WORLD])
                    .stdout(io::stderr()),
            )
        };
        run(
            &["guest-types", "wit", "--quiet", "--out-dir"],
            &Path::new(kit::FOLDER).join("types"),
        )?;
        let bundling = ["--bundle", "--bundle-config", ".diorama/bundle.config.mjs"];
        run(
            &[
                &["componentize", "app.js"],
                &bundling[..],
                &["--wit", "wit", "--out"],
            ]
            .concat(),
            output,
        )
        .map(drop)
    }
}
