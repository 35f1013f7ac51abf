//! Takes a ready-made ONNX export, from Optimum or from onnxruntime-genai's builder, as it is.

use std::fs;
use std::path::Path;

use serde_json::Value as Json;

use super::config::Sizes;
use super::{Manifest, TOKENIZER_FILE, read_json};
use crate::error::{At, Error};

/// Where a downloaded export lies within the installed folder.
const DOWNLOADED: &str = "export";

/// Installs the export in `source` into `destination`. A download is moved there; a folder of the
/// user's is read where it is.
pub fn adopt(
    source: &Path,
    graph: &str,
    destination: &Path,
    is_download: bool,
) -> Result<(), Error> {
    let beside = source.join(graph).with_file_name("");
    let small = if beside.join(TOKENIZER_FILE).exists() {
        &beside
    } else {
        source
    };
    let genai = beside.join("genai_config.json");
    let (sizes, shares_cache) = if genai.exists() {
        let json: Json = read_json(&genai)?;
        let mut sizes = json["model"]["decoder"]
            .as_object()
            .cloned()
            .unwrap_or_default();
        sizes.extend(
            ["context_length", "eos_token_id"]
                .map(|key| (key.to_owned(), json["model"][key].clone())),
        );
        (
            sizes.into(),
            json["search"]["past_present_share_buffer"] == true,
        )
    } else {
        (read_json(&small.join("config.json"))?, false)
    };
    let sizes: Sizes = serde_json::from_value(sizes).map_err(|error| {
        Error::Unsupported(format!(
            "its configuration is not that of a decoder: {error}"
        ))
    })?;
    let root = if is_download {
        Path::new(DOWNLOADED)
    } else {
        source
    };
    Manifest::of(&sizes, small, root.join(graph), shares_cache)?.save(small, destination)?;
    if is_download {
        fs::rename(source, destination.join(DOWNLOADED)).at(destination)?;
    }
    Ok(())
}
