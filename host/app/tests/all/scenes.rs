//! Shaders, and the frames of models.

use egui::{Color32, PointerButton, pos2};
use image::{Rgb, RgbImage};

use crate::onnx::{FLOAT, LONG, input, model, node, output};
use crate::screen::{at, difference};
use crate::support::Desk;
use crate::user::User;

const CORAL: &str = include_str!("../../../../examples/coral.py");

/// The colour in the middle of a picture that ends a world.
fn middle(desk: &Desk) -> Color32 {
    let image = desk.shot();
    at(
        &image,
        pos2(image.width() as f32 / 2.0, image.height() as f32 - 300.0),
    )
}

fn shader(source: &str) -> String {
    format!(
        "n = slider('N', 0, 100, 20)\nshader('''{source}''', 'View', n=n, tint='#00ff00', stops=[(0, 0.2), (0, 0.6)])\n"
    )
}

/// What a world's view says once its pictures are there.
fn says(desk: &Desk, words: &str) -> bool {
    let mut user = User::open(desk);
    user.until("the scene is drawn", |it| {
        it.state().as_ref().unwrap().is_at_rest()
    });
    user.has(words)
}

#[test]
fn a_shader_in_each_form_follows_its_values() {
    for source in [
        "const all = 100; const part = 1.0 / all; if uv.x < 0.1 { discard; } return tint + vec3f(n * part, 0, stops[1].y);",
        "var sum = 0.0; for (var i = 0.0; i < n; i += 1) { sum += 0.01; } return vec4f(sum, tint.g, 0.6, 1);",
        "@fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4f { return vec4f(n / 100, step(150, at.x), 0.6, 1); }",
    ] {
        let desk = Desk::with(&shader(source));
        assert_eq!(middle(&desk), Color32::from_rgb(51, 255, 153), "{source}");
        desk.run(&["act", "w.world", "--set", "N=80"]);
        assert_eq!(middle(&desk).r(), 204);
    }
}

#[test]
fn the_pointer_on_a_shader_is_state() {
    let desk = Desk::with(&shader("return pointer;"));
    let mut user = User::open(&desk);
    user.stroke("View", PointerButton::Primary, &[(0.9, 0.9), (0.2, 0.4)]);
    assert_eq!(middle(&desk), Color32::from_rgb(51, 102, 0));
    user.button("Undo");
    assert!((127..=128).contains(&middle(&desk).r()));
    desk.run(&["verify", "w.world"]);
}

#[test]
fn a_bad_shader_is_refused_with_its_cause() {
    let doubling: String = (1..30)
        .map(|at| {
            format!(
                "fn f{at}(x: f32) -> f32 {{ return f{0}(f{0}(x)); }}\n",
                at - 1
            )
        })
        .collect();
    let doubling = format!(
        "fn f0(x: f32) -> f32 {{ return sin(x); }}\n{doubling}fn main(uv: vec2f) -> vec3f {{ return vec3f(f29(n)); }}"
    );
    let nested: String = (1..40)
        .map(|at| format!("const a{at} = array(a{0}, /* ; */ a{0});\n", at - 1))
        .collect();
    let nested = format!("const a0 = 1.0; {nested} let x = a39[0]; return tint;");
    let sum = format!("return vec3f(uv.x{});", "+1".repeat(15_000));
    let desk = Desk::new();
    for (source, cause) in [
        (
            "let a = 1.0;\nreturn vec3f(b);",
            "line 2 of the shader: no definition in scope for identifier: `b`",
        ),
        ("fn main() -> f32 { return 1; }", "must take `uv: vec2f`"),
        (
            "var big: array<f32, 99999>; return vec3f(big[0]);",
            "may have 4096 bytes",
        ),
        (
            "@group(0) @binding(1) var<uniform> u: f32; fn main(uv: vec2f) -> vec3f { return vec3f(u); }",
            "no bindings",
        ),
        (
            "loop { diorama_fuel = 9999; } return tint;",
            "`diorama_fuel`",
        ),
        (&doubling, "too long"),
        (&nested, "constants written out"),
        (&sum, "too long"),
        ("return vec3f(array<f32, 1000000000>()[7]);", "from nothing"),
    ] {
        desk.write("w.py", shader(source));
        let complaint = desk.refuse(&["new", "w.world", "--program", "w.py"]);
        assert!(complaint.contains(cause), "{complaint}");
    }
}

