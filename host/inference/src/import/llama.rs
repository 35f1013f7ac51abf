//! The Llama architecture, in ONNX Runtime's fused operators.
//!
//! | input | |
//! |---|---|
//! | `input_ids` | `[1, count]`, the tokens after those in the cache |
//! | `last_position`, `length` | the position of the last token, and one more than that |
//! | `first_kept` | minus the number of final positions whose logits are wanted |
//! | `past_key_values.N.key`, `.value` | the cache of layer N, `[1, heads, capacity, size]` in half floats |
//!
//! The outputs are `logits` and `present.N.key` and `.value`, which are bound to the memory of the past.

use std::path::Path;

use half::f16;

use super::config::Config;
use super::onnx::{Element, MICROSOFT, Node, Writer};
use super::quantise::{Precision, quantise};
use super::tensors::{EMBEDDING, Tensors};
use crate::network::cache_names;
use crate::{Error, Monitor, Progress};

/// The power of an input's size by which its column of weights is stretched.
const STRETCH: f32 = 0.4;

struct Llama<'a> {
    config: &'a Config,
    tensors: &'a Tensors<'a>,
    precision: Precision,
    graph: Writer,
}

pub fn write_graph(
    config: &Config,
    tensors: &Tensors,
    precision: Precision,
    folder: &Path,
    monitor: &dyn Monitor,
) -> Result<(), Error> {
    let mut graph = Writer::create(folder)?;
    graph.input("input_ids", Element::Long);
    graph.input("last_position", Element::Int);
    graph.input("length", Element::Int);
    graph.input("first_kept", Element::Long);
    graph.output("logits", Element::Float);
    let mut llama = Llama {
        config,
        tensors,
        precision,
        graph,
    };
    let layers = config.sizes.num_hidden_layers;
    let report = |done| monitor.proceed(Progress::steps("Converting the model", done, layers + 2));

    report(0)?;
    let rotary = [llama.rotary_table(f64::cos)?, llama.rotary_table(f64::sin)?];
    let mut stream = llama.embed()?;
    let mut update = None;
    for layer in 0..layers {
        report(layer + 1)?;
        let name = format!("model.layers.{layer}");
        let normal = llama.normalise(&mut stream, update, &format!("{name}.input_layernorm"))?;
        let attended = llama.attend(&normal, &name, layer, &rotary)?;
        let normal = llama.normalise(
            &mut stream,
            Some(attended),
            &format!("{name}.post_attention_layernorm"),
        )?;
        update = Some(llama.feed_forward(&normal, &name)?);
    }
    report(layers + 1)?;
    let normal = llama.normalise(&mut stream, update, "model.norm")?;
    llama.head(&normal)?;
    llama.graph.finish()
}

