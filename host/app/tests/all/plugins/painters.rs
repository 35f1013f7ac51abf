//! Whatever a painter does, the world is the same and can be read.

use egui::{Event, Modifiers, PointerButton, vec2};

use super::has;
use crate::screen::{SAMPLER, Screen, at};
use crate::support::{COUNTER, Desk};
use crate::user::User;

fn painted(program: &str, how: &str) -> Desk {
    let desk = Desk::with_plugin("unruly").with_model();
    let seconds = if how == "spin" { 0.5 } else { 200.0 };
    desk.configure(&format!(
        "[plugin.unruly.settings]\npaints = '{how}'\n[plugin.unruly.limits]\ncall-seconds = {seconds}"
    ));
    has(desk.state("unruly"), "running");
    desk.start(program);
    desk.does("edit w.world --look anything");
    desk
}

#[test]
fn the_tree_and_the_state_are_the_same_under_any_painter() {
    let outcome = |how, failure: Option<&str>| {
        let desk = painted(COUNTER, how);
        let mut user = User::open(&desk);
        user.type_into("Step", "4");
        user.button("Add");
        user.until("the painter ends or rests", |it| {
            it.state().as_ref().unwrap().is_at_rest()
        });
        user.settle();
        user.button("Add");
        assert_eq!(user.value("Count"), "8");
        assert_eq!(user.has("Not painted"), failure.is_some(), "{how}");
        if let Some(failure) = failure {
            has(desk.fails("shot w.world w.png"), failure);
            desk.does("shot w.world w.png --plain");
        }
        [
            desk.does("show w.world --json"),
            desk.does("state w.world --json"),
        ]
    };
    let usual = outcome("grey", None);
    for how in ["slowly", "noise", "NaN"] {
        assert_eq!(outcome(how, None), usual);
    }
    for (how, failure) in [
        ("crash", "crashed"),
        ("spin", "limit of 0.5 seconds"),
        ("too little", "do not fit"),
    ] {
        assert_eq!(outcome(how, Some(failure)), usual);
    }
}

#[test]
fn text_keeps_its_contrast_on_noise() {
    for how in ["noise", "NaN", "grey"] {
        let (contrast, text) = Screen::of(&painted(SAMPLER, how)).least_contrast();
        assert!(contrast >= 4.5, "{how}: `{text}` has {contrast}");
    }
}

#[test]
fn under_a_slow_painter_a_control_is_where_it_is_hit_and_its_press_shows_on_the_next_frame() {
    let desk = painted(COUNTER, "slowly");
    let mut screen = Screen::of(&desk);
    screen.offset = 51.0;
    screen.step(Vec::new());
    let (button, image) = (screen.button("Add"), screen.image());
    let edges = [
        (button.left_center(), vec2(1.0, 0.0)),
        (button.right_center(), vec2(-1.0, 0.0)),
        (button.center_top(), vec2(0.0, 1.0)),
        (button.center_bottom(), vec2(0.0, -1.0)),
    ];
    // The bands make the highlight light and the sheet dark.
    for (edge, inwards) in edges {
        assert!(
            at(&image, edge + 1.5 * inwards).r() > 120 && at(&image, edge - 1.5 * inwards).r() < 90
        );
    }
    let (pos, inside) = (button.center(), button.left_center() + vec2(5.0, 0.0));
    let press = Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed: true,
        modifiers: Modifiers::NONE,
    };
    screen.step(vec![Event::PointerMoved(pos), press]);
    assert!(!screen.view.is_at_rest());
    assert!(at(&screen.image(), inside).r() > at(&image, inside).r() + 20);
}
