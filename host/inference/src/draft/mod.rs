//! Guesses the next tokens, so that the network can check several in one step.
//!
//! Contexts name the tokens that most often followed them in text that the reply is likely to
//! resemble, and other clues name tokens to copy from the reply or the prompt. How far each is to be
//! trusted, and where, is learnt in one pass over that same text.

mod clues;
mod lexicon;

use std::io::{self, Read, Write};

use bytemuck::{Pod, Zeroable};

use self::clues::{Clues, mix};
pub use self::lexicon::Lexicon;

/// The most tokens that are guessed at once.
const MAX_GUESS: usize = 15;

/// A token is guessed if it and all before it are right with this chance, which pays for reading it.
const WORTHWHILE: f32 = 0.2;

const LEARNING_RATE: f32 = 0.2;

/// The sizes of the hash tables. Together they take 9 MB.
const WEIGHTS: usize = 1 << 18;
const CONTEXTS: usize = 1 << 19;

/// The two tokens that most often followed a context, near enough, the commoner first.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Followers {
    /// Tells apart the contexts that share a place in the table.
    check: u16,
    all: u16,
    counts: [u16; 2],
    tokens: [u32; 2],
}

pub struct Drafter {
    followers: Vec<Followers>,
    weights: Vec<f32>,
}

/// A token that some clue names, the weights that speak for it, and its chance.
struct Candidate {
    token: u32,
    weights: Vec<usize>,
    chance: f32,
}

impl Drafter {
    fn blank() -> Self {
        Self {
            followers: vec![Followers::default(); CONTEXTS],
            weights: vec![0.0; WEIGHTS],
        }
    }

    pub fn read(mut from: impl Read) -> io::Result<Self> {
        let mut drafter = Self::blank();
        from.read_exact(bytemuck::cast_slice_mut(&mut drafter.followers))?;
        from.read_exact(bytemuck::cast_slice_mut(&mut drafter.weights))?;
        Ok(drafter)
    }

    pub fn write(&self, mut to: impl Write) -> io::Result<()> {
        to.write_all(bytemuck::cast_slice(&self.followers))?;
        to.write_all(bytemuck::cast_slice(&self.weights))
    }

    pub fn learn(lexicon: &Lexicon, likely: &[u32]) -> Self {
        let mut drafter = Self::blank();
        let (mut start, mut squares) = (0, vec![1.0_f32; WEIGHTS]);
        for (end, next) in likely.iter().enumerate() {
            // An empty line ends an example, and nothing is copied from one to the next.
            if let [.., earlier, last] = likely[..end]
                && let [earlier, last] = [earlier, last].map(|it| lexicon.entry(it))
                && (last.has_empty_line || earlier.breaks_line && last.breaks_line)
            {
                start = end;
            }
            let clues = Clues::of(lexicon, &likely[start..end]);
            for Candidate {
                token,
                weights,
                chance,
            } in drafter.candidates(lexicon, &clues)
            {
                let error = f32::from(token == *next) - chance;
                for at in weights {
                    // Adagrad: a weight that is seldom used learns in larger steps.
                    squares[at] += error * error;
                    drafter.weights[at] += LEARNING_RATE * error / squares[at].sqrt();
                }
            }
            for (kind, context) in (0_u32..).zip(clues.contexts) {
                drafter.count(mix(context, kind), *next);
            }
            let entry = lexicon.entry(*next);
            if entry.stem > 0 {
                drafter.count(clues.places[0], entry.shape);
            }
        }
        drafter
    }

