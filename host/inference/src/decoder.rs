//! A text that a model continues, which can be forced, constrained and rewound by the byte.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::draft::{Drafter, Lexicon};
use crate::kept::Kept;
use crate::sample::{Sampling, sample};
use crate::{ChatFormat, Engine, Error, Monitor, Network, Placed, Segment, Vocabulary, prefix};

/// A loaded model. Its decoders take turns at the network.
pub struct Model {
    network: Mutex<Placed<Network>>,
    vocabulary: Vocabulary,
    lexicon: Lexicon,
    end_tokens: Vec<u32>,
    pub chat: ChatFormat,
    /// The most tokens that it holds at once.
    pub context: usize,
    /// Whether it was trained to write world programs.
    pub is_tuned: bool,
    folder: PathBuf,
}

impl Model {
    pub fn load(engine: &Arc<Engine>, folder: &Path, monitor: &dyn Monitor) -> Result<Self, Error> {
        let (network, vocabulary) = rayon::join(
            || Network::load(engine, folder, monitor),
            || Vocabulary::load(folder).map(|it| (Lexicon::new(&it.bytes), it)),
        );
        let (network, (lexicon, vocabulary)) = (network?, vocabulary?);
        let chat = network.manifest.chat.clone();
        let mut end_tokens = network.manifest.end_tokens.clone();
        end_tokens.extend(vocabulary.special(&chat.eos_token));
        Ok(Self {
            context: network.manifest.context,
            is_tuned: network.manifest.is_tuned,
            network: Mutex::new(network),
            vocabulary,
            lexicon,
            end_tokens,
            chat,
            folder: folder.to_owned(),
        })
    }

    fn network(&self) -> MutexGuard<'_, Placed<Network>> {
        self.network.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// What the model may write.
pub struct Constraint {
    pub may_end: bool,
    /// Texts that it must not complete.
    pub avoid: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub prompt: usize,
    /// Prompt tokens that came from a cache.
    pub cached: usize,
    /// Tokens chosen by the model, also those since rewound.
    pub written: usize,
}

pub struct Decoder {
    model: Arc<Model>,
    /// The prompt, then the start of `text`.
    tokens: Vec<u32>,
    text: Vec<u8>,
    /// The bytes of `text` that `tokens` spell. Any more were forced, or left by a rewind.
    spelled: usize,
    /// Whether the end of the text was set from outside, and so may be in the middle of a token.
    is_steered: bool,
    drafter: Option<Drafter>,
    constraint: Constraint,
    usage: Usage,
}

impl Decoder {
    /// Reads a prompt whose first `fixed` segments are worth keeping on disk.
    pub fn start(
        model: Arc<Model>,
        segments: &[Segment],
        fixed: usize,
        monitor: &dyn Monitor,
    ) -> Result<Self, Error> {
        let tokens = model.vocabulary.encode_prompt(segments)?;
        let prefix = model
            .vocabulary
            .encode_prompt(&segments[..fixed.min(segments.len())])?;
        let mut network = model.network();
        if tokens.len() >= network.manifest.context {
            return Err(Error::ContextFull(network.manifest.context));
        } else if tokens.is_empty() {
            return Err(Error::Run("the prompt is empty".to_owned()));
        }
        let cached = network.run(|network| {
            network.reserve(tokens.len().max(prefix.len()))?;
            let held = network.shared_with(&tokens);
            Ok(prefix::prime(network, &prefix, &model.folder, monitor)?.max(held))
        })?;
        drop(network);
        Ok(Self {
            usage: Usage {
                prompt: tokens.len(),
                cached,
                written: 0,
            },
            model,
            tokens,
            text: Vec::new(),
            spelled: 0,
            is_steered: false,
            drafter: None,
            constraint: Constraint {
                may_end: true,
                avoid: Vec::new(),
            },
        })
    }