impl Llama<'_> {
    fn halves(
        &mut self,
        shape: &[usize],
        values: impl Iterator<Item = f32>,
    ) -> Result<String, Error> {
        let bytes: Vec<_> = values
            .flat_map(|value| f16::from_f32(value).to_le_bytes())
            .collect();
        self.graph.weight(Element::Half, shape, &bytes)
    }

    fn floats(&mut self, shape: &[usize], values: &[f32]) -> Result<String, Error> {
        let bytes: Vec<_> = values
            .iter()
            .flat_map(|value| value.to_le_bytes())
            .collect();
        self.graph.weight(Element::Float, shape, &bytes)
    }

    fn cast(&mut self, input: &str, element: Element) -> String {
        self.graph
            .add(Node::new("", "Cast", &[input]).int("to", element as usize))
    }

    fn rotary_table(&mut self, wave: fn(f64) -> f64) -> Result<String, Error> {
        let frequencies = self.config.rotary_frequencies();
        let at = |position: usize| {
            frequencies
                .iter()
                .map(move |it| wave(position as f64 * it) as f32)
        };
        let context = self.config.sizes.context();
        self.halves(&[context, frequencies.len()], (0..context).flat_map(at))
    }

    /// The table stays in half floats. It is mapped, so only the rows that are read take memory.
    fn embed(&mut self) -> Result<String, Error> {
        let shape = [self.config.vocab_size, self.config.sizes.hidden_size];
        let values = self.tensors.read(&format!("{EMBEDDING}.weight"), &shape)?;
        let table = self.halves(&shape, values.into_iter())?;
        let rows = self
            .graph
            .add(Node::new("", "Gather", &[&table, "input_ids"]));
        Ok(self.cast(&rows, Element::Float))
    }

    /// Adds `update` to the residual `stream`, and returns the normalised sum.
    fn normalise(
        &mut self,
        stream: &mut String,
        update: Option<String>,
        name: &str,
    ) -> Result<String, Error> {
        let shape = [self.config.sizes.hidden_size];
        let gain = self.floats(
            &shape,
            &self.tensors.read(&format!("{name}.weight"), &shape)?,
        )?;
        let (normal, sum) = (self.graph.fresh_name(), self.graph.fresh_name());
        let epsilon = self.config.rms_norm_eps;
        match update {
            None => {
                let node = Node::new("", "SimplifiedLayerNormalization", &[stream, &gain]);
                self.graph
                    .add_as(node.float("epsilon", epsilon), &[&normal]);
            }
            Some(update) => {
                let node = Node::new(
                    MICROSOFT,
                    "SkipSimplifiedLayerNormalization",
                    &[stream, &update, &gain],
                );
                self.graph
                    .add_as(node.float("epsilon", epsilon), &[&normal, "", "", &sum]);
                *stream = sum;
            }
        }
        Ok(normal)
    }

    /// Multiplies by the named matrices, stacked. Each is given with its number of rows.
    fn project(
        &mut self,
        input: &str,
        width: usize,
        parts: &[(String, usize)],
        precision: Precision,
    ) -> Result<Node, Error> {
        let mut weights = Vec::new();
        for (name, rows) in parts {
            let part = self
                .tensors
                .read(&format!("{name}.weight"), &[*rows, width])?;
            weights = if weights.is_empty() {
                part
            } else {
                [weights, part].concat()
            };
        }
        // A column that meets large inputs is stretched, and so rounded more finely. Its input shrinks.
        let (mut input, mut costs) = (input.to_owned(), vec![1.0; width]);
        if let Some(sizes) = self.tensors.input_sizes(&parts[0].0) {
            let stretches: Vec<_> = sizes.iter().map(|it| it.powf(STRETCH)).collect();
            for row in weights.chunks_mut(width) {
                row.iter_mut()
                    .zip(&stretches)
                    .for_each(|(it, by)| *it *= by);
            }
            costs = sizes
                .iter()
                .zip(&stretches)
                .map(|(it, by)| (it / by).powi(2))
                .collect();
            let inverses: Vec<_> = stretches.iter().map(|it| it.recip()).collect();
            let inverses = self.floats(&[width], &inverses)?;
            input = self.graph.add(Node::new("", "Mul", &[&input, &inverses]));
        }
        let packed = quantise(&weights, &costs, precision).ok_or_else(|| {
            Error::Unsupported(format!("a width of {width} is no multiple of 32"))
        })?;
        let (rows, blocks) = (weights.len() / width, width / packed.block);
        let levels = self.graph.weight(
            Element::Byte,
            &[rows, blocks, packed.block * precision as usize / 8],
            &packed.levels,
        )?;
        let scales = self.floats(&[rows, blocks], &packed.scales)?;
        let zero_points = self.graph.weight(
            Element::Byte,
            &[rows, packed.zero_points.len() / rows],
            &packed.zero_points,
        )?;
        Ok(Node::new(
            MICROSOFT,
            "MatMulNBits",
            &[&input, &levels, &scales, &zero_points],
        )
        .int("K", width)
        .int("N", rows)
        .int("bits", precision as usize)
        .int("block_size", packed.block)
        // Level 4 multiplies in 8-bit integers.
        .int("accuracy_level", 4))
    }

    fn linear(
        &mut self,
        input: &str,
        width: usize,
        parts: &[(String, usize)],
    ) -> Result<String, Error> {
        // In the default model, attention has an eighth of the weights and would give half of the error.
        let precision = if parts[0].0.contains("self_attn") && self.tensors.is_adapted() {
            Precision::EightBits
        } else {
            self.precision
        };
        let node = self.project(input, width, parts, precision)?;
        Ok(self.graph.add(node))
    }

    fn attend(
        &mut self,
        input: &str,
        name: &str,
        layer: usize,
        [cos, sin]: &[String; 2],
    ) -> Result<String, Error> {
        let config = self.config;
        let query_width = config.sizes.num_attention_heads * config.sizes.head_size();
        let cache_width = config.sizes.cache_heads() * config.sizes.head_size();
        let part = |letter, rows| (format!("{name}.self_attn.{letter}_proj"), rows);
        let parts = [
            part('q', query_width),
            part('k', cache_width),
            part('v', cache_width),
        ];
        let packed = self.linear(input, config.sizes.hidden_size, &parts)?;
        let packed = self.cast(&packed, Element::Half);

        let caches = |when: usize| [0, 1].map(|half| cache_names(2 * layer + half)[when].clone());
        let (past, present) = (caches(0), caches(1));
        past.iter()
            .for_each(|name| self.graph.input(name, Element::Half));
        present
            .iter()
            .for_each(|name| self.graph.output(name, Element::Half));
        let inputs = [
            &packed,
            "",
            "",
            &past[0],
            &past[1],
            "last_position",
            "length",
            cos,
            sin,
        ];
        let node = Node::new(MICROSOFT, "GroupQueryAttention", &inputs)
            .int("num_heads", config.sizes.num_attention_heads)
            .int("kv_num_heads", config.sizes.cache_heads())
            .int("do_rotary", config.is_rotary(layer).into());
        let attended = self.graph.fresh_name();
        self.graph
            .add_as(node, &[&attended, &present[0], &present[1]]);

        let attended = self.cast(&attended, Element::Float);
        self.linear(
            &attended,
            query_width,
            &[part('o', config.sizes.hidden_size)],
        )
    }

    fn feed_forward(&mut self, input: &str, name: &str) -> Result<String, Error> {
        let (hidden, inner) = (self.config.sizes.hidden_size, self.config.intermediate_size);
        let part = |role: &str, rows| [(format!("{name}.mlp.{role}_proj"), rows)];
        let gate = self.linear(input, hidden, &part("gate", inner))?;
        let up = self.linear(input, hidden, &part("up", inner))?;
        // With an alpha of 1 this operator is SiLU.
        let gate = self
            .graph
            .add(Node::new(MICROSOFT, "QuickGelu", &[&gate]).float("alpha", 1.0));
        let product = self.graph.add(Node::new("", "Mul", &[&gate, &up]));
        self.linear(&product, inner, &part("down", hidden))
    }

    /// The output layer keeps 8 bits, since its errors go straight into the choice of token.
    fn head(&mut self, input: &str) -> Result<(), Error> {
        let (end, axis) = (self.graph.constant(i64::MAX), self.graph.constant(1));
        let kept = self
            .graph
            .add(Node::new("", "Slice", &[input, "first_kept", &end, &axis]));
        let name = if self.config.tie_word_embeddings {
            EMBEDDING
        } else {
            "lm_head"
        };
        let part = [(name.to_owned(), self.config.vocab_size)];
        let node = self.project(
            &kept,
            self.config.sizes.hidden_size,
            &part,
            Precision::EightBits,
        )?;
        self.graph.add_as(node, &["logits"]);
        Ok(())
    }
}
