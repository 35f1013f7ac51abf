//! Reads a model's `config.json` and chat template.

use std::f64::consts::TAU;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::read_json;
use crate::Error;

/// Bounds the key-value cache, which for the default model is then 0.3 GB when full.
const MAX_CONTEXT: usize = 4096;

/// What the configuration of any decoder says of its cache and its tokens.
#[derive(Deserialize)]
pub struct Sizes {
    pub hidden_size: usize,
    pub num_hidden_layers: usize,
    pub num_attention_heads: usize,
    num_key_value_heads: Option<usize>,
    #[serde(alias = "head_size")]
    head_dim: Option<usize>,
    #[serde(alias = "context_length")]
    max_position_embeddings: usize,
    #[serde(default)]
    sliding_window: Json,
    #[serde(default)]
    eos_token_id: Json,
}

impl Sizes {
    pub fn cache_heads(&self) -> usize {
        self.num_key_value_heads.unwrap_or(self.num_attention_heads)
    }

    pub fn head_size(&self) -> usize {
        self.head_dim
            .unwrap_or(self.hidden_size / self.num_attention_heads.max(1))
    }

    /// Within a sliding window, attention over the window is attention over everything.
    pub fn context(&self) -> usize {
        self.max_position_embeddings
            .min(
                self.sliding_window
                    .as_u64()
                    .map_or(MAX_CONTEXT, |it| it as usize),
            )
            .min(MAX_CONTEXT)
    }

    pub fn end_tokens(&self) -> Vec<u32> {
        let ids = self
            .eos_token_id
            .as_array()
            .map_or(std::slice::from_ref(&self.eos_token_id), Vec::as_slice);
        ids.iter()
            .filter_map(Json::as_u64)
            .map(|id| id as u32)
            .collect()
    }
}

/// The configuration of a model that can be imported.
#[derive(Deserialize)]
pub struct Config {
    #[serde(flatten)]
    pub sizes: Sizes,
    pub intermediate_size: usize,
    pub vocab_size: usize,
    pub rms_norm_eps: f32,
    #[serde(default)]
    pub tie_word_embeddings: bool,
    rope_theta: Option<f64>,
    #[serde(default, alias = "rope_parameters")]
    rope_scaling: Json,
    /// Despite its name, it holds 0 for each layer that reads no positions.
    #[serde(default)]
    no_rope_layers: Vec<u8>,
}

impl Config {
    pub fn read(folder: &Path) -> Result<Self, Error> {
        let json: Json = read_json(&folder.join("config.json"))?;
        let unsupported = |why: String| Err(Error::Unsupported(why));
        if !matches!(
            json["model_type"].as_str(),
            Some("llama" | "mistral" | "smollm3")
        ) {
            return unsupported(format!(
                "its type is {}, and only \"llama\", \"mistral\" and \"smollm3\" are converted; use an ONNX export of it",
                json["model_type"]
            ));
        }
        for (key, usual) in [
            ("attention_bias", Json::from(false)),
            ("mlp_bias", false.into()),
            ("hidden_act", "silu".into()),
        ] {
            if !json[key].is_null() && json[key] != usual {
                return unsupported(format!("its config.json sets {key} to {}", json[key]));
            }
        }
        let config: Self = serde_json::from_value(json)
            .map_err(|error| Error::Unsupported(format!("config.json: {error}")))?;
        match config.rope_type() {
            _ if config.sizes.num_attention_heads == 0 => {
                unsupported("it has no attention heads".to_owned())
            }
            "default" | "llama3" => Ok(config),
            other => unsupported(format!("it scales positions by the method `{other}`")),
        }
    }

    pub fn is_rotary(&self, layer: usize) -> bool {
        self.no_rope_layers.get(layer) != Some(&0)
    }

    fn rope_type(&self) -> &str {
        let scaling = &self.rope_scaling;
        scaling["rope_type"]
            .as_str()
            .or(scaling["type"].as_str())
            .unwrap_or("default")
    }

    /// The angle by which each pair of a head's channels turns from one position to the next.
    pub fn rotary_frequencies(&self) -> Vec<f64> {
        let setting = |key: &str| self.rope_scaling[key].as_f64();
        let theta = self
            .rope_theta
            .or(setting("rope_theta"))
            .unwrap_or(10_000.0);
        let stretch = |frequency: f64| {
            // Llama 3 slows the long waves, keeps the short ones, and blends those between.
            let turns = setting("original_max_position_embeddings")? * frequency / TAU;
            let (low, high) = (setting("low_freq_factor")?, setting("high_freq_factor")?);
            let kept = ((turns - low) / (high - low)).clamp(0.0, 1.0);
            Some(frequency * (kept + (1.0 - kept) / setting("factor")?))
        };
        let pairs = self.sizes.head_size() / 2;
        let plain = (0..pairs).map(|pair| theta.powf(-(pair as f64) / pairs as f64));
        plain
            .map(|frequency| stretch(frequency).unwrap_or(frequency))
            .collect()
    }
}

/// How a model expects a conversation to be written down.
#[derive(Clone, Serialize, Deserialize)]
pub struct ChatFormat {
    pub template: String,
    pub bos_token: String,
    pub eos_token: String,
}

impl ChatFormat {
    /// The form in which the adapter was trained. The model's own would spend tokens on the date and
    /// on empty thoughts.
    pub(super) fn tuned(self) -> Self {
        let template = "{% for it in messages %}<|im_start|>{{ it.role }}\n{{ it.content }}<|im_end|>\n\
                        {% endfor %}{{ '<|im_start|>assistant\n' }}";
        Self {
            template: template.to_owned(),
            ..self
        }
    }

    pub(super) fn read(folder: &Path) -> Result<Self, Error> {
        let json: Json = read_json(&folder.join("tokenizer_config.json"))?;
        let token = |key: &str| {
            json[key]
                .as_str()
                .or(json[key]["content"].as_str())
                .unwrap_or_default()
                .to_owned()
        };
        let in_file = std::fs::read_to_string(folder.join("chat_template.jinja")).ok();
        let template = in_file.or(json["chat_template"].as_str().map(str::to_owned));
        Ok(Self {
            template: template.ok_or(Error::Unsupported(
                "it has no chat template; choose an instruction-tuned model".to_owned(),
            ))?,
            bos_token: token("bos_token"),
            eos_token: token("eos_token"),
        })
    }
}
