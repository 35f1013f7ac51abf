//! Every example that the model learns from runs, and passes the builder as it stands.

use std::path::Path;
use std::sync::Arc;

use diorama_session::{Host, Move, Origin, Unobserved, World};

use crate::mock::Mock;
use crate::support::Desk;

/// What is wrong with an entry of the library, or with the builder's view of it.
async fn faults(entry: &str, host: &Arc<Host>, mock: &Mock, path: &Path) -> Vec<String> {
    let request = |words: &str| Origin::Request {
        words: words.to_owned(),
        model: "mock".to_owned(),
        about: None,
    };
    let mut parts = entry.trim().split("\nChange: ");
    let first = parts.next().unwrap();
    let (words, program) = first
        .split_once("\n===\n")
        .or(first.split_once('\n'))
        .unwrap();
    let rows: Vec<_> = words.lines().filter(|line| line.starts_with('{')).collect();
    let program = program.replacen("state([])", &format!("state([{}])", rows.join(", ")), 1) + "\n";
    let words = words.lines().next().unwrap();
    mock.replies(&[&program]);
    let mut world = match World::create(host, Some(path), request(words)).await {
        Ok(world) => world,
        Err(error) => return vec![format!("{words}: {error}")],
    };
    let mut faults: Vec<_> = world
        .notes
        .iter()
        .map(|note| format!("{words}: {note}"))
        .collect();
    faults.extend(
        world
            .program()
            .lines()
            // Most programs of several screens leave the ways between them to the builder.
            .filter(|line| {
                !program.contains(line)
                    && !["if button(", "go(", "back("]
                        .iter()
                        .any(|it| line.trim().starts_with(it))
            })
            .map(|line| format!("{words}: became {line}")),
    );
    for (change, patch) in parts.map(|it| it.split_once('\n').unwrap()) {
        mock.replies(&[patch]);
        match world.edit(request(change)).await {
            Err(error) => faults.push(format!("{words}: {change}: {error}")),
            Ok(notes) => {
                faults.extend(
                    notes
                        .iter()
                        .filter(|it| it.starts_with("Check"))
                        .map(|note| format!("{words}: {change}: {note}")),
                );
                let added = patch.lines().filter_map(|line| line.strip_prefix('+'));
                faults.extend(
                    added
                        .filter(|line| !world.program().contains(line))
                        .map(|line| format!("{words}: {change}: lost {line}")),
                );
                world.navigate(&Move::Undo).await.unwrap();
            }
        }
    }
    faults
}

#[test]
fn every_example_and_patch_runs_and_needs_no_mending() {
    let desk = Desk::new();
    let mock = Mock::added_to(&desk, false, &[]);
    let host = Host::new(desk.home(), Arc::new(Unobserved)).unwrap();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../components/builder/examples");
    let files = folder
        .join("library")
        .read_dir()
        .unwrap()
        .map(|it| it.unwrap().path());
    let library: String = files
        .chain([folder.join("fixed.txt")])
        .map(|file| format!("\n{}", std::fs::read_to_string(file).unwrap()))
        .collect();
    let entries: Vec<_> = library.split("\n### ").skip(1).collect();
    assert!(entries.len() > 1000);
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()
        .unwrap();
    let mut found = Vec::new();
    for (number, entry) in entries.iter().enumerate() {
        found.extend(runtime.block_on(faults(
            entry,
            &host,
            &mock,
            &desk.path(&format!("{number}.world")),
        )));
        mock.take_asked();
    }
    // A note may be true of a program that is right: a suggestion box never shows what is entered.
    let (notes, faults): (Vec<_>, Vec<_>) =
        found.into_iter().partition(|it| it.contains("Check this"));
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(notes.len() < entries.len() / 50, "{}", notes.join("\n"));
}
