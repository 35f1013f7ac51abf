//! Keeps on disk the key-value cache of the tokens with which every prompt starts.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use half::slice::HalfFloatSliceExt;
use sha2::{Digest, Sha256};

use crate::{Error, Monitor, Network};

const EXTENSION: &str = "prefix";

/// Prefixes kept for each model. Older ones are deleted.
const KEPT_PREFIXES: usize = 2;

/// Makes `network` hold `tokens`. Returns how many of them it did not have to compute.
pub fn prime(
    network: &mut Network,
    tokens: &[u32],
    folder: &Path,
    monitor: &dyn Monitor,
) -> Result<usize, Error> {
    let held = network.shared_with(tokens);
    if held == tokens.len() || tokens.len() > network.manifest.context {
        return Ok(held);
    }
    let hash = Sha256::digest(bytemuck::cast_slice(tokens));
    let path = folder
        .join(hex::encode(&hash[..12]))
        .with_extension(EXTENSION);
    if load(network, tokens, &path).is_ok() {
        return Ok(tokens.len());
    }
    network.logits(tokens, &[], monitor)?;
    // Without room for it the next start is slower, and nothing more.
    let _ = save(network, tokens.len(), folder, &path);
    Ok(0)
}

fn load(network: &mut Network, tokens: &[u32], path: &Path) -> io::Result<()> {
    let mut file = File::open(path)?;
    network.restore(tokens, |span| {
        file.read_exact(bytemuck::cast_slice_mut(span.reinterpret_cast_mut()))
    })
}

fn save(network: &Network, count: usize, folder: &Path, path: &Path) -> io::Result<()> {
    let entries = fs::read_dir(folder)?.flatten();
    let mut older: Vec<_> = entries
        .filter(|it| it.path().extension().is_some_and(|it| it == EXTENSION))
        .collect();
    older.sort_by_key(|entry| entry.metadata().and_then(|it| it.modified()).ok());
    for entry in older.iter().rev().skip(KEPT_PREFIXES - 1) {
        fs::remove_file(entry.path())?;
    }
    let mut file = tempfile::Builder::new()
        .suffix(&format!(".{EXTENSION}"))
        .tempfile_in(folder)?;
    network.export(count, |span| {
        file.write_all(bytemuck::cast_slice(span.reinterpret_cast()))
    })?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}
