//! The builder, the local model plugin and a real small model.
//!
//! That model seldom writes what was asked. These tests hold the builder to what it promises of any.

use std::sync::{Arc, Mutex};

use diorama_session::{Author, Host, Observer, Origin, Progress, World};
use diorama_tree::{Node, Role};
use serde_json::{Value as Json, json};
use tokio::sync::Notify;

use crate::support::{HOST, home, wait, world};

fn request(words: &str) -> Origin {
    Origin::Request {
        words: words.to_owned(),
        model: "HuggingFaceTB/SmolLM2-135M-Instruct".to_owned(),
        about: None,
    }
}

#[derive(Default)]
struct Watcher {
    previews: Mutex<Vec<Node>>,
    has_previewed: Notify,
}

impl Observer for Watcher {
    fn progress(&self, _: Progress) {}

    fn preview(&self, tree: &Node) {
        self.previews.lock().unwrap().push(tree.clone());
        self.has_previewed.notify_one();
    }
}

#[test]
fn a_request_becomes_a_world_line_by_line_and_the_log_holds_what_the_model_saw() {
    let (folder, watcher) = (tempfile::tempdir().unwrap(), Arc::new(Watcher::default()));
    let host = Host::new(home(), watcher.clone()).unwrap();
    let words = "volume of a box from its length, width and height";
    let mut world = wait(World::create(
        &host,
        Some(&folder.path().join("box.world")),
        request(words),
    ))
    .unwrap();

    let tree = wait(world.tree()).unwrap();
    assert!(
        tree.controls().count() > 0 && tree.first_error().is_none(),
        "{}",
        world.program()
    );
    let previews = watcher.previews.lock().unwrap();
    assert!(previews[0].walk().count() < tree.walk().count() && previews.contains(&tree));

    let event = &world.log().events().unwrap()[0];
    assert_eq!(
        (event.author, event.summary.as_str()),
        (Author::Model, words)
    );
    let transcript: Json = world
        .log()
        .blob(event.transcript.as_ref().unwrap())
        .unwrap()
        .parse()
        .unwrap();
    assert_eq!(
        transcript[0]["prompt"].as_array().unwrap().last().unwrap()["text"],
        words
    );
    assert!(
        transcript
            .as_array()
            .unwrap()
            .iter()
            .any(|entry| entry["wrote"].is_string())
    );
    assert_eq!(wait(world.verify()).unwrap().replayed, 1);
}

#[test]
fn a_cancelled_build_leaves_nothing_and_the_next_one_works() {
    let (folder, watcher) = (tempfile::tempdir().unwrap(), Arc::new(Watcher::default()));
    let (host, path) = (
        Host::new(home(), watcher.clone()).unwrap(),
        folder.path().join("new.world"),
    );
    let create = || World::create(&host, Some(&path), request("speed from distance and time"));
    wait(async {
        tokio::select! {
            _ = create() => panic!("the build ended before its first line was shown"),
            () = watcher.has_previewed.notified() => {}
        }
    });
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    wait(create()).unwrap();
}

#[test]
fn an_edit_in_words_changes_the_program_and_keeps_the_data() {
    let program = "title(\"Swims\")\nswims = state([])\nlanes = state([{\"lane\": 1}, {\"lane\": 4}])\nlaps = number(\"Laps\", 20)\n\
                   if button(\"Add swim\"):\n    swims.append({\"laps\": laps})\ntable(swims)\ntable(lanes)\n";
    let tested = world(program);
    tested.set("Laps", "34");
    tested.click("Add swim");
    wait(
        tested
            .open()
            .edit(request("Make the laps a slider from 1 to 60")),
    )
    .unwrap();
    assert_eq!(
        tested.nodes(Role::Slider).len(),
        1,
        "{}",
        tested.open().program()
    );
    assert_eq!(
        tested.values(Role::Table),
        json!([[{"laps": 34}], [{"lane": 1}, {"lane": 4}]])
    );
}

#[test]
fn an_empty_request_is_refused_before_any_model_is_looked_for() {
    let folder = tempfile::tempdir().unwrap();
    let origin = Origin::Request {
        about: None,
        words: " \n".into(),
        model: "not a model".into(),
    };
    let refused = wait(World::create(
        &HOST,
        Some(&folder.path().join("a.world")),
        origin,
    ));
    assert!(
        refused
            .err()
            .unwrap()
            .to_string()
            .contains("the request is empty")
    );
}
