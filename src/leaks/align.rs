//! Finds a short run that a prompt has too, then follows both texts outward past small differences.

use std::ops::Range;

use super::index::{Entry, Index, WORD_WEIGHT, full_weight, last_run};
use super::words::{Word, is_ideograph};

/// A run that many prompts share is tried in this many. Their other runs tell them apart.
const MAX_CANDIDATES: usize = 4;
/// How many words in a row may be added, dropped or changed. Twice as many ideographs may.
const MAX_SKIP: usize = 4;
/// Following stops when the score has fallen this far below its best.
const GIVE_UP: i32 = 3 * WORD_WEIGHT;
/// Less than this is chance, even beside other fragments.
const MIN_SCORE: i32 = 3 * WORD_WEIGHT;

/// A stretch of the input that follows a stretch of one prompt.
pub struct Fragment {
    pub prompt: usize,
    /// Words of the input and of the prompt that are the same, in order.
    pub pairs: Vec<(u32, u32)>,
    /// The weight of those words, less half that of the words between them.
    pub score: i32,
}

impl Fragment {
    /// The words of the input that it covers.
    pub fn words(&self) -> Range<usize> {
        self.pairs[0].0 as usize..self.pairs[self.pairs.len() - 1].0 as usize + 1
    }
}

/// In order. Where two prompts explain the same words, the better one is kept.
pub fn fragments(index: &Index, words: &[Word]) -> Vec<Fragment> {
    let mut found: Vec<Fragment> = Vec::new();
    let mut pairs = Vec::new();
    let mut explained = vec![false; words.len()];
    for last in 0..words.len() {
        if explained[last] && explained[last.saturating_sub(1)] && explained[last.saturating_sub(2)] {
            continue;
        }
        let Some(hash) = last_run(&words[..=last]) else { continue };
        for place in index.places(hash).take(MAX_CANDIDATES) {
            let entry = &index.prompts[place.prompt as usize];
            let score = align(entry, words, (last, place.word as usize), &mut pairs);
            if score >= MIN_SCORE {
                pairs.iter().for_each(|pair| explained[pair.0 as usize] = true);
                keep_best(index, &mut found, Fragment { prompt: place.prompt as usize, pairs: pairs.clone(), score });
            }
        }
    }
    found
}

fn keep_best(index: &Index, found: &mut Vec<Fragment>, new: Fragment) {
    let words = new.words();
    let overlaps = |old: &&Fragment| {
        let shared = old.words().end.min(words.end).saturating_sub(old.words().start.max(words.start));
        shared * 2 > old.words().len().min(words.len())
    };
    // Of two that match equally well, the shorter prompt is the more fully repeated.
    let merit = |fragment: &Fragment| (fragment.score, std::cmp::Reverse(index.prompts[fragment.prompt].words.len()));
    let rivals = found.iter().rev().take_while(overlaps);
    if rivals.clone().all(|old| merit(old) < merit(&new)) {
        found.truncate(found.len() - rivals.count());
        found.push(new);
    }
}

/// Fills `pairs` from a word that both texts share, and returns the score.
fn align(entry: &Entry, words: &[Word], (at, word): (usize, usize), pairs: &mut Vec<(u32, u32)>) -> i32 {
    pairs.clear();
    if words[at].id != entry.words[word].id {
        return 0;
    }
    let backward = follow(entry, words, (at, word), -1, pairs);
    pairs.reverse();
    pairs.push((at as u32, word as u32));
    backward + entry.weights[word] + follow(entry, words, (at, word), 1, pairs)
}

/// Adds pairs in one direction, as far as the score is best.
fn follow(
    entry: &Entry,
    words: &[Word],
    mut from: (usize, usize),
    direction: isize,
    pairs: &mut Vec<(u32, u32)>,
) -> i32 {
    let (mut score, mut best) = (0, (0, pairs.len()));
    while score + GIVE_UP > best.0 {
        let id = words[from.0].id;
        let same = |skips: (usize, usize)| {
            let step = |at: usize, skip: usize| at.checked_add_signed(direction * (skip as isize + 1));
            let next = (step(from.0, skips.0)?, step(from.1, skips.1)?);
            (words.get(next.0)?.id == entry.words.get(next.1)?.id).then_some(next)
        };
        let skips = 1..=if is_ideograph(id) { 2 * MAX_SKIP } else { MAX_SKIP };
        let with_skip = |most| {
            Some((most, (0..=most).rev().find_map(|least| same((most, least)).or_else(|| same((least, most))))?))
        };
        let nearest = same((0, 0)).map(|next| (0, next)).or_else(|| skips.into_iter().find_map(with_skip));
        let Some((skipped, next)) = nearest else { break };
        score += entry.weights[next.1] - skipped as i32 * full_weight(id) / 2;
        pairs.push((next.0 as u32, next.1 as u32));
        from = next;
        if score > best.0 {
            best = (score, pairs.len());
        }
    }
    pairs.truncate(best.1);
    best.0
}
