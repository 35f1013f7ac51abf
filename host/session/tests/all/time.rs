//! Timers and canvases: many events, few steps.

use diorama_session::{Gesture, Input, Kind, Move, Timers};
use diorama_tree::Role;
use serde_json::json;

use crate::support::{wait, world};

const STOPWATCH: &str = "elapsed = state(0)\nlaps = state([])\nelapsed += timer(0.5, toggle('Running'))\nif button('Lap'):\n    laps.append(elapsed)\n    show('Noted')\nmetric('Elapsed', elapsed)";

#[test]
fn ticks_make_one_event_and_are_undone_with_the_step_before_them() {
    let tested = world(STOPWATCH);
    assert_eq!(tested.refusal(Input::click("timer")), "`timer` is disabled");
    tested.set("Running", "on");
    let mut world = tested.open();
    for input in (0..400).map(|at| Input::click(if at == 99 { "Lap" } else { "timer" })) {
        wait(world.stage(input)).unwrap();
    }
    wait(world.save()).unwrap();
    let kinds: Vec<_> = world
        .log()
        .events()
        .unwrap()
        .iter()
        .map(|it| it.kind)
        .collect();
    assert_eq!(
        kinds,
        [Kind::Create, Kind::Act, Kind::Tick, Kind::Act, Kind::Tick]
    );
    assert_eq!(
        (tested.values(Role::Metric), tested.texts()),
        (json!([199.5]), json!(["Noted"]))
    );
    tested.go(Move::Undo);
    assert_eq!(
        (tested.values(Role::Metric), tested.rows("laps")),
        (json!([49.5]), json!([]))
    );
    tested.go(Move::Undo);
    assert_eq!(
        (tested.values(Role::Metric), tested.values(Role::Toggle)),
        (json!([0]), json!([false]))
    );
    tested.go(Move::Redo);
    assert_eq!(tested.values(Role::Metric), json!([49.5]));
}

#[test]
fn a_drag_and_the_ticks_during_it_make_one_event() {
    let tested = world(
        "seen = state(0)\nsize = slider('Size', 0, 9)\nif timer():\n    seen += size\nmetric('Seen', seen)",
    );
    let mut world = tested.open();
    for size in 1..=4 {
        let gesture = Some(Gesture::Replacing(1));
        wait(world.stage(Input {
            gesture,
            ..Input::set("Size", size)
        }))
        .unwrap();
        wait(world.stage(Input::click("timer"))).unwrap();
    }
    // It is run again on top of this.
    tested.set("Size", "9");
    wait(world.save()).unwrap();
    let events = world.log().events().unwrap();
    assert_eq!(
        (events.len(), events[2].summary.as_str()),
        (3, "Set Size to 4")
    );
    assert_eq!(tested.values(Role::Metric), json!([10]));
    tested.go(Move::Undo);
    assert_eq!(tested.values(Role::Slider), json!([9]));
}

#[test]
fn a_tick_that_changes_nothing_is_not_logged_and_still_gets_new_chances() {
    let tested = world(
        "hits = state(0)\nif timer() and random.random() < 0.1:\n    hits += 1\nmetric('Hits', hits)",
    );
    let mut world = tested.open();
    (0..200).for_each(|_| wait(world.act(Input::click("timer"))).unwrap());
    let hits = tested.values(Role::Metric)[0].as_u64().unwrap() as usize;
    assert!((5..50).contains(&hits), "{hits}");
    assert_eq!(world.log().events().unwrap().len(), hits + 1);
    let steps = world.log().steps(10).unwrap();
    assert_eq!(
        steps
            .iter()
            .map(|it| (it.kind, it.parent.map(|it| it.0)))
            .collect::<Vec<_>>(),
        [(Kind::Tick, Some(1)), (Kind::Create, None)]
    );
}

#[test]
fn a_tick_that_raises_changes_nothing() {
    let world = world("n = state(0)\nif timer():\n    n += 1\n    n = 1 / 0\nmetric('N', n)");
    assert!(
        world
            .refusal(Input::click("timer"))
            .contains("line 4: ZeroDivisionError")
    );
    assert_eq!(world.values(Role::Metric), json!([0]));
}

#[test]
fn one_window_at_a_time_runs_the_timers() {
    let tested = world("timer(0.01)");
    let (world, tree) = (tested.open(), tested.tree());
    let [mut first, mut second] = <[Timers; 2]>::default();
    first.follow(&world, Some(&tree));
    second.follow(&world, Some(&tree));
    std::thread::sleep(std::time::Duration::from_millis(30));
    assert!(first.tick().is_some() && second.tick().is_none());
    first.follow(&world, None);
    second.follow(&world, Some(&tree));
    std::thread::sleep(std::time::Duration::from_millis(30));
    assert!(second.tick().is_some());
}

#[test]
fn a_stroke_keeps_every_point_and_is_one_undo_step_across_saves() {
    let tested = world(
        "lines = state([])\nc = canvas('Pad')\nif c.click:\n    lines.append([c.click])\nif c.drag:\n    lines[-1].append(c.drag)\nif c.key == 'x':\n    lines.clear()\nfor line in lines:\n    c.path(line)",
    );
    let mut world = tested.open();
    for (at, event) in [
        "click 1 1",
        "drag 2 2",
        "drag 3 3.5",
        "drag 4 4",
        "release 4 4",
    ]
    .into_iter()
    .enumerate()
    {
        wait(world.stage(Input {
            gesture: Some(Gesture::Stroke(1)),
            ..Input::set("Pad", event)
        }))
        .unwrap();
        if at == 2 {
            wait(world.save()).unwrap();
        }
    }
    wait(world.save()).unwrap();
    assert_eq!(
        tested.values(Role::Canvas),
        json!([[{"shape": "path", "points": [[1, 1], [2, 2], [3, 3.5], [4, 4]]}]])
    );
    assert_eq!(world.log().events().unwrap().len(), 3);
    tested.set("Pad", "key x");
    tested.go(Move::Undo);
    tested.go(Move::Undo);
    assert_eq!(tested.rows("lines"), json!([]));
}
