//! What the builder makes of a model's replies: patches, screens, notes, skills and further tries.

use crate::mock::Mock;
use crate::support::{COUNTER, Desk};

/// Runs a command that must succeed, and returns what it told the user.
fn notes(desk: &Desk, arguments: &[&str]) -> String {
    let output = desk.command(arguments).output().unwrap();
    let notes = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{notes}");
    notes
}

#[test]
fn a_program_beyond_the_context_is_patched_and_all_else_stays_byte_for_byte() {
    let rows: String = (0..300)
        .map(|n| format!("    {{\"seat\": {n}}},\n"))
        .collect();
    let filler: String = (0..1500)
        .map(|n| format!("rate_{n} = {n} * 2  # a note\n\n"))
        .collect();
    let program = format!("seats = state([\n{rows}])\n{COUNTER}{filler}table(seats)\n");
    let desk = Desk::with(&program);
    desk.run(&["act", "w.world", "--set", "Step=4", "--click", "Add"]);
    let mock = Mock::added_to(&desk, false, &[]);
    mock.replies(&["```diff\n-    count += step\n+    count += 2 * step\n```"]);
    desk.run(&[
        "edit",
        "w.world",
        "--prompt",
        "Add should count twice the step",
    ]);
    assert_eq!(
        desk.run(&["source", "w.world"]).trim(),
        program.replace("+= step", "+= 2 * step").trim()
    );
    let listing = mock.take_messages()[0].iter().nth_back(1).unwrap().clone();
    assert!(
        listing.len() < program.len() * 3 / 4
            && listing.contains("count += step")
            && listing.contains("\n...\n")
    );
    desk.run(&["act", "w.world", "--click", "Add"]);
    assert_eq!(desk.value("w.world", "Count"), 12);
}

#[test]
fn a_patch_that_drops_data_unasked_or_changes_nothing_is_not_saved() {
    let desk = Desk::with(COUNTER);
    let mock = Mock::added_to(&desk, false, &[]);
    for (patch, cause) in [
        ("title(\"Counter\")\nshow(1)", "hidden the data in `count`"),
        ("-count = state(0)\n+count = state(0)", "unchanged"),
    ] {
        mock.replies(&[patch]);
        assert!(
            desk.refuse(&["edit", "w.world", "--prompt", "show a one"])
                .contains(cause)
        );
    }
    assert_eq!(desk.run(&["source", "w.world"]).trim(), COUNTER.trim());
    assert_eq!(
        desk.run(&["history", "w.world"])
            .matches("rejected")
            .count(),
        2
    );
}

#[test]
fn screens_get_ways_between_them_and_the_user_is_told_what_was_left_out() {
    let desk = Desk::new();
    let mock = Mock::added_to(&desk, false, &[]);
    mock.replies(&["title(\"Club\")\n# Screens: Home, Fees, Help\npage(\"Home\")\nshow(\"Hello\")\npage(\"Fees\")\nmetric(\"Fee\", 5)\n"]);
    let told = notes(
        &desk,
        &[
            "new",
            "w.world",
            "--prompt",
            "a club with home, fees and help screens, and a chart",
        ],
    );
    assert!(
        told.contains("the screen “Help” was left out") && told.contains("there is no chart"),
        "{told}"
    );
    desk.run(&["act", "w.world", "--click", "Fees"]);
    assert_eq!(desk.value("w.world", "Fee"), 5);
    desk.run(&["act", "w.world", "--click", "Back"]);
}

#[test]
fn an_error_on_a_screen_that_is_not_open_is_found() {
    let desk = Desk::new();
    let mock = Mock::added_to(&desk, false, &[]);
    mock.replies(&["title(\"A\")\npage(\"One\")\nshow(1)\npage(\"Two\")\nif button(\"Go\"):\n    show(nothing)\n"]);
    assert!(
        desk.refuse(&["new", "w.world", "--prompt", "two screens"])
            .contains("'nothing' is not defined")
    );
}

#[test]
fn another_try_is_a_different_program_on_a_sibling_branch() {
    let desk = Desk::new();
    let mock = Mock::added_to(&desk, false, &[]);
    mock.replies(&[COUNTER]);
    desk.run(&["new", "w.world", "--prompt", "a counter"]);
    desk.run(&["act", "w.world", "--click", "Add"]);
    mock.take_asked();
    assert!(
        desk.run(&["retry", "w.world", "--dry-run"])
            .ends_with("[user]\na counter\n")
            && mock.take_asked().is_empty()
    );

    // Another title or default makes no other program.
    mock.replies(&[&COUNTER
        .replace("Counter", "Tally")
        .replace("\", 1", "\", 2")]);
    assert!(
        desk.refuse(&["retry", "w.world"])
            .contains("the same as before")
    );
    let (second, third) = (
        COUNTER.replace("+=", "-="),
        COUNTER.replace("+= step", "+= step * 3"),
    );
    mock.replies(&[&second]);
    assert!(notes(&desk, &["retry", "w.world"]).contains("branch try-2"));
    mock.replies(&[COUNTER, &second, &third]);
    desk.run(&["retry", "w.world"]);
    assert_eq!(desk.run(&["source", "w.world"]).trim(), third.trim());

    desk.run(&["switch", "w.world", "main"]);
    mock.replies(&["+metric(\"Twice\", count + 2)"]);
    desk.run(&["edit", "w.world", "--prompt", "show twice the count"]);
    mock.replies(&["+metric(\"Twice\", count * 2)"]);
    desk.run(&["retry", "w.world"]);
    assert_eq!(desk.value("w.world", "Twice"), 2);
    desk.run(&["switch", "w.world", "main"]);
    assert_eq!(desk.value("w.world", "Twice"), 3);
    desk.run(&["verify", "w.world"]);
    assert!(
        Desk::with(COUNTER)
            .refuse(&["retry", "w.world"])
            .contains("not written by a model")
    );
}

#[test]
fn a_skill_saved_on_windows_gives_its_instructions_and_examples() {
    let desk = Desk::new();
    let mock = Mock::added_to(&desk, false, &[]);
    std::fs::create_dir(desk.path("home/skills")).unwrap();
    desk.write(
        "home/skills/lab.txt",
        "\u{FEFF}Label money in €.\r\n\r\n### Style\r\nBe brief (always).\r\n###\u{A0}dilution\r\ntitle(\"Dilution\")\r\nshow(7)\r\n",
    );
    mock.replies(&[COUNTER]);
    desk.run(&["new", "w.world", "--prompt", "a counter"]);
    assert!(
        mock.take_messages()[0].ends_with(
            &[
                "dilution",
                "title(\"Dilution\")\nshow(7)\n",
                "a counter\nLabel money in €.\nStyle\nBe brief (always)."
            ]
            .map(str::to_owned)
        )
    );
}

#[test]
fn an_input_that_changes_its_kind_keeps_its_value() {
    let desk = Desk::with(COUNTER);
    desk.run(&["act", "w.world", "--set", "Step=4"]);
    let mock = Mock::added_to(&desk, false, &[]);
    let old = COUNTER
        .lines()
        .find(|line| line.contains("\"Step\""))
        .unwrap();
    mock.replies(&[&format!("-{old}\n+step = slider(\"Step\", 1, 9, 1)")]);
    desk.run(&["edit", "w.world", "--prompt", "make the step a slider"]);
    desk.run(&["act", "w.world", "--click", "Add"]);
    assert_eq!(desk.value("w.world", "Count"), 4);
    desk.run(&["verify", "w.world"]);
}
