//! Text to tokens, and tokens to the bytes that they stand for.

use std::collections::HashMap;
use std::path::Path;

use tokenizers::{DecoderWrapper, Tokenizer};

use crate::Error;
use crate::import::TOKENIZER_FILE;

/// A part of a prompt.
pub enum Segment {
    /// From the chat template: the names of special tokens stand for those tokens.
    Markup(String),
    /// From a message: always plain text, whatever it spells.
    Content(String),
}

pub struct Vocabulary {
    tokenizer: Tokenizer,
    /// By token id. Special tokens have none.
    pub(crate) bytes: Vec<Vec<u8>>,
    specials: Vec<(String, u32)>,
    /// Otherwise the tokenizer is SentencePiece, which puts a space before each text.
    is_byte_level: bool,
}

impl Vocabulary {
    pub fn load(folder: &Path) -> Result<Self, Error> {
        let mut tokenizer = Tokenizer::from_file(folder.join(TOKENIZER_FILE))
            .map_err(|error| Error::Unsupported(format!("its tokenizer does not load: {error}")))?;
        tokenizer.set_encode_special_tokens(true);
        let is_byte_level = matches!(tokenizer.get_decoder(), Some(DecoderWrapper::ByteLevel(_)));
        let alphabet = byte_level_alphabet();
        let added = tokenizer.get_added_tokens_decoder();
        let spell = |id: u32| match (
            added.get(&id),
            tokenizer.id_to_token(id).unwrap_or_default(),
        ) {
            (Some(token), _) if token.special => Vec::new(),
            (Some(_), text) => text.into_bytes(),
            (None, text) if is_byte_level => text
                .chars()
                .filter_map(|it| alphabet.get(&it))
                .copied()
                .collect(),
            (None, text) => {
                let byte = text
                    .strip_prefix("<0x")
                    .and_then(|it| hex::decode(it.strip_suffix('>')?).ok());
                byte.unwrap_or_else(|| text.replace('\u{2581}', " ").into_bytes())
            }
        };
        let bytes = (0..tokenizer.get_vocab_size(true) as u32)
            .map(spell)
            .collect();
        let specials = added.iter().filter(|(_, token)| token.special);
        Ok(Self {
            specials: specials
                .map(|(id, token)| (token.content.clone(), *id))
                .collect(),
            tokenizer,
            bytes,
            is_byte_level,
        })
    }

    pub(crate) fn bytes(&self, token: u32) -> &[u8] {
        self.bytes.get(token as usize).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn special(&self, name: &str) -> Option<u32> {
        self.specials
            .iter()
            .find(|(it, _)| it == name)
            .map(|(_, id)| *id)
    }

    /// The tokens of plain text that continues other text.
    pub fn encode(&self, text: &str) -> Result<Vec<u32>, Error> {
        if self.is_byte_level {
            return self.encode_alone(text);
        }
        // The added space goes before the newline, and both are dropped.
        let tokens = self.encode_alone(&format!("\n{text}"))?;
        Ok(tokens
            .into_iter()
            .skip_while(|it| self.bytes(*it) != b"\n")
            .skip(1)
            .collect())
    }

    fn encode_alone(&self, text: &str) -> Result<Vec<u32>, Error> {
        let encoding = self
            .tokenizer
            .encode_fast(text, false)
            .map_err(|error| Error::Run(error.to_string()))?;
        Ok(encoding.get_ids().to_vec())
    }

    pub fn encode_prompt(&self, segments: &[Segment]) -> Result<Vec<u32>, Error> {
        let mut tokens = Vec::new();
        let mut plain = String::new();
        for segment in segments {
            let (mut rest, specials) = match segment {
                Segment::Markup(text) => (text.as_str(), &self.specials[..]),
                Segment::Content(text) => (text.as_str(), &[][..]),
            };
            while let Some((at, name, id)) = specials
                .iter()
                .filter_map(|(name, id)| Some((rest.find(name)?, name, id)))
                .min()
            {
                plain += &rest[..at];
                tokens.extend(self.encode_alone(&std::mem::take(&mut plain))?);
                tokens.push(*id);
                rest = &rest[at + name.len()..];
            }
            plain += rest;
        }
        tokens.extend(self.encode_alone(&plain)?);
        Ok(tokens)
    }
}

/// Byte-level tokenizers spell a printable byte as itself and the others as characters from 256 up.
fn byte_level_alphabet() -> HashMap<char, u8> {
    let (printable, others): (Vec<u8>, Vec<u8>) =
        (0..=255).partition(|byte| matches!(byte, 33..=126 | 161..=172 | 174..));
    let printable = printable.into_iter().map(|byte| (char::from(byte), byte));
    printable.chain(('\u{100}'..).zip(others)).collect()
}
