//! Draws a world's view frame by frame, and reads the pixels and the shapes.

use std::sync::Arc;

use diorama_display::{WorldView, theme};
use diorama_session::{Host, Unobserved, World};
use diorama_tree::Node;
use egui::accesskit::Role;
use egui::{
    CentralPanel, Color32, Context, Event, FullOutput, Pos2, RawInput, Rect, Shape, pos2, vec2,
};
use egui_kittest::TestRenderer;
use egui_kittest::wgpu::WgpuTestRenderer;
use image::RgbaImage;

use crate::support::{Desk, eventually};

/// Much of what has text on it.
pub const SAMPLER: &str = r#"title("Sampler")
name = text("Name", "Ada")
text("Hint", placeholder="Type here")
level = slider("Level", 0, 10, 4, help="From none to all")
kind = select("Kind", ["One", "Two"])
checkbox("Ticked", True)
multiselect("Tags", ["a", "b"], ["a"])
with card("Card"):
    metric("Twice", level * 2, change=3)
    badge("Late", "error")
    alert("Careful", "warning")
    code("def f(): return 'x' # 1", "python")
    progress("Done", level / 10)
table([{"a": 1, "b": "x"}])
presses = state(0)
if button("Go", primary=True):
    presses += 1
button("Other")
"#;

pub struct Screen {
    pub view: WorldView,
    pub tree: Arc<Node>,
    pub host: Arc<Host>,
    /// How far the world is pushed down.
    pub offset: f32,
    context: Context,
    renderer: WgpuTestRenderer,
    output: FullOutput,
}

impl Screen {
    pub fn of(desk: &Desk) -> Self {
        let host = Host::new(desk.home(), Arc::new(Unobserved)).unwrap();
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_time()
            .build()
            .unwrap();
        let tree = runtime
            .block_on(World::open(&host, &desk.path("w.world")).unwrap().tree())
            .unwrap();
        let context = Context::default();
        theme::install(&context);
        context.enable_accesskit();
        let mut screen = Self {
            view: WorldView::new(host.clone()),
            offset: 0.0,
            renderer: WgpuTestRenderer::new(),
            output: FullOutput::default(),
            tree,
            host,
            context,
        };
        screen.rest();
        screen
    }

    pub fn step(&mut self, events: Vec<Event>) {
        let input = RawInput {
            screen_rect: Some(Rect::from_min_size(Pos2::ZERO, vec2(840.0, 1200.0))),
            events,
            ..RawInput::default()
        };
        self.output = self.context.run_ui(input, |ui| {
            CentralPanel::no_frame().show(ui, |ui| {
                ui.add_space(self.offset);
                self.view.ui(ui, &self.tree, true);
            });
        });
        self.renderer.handle_delta(&mut self.output.textures_delta);
    }

    pub fn rest(&mut self) {
        (0..5).for_each(|_| self.step(Vec::new()));
        eventually("the painter rests", || {
            self.step(Vec::new());
            self.view.is_at_rest()
        });
        assert_eq!(self.view.unpainted(), None);
    }

    pub fn image(&mut self) -> RgbaImage {
        self.renderer.render(&self.context, &self.output).unwrap()
    }

    /// The hit area of a button.
    pub fn button(&self, label: &str) -> Rect {
        let nodes = &self
            .output
            .platform_output
            .accesskit_update
            .as_ref()
            .unwrap()
            .nodes;
        let found = nodes
            .iter()
            .find(|(_, it)| it.role() == Role::Button && it.label() == Some(label));
        let bounds = found.unwrap().1.bounds().unwrap();
        Rect::from_min_max(
            pos2(bounds.x0 as f32, bounds.y0 as f32),
            pos2(bounds.x1 as f32, bounds.y1 as f32),
        )
    }

    /// The lowest contrast of any letter with any pixel behind it, and its text.
    pub fn least_contrast(&mut self) -> (f32, String) {
        let mut letters = Vec::new();
        for clipped in &mut self.output.shapes {
            if let Shape::Text(text) = &clipped.shape {
                for row in &text.galley.rows {
                    for quad in
                        row.visuals.mesh.vertices[row.visuals.glyph_vertex_range.clone()].chunks(4)
                    {
                        let own = Some(quad[0].color).filter(|it| *it != Color32::PLACEHOLDER);
                        let color = text
                            .override_text_color
                            .or(own)
                            .unwrap_or(text.fallback_color);
                        let rect = Rect::from_min_max(quad[0].pos, quad[3].pos)
                            .translate(text.pos.to_vec2() + row.pos.to_vec2());
                        letters.push((
                            rect.intersect(clipped.clip_rect),
                            color,
                            text.galley.text().to_owned(),
                        ));
                    }
                }
                clipped.shape = Shape::Noop;
            }
        }
        assert!(letters.len() > 100);
        let (image, mut least) = (self.image(), (f32::MAX, String::new()));
        for (rect, color, text) in letters {
            for y in rect.min.y as u32..rect.max.y as u32 {
                for x in rect.min.x as u32..rect.max.x as u32 {
                    let behind = at(&image, pos2(x as f32, y as f32));
                    let [a, b] =
                        [behind, behind.blend(color)].map(|it| theme::luminance(it) + 0.05);
                    if a.max(b) / a.min(b) < least.0 {
                        least = (a.max(b) / a.min(b), text.clone());
                    }
                }
            }
        }
        least
    }
}

pub fn at(image: &RgbaImage, place: Pos2) -> Color32 {
    let pixel = image.get_pixel(place.x as u32, place.y as u32);
    Color32::from_rgb(pixel[0], pixel[1], pixel[2])
}

/// The mean difference of two pictures, in levels of 255.
pub fn difference(a: &RgbaImage, b: &RgbaImage) -> f32 {
    assert_eq!(a.dimensions(), b.dimensions());
    a.iter()
        .zip(b.iter())
        .map(|(a, b)| u64::from(a.abs_diff(*b)))
        .sum::<u64>() as f32
        / a.len() as f32
}
