//! What a guess needs to know of tokens: which are the same word, and which open, part and close.

use std::collections::HashMap;

/// The shapes of words lie above all tokens.
const FIRST_WORD_SHAPE: u32 = 1 << 24;

#[derive(Clone, Copy, Default)]
pub struct Entry {
    /// The same for `Total`, `total` and ` total`. 0 for a token that is no word.
    pub stem: u32,
    /// The token itself or, for a word, its manner: its case, and whether a space comes first.
    pub shape: u32,
    /// Brackets opened, less those closed.
    pub depth: i8,
    pub has_comma: bool,
    pub quotes: u8,
    pub breaks_line: bool,
    pub has_empty_line: bool,
}

pub struct Lexicon {
    entries: Vec<Entry>,
    /// By stem and shape.
    words: HashMap<(u32, u32), u32>,
}

impl Lexicon {
    /// `spellings` are the bytes of each token.
    pub fn new(spellings: &[Vec<u8>]) -> Self {
        let (mut stems, mut words, mut entries) = (HashMap::new(), HashMap::new(), Vec::new());
        for (token, bytes) in (0..).zip(spellings) {
            let count = |among: &[u8]| bytes.iter().filter(|it| among.contains(it)).count();
            let mut entry = Entry {
                stem: 0,
                shape: token,
                depth: count(b"([{") as i8 - count(b")]}") as i8,
                has_comma: count(b",") > 0,
                quotes: count(b"\"") as u8,
                breaks_line: count(b"\n") > 0,
                has_empty_line: count(b"\n") > 1,
            };
            let letters = bytes.strip_prefix(b" ").unwrap_or(bytes);
            if let Some(first) = letters.first().filter(|_| {
                letters
                    .iter()
                    .all(|it| it.is_ascii_alphanumeric() || !it.is_ascii())
            }) {
                let fresh = stems.len() as u32 + 1;
                entry.stem = *stems.entry(letters.to_ascii_lowercase()).or_insert(fresh);
                let manner = [
                    letters.len() < bytes.len(),
                    first.is_ascii_uppercase(),
                    first.is_ascii_digit(),
                ];
                entry.shape = FIRST_WORD_SHAPE
                    + manner
                        .iter()
                        .fold(0, |bits, bit| 2 * bits + u32::from(*bit));
                // Of `Total` and `TOTAL`, the earlier token is the commoner.
                words.entry((entry.stem, entry.shape)).or_insert(token);
            }
            entries.push(entry);
        }
        Self { entries, words }
    }

    pub fn entry(&self, token: u32) -> Entry {
        self.entries
            .get(token as usize)
            .copied()
            .unwrap_or_default()
    }

    /// The word `token` in the manner of `shape`, if that is a token. Otherwise `token` itself.
    pub fn respell(&self, token: u32, shape: u32) -> u32 {
        *self
            .words
            .get(&(self.entry(token).stem, shape))
            .unwrap_or(&token)
    }
}
