//! Tells how alike texts are in meaning, with a sentence embedding model.

use std::collections::HashMap;
use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use ort::session::Session;
use ort::value::Tensor;
use sha2::{Digest, Sha256};
use tokenizers::Tokenizer;

use crate::import::TOKENIZER_FILE;
use crate::{Engine, Error, Monitor, Placed, Progress, Store};

const WIDTH: usize = 384;

/// The graph for the processor, and that for a GPU, which lacks the operators of the first.
pub(crate) const GRAPHS: [&str; 2] = ["onnx/model_quantized.onnx", "onnx/model.onnx"];

/// Vectors of texts, each after the hash of its text.
const VECTORS_FILE: &str = "vectors.bin";

/// Beyond this many, which take 4 MB, only those in use are kept.
const MAX_VECTORS: usize = 10_000;

type Key = [u8; 8];

/// Of unit length, times 127.
type Vector = [i8; WIDTH];

pub struct Embedder {
    session: Placed<Session>,
    tokenizer: Tokenizer,
    vectors: HashMap<Key, Vector>,
    folder: PathBuf,
}

impl Embedder {
    /// Downloads the model if need be.
    pub fn load(engine: &Arc<Engine>, store: &Store, monitor: &dyn Monitor) -> Result<Self, Error> {
        let folder = store.pull_embedder(false, monitor)?;
        // Offline, the graph that is at hand will do.
        let has_larger = engine.has_gpu(monitor)? && store.pull_embedder(true, monitor).is_ok();
        let mut tokenizer = Tokenizer::from_file(folder.join(TOKENIZER_FILE))
            .map_err(|error| Error::Run(error.to_string()))?;
        tokenizer.with_padding(None);
        // Idle threads of its own would take the cores from the language model.
        let graphs = GRAPHS.map(|it| folder.join(it));
        let session = engine.place("embeddings", monitor, move |builder, gpu| {
            let graph = &graphs[usize::from(gpu.is_some() && has_larger)];
            Ok(builder.with_intra_threads(1)?.commit_from_file(graph)?)
        })?;
        let stored = fs::read(folder.join(VECTORS_FILE)).unwrap_or_default();
        let records = stored
            .chunks_exact(size_of::<Key>() + WIDTH)
            .filter_map(|record| {
                let (key, vector) = record.split_first_chunk()?;
                Some((*key, bytemuck::cast_slice(vector).try_into().ok()?))
            });
        Ok(Self {
            session,
            tokenizer,
            vectors: records.collect(),
            folder,
        })
    }

    /// The cosine of the angle between `query` and each of `texts`.
    pub fn compare(
        &mut self,
        query: &str,
        texts: &[String],
        monitor: &dyn Monitor,
    ) -> Result<Vec<f32>, Error> {
        let keys: Vec<Key> = texts
            .iter()
            .map(|text| bytemuck::pod_read_unaligned(&Sha256::digest(text)[..size_of::<Key>()]))
            .collect();
        let new: Vec<_> = keys
            .iter()
            .zip(texts)
            .filter(|(key, _)| !self.vectors.contains_key(*key))
            .collect();
        for (done, (key, text)) in new.iter().enumerate() {
            monitor.proceed(Progress::steps("Indexing the examples", done, new.len()))?;
            let vector = self.embed(text)?;
            self.vectors.insert(**key, vector);
        }
        if !new.is_empty() {
            if self.vectors.len() > MAX_VECTORS {
                self.vectors.retain(|key, _| keys.contains(key));
            }
            // Without room for it the next start is slower, and nothing more.
            let _ = self.save();
        }
        let query = self.embed(query)?;
        let dot = |key| {
            query
                .iter()
                .zip(&self.vectors[key])
                .map(|(a, b)| i32::from(*a) * i32::from(*b))
                .sum::<i32>()
        };
        Ok(keys
            .iter()
            .map(|key| dot(key) as f32 / (127.0 * 127.0))
            .collect())
    }

    fn embed(&mut self, text: &str) -> Result<Vector, Error> {
        Ok(self.meaning(text)?.map(|it| (it * 127.0).round() as i8))
    }

    /// Of unit length. One text at a time: in a batch, the quantised graph would let each depend on
    /// the others.
    pub fn meaning(&mut self, text: &str) -> Result<[f32; WIDTH], Error> {
        let encoding = self
            .tokenizer
            .encode_fast(text, true)
            .map_err(|error| Error::Run(error.to_string()))?;
        let row = |values: &[u32]| {
            Tensor::from_array((
                [1, values.len()],
                values.iter().map(|it| i64::from(*it)).collect::<Vec<_>>(),
            ))
        };
        let sum = self.session.run(|session| {
            let outputs = session.run(ort::inputs![
                "input_ids" => row(encoding.get_ids())?,
                "attention_mask" => row(encoding.get_attention_mask())?,
                "token_type_ids" => row(encoding.get_type_ids())?,
            ])?;
            let mut sum = [0.0_f32; WIDTH];
            for token in outputs[0].try_extract_tensor::<f32>()?.1.chunks(WIDTH) {
                sum.iter_mut()
                    .zip(token)
                    .for_each(|(sum, value)| *sum += value);
            }
            Ok(sum)
        })?;
        let length = sum.iter().map(|it| it * it).sum::<f32>().sqrt();
        Ok(sum.map(|it| it / length))
    }

    fn save(&self) -> io::Result<()> {
        let records = self
            .vectors
            .iter()
            .flat_map(|(key, vector)| [&key[..], bytemuck::cast_slice(vector)]);
        let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
        file.write_all(&records.collect::<Vec<_>>().concat())?;
        file.as_file().sync_all()?;
        file.persist(self.folder.join(VECTORS_FILE))?;
        Ok(())
    }
}
