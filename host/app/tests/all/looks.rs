//! Looks, painted by the real painter.

use diorama_display::paint::{Easel, LAYERS, Part};
use diorama_tree::studio::Studio;
use diorama_tree::style::Look;
use egui::{Event, Key, Modifiers, pos2, vec2};

use crate::screen::{SAMPLER, Screen, at, difference};
use crate::support::{COUNTER, Desk};
use crate::user::User;

fn painted(program: &str, look: &str) -> Desk {
    let desk = Desk::with(program).with_model();
    desk.run(&["edit", "w.world", "--look", look]);
    desk
}

fn style(desk: &Desk) -> serde_json::Value {
    desk.run(&["show", "w.world", "--json"])
        .parse::<serde_json::Value>()
        .unwrap()["style"]
        .clone()
}

#[test]
fn a_look_is_state_and_gives_the_same_picture_each_time() {
    let desk = Desk::with(COUNTER).with_model();
    let plain = desk.shot();
    desk.run(&["edit", "w.world", "--look", "brushed  copper at dusk "]);
    let copper = desk.shot();
    assert!(copper != plain && copper == desk.shot());
    desk.run(&["style", "w.world", "--seed", "7"]);
    assert!(difference(&desk.shot(), &copper) > 0.5);
    desk.run(&["undo", "w.world"]);
    assert!(desk.shot() == copper);
    desk.run(&["edit", "w.world", "--look", "plain"]);
    assert!(desk.shot() == plain);
    desk.run(&["undo", "w.world"]);
    desk.run(&["verify", "w.world"]);
    assert!(
        desk.refuse(&["edit", "w.world", "--look", " "])
            .contains("`look` takes words")
    );
    assert_eq!(style(&desk)["look"], "brushed copper at dusk");

    desk.run(&["style", "w.world", "--background", "ivory"]);
    assert_eq!(style(&desk)["look"], "plain");
}

#[test]
fn words_that_it_was_not_trained_on_get_fitting_colours() {
    let lexicon = std::fs::read_dir(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../../models/painter/lexicon"
    ))
    .unwrap();
    let lexicon: String = lexicon
        .map(|it| std::fs::read_to_string(it.unwrap().path()).unwrap())
        .collect();
    for (word, strongest) in [("redness", 0), ("greenness", 1), ("blueness", 2)] {
        assert!(!lexicon.contains(word));
        let image = painted(COUNTER, word).shot();
        let sum = |channel: usize| {
            (0..image.width())
                .map(|x| u32::from(image.get_pixel(x, 4)[channel]))
                .sum::<u32>()
        };
        assert_eq!((0..3).max_by_key(|it| sum(*it)), Some(strongest), "{word}");
    }
}

#[test]
fn text_keeps_its_contrast_in_any_look() {
    for look in [
        "lava",
        "white marble",
        "lemon",
        "grey concrete",
        "candy stripes",
    ] {
        let (contrast, text) = Screen::of(&painted(SAMPLER, look)).least_contrast();
        assert!(contrast >= 4.5, "{look}: `{text}` has {contrast}");
    }
}

#[test]
fn a_hover_repaints_its_control_alone_and_leaves_what_a_whole_repaint_would() {
    let desk = painted(SAMPLER, "jade");
    let mut screen = Screen::of(&desk);
    let (before, still, button) = (
        screen.image(),
        screen.view.layout().unwrap().clone(),
        screen.button("Go"),
    );
    for part in [
        Part::Backdrop,
        Part::Sheet,
        Part::Panel,
        Part::Field,
        Part::Button,
        Part::Track,
        Part::Primary,
        Part::Fill,
        Part::Knob,
    ] {
        assert!(still.bodies.iter().any(|it| it.part == part), "{part:?}");
    }
    screen.step(vec![Event::PointerMoved(button.center())]);
    screen.rest();
    let inside = button.left_center() + vec2(5.0, 0.0);
    assert!(at(&screen.image(), inside).intensity() > at(&before, inside).intensity());

    let look = Look::of(screen.tree.property("style")).unwrap();
    let mut easel = Easel::new(screen.host.painter(&look).unwrap()).unwrap();
    let mut pixels_for = |layout| {
        easel.paint(layout, [1.0; LAYERS]).unwrap();
        std::mem::take(&mut easel.spent).pixels as f32
    };
    assert!(pixels_for(&still) > still.size.x * still.size.y);
    assert_eq!(pixels_for(&still), 0.0);
    assert!((1.0..3.0 * button.area()).contains(&pixels_for(screen.view.layout().unwrap())));

    screen.step(vec![Event::PointerMoved(pos2(1.0, 1.0))]);
    for offset in [37.0, 90.0, 0.0] {
        screen.offset = offset;
        screen.rest();
    }
    assert!(difference(&screen.image(), &before) < 0.01);
}

#[test]
fn the_prompt_bar_paints_and_one_key_shows_the_plain_theme() {
    let desk = Desk::with(COUNTER).with_model();
    let mut user = User::open(&desk);
    user.type_into("Request", "brushed copper at dusk");
    user.button("Restyle");
    user.until("it is painted", |it| {
        it.state().as_ref().unwrap().is_at_rest()
    });
    assert_eq!(style(&desk)["look"], "brushed copper at dusk");
    assert!(user.has("painter on "));
    user.press(Modifiers::NONE, Key::F8);
    assert!(user.has("Paint again"));

    user.type_into("Request", "the inside of my head");
    user.button("Paint");
    assert_eq!(style(&desk)["look"], "the inside of my head");
    user.button("Undo");
    assert_eq!(style(&desk)["look"], "brushed copper at dusk");
}
