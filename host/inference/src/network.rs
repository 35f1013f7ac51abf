//! An imported graph on ONNX Runtime, with its key-value cache bound in place.

use std::ops::Range;
use std::path::Path;

use half::f16;
use ort::environment::Environment;
use ort::memory::Allocator;
use ort::session::{IoBinding, Session};
use ort::value::Tensor;

use crate::import::{GRAPH_FILE, MANIFEST_FILE, Manifest, read_json};
use crate::{Error, Monitor, Progress};

/// Tokens read in one run. It bounds working memory, and how long a cancellation waits.
const CHUNK: usize = 64;

/// Spare positions that the cache gets whenever it has to grow.
const GROWTH: usize = 512;

/// Computes logits, and reuses whatever the last sequence shares with the next. Going back is free:
/// the cache is simply overwritten from there.
pub struct Network {
    session: Session,
    binding: IoBinding,
    caches: Vec<Tensor<f16>>,
    /// The tokens that each cache tensor has room for.
    capacity: usize,
    pub(crate) manifest: Manifest,
    /// The tokens that the cache holds.
    tokens: Vec<u32>,
    /// The logits after each of the last `kept` tokens.
    logits: Vec<f32>,
    kept: usize,
}

impl Network {
    /// Loads the model that was imported into `folder`, to run on all cores.
    pub fn load(environment: &Environment, folder: &Path) -> Result<Self, Error> {
        let manifest: Manifest = read_json(&folder.join(MANIFEST_FILE))?;
        let session = Session::builder(environment)?
            .with_log_level(ort::logging::LogLevel::Fatal)?
            .commit_from_file(folder.join(GRAPH_FILE))?;
        Ok(Self {
            binding: session.create_binding()?,
            session,
            caches: Vec::new(),
            capacity: 0,
            manifest,
            tokens: Vec::new(),
            logits: Vec::new(),
            kept: 0,
        })
    }

    /// Makes room in the cache for `count` tokens, and keeps those that it holds.
    pub(crate) fn reserve(&mut self, count: usize) -> Result<(), Error> {
        if count <= self.capacity {
            return Ok(());
        }
        let held = self.spans(self.tokens.len());
        self.capacity = (count + GROWTH).min(self.manifest.context);
        let moves: Vec<_> = held
            .into_iter()
            .zip(self.spans(self.tokens.len()))
            .collect();
        let shape = [
            1,
            self.manifest.cache_heads,
            self.capacity,
            self.manifest.head_size,
        ];
        let mut smaller = std::mem::take(&mut self.caches).into_iter();
        for index in 0..2 * self.manifest.layers {
            let mut cache = Tensor::<f16>::new(&Allocator::default(), shape)?;
            if let Some(old) = smaller.next() {
                let (old, new) = (old.extract_tensor().1, cache.extract_tensor_mut().1);
                moves
                    .iter()
                    .for_each(|(from, to)| new[to.clone()].copy_from_slice(&old[from.clone()]));
            }
            self.binding.bind_input(format!("past.{index}"), &cache)?;
            self.binding
                .bind_output(format!("present.{index}"), &mut cache)?;
            self.caches.push(cache);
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
    /// `draft` is a guess at what follows. It is read in the same run, and for as long as it proves
    /// right, later calls cost nothing.
    pub fn logits(
        &mut self,
        tokens: &[u32],
        draft: &[u32],
        monitor: &dyn Monitor,
    ) -> Result<&[f32], Error> {
        let context = self.manifest.context;
        if tokens.len() > context {
            return Err(Error::ContextFull(context));
        }
        let shared = self.shared_with(tokens);
        if shared < tokens.len() || tokens.len() + self.kept <= self.tokens.len() {
            let start = shared.min(tokens.len() - 1);
            self.tokens.truncate(start);
            self.reserve(context.min(tokens.len() + draft.len()))?;
            let mut chunks = tokens[start..].chunks(CHUNK);
            let last = chunks.next_back().unwrap_or_default();
            for chunk in chunks {
                monitor.proceed(Progress::steps(
                    "Reading the request",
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
        let length = (self.tokens.len() + tokens.len()) as i32;
        let ids: Vec<i64> = tokens.iter().map(|token| (*token).into()).collect();
        let binding = &mut self.binding;
        binding.bind_input("tokens", &Tensor::from_array(([1, ids.len()], ids))?)?;
        binding.bind_input(
            "last_position",
            &Tensor::from_array(([1], vec![length - 1]))?,
        )?;
        binding.bind_input("length", &Tensor::from_array(([1], vec![length]))?)?;
        binding.bind_input(
            "first_kept",
            &Tensor::from_array(([1], vec![-(kept as i64)]))?,
        )?;
        binding.bind_output_to_device("logits", self.session.allocator().memory_info())?;
        let outputs = self.session.run_binding(binding)?;
        outputs["logits"]
            .try_extract_tensor::<f32>()?
            .1
            .clone_into(&mut self.logits);
        self.tokens.extend(tokens);
        self.kept = kept;
        Ok(())
    }

    /// Where each head keeps its first `count` positions within a cache tensor.
    fn spans(&self, count: usize) -> Vec<Range<usize>> {
        let Manifest {
            cache_heads,
            head_size,
            ..
        } = self.manifest;
        let starts = (0..cache_heads).map(|head| head * self.capacity * head_size);
        starts
            .map(|start| start..start + count * head_size)
            .collect()
    }

    /// Hands out the cache of the first `count` tokens, piece by piece.
    pub(crate) fn export<E>(
        &self,
        count: usize,
        mut write: impl FnMut(&[f16]) -> Result<(), E>,
    ) -> Result<(), E> {
        let spans = self.spans(count);
        let mut caches = self.caches.iter().map(|cache| cache.extract_tensor().1);
        caches.try_for_each(|cache| {
            spans
                .iter()
                .try_for_each(|span| write(&cache[span.clone()]))
        })
    }

    /// Fills the cache with what [`Self::export`] handed out for `tokens`. It must have room for them.
    pub(crate) fn restore<E>(
        &mut self,
        tokens: &[u32],
        mut read: impl FnMut(&mut [f16]) -> Result<(), E>,
    ) -> Result<(), E> {
        let spans = self.spans(tokens.len());
        self.tokens.clear();
        self.kept = 0;
        for cache in &mut self.caches {
            let cache = cache.extract_tensor_mut().1;
            spans
                .iter()
                .try_for_each(|span| read(&mut cache[span.clone()]))?;
        }
        self.tokens.extend(tokens);
        Ok(())
    }
}
