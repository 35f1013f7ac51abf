//! The templates, the examples and the guide, in each language and with its real toolchain.

use std::path::Path;
use std::process::Command;

use serde_json::json;

use super::{TARGET, has, lacks, text};
use crate::mock::{Mock, STREAM};
use crate::support::{COUNTER, Desk, refused, succeeded};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

/// The tests leave their plugins here, built, for the linters.
const PROJECTS: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/plugins");

/// A folder for a plugin, which does not exist.
fn fresh(name: &str) -> String {
    let folder = Path::new(PROJECTS).join(name);
    let _ = std::fs::remove_dir_all(&folder);
    std::fs::create_dir_all(PROJECTS).unwrap();
    text(&folder).to_owned()
}

/// Builds of Python and JavaScript differ each time, and would fill the shared cache.
fn author(desk: &Desk, mut command: Command) -> Command {
    command
        .env("CARGO_TARGET_DIR", TARGET)
        .env("DIORAMA_CACHE", desk.path("own-cache"));
    command
}

fn passes(desk: &Desk, folder: &str) {
    let said = author(desk, desk.command(&["plugin", "test", folder]))
        .output()
        .unwrap();
    println!("{}", String::from_utf8_lossy(&said.stdout));
    has(succeeded(said), "ok    ");
}

/// The guide's commands start the surface. The other templates and the example run their own tests.
fn language(name: &str, example: &str) -> Desk {
    let (desk, guide) = (
        Desk::new(),
        std::fs::read_to_string(Path::new(ROOT).join("docs/plugin-guide.md")).unwrap(),
    );
    let blocks = guide
        .split("```sh\n")
        .skip(1)
        .map(|it| it.split("```").next().unwrap());
    let script = blocks
        .collect::<String>()
        .replace("--lang rust", &format!("--lang {name}"));
    let folder = fresh(&format!("{name}-guide"));
    std::fs::create_dir(&folder).unwrap();
    let binaries = Path::new(env!("CARGO_BIN_EXE_diorama")).with_file_name("");
    let mut shell = author(&desk, Command::new("sh"));
    shell
        .args(["-e", "-c", &script])
        .current_dir(&folder)
        .env("DIORAMA_HOME", desk.path("home"));
    shell.env(
        "PATH",
        format!("{}:{}", text(&binaries), std::env::var("PATH").unwrap()),
    );
    has(succeeded(shell.output().unwrap()), "metric Litres: 0.5");

    for kind in ["tool", "model", "extension"] {
        let folder = fresh(&format!("{name}-{kind}"));
        desk.run(&["plugin", "new", &folder, "--kind", kind, "--lang", name]);
        passes(&desk, &folder);
    }
    let folder = fresh(example);
    succeeded(
        Command::new("cp")
            .arg("-R")
            .arg(Path::new(ROOT).join("examples/plugins").join(example))
            .arg(&folder)
            .output()
            .unwrap(),
    );
    passes(&desk, &folder);
    desk
}

#[test]
fn rust() {
    let (desk, folder) = (
        language("rust", "calendar").with_model(),
        fresh("rust-painter"),
    );
    desk.run(&[
        "plugin", "new", &folder, "--kind", "painter", "--lang", "rust",
    ]);
    passes(&desk, &folder);
}

#[test]
fn python() {
    language("python", "notes");
}

#[test]
fn c() {
    language("c", "barcode");
}

#[test]
fn javascript_and_a_model_plugin_that_reaches_a_server() {
    let (desk, mock) = (language("js", "anthropic"), Mock::start());
    let run = |line: &str| {
        succeeded(
            author(&desk, desk.line(line))
                .env("KEY", "k3y")
                .output()
                .unwrap(),
        )
    };
    run(&format!(
        "plugin add {PROJECTS}/anthropic/build/anthropic.wasm"
    ));
    desk.configure(&format!(
        "[plugin.anthropic.settings]\nurl = \"{}\"\nmodel = \"large\"",
        mock.url
    ));
    run(&format!(
        "plugin grant anthropic --net {} --loopback --secret KEY --header x-api-key",
        mock.url
    ));
    let reply = |text: &str| {
        let events = [
            json!({"type": "message_start", "message": {"usage": {"input_tokens": 1}}}),
            json!({"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": text}}),
            json!({"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": {"output_tokens": 1}}),
            json!({"type": "message_stop"}),
        ];
        format!(
            "{STREAM}{}",
            events.map(|it| format!("data: {it}\n\n")).concat()
        )
    };
    mock.answers([reply(COUNTER)]);
    run("new w.world --prompt 'a counter' --model anthropic");
    assert_eq!(desk.value("w.world", "Count"), 0);
    has(&mock.take_asked()[0].0, "x-api-key: k3y");

    // A model that can reach the network sees data only if its row says so.
    desk.write("people.csv", "name,age\nWinifred,41\n");
    mock.answers([reply(
        "title(\"People\")\npeople = state([])\ntable(people)\n",
    )]);
    run("new closed.world --prompt 'list them' --data people.csv --model anthropic");
    lacks(mock.take_asked()[0].1.to_string(), "Winifred");
    run(
        "new open.world --prompt 'list them' --data people.csv --model anthropic --patch plugin.anthropic.share-data=true",
    );
    has(mock.take_asked()[0].1.to_string(), "Winifred");
}

#[test]
fn a_missing_toolchain_is_named_with_its_install_command() {
    let desk = Desk::new();
    for (language, command) in [
        ("rust", "rustup"),
        ("python", "pip install componentize-py"),
        ("js", "npm install"),
        ("c", "apt install clang"),
    ] {
        desk.run(&[
            "plugin", "new", language, "--kind", "tool", "--lang", language,
        ]);
        has(
            refused(
                desk.command(&["plugin", "build", language])
                    .env("PATH", desk.path("empty"))
                    .env_remove("WASI_SDK_PATH"),
            ),
            command,
        );
    }
    has(desk.fails("plugin new c --kind tool --lang c"), "not empty");
    has(
        desk.fails("plugin new other --kind gadget --lang c"),
        "extension, model, surface, tool",
    );
}

#[test]
fn a_test_of_a_plugin_fails_when_it_should() {
    let desk = Desk::new();
    desk.does("plugin new words --kind tool --lang c");
    let test = "[[test]]\nname = 'miscounts'\ncommands = [\"plugin call words count-words '[\\\"a b\\\"]'\"]\nprints = ['3']";
    desk.write(
        "words/plugin.toml",
        format!("name = 'words'\nlanguage = 'c'\n{test}"),
    );
    let output = desk.line("plugin test words").output().unwrap();
    assert!(!output.status.success());
    has(
        String::from_utf8(output.stdout).unwrap(),
        "FAIL  miscounts: the last command did not print `3`",
    );
}
