//! Which files of a folder or a repository make up a model.

use std::path::Path;

/// What is read besides the weights.
const SMALL_FILES: &[&str] = &[
    "config.json",
    "genai_config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "chat_template.jinja",
];

/// The graphs of an export in Optimum's layout, the best for a processor first.
const GRAPHS: &[&str] = &[
    "model_q4.onnx",
    "model.onnx",
    "model_int8.onnx",
    "model_quantized.onnx",
    "model_fp16.onnx",
];

/// Folders within folders that are looked into.
const MAX_DEPTH: usize = 2;

pub struct Contents {
    /// The configuration comes first, so that a model that cannot be used is refused early.
    pub files: Vec<String>,
    /// The graph of a ready-made export, if there are no safetensors to import.
    pub graph: Option<String>,
}

impl Contents {
    pub fn of(folder: &Path) -> Self {
        Self::among(&files_in(folder))
    }

    pub fn among(names: &[String]) -> Self {
        let is_plain = |name: &&str| {
            !name.contains(['\\', ':']) && name.split('/').all(|it| !it.is_empty() && it != "..")
        };
        let names: Vec<_> = names.iter().map(String::as_str).filter(is_plain).collect();
        let is_safetensors = |name: &str| {
            name.starts_with("model") && name.ends_with(".safetensors") && !name.contains('/')
        };
        let graph = graph_among(&names).filter(|_| !names.iter().any(|name| is_safetensors(name)));
        let beside = graph.map_or("", folder_of);
        let is_small = |name: &str| {
            SMALL_FILES
                .iter()
                .any(|small| name == *small || name.strip_prefix(beside) == Some(small))
        };
        // Large weights lie beside the graph, as `model.onnx.data` or `model.onnx_data`.
        let is_weights =
            |name: &str| graph.map_or(is_safetensors(name), |graph| name.starts_with(graph));
        let files = names
            .iter()
            .filter(|it| is_small(it))
            .chain(names.iter().filter(|it| is_weights(it)));
        Self {
            files: files.map(|it| it.to_string()).collect(),
            graph: graph.map(str::to_owned),
        }
    }
}

fn graph_among<'a>(names: &[&'a str]) -> Option<&'a str> {
    let is_genai = |name: &&str| {
        name.ends_with(".onnx")
            && names.contains(&format!("{}genai_config.json", folder_of(name)).as_str())
    };
    let genai = names
        .iter()
        .copied()
        .filter(is_genai)
        .min_by_key(|name| (!name.contains("cpu"), *name));
    genai.or_else(|| {
        GRAPHS.iter().find_map(|graph| {
            names
                .iter()
                .copied()
                .find(|name| name.trim_start_matches("onnx/") == *graph)
        })
    })
}

/// The part of a name up to and with its last slash.
fn folder_of(name: &str) -> &str {
    &name[..name.rfind('/').map_or(0, |at| at + 1)]
}

/// The files under `folder`, named as a repository would name them.
pub fn files_in(folder: &Path) -> Vec<String> {
    let (mut files, mut folders) = (Vec::new(), vec![String::new()]);
    while let Some(within) = folders.pop() {
        for entry in folder
            .join(&within)
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
        {
            let name = format!("{within}{}", entry.file_name().display());
            if !entry.path().is_dir() {
                files.push(name);
            } else if within.matches('/').count() < MAX_DEPTH {
                folders.push(name + "/");
            }
        }
    }
    files
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(names: &str) -> String {
        let names: Vec<_> = names.split(' ').map(str::to_owned).collect();
        Contents::among(&names).files.join(" ")
    }

    #[test]
    fn only_one_form_of_the_weights_is_fetched() {
        assert_eq!(
            chosen("onnx/model.onnx model.safetensors config.json"),
            "config.json model.safetensors"
        );
        assert_eq!(
            chosen(
                "onnx/model.onnx onnx/model_q4.onnx onnx/model_q4.onnx_data onnx/model_q4f16.onnx config.json"
            ),
            "config.json onnx/model_q4.onnx onnx/model_q4.onnx_data"
        );
        assert_eq!(
            chosen(
                "cuda/m.onnx cuda/genai_config.json cpu/int4/m.onnx cpu/int4/m.onnx.data cpu/int4/genai_config.json"
            ),
            "cpu/int4/genai_config.json cpu/int4/m.onnx cpu/int4/m.onnx.data"
        );
    }

    #[test]
    fn a_name_that_leaves_the_folder_is_not_fetched() {
        assert_eq!(
            chosen("../m.onnx ../genai_config.json /m.onnx /genai_config.json model.onnx/../../x"),
            ""
        );
    }
}
