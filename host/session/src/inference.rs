//! Fills the runtime's `inference` service from the inference crate.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use diorama_inference::{self as inference, Monitor, Progress};
use diorama_runtime::{
    Constraint, Decoder, Inference, LoadedModel, Sampling, Segment, TokenCounts,
};

use crate::{Host, Observer};

/// Passes progress on to an observer, and tells blocking work when to stop.
#[derive(Clone)]
pub struct Watch {
    observer: Arc<dyn Observer>,
    cancelled: Arc<AtomicBool>,
}

/// Cancels the work under a [`Watch`] when the future that holds it is dropped.
pub struct CancelOnDrop(Arc<AtomicBool>);

impl Watch {
    pub fn new(observer: &Arc<dyn Observer>) -> Self {
        Self {
            observer: Arc::clone(observer),
            cancelled: Arc::default(),
        }
    }

    pub fn cancel_on_drop(&self) -> CancelOnDrop {
        CancelOnDrop(Arc::clone(&self.cancelled))
    }
}

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl Monitor for Watch {
    fn report(&self, progress: Progress) {
        if !self.is_cancelled() {
            self.observer.progress(progress);
        }
    }

    fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }
}

/// Serves the one model that the user chose. A plugin cannot have any other fetched or read.
pub struct ChosenModel {
    pub host: Arc<Host>,
    pub name: String,
    pub watch: Watch,
}

impl ChosenModel {
    fn model(&self, name: &str) -> Result<Arc<inference::Model>, String> {
        if name != self.name {
            return Err(format!("the chosen model is {}, not {name}", self.name));
        }
        self.host
            .model(name, &self.watch)
            .map_err(|error| error.to_string())
    }
}

impl Inference for ChosenModel {
    fn load(&self, name: &str) -> Result<LoadedModel, String> {
        let model = self.model(name)?;
        let format = model.chat.clone();
        Ok(LoadedModel {
            template: format.template,
            bos_token: format.bos_token,
            eos_token: format.eos_token,
            context: model.context as u32,
            is_tuned: model.is_tuned,
        })
    }

    fn read(
        &self,
        name: &str,
        segments: Vec<Segment>,
        fixed_segments: usize,
    ) -> Result<Box<dyn Decoder>, String> {
        let segments = segments.into_iter().map(|segment| match segment {
            Segment::Markup(text) => inference::Segment::Markup(text),
            Segment::Content(text) => inference::Segment::Content(text),
        });
        let segments: Vec<_> = segments.collect();
        let decoder =
            inference::Decoder::start(self.model(name)?, &segments, fixed_segments, &self.watch);
        Ok(Box::new(WatchedDecoder {
            decoder: decoder.map_err(|error| error.to_string())?,
            watch: self.watch.clone(),
        }))
    }
}

struct WatchedDecoder {
    decoder: inference::Decoder,
    watch: Watch,
}

impl Decoder for WatchedDecoder {
    fn next(&mut self, Sampling { temperature, seed }: Sampling) -> Result<Option<String>, String> {
        let piece = self
            .decoder
            .next(inference::Sampling { temperature, seed }, &self.watch);
        self.watch.report(Progress::stage("Writing"));
        piece.map_err(|error| error.to_string())
    }

    fn force(&mut self, text: &str) {
        self.decoder.force(text);
    }

    fn rewind(&mut self, length: usize) {
        self.decoder.rewind(length);
    }

    fn draft(&mut self, text: &str) {
        self.decoder.draft(text);
    }

    fn constrain(&mut self, Constraint { may_end, avoid }: Constraint) {
        self.decoder
            .constrain(inference::Constraint { may_end, avoid });
    }

    fn usage(&self) -> TokenCounts {
        let usage = self.decoder.usage();
        TokenCounts {
            prompt: usage.prompt as u32,
            cached: usage.cached as u32,
            written: usage.written as u32,
        }
    }
}
