//! Renders a world to an image with wgpu, without a window.

use std::sync::Arc;

use diorama_tree::Node;
use diorama_tree::studio::Studio;
use diorama_tree::style::Look;
use eframe::egui_wgpu::{RenderState, Renderer, RendererOptions, WgpuConfiguration, WgpuSetup};
use egui::{CentralPanel, Context, Frame, RawInput, Rect, Theme, ViewportId, pos2, vec2};
use egui_kittest::TestRenderer;
use egui_kittest::wgpu::WgpuTestRenderer;
use image::RgbaImage;

use crate::{WorldView, theme};

const PIXELS_PER_POINT: f32 = 2.0;

/// A longer world is cut off here, to stay within what every adapter can draw.
const MAX_HEIGHT: f32 = 4000.0;

/// Tables and plots take a few frames to find their size.
const FRAMES: usize = 5;

#[derive(Debug, thiserror::Error)]
#[error(
    "no graphics driver works here ({0}). Install your card's driver or a software one (on Debian \
     and Ubuntu, `mesa-vulkan-drivers`). Every command but `shot` and the window works without"
)]
pub struct GraphicsError(pub String);

pub(crate) fn render_state() -> Result<RenderState, GraphicsError> {
    let configuration = WgpuConfiguration {
        wgpu_setup: WgpuSetup::without_display_handle(),
        ..WgpuConfiguration::default()
    };
    let state = pollster::block_on(async {
        let instance = configuration.wgpu_setup.new_instance().await;
        RenderState::create(&configuration, &instance, None, RendererOptions::default()).await
    });
    state.map_err(|_| GraphicsError("no adapter was found".to_owned()))
}

pub struct Offscreen(RenderState);

/// A picture of a world, and why its look is not painted in it, if that is so.
pub struct Shot {
    pub image: RgbaImage,
    pub unpainted: Option<String>,
}

impl Offscreen {
    pub fn new() -> Result<Self, GraphicsError> {
        render_state().map(Self)
    }

    /// The adapter and its backend.
    pub fn describe(&self) -> String {
        let adapter = self.0.adapter.get_info();
        format!("{} through {}", adapter.name, adapter.backend)
    }

    /// Draws `tree` at twice `width` pixels across, and as tall as it is. Without a width, the
    /// world's size decides.
    pub fn render(
        &self,
        tree: &Node,
        studio: Arc<dyn Studio>,
        width: Option<f32>,
        is_dark: bool,
    ) -> Result<Shot, GraphicsError> {
        let has_sidebar = tree.walk().any(|node| node.is(diorama_tree::Role::Sidebar));
        let margins = Look::of(tree.property("style")).map_or(0.0, |_| 200.0);
        let width = width.unwrap_or(
            margins
                + match tree.property("style").field("size").as_text() {
                    Some("phone") => 450.0,
                    Some("tablet") => 880.0,
                    Some("desktop") => 1320.0,
                    _ if has_sidebar => 1060.0,
                    _ => 800.0,
                },
        );
        let mut renderer = WgpuTestRenderer::from_render_state(RenderState {
            renderer: Arc::new(egui::mutex::RwLock::new(Renderer::new(
                &self.0.device,
                self.0.target_format,
                RendererOptions::default(),
            ))),
            ..self.0.clone()
        });
        let context = Context::default();
        theme::install(&context);
        context.add_font_provider(Arc::new(
            egui_system_font_provider::SystemFontProvider::new(),
        ));
        context.set_theme(if is_dark { Theme::Dark } else { Theme::Light });
        let mut view = WorldView::new(studio);
        view.waits = true;
        let mut height = MAX_HEIGHT;
        let mut output = egui::FullOutput::default();
        for frame in 0..FRAMES {
            view.is_measuring = frame < FRAMES - 1;
            let mut input = RawInput {
                max_texture_side: Some(self.0.device.limits().max_texture_dimension_2d as usize),
                screen_rect: Some(Rect::from_min_size(pos2(0.0, 0.0), vec2(width, height))),
                time: Some(frame as f64),
                ..RawInput::default()
            };
            input
                .viewports
                .entry(ViewportId::ROOT)
                .or_default()
                .native_pixels_per_point = Some(PIXELS_PER_POINT);
            output = context.run_ui(input, |ui| {
                CentralPanel::no_frame()
                    .frame(Frame::new().fill(theme::palette(ui).canvas))
                    .show(ui, |ui| {
                        let used = ui
                            .scope(|ui| view.ui(ui, tree, true))
                            .response
                            .rect
                            .height();
                        if frame == FRAMES - 2 {
                            height = used.ceil().min(MAX_HEIGHT);
                        }
                    });
            });
            renderer.handle_delta(&mut output.textures_delta);
        }
        Ok(Shot {
            image: renderer.render(&context, &output).map_err(GraphicsError)?,
            unpainted: view.unpainted().map(str::to_owned),
        })
    }
}
