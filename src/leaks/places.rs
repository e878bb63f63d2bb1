//! Joins fragments into the places that are reported.

use std::collections::BTreeSet;
use std::ops::Range;

use super::align::{self, Fragment};
use super::index::{Entry, Index, WORD_WEIGHT};
use super::requests;
use super::words;
use crate::prompt::Signal;

/// What a place must score: in general, with a decision rule in it, and as nearly all of a short prompt.
const ENOUGH: i32 = 7 * WORD_WEIGHT;
const ENOUGH_WITH_RULE: i32 = 9 * WORD_WEIGHT / 2;
const ENOUGH_AS_WHOLE: i32 = 4 * WORD_WEIGHT;
/// Fragments of one prompt that lie this few bytes apart are one place.
const MAX_GAP: usize = 400;

/// A place in the input that repeats a prompt.
pub struct Place<'a> {
    pub entry: &'a Entry<'a>,
    pub bytes: Range<usize>,
    /// Which of the prompt's words it has.
    repeated: BTreeSet<u32>,
    score: i32,
}

/// The places in a text, in order. With `is_log`, the system messages of requests are left out.
pub fn find<'a>(index: &'a Index, text: &str, is_log: bool) -> Vec<Place<'a>> {
    let words = words::of(text);
    let fragments = align::fragments(index, &words);
    let requests = if is_log && !fragments.is_empty() { requests::system_messages(text) } else { Vec::new() };
    let mut places: Vec<Place> = Vec::new();
    for fragment in fragments {
        let covered = fragment.words();
        let bytes = words[covered.start].start as usize..words[covered.end - 1].end as usize;
        // Its edges may stray by a word into the text around the message.
        let middle = words[covered.start.midpoint(covered.end)].start as usize;
        let message = requests.get(requests.partition_point(|message| message.end <= middle));
        if message.is_some_and(|message| message.contains(&middle)) {
            continue;
        }
        let entry = &index.prompts[fragment.prompt];
        let repeated = fragment.pairs.iter().map(|pair| pair.1);
        let mut recent = places.iter_mut().rev().take_while(|place| place.bytes.end + MAX_GAP >= bytes.start);
        match recent
            .find(|place| std::ptr::eq(place.entry, entry))
            .filter(|place| place.goes_on(&fragment, bytes.start, text))
        {
            Some(place) => {
                place.bytes = place.bytes.start.min(bytes.start)..place.bytes.end.max(bytes.end);
                place.repeated.extend(repeated);
                // Scraps of a prompt's vocabulary should not add up to a leak.
                place.score += fragment.score - WORD_WEIGHT;
            }
            None => places.push(Place { entry, bytes, repeated: repeated.collect(), score: fragment.score }),
        }
    }
    places.retain(Place::is_leak);
    places.sort_by_key(|place| place.bytes.start);
    places
}

impl<'a> Place<'a> {
    /// Whether a fragment brings new words of the prompt, in the same record of the input.
    fn goes_on(&self, fragment: &Fragment, start: usize, text: &str) -> bool {
        let known = fragment.pairs.iter().filter(|pair| self.repeated.contains(&pair.1)).count();
        known * 2 < fragment.pairs.len() && !text[self.bytes.end.min(start)..start].contains("\n{")
    }

    fn is_leak(&self) -> bool {
        self.score >= ENOUGH
            || (self.score >= ENOUGH_WITH_RULE && self.signals().next().is_some())
            || (self.score >= ENOUGH_AS_WHOLE && self.percent() >= 80)
    }

    /// How much of the prompt it repeats.
    pub fn percent(&self) -> usize {
        (self.repeated.len() * 100 / self.entry.words.len()).max(1)
    }

    /// The prompt's decision rules that it repeats most of, with all their numbers.
    pub fn signals(&self) -> impl Iterator<Item = &'a Signal> {
        let Entry { prompt, words, .. } = self.entry;
        let word_at = |byte: usize| words.partition_point(|word| (word.end as usize) <= byte) as u32;
        let is_number =
            |&word: &u32| prompt.text.all().as_bytes()[words[word as usize].start as usize].is_ascii_digit();
        prompt.reading.signals.iter().filter(move |signal| {
            let own = word_at(signal.range.start)..word_at(signal.range.end);
            self.repeated.range(own.clone()).count() * 2 > own.len()
                && own.filter(is_number).all(|word| self.repeated.contains(&word))
        })
    }
}
