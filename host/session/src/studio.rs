//! Serves a display the painter, and the pictures of frames.

use diorama_tree::Node;
use diorama_tree::studio::{Painter, Patch, Picture, Studio};
use diorama_tree::style::Look;
use tokio::runtime::{Builder, Runtime};

use crate::Host;
use crate::inference::Watch;

/// It paints unless an installed plugin does.
const PAINTER: &str = "neural";

struct Painting {
    painter: diorama_runtime::Painter,
    /// A display's threads have none. It is there until this is dropped.
    runtime: Option<Runtime>,
}

impl Studio for Host {
    fn painter(&self, look: &Look) -> Result<Box<dyn Painter>, String> {
        let start = || -> Result<_, Box<dyn std::error::Error>> {
            let mounted = self.plugins().mounted();
            let installed = mounted
                .active()
                .map(|it| &it.plugin)
                .find(|it| it.shape().is("painter"));
            let plugin = installed
                .cloned()
                .map_or_else(|| self.plugins().plugin(PAINTER, || {}), Ok)?;
            let meaning =
                self.with_embedder(&Watch::new(&self.observer), |it| it.meaning(&look.words))?;
            let runtime = Builder::new_current_thread().enable_all().build()?;
            let painter = runtime.block_on(diorama_runtime::Painter::start(
                &plugin,
                look,
                meaning.into(),
            ))?;
            Ok(Painting {
                painter,
                runtime: Some(runtime),
            })
        };
        Ok(Box::new(start().map_err(|error| error.to_string())?))
    }

    fn picture(&self, frame: &Node) -> Result<Picture, String> {
        Ok(self.shared.frames.made(self, frame)?.picture.clone())
    }
}

impl Painter for Painting {
    fn paint(&mut self, size: [f32; 2], patches: Vec<Patch>) -> Result<Vec<Vec<u8>>, String> {
        let runtime = self.runtime.as_ref().ok_or("the painter has ended")?;
        runtime
            .block_on(self.painter.paint(size, patches))
            .map_err(|error| error.to_string())
    }
}

impl Drop for Painting {
    /// A painter that was stopped may have left a thread in a graph.
    fn drop(&mut self) {
        self.runtime
            .take()
            .into_iter()
            .for_each(Runtime::shutdown_background);
    }
}
