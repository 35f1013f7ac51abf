//! A language model's graph on ONNX Runtime: one that was imported, or a ready-made export.

use std::path::Path;
use std::sync::Arc;

use half::f16;
use half::slice::HalfFloatSliceExt;
use ort::memory::Allocator;
use ort::session::builder::SessionBuilder;
use ort::session::{IoBinding, Session};
use ort::value::{DynValue, Tensor};

use crate::cache::{Cache, is_half};
use crate::gpu::Gpu;
use crate::import::{MANIFEST_FILE, Manifest, read_json};
use crate::{Engine, Error, Monitor, Placed, Progress};

/// Tokens read in one run. It bounds working memory, and how long a cancellation waits.
const CHUNK: usize = 64;

/// Computes logits, and reuses whatever the last sequence shares with the next.
pub struct Network {
    binding: IoBinding,
    cache: Cache,
    /// After the tensors that it allocated, so that it is dropped after them.
    session: Session,
    /// The graph's inputs besides the cache.
    inputs: Vec<String>,
    pub(crate) manifest: Manifest,
    /// The tokens that the cache holds.
    tokens: Vec<u32>,
    /// The logits after each of the last `kept` tokens.
    logits: Vec<f32>,
    kept: usize,
}

/// The names under which a tensor of the cache goes into a graph and comes out.
pub(crate) fn cache_names(index: usize) -> [String; 2] {
    let (layer, half) = (index / 2, ["key", "value"][index % 2]);
    ["past_key_values", "present"].map(|when| format!("{when}.{layer}.{half}"))
}

impl Network {
    /// Loads the model that was installed into `folder`.
    pub fn load(
        engine: &Arc<Engine>,
        folder: &Path,
        monitor: &dyn Monitor,
    ) -> Result<Placed<Self>, Error> {
        let folder = folder.to_owned();
        engine.place("language model", monitor, move |builder, gpu| {
            Self::open(builder, gpu, &folder)
        })
    }

    fn open(mut builder: SessionBuilder, gpu: Option<&Gpu>, folder: &Path) -> Result<Self, Error> {
        let manifest: Manifest = read_json(&folder.join(MANIFEST_FILE))?;
        let session = builder.commit_from_file(folder.join(&manifest.graph))?;
        let (past, others): (Vec<_>, Vec<_>) = session
            .inputs()
            .iter()
            .partition(|it| it.name().starts_with("past_key_values."));
        let element = past
            .first()
            .and_then(|it| it.dtype().tensor_type())
            .ok_or_else(|| {
                Error::Unsupported(
                    "its graph takes no key-value cache; export it for `text-generation-with-past`"
                        .to_owned(),
                )
            })?;
        let memory = gpu
            .filter(|_| manifest.shares_cache)
            .map(|it| it.memory.to_owned());
        let device = memory.map(|it| Allocator::new(&session, it)).transpose()?;
        Ok(Self {
            binding: session.create_binding()?,
            cache: Cache::new(&manifest, element, device),
            inputs: others.iter().map(|it| it.name().to_owned()).collect(),
            session,
            manifest,
            tokens: Vec::new(),
            logits: Vec::new(),
            kept: 0,
        })
    }

    pub fn has_cache_on_gpu(&self) -> bool {
        self.cache.is_on_device()
    }

    /// Makes room in the cache for `count` tokens. A GPU then reads again those that it held.
    pub(crate) fn reserve(&mut self, count: usize) -> Result<(), Error> {
        if self.cache.reserve(count, self.tokens.len())? && self.manifest.shares_cache {
            if self.cache.is_on_device() {
                self.tokens.clear();
            }
            for (index, tensor) in self.cache.tensors.iter_mut().enumerate() {
                let [past, present] = cache_names(index);
                self.binding.bind_input(past, tensor)?;
                self.binding.bind_output(present, tensor)?;
            }
        }
        Ok(())
    }

    /// How many of `tokens`, from the first, the cache holds.
    pub(crate) fn shared_with(&self, tokens: &[u32]) -> usize {
        self.tokens
            .iter()
            .zip(tokens)
            .take_while(|(held, token)| held == token)
            .count()
    }

