//! Keeps on disk the key-value cache of the tokens with which every prompt starts.

use std::path::Path;

use crate::kept::Kept;
use crate::{Error, Monitor, Network};

/// A longer prefix is not kept, which bounds the files.
const MAX_TOKENS: usize = 1024;

/// Makes `network` hold `tokens`. Returns how many of them it did not have to compute.
pub fn prime(
    network: &mut Network,
    tokens: &[u32],
    folder: &Path,
    monitor: &dyn Monitor,
) -> Result<usize, Error> {
    let held = network.shared_with(tokens);
    if held == tokens.len()
        || network.has_cache_on_gpu()
        || tokens.len() > MAX_TOKENS.min(network.manifest.context)
    {
        return Ok(held);
    }
    let kept = Kept::of(folder, "prefix", bytemuck::cast_slice(tokens));
    if kept
        .open()
        .and_then(|file| network.restore(tokens, file))
        .is_ok()
    {
        return Ok(tokens.len());
    }
    network.logits(tokens, Vec::new, monitor)?;
    kept.save(|file| network.save(tokens.len(), file));
    Ok(0)
}
