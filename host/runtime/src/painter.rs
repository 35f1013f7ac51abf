//! Calls into a painter plugin.

use diorama_tree::Fault;
use diorama_tree::studio::Patch;
use diorama_tree::style::Look;

use crate::bindings::painter::PainterPlugin;
use crate::bindings::painter::exports::diorama::plugin::painter::{self as wit, Layer};
use crate::instance::Instance;
use crate::sandbox::Sandbox;
use crate::{Error, Plugin};

const LAYERS: [Layer; 5] = [
    Layer::Backdrop,
    Layer::Sheet,
    Layer::Panel,
    Layer::Control,
    Layer::Highlight,
];

/// A painter at work in one look. After an error it must be dropped.
pub struct Painter {
    instance: Instance,
    guest: PainterPlugin,
    look: wit::Look,
}

impl Painter {
    pub async fn start(plugin: &Plugin, look: &Look, meaning: Vec<f32>) -> Result<Self, Error> {
        plugin.require("painter")?;
        let mut sandbox = Sandbox::new(plugin, true, None);
        sandbox.is_painter = true;
        let mut instance = Instance::start(sandbox, plugin.setup.limits.call_time()).await?;
        let guest = PainterPlugin::new(&mut instance.store, &instance.exports)
            .map_err(|cause| plugin.unfit(cause))?;
        let look = wit::Look {
            words: look.words.clone(),
            seed: look.seed,
            meaning,
        };
        Ok(Self {
            instance,
            guest,
            look,
        })
    }

    pub async fn paint(
        &mut self,
        [width, height]: [f32; 2],
        patches: Vec<Patch>,
    ) -> Result<Vec<Vec<u8>>, Error> {
        let lengths: Vec<_> = patches
            .iter()
            .map(|it| 3 * it.size[0] * it.size[1])
            .collect();
        let lower = |patch: Patch| wit::Patch {
            layer: LAYERS[patch.layer],
            scale: patch.scale,
            x: patch.corner[0] as u32,
            y: patch.corner[1] as u32,
            width: patch.size[0] as u32,
            height: patch.size[1] as u32,
            shape: patch.shape,
            state: patch.state,
        };
        let scene = wit::Scene {
            look: self.look.clone(),
            width,
            height,
            patches: patches.into_iter().map(lower).collect(),
        };
        let plugin = self.instance.store.data().plugin.clone();
        let limit = self.instance.limit(plugin.setup.limits.call_time());
        let call = self
            .guest
            .diorama_plugin_painter()
            .call_paint(&mut self.instance.store, &scene);
        let painted = limit.on(call).await?.map_err(Fault::from)?;
        if !painted.iter().map(Vec::len).eq(lengths) {
            return Err(Error::Stopped {
                name: plugin.name().to_owned(),
                what: "gave pixels that do not fit the patches that it was asked for".to_owned(),
            });
        }
        Ok(painted)
    }
}
