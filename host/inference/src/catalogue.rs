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
/// `download` is the repository and the commit against whose hashes the files were just checked.
pub fn adapter_for(folder: &Path, download: Option<(&str, &str)>) -> Option<&'static [u8]> {
    let trained = &CATALOGUE.model[0];
    let mut weights = trained
        .files
        .iter()
        .filter(|it| it.name.ends_with(".safetensors"));
    let is_trained = download == Some((&trained.repository, &trained.revision))
        || weights.all(|file| {
            let path = folder.join(&file.name);
            path.metadata().is_ok_and(|it| Some(it.len()) == file.size)
                && digest(Sha256::new(), &path).is_ok_and(|it| it == file.hash)
        });
    is_trained.then_some(ADAPTER)
}
