//! The WGSL pass that draws the conditioning maps.

use std::sync::Arc;

use diorama_tree::studio::Patch;
use egui::{Pos2, Rect, Vec2, pos2, vec2};
use wgpu::util::DeviceExt;
use wgpu::{BlendComponent, BlendFactor, BlendOperation, ColorTargetState, ColorWrites};

use super::body::{Body, Layout};
use super::tiles::Area;
use crate::gpu::{self, FORMAT, Gpu};

/// The narrowest atlas.
const WIDTH: usize = 1024;

/// `Instance` in the shader.
type Instance = [[f32; 4]; 6];

pub struct Maps {
    pub gpu: Arc<Gpu>,
    /// For a layer's own bodies, and for later ones.
    pipelines: [wgpu::RenderPipeline; 2],
}

impl Maps {
    pub fn new() -> Result<Self, String> {
        let gpu = Gpu::get()?;
        let module = &gpu
            .device
            .create_shader_module(wgpu::include_wgsl!("../../../../shaders/maps.wgsl"));
        let buffers = &[Some(wgpu::VertexBufferLayout {
            array_stride: size_of::<Instance>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Float32x4, 4 => Float32x4, 5 => Float32x4],
        })];
        let least = BlendComponent {
            src_factor: BlendFactor::One,
            dst_factor: BlendFactor::One,
            operation: BlendOperation::Min,
        };
        let only = |write_mask| ColorTargetState {
            format: FORMAT,
            blend: Some(wgpu::BlendState {
                color: least,
                alpha: least,
            }),
            write_mask,
        };
        let kinds = [
            ("own", [FORMAT.into(), FORMAT.into()]),
            (
                "later",
                [ColorWrites::empty(), ColorWrites::ALPHA].map(only),
            ),
        ];
        let pipelines = kinds.map(|(name, targets)| {
            let vertex = wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers,
            };
            let fragment = wgpu::FragmentState {
                module,
                entry_point: Some(name),
                compilation_options: Default::default(),
                targets: &targets.map(Some),
            };
            gpu::pipeline(&gpu.device, None, vertex, fragment)
        });
        Ok(Self { gpu, pipelines })
    }

    pub fn draw(&self, layout: &Layout, areas: &[Area]) -> Result<Vec<Patch>, String> {
        let (atlas, places) = pack(areas);
        let mut instances: [Vec<Instance>; 2] = Default::default();
        for (area, place) in areas.iter().zip(&places) {
            let to_clip = |point: Pos2| {
                let pixel = (point - area.points().min) * area.scale
                    + vec2(place[0] as f32, place[1] as f32);
                [
                    2.0 * pixel.x / atlas[0] as f32 - 1.0,
                    1.0 - 2.0 * pixel.y / atlas[1] as f32,
                ]
            };
            for body in layout.bodies.iter().filter(|it| it.shows_in(area.layer)) {
                let covered = body
                    .reach(area.layer, 1.0 / area.scale)
                    .intersect(area.points());
                if covered.is_positive() {
                    instances[usize::from(body.part.layer() != area.layer)].push(instance(
                        body,
                        covered,
                        1.0 / area.scale,
                        to_clip,
                    ));
                }
            }
        }
        let buffer = self
            .gpu
            .device
            .create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: None,
                contents: bytemuck::cast_slice(&instances.concat()),
                usage: wgpu::BufferUsages::VERTEX,
            });
        let (targets, mut encoder) = ([(); 2].map(|()| self.gpu.target(atlas)), self.gpu.encoder());
        let views = targets
            .each_ref()
            .map(|it| it.create_view(&Default::default()));
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &views
                .each_ref()
                .map(|it| gpu::attachment(it, wgpu::LoadOp::Clear(wgpu::Color::BLACK))),
            ..Default::default()
        });
        pass.set_vertex_buffer(0, buffer.slice(..));
        let [own, later] = instances.map(|it| it.len() as u32);
        for (pipeline, range) in self.pipelines.iter().zip([0..own, own..own + later]) {
            pass.set_pipeline(pipeline);
            pass.draw(0..4, range);
        }
        drop(pass);
        let maps = self.gpu.read(encoder, &targets, 0..atlas[1] as u32)?;
        let patch = |(area, place): (&Area, &[usize; 2])| Patch {
            layer: area.layer,
            scale: area.scale,
            corner: area.corner,
            size: area.size,
            shape: maps[0].cut(*place, area.size),
            state: maps[1].cut(*place, area.size),
        };
        Ok(areas.iter().zip(&places).map(patch).collect())
    }
}

fn instance(
    body: &Body,
    covered: Rect,
    pixel: f32,
    to_clip: impl Fn(Pos2) -> [f32; 2],
) -> Instance {
    let pair = |a: Vec2, b: Vec2| [a.x, a.y, b.x, b.y];
    let ([left, top], [right, bottom]) = (to_clip(covered.min), to_clip(covered.max));
    let flags = |a: bool, b: bool| vec2(f32::from(a), f32::from(b));
    [
        [left, top, right, bottom],
        pair(covered.min.to_vec2(), covered.max.to_vec2()),
        pair(body.rect.center().to_vec2(), body.rect.size() / 2.0),
        [body.radius, f32::from(body.part as u8), body.level, pixel],
        pair(
            body.pointer.unwrap_or(pos2(0.0, 0.0)).to_vec2(),
            flags(body.pointer.is_some(), false),
        ),
        pair(flags(body.is_pressed, body.has_focus), Vec2::ZERO),
    ]
}

/// Lays areas on shelves, the tallest first. Returns the size of the atlas, and where each lies.
fn pack(areas: &[Area]) -> ([usize; 2], Vec<[usize; 2]>) {
    let widest = areas.iter().map(|it| it.size[0]).max().unwrap_or(1);
    let width = widest.max(WIDTH.min(areas.iter().map(|it| it.size[0]).sum()));
    let mut order: Vec<_> = (0..areas.len()).collect();
    order.sort_by_key(|at| std::cmp::Reverse(areas[*at].size[1]));
    let (mut places, mut height) = (vec![[0, 0]; areas.len()], 0);
    let mut shelves: Vec<[usize; 2]> = Vec::new();
    for at in order {
        let [wide, tall] = areas[at].size;
        let shelf = shelves
            .iter()
            .position(|it| it[0] + wide <= width)
            .unwrap_or_else(|| {
                shelves.push([0, height]);
                height += tall;
                shelves.len() - 1
            });
        places[at] = shelves[shelf];
        shelves[shelf][0] += wide;
    }
    ([width, height], places)
}