    fn count(&mut self, context: u64, token: u32) {
        let (seen, check) = (
            &mut self.followers[slot(context, CONTEXTS)],
            (context >> 16) as u16,
        );
        if seen.check != check {
            // A context that has recurred keeps its place.
            if seen.all > 1 {
                return;
            }
            *seen = Followers {
                check,
                ..Followers::default()
            };
        }
        if seen.all == u16::MAX {
            return;
        }
        seen.all += 1;
        match seen.tokens.iter().position(|it| *it == token) {
            Some(at) => seen.counts[at] += 1,
            None if seen.counts[1] <= 1 => (seen.tokens[1], seen.counts[1]) = (token, 1),
            None => seen.counts[1] -= seen.all % 2,
        }
        if seen.counts[1] >= seen.counts[0] {
            seen.tokens.reverse();
            seen.counts.reverse();
        }
    }

    fn seen(&self, context: u64) -> Followers {
        Some(self.followers[slot(context, CONTEXTS)])
            .filter(|it| it.check == (context >> 16) as u16)
            .unwrap_or_default()
    }

    /// The tokens that are worth checking after `tokens`.
    pub fn guess(&self, lexicon: &Lexicon, tokens: &[u32]) -> Vec<u32> {
        let mut text = tokens.to_vec();
        let mut chance = 1.0;
        while text.len() < tokens.len() + MAX_GUESS {
            let candidates = self.candidates(lexicon, &Clues::of(lexicon, &text));
            match candidates
                .iter()
                .max_by(|a, b| a.chance.total_cmp(&b.chance))
            {
                Some(best) if chance * best.chance >= WORTHWHILE => {
                    chance *= best.chance;
                    text.push(best.token);
                }
                _ => break,
            }
        }
        text.split_off(tokens.len())
    }

    fn candidates(&self, lexicon: &Lexicon, clues: &Clues) -> Vec<Candidate> {
        let mut candidates: Vec<Candidate> = Vec::new();
        let slot = |hash| slot(hash, WEIGHTS);
        let mut vote = |token: u32, clue: u32, strength: u32| {
            let is_word = u32::from(lexicon.entry(token).stem > 0);
            let at = candidates
                .iter()
                .position(|it| it.token == token)
                .unwrap_or_else(|| {
                    let weights = vec![slot(mix(0, is_word)), slot(mix(clues.places[0], is_word))];
                    candidates.push(Candidate {
                        token,
                        weights,
                        chance: 0.0,
                    });
                    candidates.len() - 1
                });
            let clue = mix(mix(1, clue), is_word);
            let views = [
                0,
                strength.into(),
                clues.places[0],
                clues.places[1],
                clues.places[2],
            ];
            candidates[at].weights.extend(
                (0_u32..)
                    .zip(views)
                    .map(|(view, value)| slot(mix(mix(clue, view), value))),
            );
        };
        for (kind, context) in (0_u32..).zip(clues.contexts) {
            let Followers {
                all,
                counts,
                tokens,
                ..
            } = self.seen(mix(context, kind));
            for (token, count) in tokens
                .into_iter()
                .zip(counts)
                .filter(|(_, count)| *count > 0)
            {
                vote(
                    token,
                    kind,
                    8 * u32::from(count) / u32::from(all.max(1)) * 4 + count.ilog2().min(3),
                );
            }
        }
        let manner = self.seen(clues.places[0]).tokens[0];
        for (kind, copy) in (clues.contexts.len() as u32..).zip(&clues.copies) {
            if let Some(copy) = copy {
                vote(
                    if copy.may_respell {
                        lexicon.respell(copy.token, manner)
                    } else {
                        copy.token
                    },
                    kind,
                    copy.strength,
                );
            }
        }
        // A softmax, in which all the tokens that nothing names have odds of 1 together.
        for candidate in &mut candidates {
            candidate.chance = candidate
                .weights
                .iter()
                .map(|at| self.weights[*at])
                .sum::<f32>()
                .min(30.0)
                .exp();
        }
        let all = 1.0 + candidates.iter().map(|it| it.chance).sum::<f32>();
        candidates.iter_mut().for_each(|it| it.chance /= all);
        candidates
    }
}

fn slot(hash: u64, count: usize) -> usize {
    (hash >> 40) as usize % count
}