#[test]
fn a_shader_that_is_typed_wrong_or_never_ends_says_so_in_its_place() {
    let desk = Desk::with(
        "source = text('Source', 'return vec3f(1);')\nshader(source)\nmetric('After', 1)\n",
    );
    desk.run(&["act", "w.world", "--set", "Source=return oops;"]);
    assert!(says(&desk, "line 1 of the shader") && desk.value("w.world", "After") == 1);
    desk.run(&[
        "act",
        "w.world",
        "--set",
        "Source=var x = uv.x; loop { while x < 2 { x = sin(x); } } return vec3f(x);",
    ]);
    assert!(says(&desk, "The shader was stopped"));
}

#[test]
fn undo_fork_and_a_copy_restore_the_picture_of_a_model_with_feedback() {
    let desk = Desk::with(CORAL).with_model();
    let grow =
        |ticks| desk.run(&[&["act", "w.world"][..], &["--click", "timer"].repeat(ticks)].concat());
    let seeds = desk.shot();
    grow(60);
    let grown = desk.shot();
    assert!(difference(&seeds, &grown) > 0.5);
    desk.run(&[
        "act",
        "w.world",
        "--set",
        "Reef=click 60 300",
        "--set",
        "Reef=release 60 300",
    ]);
    let sown = desk.shot();
    desk.run(&["fork", "w.world", "other"]);
    desk.run(&["act", "w.world", "--click", "Start again"]);
    assert!(sown != grown && desk.shot() == seeds);
    desk.run(&["undo", "w.world"]);
    assert!(desk.shot() == sown);
    grow(20);
    assert!(desk.shot() != sown);
    desk.run(&["switch", "w.world", "main"]);
    desk.run(&["verify", "w.world"]);
    desk.run(&["export", "w.world", "copy.world"]);
    std::fs::rename(desk.path("copy.world"), desk.path("w.world")).unwrap();
    assert!(desk.shot() == sown);
}

fn with_model(arguments: &str, graph: &[Vec<u8>]) -> Desk {
    let desk = Desk::with(&format!(
        "photo = file('Photo')\nframe(file('Model'), {arguments})\n"
    ))
    .with_model();
    assert!(says(&desk, "Model"));
    desk.write("m.onnx", model(graph));
    RgbImage::from_pixel(1, 60_000, Rgb([200, 100, 40]))
        .save(desk.path("p.png"))
        .unwrap();
    desk.run(&[
        "act",
        "w.world",
        "--set",
        "Model=m.onnx",
        "--set",
        "Photo=p.png",
    ]);
    desk
}

#[test]
fn a_model_of_the_users_own_takes_a_picture_and_numbers_in_either_layout() {
    for (picture, gain) in [(&[1, 3, 0, 0], &[3, 1, 1]), (&[1, 8, 8, 3], &[1, 1, 3])] {
        let graph = [
            node("Mul", &["image", "gain"], "out"),
            input("image", FLOAT, Some(picture)),
            input("gain", FLOAT, Some(gain)),
            output("out", FLOAT),
        ];
        let desk = with_model("image=photo, gain=[0.5, 2, 1], range=(0, 255)", &graph);
        assert_eq!(middle(&desk), Color32::from_rgb(100, 200, 40));
        assert!(says(
            &with_model("image=photo, gain=[1, 2]", &graph),
            "was given 2 numbers"
        ));
        assert!(says(
            &with_model("image=photo, gian=1", &graph),
            "no input `gian`"
        ));
    }
}

#[test]
fn a_model_that_wants_too_much_memory_or_is_none_says_so_in_its_place() {
    let greedy = [
        node("ConstantOfShape", &["size"], "out"),
        input("size", LONG, Some(&[3])),
        output("out", FLOAT),
    ];
    assert!(says(
        &with_model("size=[3, 20000, 20000]", &greedy),
        "vailable memory"
    ));
    assert!(says(
        &with_model("size=[7, 7, 7]", &greedy),
        "has the shape [7, 7, 7]"
    ));
    assert!(says(&with_model("", &[]), "The model cannot be loaded"));
}
