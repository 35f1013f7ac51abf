//! Decodes pictures off the window's thread, and keeps the textures of those on screen.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use diorama_data::picture_of;
use egui::{ColorImage, Context, Id, TextureHandle, TextureOptions, Vec2, vec2};
use resvg::{tiny_skia, usvg};

/// The longest side of a texture, which every adapter can take.
const MAX_SIDE: u32 = 2048;

/// Pixels to a point at which a drawing is rendered, so that it stays sharp when zoomed.
const SVG_SCALE: f32 = 3.0;

/// A texture and the picture's own size, or why there is none.
pub type Picture = Result<(TextureHandle, Vec2), String>;

struct Entry {
    source: Id,
    loading: Arc<OnceLock<Picture>>,
    /// What the place showed before, which stays until the next is ready.
    previous: Option<Picture>,
    is_used: bool,
}

#[derive(Default)]
pub struct Pictures(HashMap<Id, Entry>);

impl Pictures {
    /// The picture to show at `place`. `source` identifies the bytes that `content` gives.
    pub fn get(
        &mut self,
        context: &Context,
        place: Id,
        source: Id,
        waits: bool,
        content: impl FnOnce() -> Arc<[u8]>,
    ) -> Option<Picture> {
        let is_due = self
            .0
            .get(&place)
            .is_none_or(|it| it.source != source && it.loading.get().is_some());
        if is_due {
            let loading = Arc::new(OnceLock::new());
            let (result, context, content) = (Arc::clone(&loading), context.clone(), content());
            std::thread::spawn(move || {
                let decoded = std::panic::catch_unwind(|| decode(&content))
                    .unwrap_or_else(|_| Err("it is damaged".to_owned()));
                result.get_or_init(|| {
                    decoded.map(|(image, size)| {
                        (
                            context.load_texture("picture", image, TextureOptions::LINEAR),
                            size,
                        )
                    })
                });
                context.request_repaint();
            });
            let previous = self
                .0
                .remove(&place)
                .and_then(|it| it.loading.get().cloned());
            self.0.insert(
                place,
                Entry {
                    source,
                    loading,
                    previous,
                    is_used: true,
                },
            );
        }
        let entry = self.0.get_mut(&place)?;
        entry.is_used = true;
        if waits {
            Some(entry.loading.wait())
        } else {
            entry.loading.get()
        }
        .or(entry.previous.as_ref())
        .cloned()
    }

    /// Drops the pictures that have not been asked for since the last call.
    pub fn sweep(&mut self) {
        self.0.retain(|_, entry| std::mem::take(&mut entry.is_used));
    }
}

fn decode(content: &[u8]) -> Result<(ColorImage, Vec2), String> {
    match image::guess_format(content) {
        Ok(_) => raster(content).map_err(|error| error.to_string()),
        Err(_) => vector(content).ok_or_else(|| "it is no PNG, JPEG, GIF, WebP or SVG".to_owned()),
    }
}

fn raster(content: &[u8]) -> image::ImageResult<(ColorImage, Vec2)> {
    let mut image = picture_of(content)?;
    let size = vec2(image.width() as f32, image.height() as f32);
    if image.width().max(image.height()) > MAX_SIDE {
        image = image.thumbnail(MAX_SIDE, MAX_SIDE);
    }
    let pixels = image.into_rgba8();
    Ok((
        ColorImage::from_rgba_unmultiplied(
            [pixels.width() as usize, pixels.height() as usize],
            &pixels,
        ),
        size,
    ))
}

fn vector(content: &[u8]) -> Option<(ColorImage, Vec2)> {
    // By default, a drawing may name any file on the machine as a part of itself.
    let image_href = usvg::ImageHrefResolver {
        resolve_data: Box::new(|_, _, _, _| None),
        resolve_string: Box::new(|_, _, _| None),
    };
    let tree = usvg::Tree::from_data(
        content,
        &usvg::Options::default(),
        &usvg::Resolvers { image_href },
    )
    .ok()?;
    let size = vec2(tree.size().width(), tree.size().height());
    let scale = SVG_SCALE
        .max(600.0 / size.max_elem())
        .min(MAX_SIDE as f32 / size.max_elem());
    let mut pixels = tiny_skia::Pixmap::new(
        (size.x * scale).round().max(1.0) as u32,
        (size.y * scale).round().max(1.0) as u32,
    )?;
    resvg::render(
        &tree,
        tiny_skia::Transform::from_scale(scale, scale),
        &mut pixels.as_mut(),
    );
    Some((
        ColorImage::from_rgba_premultiplied(
            [pixels.width() as usize, pixels.height() as usize],
            pixels.data(),
        ),
        size,
    ))
}
