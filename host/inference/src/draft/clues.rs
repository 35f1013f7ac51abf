//! What the end of a text says about its next token: contexts to look up, and words to copy.

use super::lexicon::{Entry, Lexicon};

/// Tokens within which a repetition is looked for.
const REACH: usize = 700;

/// Lines within which a name is looked for.
const LINES: usize = 8;

/// A repetition longer than this says no more.
const LONGEST_MATCH: usize = 12;

pub fn mix(hash: u64, value: impl Into<u64>) -> u64 {
    (hash.rotate_left(23) ^ value.into())
        .wrapping_add(1)
        .wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

/// A token from earlier in the text, and how good a reason there is to repeat it.
pub struct Copy {
    pub token: u32,
    pub strength: u32,
    /// Whether it is a word that may come in another case, or with or without a space.
    pub may_respell: bool,
}

pub struct Clues {
    /// Hashes of ways to see the end of the text.
    pub contexts: [u64; 12],
    /// The kind of place that it ends in, coarsely and finely, and how much of a repetition it is in.
    pub places: [u64; 3],
    pub copies: [Option<Copy>; 10],
}

impl Clues {
    pub fn of(lexicon: &Lexicon, text: &[u32]) -> Self {
        let text = &text[text.len().saturating_sub(REACH)..];
        let entry = |token: &u32| lexicon.entry(*token);
        let lines: Vec<_> = text
            .rsplit(|it| entry(it).breaks_line)
            .take(LINES)
            .collect();
        let head = |line: &[u32]| line.iter().position(|it| entry(it).stem > 0);
        let line = lines[0];

        // The innermost open bracket: the token before it, and the commas since.
        let (mut open, mut quotes) = (vec![(0, 0)], 0);
        for (at, token) in line.iter().enumerate() {
            let Entry {
                depth,
                has_comma,
                quotes: more,
                ..
            } = entry(token);
            quotes += u32::from(more);
            open.truncate(open.len().saturating_add_signed(depth.min(0).into()).max(1));
            open.extend(
                (0..depth).map(|_| (mix(u64::from(*token), line[at.saturating_sub(1)]), 0)),
            );
            open.last_mut()
                .into_iter()
                .for_each(|(_, commas)| *commas += u32::from(has_comma));
        }
        let (bracket, commas) = open[open.len() - 1];
        let nesting = mix(open.len() as u64, quotes % 2);
        let exact = |count| {
            text.iter()
                .rev()
                .take(count)
                .fold(0, |hash, it| mix(hash, *it))
        };
        // A name of several tokens has the shape of one.
        let mut shapes: Vec<_> = text
            .iter()
            .rev()
            .take(24)
            .map(|it| entry(it).shape)
            .collect();
        shapes.dedup();
        let shape = |count| {
            shapes
                .iter()
                .take(count)
                .fold(nesting, |hash, it| mix(hash, *it))
        };
        let call = mix(mix(bracket, commas.min(4)), shape(1));
        let first = |line: &[u32]| head(line).map_or(0, |at| line[at]);
        let above = lines.get(1).copied().unwrap_or_default();
        let kind_above = above
            .iter()
            .position(|it| entry(it).depth > 0)
            .map_or(0, |at| above[at.saturating_sub(1)]);
        let contexts = [
            mix(exact(1), nesting),
            exact(2),
            exact(3),
            exact(5),
            exact(8),
            shape(1),
            shape(2),
            shape(4),
            shape(7),
            call,
            mix(call, exact(1)),
            mix(
                mix(shape(2), kind_above),
                if line.len() > 1 { first(line) } else { 0 },
            ),
        ];

        let name = |token, strength| Copy {
            token,
            strength,
            may_respell: true,
        };
        let stem = |token: &u32| entry(token).stem;
        let uses = |word: u32, up: usize| {
            lines[..up]
                .iter()
                .flat_map(|line| line.iter())
                .filter(|it| stem(it) == stem(&word))
                .count() as u32
        };
        let heads = || {
            lines
                .iter()
                .enumerate()
                .filter_map(|(up, line)| Some((up, line[head(line)?])))
        };
        // A line that starts by calling something names nothing.
        let defines = |up: usize| {
            head(lines[up])
                .is_some_and(|at| lines[up].get(at + 1).is_some_and(|it| entry(it).depth == 0))
        };
        let mut unused =
            heads().filter(|(up, word)| *up > 0 && defines(*up) && uses(*word, *up) == 0);
        let (nearest, furthest) = (unused.next(), unused.next_back());
        let word_of_line = |up: usize| {
            lines
                .get(up)
                .and_then(|line| Some(line[head(line)?]))
                .map(|word| name(word, uses(word, up).min(2)))
        };
        let same_word = |a: &u32, b: &u32| a == b || (stem(a) > 0 && stem(a) == stem(b));
        let [longest, latest] = repetitions(text, |a, b| a == b);
        // Labels, names and requests spell the same words with different marks between them.
        let words: Vec<_> = text.iter().copied().filter(|it| stem(it) > 0).collect();
        let [by_words, _] = repetitions(&words, same_word);
        let [loosely, _] = repetitions(text, same_word);
        // A patch quotes lines, with or without a sign before them.
        let is_marked = line
            .first()
            .is_some_and(|it| entry(it).stem == 0 && line.len() > 1);
        let mut quoted = [0, usize::from(is_marked)]
            .into_iter()
            .filter_map(|skipped| {
                let start = &line[skipped..];
                let all = text
                    .split_inclusive(|it| entry(it).breaks_line)
                    .filter(|it| {
                        !start.is_empty() && it.len() > start.len() && it.starts_with(start)
                    });
                let next: Vec<_> = all.map(|it| it[start.len()]).collect();
                let is_disputed = next.iter().any(|it| *it != next[0]);
                let token = *next.last()?;
                let strength = mix(
                    mix(
                        if skipped > 0 { line[0].into() } else { 0 },
                        start.len().ilog2().min(2),
                    ),
                    is_disputed,
                );
                Some(Copy {
                    token,
                    strength: (strength >> 32) as u32,
                    may_respell: false,
                })
            });
        let respelt = |copy: Option<Copy>| copy.map(|it| name(it.token, it.strength));
        let quoted = quoted.next_back();
        let repeated = mix(
            longest.as_ref().map_or(0, |it| it.strength / 16).into(),
            quoted.as_ref().map_or(0, |it| it.strength),
        );
        let copies = [
            quoted,
            longest,
            latest,
            respelt(by_words),
            respelt(loosely),
            word_of_line(0),
            word_of_line(1),
            word_of_line(2),
            nearest.map(|(up, word)| name(word, up as u32)),
            furthest.map(|(up, word)| name(word, up as u32)),
        ];
        Self {
            contexts,
            places: [shape(1), mix(call, shape(2)), repeated],
            copies,
        }
    }
}

/// What followed the longest and the latest earlier occurrence of the end of `text`.
fn repetitions(text: &[u32], same: impl Fn(&u32, &u32) -> bool) -> [Option<Copy>; 2] {
    let matched = |end: usize| {
        text[..end]
            .iter()
            .rev()
            .zip(text.iter().rev())
            .take(LONGEST_MATCH)
            .take_while(|(a, b)| same(a, b))
            .count()
    };
    let matches: Vec<_> = (1..text.len())
        .map(|end| (matched(end), end))
        .filter(|(length, _)| *length > 0)
        .collect();
    let copy = |(length, end): &(usize, usize)| {
        let distance = (text.len() - end).ilog2().saturating_sub(4);
        let is_disputed = matches
            .iter()
            .any(|(other, at)| other >= length && text[*at] != text[*end]);
        Copy {
            token: text[*end],
            strength: ((*length as u32).min(4 + length.ilog2()) * 8 + distance) * 2
                + u32::from(is_disputed),
            may_respell: false,
        }
    };
    [matches.iter().max().map(copy), matches.last().map(copy)]
}
