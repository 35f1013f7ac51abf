//! The models whose revisions and hashes are pinned.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::hub::Listing;

#[derive(Deserialize)]
struct Catalogue {
    model: Vec<Listing>,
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
