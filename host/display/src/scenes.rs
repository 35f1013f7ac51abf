//! Has the pictures of shaders and frames made off the window's thread, each from its newest node.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use diorama_tree::studio::{Picture, Studio};
use diorama_tree::{Node, Role};
use egui::{ColorImage, Context, TextureHandle, TextureOptions};

use crate::shader::Shader;
use crate::threads;

/// Each has a thread.
const MAX_SCENES: usize = 64;

/// How long an error stands before the picture is asked for again.
const RETRY: Duration = Duration::from_secs(61);

/// A node, and the pixels that it has on screen.
type Request = (Node, [usize; 2]);

struct Scene {
    requests: Sender<(u64, Request)>,
    pictures: Receiver<(u64, Result<ColorImage, String>)>,
    last: Option<Request>,
    asked_at: Instant,
    /// The numbers of the last request, and of the one that `shown` answers.
    counts: [u64; 2],
    shown: Option<Result<TextureHandle, String>>,
    is_used: bool,
}

#[derive(Default)]
pub struct Scenes {
    /// By their order on the page, since an id changes with its label, which may be at every tick.
    scenes: HashMap<usize, Scene>,
    /// How many have been laid out in this frame, in view or not.
    pub count: usize,
}

impl Scene {
    fn start(context: Context, studio: Option<Arc<dyn Studio>>) -> Self {
        let ((requests, inbox), (outbox, pictures)) = (channel::<(u64, Request)>(), channel());
        threads::spawn(move || {
            let mut shader = Shader::default();
            while let Ok(first) = inbox.recv() {
                let (number, (node, size)) = inbox.try_iter().last().unwrap_or(first);
                let picture = match &studio {
                    _ if node.is(Role::Shader) => shader.draw(&node, size),
                    Some(studio) => studio.picture(&node),
                    None => Err("models do not run in this view".to_owned()),
                };
                let image = picture.map(|Picture { size, pixels }| {
                    ColorImage::from_rgba_unmultiplied(size, &pixels)
                });
                let _ = outbox.send((number, image));
                context.request_repaint();
            }
        });
        Self {
            requests,
            pictures,
            last: None,
            asked_at: Instant::now(),
            counts: [0; 2],
            shown: None,
            is_used: true,
        }
    }
}

impl Scenes {
    /// The latest picture of `node`, which may be of its earlier values unless this `waits`.
    pub fn get(
        &mut self,
        context: &Context,
        studio: Option<&Arc<dyn Studio>>,
        (node, size): (&Node, [usize; 2]),
        waits: bool,
    ) -> Option<Result<TextureHandle, String>> {
        if self.scenes.len() >= MAX_SCENES && !self.scenes.contains_key(&self.count) {
            return Some(Err(format!(
                "at most {MAX_SCENES} shaders and frames are shown at once"
            )));
        }
        let scene = self
            .scenes
            .entry(self.count)
            .or_insert_with(|| Scene::start(context.clone(), studio.cloned()));
        scene.is_used = true;
        let is_another = |(last, _): &Request| {
            last.id != node.id
                && ["source", "model"]
                    .iter()
                    .any(|it| last.property(it) != node.property(it))
        };
        if scene.last.as_ref().is_some_and(is_another) {
            scene.shown = None;
        }
        let is_retried = node.is(Role::Frame)
            && matches!(scene.shown, Some(Err(_)))
            && scene.asked_at.elapsed() > RETRY;
        if is_retried
            || scene
                .last
                .as_ref()
                .is_none_or(|last| (&last.0, last.1) != (node, size))
        {
            scene.asked_at = Instant::now();
            scene.counts[0] += 1;
            let _ = scene.requests.send((
                scene.counts[0],
                scene.last.insert((node.clone(), size)).clone(),
            ));
        }
        let is_due = waits && scene.counts[0] != scene.counts[1];
        if let Some((number, image)) = if is_due {
            scene.pictures.recv().ok()
        } else {
            scene.pictures.try_iter().last()
        } {
            scene.counts[1] = number;
            scene.shown =
                Some(image.map(|it| context.load_texture("scene", it, TextureOptions::LINEAR)));
        }
        scene.shown.clone()
    }

    pub fn are_current(&self) -> bool {
        self.scenes.values().all(|it| it.counts[0] == it.counts[1])
    }

    /// Ends those that have not been asked for since the last call.
    pub fn sweep(&mut self) {
        self.count = 0;
        self.scenes
            .retain(|_, scene| std::mem::take(&mut scene.is_used));
    }
}
