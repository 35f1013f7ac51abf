//! Runs a world's fragment program.

use std::sync::Arc;
use std::time::{Duration, Instant};

use diorama_shader::{FUEL, SLOTS, Values};
use diorama_tree::studio::Picture;
use diorama_tree::{Node, Value};
use wgpu::util::DeviceExt;

use crate::gpu::{self, FORMAT, Gpu};

/// The pixels of one submission. With the fuel of a pixel, it bounds how long the device is held.
const STRIP: usize = 1 << 15;

const TIME_LIMIT: Duration = Duration::from_secs(5);

/// Keeps the last program, so that new values need no compiling.
#[derive(Default)]
pub struct Shader(Option<Compiled>);

struct Compiled {
    /// The source, and the declarations of its values.
    key: (Value, String),
    gpu: Arc<Gpu>,
    pipeline: wgpu::RenderPipeline,
}

impl Shader {
    pub fn draw(&mut self, node: &Node, size: [usize; 2]) -> Result<Picture, String> {
        let Values {
            declarations,
            mut numbers,
            ..
        } = Values::of(node)?;
        let key = (node.property("source").clone(), declarations);
        let last = self.0.take().filter(|it| it.key == key && it.gpu.works());
        let Compiled { gpu, pipeline, .. } =
            self.0.insert(last.map_or_else(|| compile(node, key), Ok)?);
        numbers.resize(SLOTS, [0.0; 4]);
        let uniform = gpu
            .device
            .create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: None,
                contents: bytemuck::cast_slice(&numbers),
                usage: wgpu::BufferUsages::UNIFORM,
            });
        let values = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry {
                binding: 0,
                resource: uniform.as_entire_binding(),
            }],
        });
        let (target, started, mut pixels) = ([gpu.target(size)], Instant::now(), Vec::new());
        let view = target[0].create_view(&Default::default());
        let step = STRIP / size[0];
        for top in (0..size[1]).step_by(step) {
            let (mut encoder, rows) = (gpu.encoder(), step.min(size[1] - top));
            let load = if top == 0 {
                wgpu::LoadOp::Clear(wgpu::Color::BLACK)
            } else {
                wgpu::LoadOp::Load
            };
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[gpu::attachment(&view, load)],
                ..Default::default()
            });
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &values, &[]);
            pass.set_scissor_rect(0, top as u32, size[0] as u32, rows as u32);
            pass.draw(0..3, 0..1);
            drop(pass);
            let strip = gpu.read(encoder, &target, top as u32..(top + rows) as u32)?[0]
                .cut([0, 0], [size[0], rows]);
            if strip.chunks(4).any(|pixel| pixel[3] == 0) {
                return Err(format!(
                    "the shader was stopped. Its loops may do {FUEL} operations for a pixel; look for one that never ends."
                ));
            } else if started.elapsed() > TIME_LIMIT {
                return Err(format!(
                    "the shader was stopped after {} seconds. Give it less to do, or a smaller size.",
                    TIME_LIMIT.as_secs()
                ));
            }
            pixels.extend(strip);
        }
        Ok(Picture { size, pixels })
    }
}

fn compile(node: &Node, key: (Value, String)) -> Result<Compiled, String> {
    let (module, gpu) = (diorama_shader::compile(node)?, Gpu::get()?);
    let scopes = [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::Internal]
        .map(|it| gpu.device.push_error_scope(it));
    let corners = gpu
        .device
        .create_shader_module(wgpu::include_wgsl!("../../../shaders/scene.wgsl"));
    let own = gpu
        .device
        .create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Naga(std::borrow::Cow::Owned(module)),
        });
    let vertex = wgpu::VertexState {
        module: &corners,
        entry_point: None,
        compilation_options: Default::default(),
        buffers: &[],
    };
    let fragment = wgpu::FragmentState {
        module: &own,
        entry_point: None,
        compilation_options: Default::default(),
        targets: &[Some(FORMAT.into())],
    };
    let pipeline = gpu::pipeline(&gpu.device, None, vertex, fragment);
    let errors: Vec<_> = scopes
        .into_iter()
        .rev()
        .filter_map(|it| pollster::block_on(it.pop()))
        .collect();
    match errors.last() {
        Some(error) => Err(format!("the graphics driver refuses the shader. {error}")),
        None => Ok(Compiled { key, gpu, pipeline }),
    }
}
