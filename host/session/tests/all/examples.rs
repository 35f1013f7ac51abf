//! Every example world runs and can be used, and the components are up to date.

use std::path::Path;
use std::process::Command;

use diorama_session::{Error, Input, World};
use diorama_tree::{Role, Value};

use crate::support::{wait, world};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

fn read(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(Path::new(ROOT).join(path)).unwrap()
}

/// Fills each empty box, ticks each checkbox and presses each button, in two rounds.
async fn use_all_controls(world: &mut World) {
    for _ in 0..2 {
        for control in world.tree().await.unwrap().controls() {
            let value = match control.role() {
                Some(Role::Button) => None,
                Some(Role::Checkbox) => Some(Value::Bool(true)),
                Some(Role::Select) => control.property("options").items().last().cloned(),
                Some(Role::TextInput) if control.value == "".into() => Some("Sample".into()),
                _ => continue,
            };
            let tree = world.tree().await.unwrap();
            if tree
                .control(&control.id.0, value.is_none())
                .and_then(|it| it.action(value.as_ref()))
                .is_ok()
            {
                let input = Input {
                    value,
                    ..Input::click(&control.id.0)
                };
                // A `require` refuses a press in its own words, and names no line.
                if let Err(error) = world.stage(input).await {
                    let is_required =
                        matches!(&error, Error::ActionFailed { fault, .. } if fault.line.is_none());
                    assert!(
                        is_required && world.program().contains("require("),
                        "{error}\n{}",
                        world.program()
                    );
                }
                assert_eq!(
                    world.tree().await.unwrap().first_error(),
                    None,
                    "{}",
                    world.program()
                );
            }
        }
    }
    world.save().await.unwrap();
}

#[test]
fn the_example_worlds_work() {
    let entries = ["examples", "examples/7guis"]
        .iter()
        .flat_map(|folder| Path::new(ROOT).join(folder).read_dir().unwrap());
    let files: Vec<_> = entries
        .map(|it| it.unwrap().path())
        .filter(|it| it.is_file())
        .collect();
    assert!(files.len() >= 15);
    for file in files {
        let tested = world(&read(file));
        wait(use_all_controls(&mut tested.open()));
    }
}

#[test]
fn the_prebuilt_components_were_built_from_these_sources() {
    let output = Command::new("bash")
        .arg(format!("{ROOT}/components/build"))
        .arg("--hash")
        .output()
        .unwrap();
    let hash = String::from_utf8(output.stdout).unwrap();
    assert_eq!(
        hash,
        read("components/prebuilt/sources.sha256"),
        "run components/build"
    );
}
