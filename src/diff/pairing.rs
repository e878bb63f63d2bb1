//! Decides which old prompt each present prompt was.

use std::cmp::Reverse;
use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::words;
use crate::prompt::Prompt;

/// The share of word pairs, in percent, that makes two prompts the same one, edited.
const MIN_LIKENESS: usize = 40;
/// Added for the same file, and again for the same name.
const HOME_BONUS: usize = 15;
/// A word pair in more prompts than this says little, and following it would take quadratic time.
const MAX_HOLDERS: usize = 32;
const MAX_CANDIDATES: usize = 4;
const MAX_NAME_BYTES: usize = 80;

struct Pairing<'a> {
    old: &'a [Prompt],
    new: &'a [Prompt],
    origins: Vec<Option<usize>>,
    taken: Vec<bool>,
}

/// For each new prompt, an index of `old`.
pub fn origins(old: &[Prompt], new: &[Prompt]) -> Vec<Option<usize>> {
    let mut pairing = Pairing { old, new, origins: vec![None; new.len()], taken: vec![false; old.len()] };
    pairing.pair_equal(|prompt| (home(prompt), prompt.text.all()));
    pairing.pair_equal(|prompt| (prompt.location().path(), prompt.text.all()));
    pairing.pair_equal(|prompt| prompt.text.all());
    pairing.pair_alike();
    pairing.pair_equal(home);
    pairing.origins
}

/// The file, and what stands before the text on its line, such as `SYSTEM =`.
fn home(prompt: &Prompt) -> (&str, &str) {
    let location = prompt.location();
    let (text, start) = (&location.source.text, location.span.start as usize);
    let before = text[text.ceil_char_boundary(start.saturating_sub(MAX_NAME_BYTES))..start].trim_end();
    (location.path(), before.rsplit('\n').next().unwrap_or_default().trim())
}

fn word_pairs(prompt: &Prompt) -> FxHashSet<u64> {
    let words: Vec<&str> = words(prompt.text.all()).filter(|word| word.starts_with(char::is_alphanumeric)).collect();
    words.windows(2).map(|pair| FxBuildHasher.hash_one(pair)).collect()
}

impl<'a> Pairing<'a> {
    fn free(&self) -> impl DoubleEndedIterator<Item = (usize, &'a Prompt)> {
        self.old.iter().enumerate().filter(|(index, _)| !self.taken[*index])
    }

    fn pair_equal<Key: Hash + Eq>(&mut self, key: impl Fn(&'a Prompt) -> Key) {
        let mut free: FxHashMap<Key, Vec<usize>> = FxHashMap::default();
        self.free().rev().for_each(|(index, prompt)| free.entry(key(prompt)).or_default().push(index));
        for (prompt, origin) in self.new.iter().zip(&mut self.origins).filter(|(_, origin)| origin.is_none()) {
            *origin = free.get_mut(&key(prompt)).and_then(Vec::pop);
            origin.inspect(|&index| self.taken[index] = true);
        }
    }

    fn pair_alike(&mut self) {
        let old_pairs: FxHashMap<usize, _> = self.free().map(|(index, prompt)| (index, word_pairs(prompt))).collect();
        let mut holders: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
        for (&index, pairs) in &old_pairs {
            pairs.iter().for_each(|&pair| holders.entry(pair).or_default().push(index));
        }
        holders.retain(|_, holders| holders.len() <= MAX_HOLDERS);

        let mut scored = Vec::new();
        for (new, prompt) in self.new.iter().enumerate().filter(|(index, _)| self.origins[*index].is_none()) {
            let pairs = word_pairs(prompt);
            let mut hits: FxHashMap<usize, usize> = FxHashMap::default();
            pairs
                .iter()
                .filter_map(|pair| holders.get(pair))
                .flatten()
                .for_each(|&old| *hits.entry(old).or_default() += 1);
            let bonus = |old: usize| {
                let (was, is) = (home(&self.old[old]), home(prompt));
                HOME_BONUS * (usize::from(was.0 == is.0) + usize::from(was == is))
            };
            let mut candidates: Vec<_> =
                hits.into_iter().map(|(old, hits)| (Reverse((hits, bonus(old))), old)).collect();
            candidates.sort_unstable();
            for (_, old) in candidates.into_iter().take(MAX_CANDIDATES) {
                let likeness =
                    200 * pairs.intersection(&old_pairs[&old]).count() / (pairs.len() + old_pairs[&old].len());
                if likeness >= MIN_LIKENESS {
                    scored.push((Reverse(likeness + bonus(old)), new, old));
                }
            }
        }
        scored.sort_unstable();
        for (_, new, old) in scored {
            if self.origins[new].is_none() && !self.taken[old] {
                (self.origins[new], self.taken[old]) = (Some(old), true);
            }
        }
    }
}
