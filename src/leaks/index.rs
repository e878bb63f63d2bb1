//! The words of every prompt, and where each short run of them occurs.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::words::{self, Word, is_ideograph};
use crate::prompt::{Piece, Prompt};

/// What a word of a prompt's own counts for as evidence. An ideograph counts half.
pub const WORD_WEIGHT: i32 = 8;
/// Stock phrases, and words that the prompt quotes for the model to say, count this many times less.
const STOCK_DISCOUNT: i32 = 4;

pub struct Index<'a> {
    pub prompts: Vec<Entry<'a>>,
    /// Every run's hash and place, in order of hash.
    places: Vec<(u32, Place)>,
    runs: FxHashMap<u32, Range<u32>>,
    /// Two bits for each run's hash. It turns away nearly all other text, and stays in the cache.
    filter: Vec<u64>,
}

pub struct Entry<'a> {
    pub prompt: &'a Prompt,
    /// Spans are bytes of the prompt's text. Holes are left out.
    pub words: Vec<Word>,
    pub weights: Vec<i32>,
}

/// The last word of a run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub prompt: u32,
    pub word: u32,
}

/// The hash of the run that the words end with: three words, or four ideographs.
#[inline]
pub fn last_run(words: &[Word]) -> Option<u32> {
    let length = if is_ideograph(words.last()?.id) { 4 } else { 3 };
    let run = &words[words.len().checked_sub(length)?..];
    let hash = run
        .iter()
        .fold(0u64, |hash, word| (hash.rotate_left(29) ^ u64::from(word.id)).wrapping_mul(0x9E37_79B9_7F4A_7C15));
    Some((hash >> 32) as u32)
}

impl<'a> Index<'a> {
    pub fn new(prompts: impl IntoIterator<Item = &'a Prompt>) -> Index<'a> {
        let prompts: Vec<Entry> = prompts.into_iter().map(Entry::new).collect();
        let mut places = Vec::new();
        for (prompt, entry) in (0..).zip(&prompts) {
            places.extend(entry.runs().map(|(word, hash)| (hash, Place { prompt, word })));
        }
        places.sort_unstable();
        let mut runs: FxHashMap<u32, Range<u32>> = FxHashMap::default();
        let mut filter = vec![0u64; (places.len() / 4).next_power_of_two()];
        for (at, &(hash, _)) in (0..).zip(&places) {
            runs.entry(hash).or_insert(at..at).end = at + 1;
            let (slot, bits) = filter_bits(hash, filter.len());
            filter[slot] |= bits;
        }
        Index { prompts, places, runs, filter }
    }

    /// Where a run occurs, earlier prompts first.
    #[inline]
    pub fn places(&self, hash: u32) -> impl Iterator<Item = Place> {
        let (slot, bits) = filter_bits(hash, self.filter.len());
        let range = if self.filter[slot] & bits == bits { self.runs.get(&hash) } else { None };
        range
            .map_or(&[][..], |range| &self.places[range.start as usize..range.end as usize])
            .iter()
            .map(|found| found.1)
    }
}

fn filter_bits(hash: u32, slots: usize) -> (usize, u64) {
    ((hash >> 12) as usize & (slots - 1), 1 << (hash & 63) | 1 << (hash >> 6 & 63))
}

impl<'a> Entry<'a> {
    fn new(prompt: &'a Prompt) -> Entry<'a> {
        let text = prompt.text.all();
        let segments = prompt.text.segments();
        let mut words = words::of(text);
        words.retain(|word| {
            let segment = &segments[segments.partition_point(|segment| segment.range.end <= word.start as usize)];
            matches!(segment.piece, Piece::Text(..))
        });
        let quotations = quotations(text);
        let weigh = |(word, is_stock): (&Word, bool)| {
            let is_quoted = quotations.partition_point(|&mark| mark < word.start as usize) % 2 == 1;
            // List numbers, and kana, which are letters rather than words, say little too.
            let written = &text[word.start as usize..word.end as usize];
            let is_slight = written.len() == 1 || written.starts_with(|c| ('ぁ'..='ヿ').contains(&c));
            full_weight(word.id) / if is_stock || is_quoted || is_slight { STOCK_DISCOUNT } else { 1 }
        };
        Entry { prompt, weights: words.iter().zip(words::in_stock_phrases(&words)).map(weigh).collect(), words }
    }

    /// The last word and the hash of each run.
    pub fn runs(&self) -> impl Iterator<Item = (u32, u32)> {
        (0..self.words.len()).filter_map(|last| Some((last as u32, last_run(&self.words[..=last])?)))
    }
}

pub fn full_weight(id: u32) -> i32 {
    if is_ideograph(id) { WORD_WEIGHT / 2 } else { WORD_WEIGHT }
}

/// Where quotations open and close, in pairs. A line that is quoted whole is not quoting anything.
fn quotations(text: &str) -> Vec<usize> {
    let mut marks = Vec::new();
    let mut offset = 0;
    for line in text.split_inclusive('\n') {
        let found: Vec<usize> = line.match_indices(['"', '“', '”', '「', '」']).map(|(at, _)| offset + at).collect();
        if found.first() != Some(&0) {
            marks.extend(&found[..found.len() & !1]);
        }
        offset += line.len();
    }
    marks
}