    /// The next whole characters of the text, or `None` at its end.
    pub fn next(
        &mut self,
        sampling: Sampling,
        monitor: &dyn Monitor,
    ) -> Result<Option<String>, Error> {
        if std::mem::take(&mut self.is_steered) {
            self.respell()?;
        }
        let model = Arc::clone(&self.model);
        let start = self.text.len();
        loop {
            let guess = || {
                self.drafter
                    .as_ref()
                    .map_or(Vec::new(), |it| it.guess(&model.lexicon, &self.tokens))
            };
            let token = model.network().run(|network| {
                let logits = network.logits(&self.tokens, guess, monitor)?;
                Ok(sample(logits, sampling, |token| self.allows(token, start)))
            })?;
            let Some(token) = token.filter(|token| !model.end_tokens.contains(token)) else {
                return Ok(None);
            };
            self.usage.written += 1;
            self.text.truncate(self.spelled);
            self.text.extend(model.vocabulary.bytes(token));
            self.spelled = self.text.len();
            self.tokens.push(token);
            match str::from_utf8(&self.text[start..]) {
                Ok(piece) if !piece.is_empty() => return Ok(Some(piece.to_owned())),
                _ => {}
            }
        }
    }

    /// Whether `token` may come next. The text is whole characters up to `start`.
    fn allows(&self, token: u32, start: usize) -> bool {
        let owed = &self.text[self.spelled..];
        if self.model.end_tokens.contains(&token) {
            return self.constraint.may_end && owed.is_empty() && start == self.text.len();
        }
        let bytes = self.model.vocabulary.bytes(token);
        if bytes.is_empty() || !bytes.starts_with(owed) {
            return false;
        }
        let text = [&self.text[..self.spelled], bytes].concat();
        let completes = |avoided: &String| {
            (start + 1..=text.len()).any(|end| text[..end].ends_with(avoided.as_bytes()))
        };
        let is_broken =
            str::from_utf8(&text[start..]).is_err_and(|error| error.error_len().is_some());
        !is_broken && !self.constraint.avoid.iter().any(completes)
    }

    /// Tokenises the end of a steered text, and leaves its last token for the model to choose
    /// again, since it may be the start of a longer one.
    fn respell(&mut self) -> Result<(), Error> {
        self.unspell();
        while str::from_utf8(&self.text[self.spelled..]).is_err() && self.spelled > 0 {
            self.unspell();
        }
        let tail = String::from_utf8_lossy(&self.text[self.spelled..]);
        self.tokens.extend(self.model.vocabulary.encode(&tail)?);
        self.spelled = self.text.len();
        self.unspell();
        Ok(())
    }

    fn unspell(&mut self) {
        if self.tokens.len() > self.usage.prompt
            && let Some(token) = self.tokens.pop()
        {
            self.spelled = self
                .spelled
                .saturating_sub(self.model.vocabulary.bytes(token).len());
        }
    }

    /// Appends text as if the model had written it.
    pub fn force(&mut self, text: &str) {
        self.text.extend(text.bytes());
        self.is_steered = true;
    }

    /// Keeps the first `length` bytes of the text, or fewer if that would split a character.
    pub fn rewind(&mut self, length: usize) {
        self.text.truncate(length);
        if let Err(error) = str::from_utf8(&self.text) {
            self.text.truncate(error.valid_up_to());
        }
        while self.spelled > self.text.len() {
            self.unspell();
        }
        self.is_steered = true;
    }

    /// Offers examples of what the reply is likely to resemble, with empty lines between them.
    /// Learning from many takes a second, so the result is kept on disk.
    pub fn draft(&mut self, text: &str) {
        let Model {
            folder,
            lexicon,
            vocabulary,
            ..
        } = &*self.model;
        let kept = Kept::of(folder, "draft", text.as_bytes());
        self.drafter = Some(kept.open().and_then(Drafter::read).unwrap_or_else(|_| {
            let drafter = Drafter::learn(lexicon, &vocabulary.encode(text).unwrap_or_default());
            kept.save(|file| drafter.write(file));
            drafter
        }));
    }

    pub fn constrain(&mut self, constraint: Constraint) {
        self.constraint = constraint;
    }

    pub fn usage(&self) -> Usage {
        self.usage
    }
}
