//! The graphics device for work that is done away from the window. It is not the window's own, so
//! nothing that happens to it can stall or end that.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use wgpu::{CommandEncoder, Device, Queue, Texture, TextureFormat, TextureUsages};

pub const FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

const PATIENCE: Duration = Duration::from_secs(20);

static SHARED: Mutex<Option<Arc<Gpu>>> = Mutex::new(None);

pub struct Gpu {
    pub device: Device,
    pub queue: Queue,
    /// Once there is one, the device is not used again.
    failure: Arc<Mutex<Option<String>>>,
}

/// What a texture held.
pub struct Pixels {
    buffer: wgpu::BufferView,
    stride: usize,
}

impl Pixels {
    pub fn cut(&self, [x, y]: [usize; 2], [width, height]: [usize; 2]) -> Vec<u8> {
        let rows =
            (y..y + height).map(|row| &self.buffer[row * self.stride + 4 * x..][..4 * width]);
        rows.collect::<Vec<_>>().concat()
    }
}

impl Gpu {
    /// The device, which is opened anew if the last one failed.
    pub fn get() -> Result<Arc<Self>, String> {
        let mut shared = SHARED.lock();
        if let Some(gpu) = shared.as_ref().filter(|it| it.works()) {
            return Ok(Arc::clone(gpu));
        }
        let state = crate::offscreen::render_state().map_err(|error| error.to_string())?;
        let failure = Arc::new(Mutex::new(None));
        let failed = Arc::clone(&failure);
        let fail = move |why: String| _ = failed.lock().get_or_insert(why);
        let lose = fail.clone();
        state
            .device
            .on_uncaptured_error(Arc::new(move |error| fail(error.to_string())));
        state
            .device
            .set_device_lost_callback(move |_, why| lose(why));
        let gpu = Self {
            device: state.device,
            queue: state.queue,
            failure,
        };
        Ok(Arc::clone(shared.insert(Arc::new(gpu))))
    }

    pub fn works(&self) -> bool {
        self.failure.lock().is_none()
    }

    pub fn target(&self, [width, height]: [usize; 2]) -> Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d {
                width: width as u32,
                height: height as u32,
                depth_or_array_layers: 1,
            },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
            view_formats: &[],
        })
    }

    pub fn encoder(&self) -> CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    /// Runs the commands, and reads these rows of each texture.
    pub fn read(
        &self,
        mut encoder: CommandEncoder,
        textures: &[Texture],
        rows: std::ops::Range<u32>,
    ) -> Result<Vec<Pixels>, String> {
        let copy = |texture: &Texture| {
            let stride = (4 * texture.width()).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
            let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size: u64::from(stride) * rows.len() as u64,
                usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
                mapped_at_creation: false,
            });
            let from = wgpu::TexelCopyTextureInfo {
                origin: wgpu::Origin3d {
                    x: 0,
                    y: rows.start,
                    z: 0,
                },
                ..texture.as_image_copy()
            };
            let layout = wgpu::TexelCopyBufferLayout {
                bytes_per_row: Some(stride),
                ..Default::default()
            };
            let size = wgpu::Extent3d {
                height: rows.len() as u32,
                ..texture.size()
            };
            encoder.copy_texture_to_buffer(
                from,
                wgpu::TexelCopyBufferInfo {
                    buffer: &buffer,
                    layout,
                },
                size,
            );
            (buffer, stride as usize)
        };
        let buffers: Vec<_> = textures.iter().map(copy).collect();
        self.queue.submit([encoder.finish()]);
        let (mapped, is_mapped) = std::sync::mpsc::channel();
        for (buffer, _) in &buffers {
            let mapped = mapped.clone();
            buffer.map_async(wgpu::MapMode::Read, .., move |result| {
                drop(mapped.send(result))
            });
        }
        let waited = self.device.poll(wgpu::PollType::Wait {
            submission_index: None,
            timeout: Some(PATIENCE),
        });
        // Another thread that waits on the device may be the one to finish the mapping.
        let is_ready = waited.is_ok()
            && self.works()
            && buffers
                .iter()
                .all(|_| is_mapped.recv_timeout(PATIENCE) == Ok(Ok(())));
        let view = |(buffer, stride): &(wgpu::Buffer, usize)| {
            Some(Pixels {
                buffer: buffer.get_mapped_range(..).ok()?,
                stride: *stride,
            })
        };
        let pixels = is_ready
            .then(|| buffers.iter().map(view).collect())
            .flatten();
        pixels.ok_or_else(|| {
            format!(
                "the graphics device failed: {}",
                self.failure
                    .lock()
                    .get_or_insert("it does not answer".to_owned())
            )
        })
    }
}

pub fn attachment(
    view: &wgpu::TextureView,
    load: wgpu::LoadOp<wgpu::Color>,
) -> Option<wgpu::RenderPassColorAttachment<'_>> {
    Some(wgpu::RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target: None,
        ops: wgpu::Operations {
            load,
            store: wgpu::StoreOp::Store,
        },
    })
}

pub fn pipeline(
    device: &Device,
    layout: Option<&wgpu::PipelineLayout>,
    vertex: wgpu::VertexState,
    fragment: wgpu::FragmentState,
) -> wgpu::RenderPipeline {
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout,
        vertex,
        fragment: Some(fragment),
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::TriangleStrip,
            ..Default::default()
        },
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lost_device_gives_an_error_and_is_replaced() {
        let read = |gpu: &Gpu| {
            gpu.read(gpu.encoder(), &[gpu.target([2, 1])], 0..1)
                .map(|it| it[0].cut([0, 0], [2, 1]))
        };
        let lost = Gpu::get().unwrap();
        lost.device.destroy();
        assert!(
            read(&lost)
                .unwrap_err()
                .contains("the graphics device failed")
        );
        assert_eq!(read(&Gpu::get().unwrap()).unwrap(), [0; 8]);
    }
}
