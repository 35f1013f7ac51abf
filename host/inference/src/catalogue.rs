//! The models whose revisions and hashes are pinned.

use std::path::Path;
use std::sync::LazyLock;

use serde::Deserialize;
use sha2::{Digest, Sha256};

use crate::hub::{Listing, digest};

/// Teaches the default model to write world programs.
const ADAPTER: &[u8] = include_bytes!("../../../models/adapter.safetensors");

#[derive(Deserialize)]
struct Catalogue {
    /// Names the way in which models are installed.
    recipe: u32,
    model: Vec<Listing>,
    embedder: Listing,
}

static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(|| {
    toml::from_str(include_str!("../../../models/catalogue.toml")).expect("the catalogue is valid")
});

/// The model that is used when none is named.
pub fn default_model() -> &'static str {
    &CATALOGUE.model[0].repository
}

/// The pinned listing of a repository, if `revision` is its pinned one or is left out.
pub fn pinned(repository: &str, revision: Option<&str>) -> Option<&'static Listing> {
    CATALOGUE.model.iter().find(|model| {
        model.repository == repository && revision.is_none_or(|revision| revision == model.revision)
    })
}

/// A model that was installed under another number is installed again.
pub fn recipe() -> u32 {
    CATALOGUE.recipe
}

pub fn embedder() -> &'static Listing {
    &CATALOGUE.embedder
}

/// The adapter for the model in `folder`, if it has the very weights on which that was trained.
pub fn adapter_for(folder: &Path) -> Option<&'static [u8]> {
    let weights = CATALOGUE.model[0].files.last()?;
    let path = folder.join(&weights.name);
    (path.metadata().ok()?.len() == weights.size?
        && digest(Sha256::new(), &path).ok()? == weights.hash)
        .then_some(ADAPTER)
}