    /// The logits of the token after `tokens`, which must not be empty.
    ///
    /// `draft` guesses what follows. That is read in the same run, and for as long as it proves
    /// right, later calls cost nothing.
    pub fn logits(
        &mut self,
        tokens: &[u32],
        draft: impl FnOnce() -> Vec<u32>,
        monitor: &dyn Monitor,
    ) -> Result<&[f32], Error> {
        let context = self.manifest.context;
        if tokens.len() > context {
            return Err(Error::ContextFull(context));
        }
        let shared = self.shared_with(tokens);
        if shared < tokens.len() || tokens.len() + self.kept <= self.tokens.len() {
            let draft = draft();
            self.tokens.truncate(shared.min(tokens.len() - 1));
            self.reserve(context.min(tokens.len() + draft.len()))?;
            let start = self.tokens.len();
            let mut chunks = tokens[start..].chunks(CHUNK);
            let last = chunks.next_back().unwrap_or_default();
            for chunk in chunks {
                monitor.proceed(Progress::steps(
                    "Reading",
                    self.tokens.len() - start,
                    tokens.len() - start,
                ))?;
                self.run(chunk, 1)?;
            }
            let draft = &draft[..draft.len().min(context - tokens.len())];
            self.run(&[last, draft].concat(), 1 + draft.len())?;
        }
        let width = self.logits.len() / self.kept;
        let row = tokens.len() + self.kept - self.tokens.len() - 1;
        Ok(&self.logits[row * width..][..width])
    }

    fn run(&mut self, tokens: &[u32], kept: usize) -> Result<(), Error> {
        self.kept = 0;
        let positions = self.tokens.len()..self.tokens.len() + tokens.len();
        for name in &self.inputs {
            self.binding
                .bind_input(name, &input(name, tokens, positions.start, kept)?)?;
        }
        let memory = self.session.allocator().memory_info();
        self.binding.bind_output_to_device("logits", memory)?;
        let copied = if self.manifest.shares_cache {
            0
        } else {
            self.cache.tensors.len()
        };
        for index in 0..copied {
            let [past, present] = cache_names(index);
            self.binding.bind_input(
                past,
                &self.cache.copy(index, positions.start, positions.start)?,
            )?;
            self.binding.bind_output_to_device(present, memory)?;
        }
        let outputs = self.session.run_binding(&self.binding)?;
        for index in 0..copied {
            let [_, present] = cache_names(index);
            self.cache
                .take(index, &outputs[present], positions.clone())?;
        }
        // An export may give the logits of every position.
        let logits = &outputs["logits"];
        let count = kept * logits.shape().last().map_or(0, |width| *width as usize);
        if is_half(logits) {
            let all = logits.try_extract_tensor::<f16>()?.1;
            self.logits = all[all.len().saturating_sub(count)..].to_f32_vec();
        } else {
            let all = logits.try_extract_tensor::<f32>()?.1;
            all[all.len().saturating_sub(count)..].clone_into(&mut self.logits);
        }
        if self.logits.len() < count.max(1) {
            return Err(Error::Unsupported(
                "its graph gives the logits of the last token alone".to_owned(),
            ));
        }
        self.tokens.extend(tokens);
        self.kept = kept;
        Ok(())
    }

    /// Writes out the cache of the first `count` tokens.
    pub(crate) fn save(
        &mut self,
        count: usize,
        mut to: impl std::io::Write,
    ) -> std::io::Result<()> {
        self.cache.visit(count, |piece| to.write_all(piece))
    }

    /// Fills the cache with what [`Self::save`] wrote for `tokens`. It must have room for them.
    pub(crate) fn restore(
        &mut self,
        tokens: &[u32],
        mut from: impl std::io::Read,
    ) -> std::io::Result<()> {
        self.tokens.clear();
        self.kept = 0;
        self.cache
            .visit(tokens.len(), |piece| from.read_exact(piece))?;
        self.tokens.extend(tokens);
        Ok(())
    }
}

/// The graph's input of this name, for `tokens` that follow `start` others.
fn input(name: &str, tokens: &[u32], start: usize, kept: usize) -> Result<DynValue, Error> {
    let end = start + tokens.len();
    let row = |values: Vec<i64>| Tensor::from_array(([1, values.len()], values));
    Ok(match name {
        "input_ids" => row(tokens.iter().map(|token| (*token).into()).collect())?.into_dyn(),
        "attention_mask" => row(vec![1; end])?.into_dyn(),
        "position_ids" => row((start as i64..end as i64).collect())?.into_dyn(),
        "last_position" => Tensor::from_array(([1], vec![end as i32 - 1]))?.into_dyn(),
        "length" => Tensor::from_array(([1], vec![end as i32]))?.into_dyn(),
        "first_kept" => Tensor::from_array(([1], vec![-(kept as i64)]))?.into_dyn(),
        _ => {
            return Err(Error::Unsupported(format!(
                "its graph takes an input `{name}`, which is not known"
            )));
        }
    })
}
