//! Phrases: patterns over the tokens of a sentence. Unlike regexes, hundreds load in a millisecond.

use std::cell::Cell;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::tokens::{Spelling, Token};

/// The most items that are tried from one token. Only a phrase built to stall comes near it.
const MAX_TRIES: u32 = 20_000;
/// How far [`Item::Near`] looks each way, in tokens.
const NEARBY: usize = 40;

#[derive(Clone, Debug)]
pub enum Item {
    Exact(Spelling),
    Stem(Spelling),
    AnyWord,
    ClauseStart,
    ClauseEnd,
    Gap {
        bytes: usize,
        crosses_clauses: bool,
    },
    Choice(Arc<Choice>),
    Optional(Box<Item>),
    Repeated(Box<Item>),
    Not(Box<Item>),
    /// Holds if the item matches anywhere close by in the sentence.
    Near(Box<Item>),
}

#[derive(Debug)]
pub struct Choice {
    alternatives: Vec<Vec<Item>>,
    /// Built on first use, which for most choices never comes.
    index: OnceLock<Box<Index>>,
}

/// The alternatives of a choice, by the key of the token that each can open with.
#[derive(Debug, Default)]
struct Index {
    by_key: Vec<(u32, usize)>,
    /// Those that can open with any token.
    unkeyed: Vec<usize>,
    /// A bit for the hash of each key, which turns most tokens away at a glance.
    filter: [u64; 16],
}

impl Index {
    fn new(alternatives: &[Vec<Item>]) -> Index {
        let mut index = Index::default();
        let mut keys = Vec::new();
        for (alternative, items) in alternatives.iter().enumerate() {
            keys.clear();
            if items.iter().find_map(|item| item.openings(&mut keys)) == Some(true) {
                index.by_key.extend(keys.iter().map(|&key| (key, alternative)));
            } else {
                index.unkeyed.push(alternative);
            }
        }
        index.by_key.sort_unstable();
        index.by_key.dedup();
        for (word, bit) in index.by_key.iter().map(|&(key, _)| filter_bit(key)) {
            index.filter[word] |= bit;
        }
        index
    }

    fn may_open(&self, token: &Token) -> bool {
        let (word, bit) = filter_bit(token.spelling.key());
        self.filter[word] & bit != 0
    }

    fn may_match_from(&self, token: &Token) -> bool {
        !self.unkeyed.is_empty() || self.may_open(token)
    }

    fn candidates(&self, token: Option<&Token>) -> impl Iterator<Item = usize> {
        let key = token.filter(|token| self.may_open(token)).map(|token| token.spelling.key());
        let from = key.map_or(self.by_key.len(), |key| self.by_key.partition_point(|entry| entry.0 < key));
        let keyed = self.by_key[from..].iter().take_while(move |entry| Some(entry.0) == key);
        keyed.map(|entry| entry.1).chain(self.unkeyed.iter().copied())
    }
}

fn filter_bit(key: u32) -> (usize, u64) {
    let hash = key.wrapping_mul(0x9E37_79B1) >> 22;
    (hash as usize / 64, 1 << (hash % 64))
}

impl Choice {
    pub fn new(alternatives: Vec<Vec<Item>>) -> Choice {
        Choice { alternatives, index: OnceLock::new() }
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| Box::new(Index::new(&self.alternatives)))
    }

    /// Adds the bytes of the longest match from each token of the sentence.
    pub fn find_all(&self, sentence: &[Token], found: &mut Vec<Range<usize>>) {
        if self.alternatives.is_empty() {
            return;
        }
        let index = self.index();
        // An alternative that can open with any token still needs certain ones later on.
        let may_fit = |&alternative: &usize| self.alternatives[alternative].iter().all(|item| item.may_be_in(sentence));
        let tries_every_token = index.unkeyed.iter().any(may_fit);
        for (start, token) in sentence.iter().enumerate() {
            if tries_every_token || index.may_open(token) {
                let ends = Attempt { sentence, start, tries: &Cell::new(0) }.choice(self, 0);
                let last = (ends >> 1).checked_ilog2().map(|last| &sentence[start + last as usize]);
                found.extend(last.map(|last| token.range.start..last.range.end));
            }
        }
    }
}

impl Item {
    fn may_be_in(&self, sentence: &[Token]) -> bool {
        let Item::Choice(choice) = self else { return true };
        sentence.iter().any(|token| choice.index().may_match_from(token))
    }

    /// Adds the keys of the tokens that this can open with, and tells whether they are all known.
    /// `None` if it may take no token, so that the next item decides.
    fn openings(&self, keys: &mut Vec<u32>) -> Option<bool> {
        match self {
            Item::Exact(spelling) => keys.push(spelling.key()),
            Item::Stem(stem) if stem.bytes() >= Spelling::KEY_BYTES => keys.push(stem.key()),
            Item::Choice(choice) if choice.index().unkeyed.is_empty() => {
                keys.extend(choice.index().by_key.iter().map(|entry| entry.0))
            }
            Item::Repeated(item) => return item.openings(keys),
            Item::Optional(item) => return item.openings(keys).filter(|known| !known),
            Item::ClauseStart | Item::ClauseEnd | Item::Not(_) | Item::Near(_) => return None,
            Item::Stem(_) | Item::Choice(_) | Item::AnyWord | Item::Gap { .. } => return Some(false),
        }
        Some(true)
    }
}

/// A set of places, in tokens from the start of an attempt. So a match spans at most 127 tokens.
type Places = u128;

fn each(mut places: Places) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let place = (places != 0).then(|| places.trailing_zeros());
        places &= places.wrapping_sub(1);
        place
    })
}

struct Attempt<'a> {
    sentence: &'a [Token],
    start: usize,
    tries: &'a Cell<u32>,
}

impl Attempt<'_> {
    fn token(&self, place: u32) -> Option<&Token> {
        self.sentence.get(self.start + place as usize)
    }

    fn choice(&self, choice: &Choice, place: u32) -> Places {
        let mut ends = 0;
        for index in choice.index().candidates(self.token(place)) {
            let advance = |places, item| Some(self.step(item, places)).filter(|&places| places != 0);
            ends |= choice.alternatives[index].iter().try_fold(1 << place, advance).unwrap_or(0);
        }
        ends
    }

    /// Where the item can end if it starts at any of the places.
    fn step(&self, item: &Item, places: Places) -> Places {
        if self.tries.get() == MAX_TRIES {
            return 0;
        }
        self.tries.set(self.tries.get() + 1);
        match item {
            Item::Exact(spelling) => self.take(places, |token| token.spelling == *spelling),
            Item::Stem(stem) => {
                let mask = u128::MAX >> (128 - 8 * stem.bytes().max(1));
                self.take(places, |token| token.spelling.0 & mask == stem.0)
            }
            Item::AnyWord => self.take(places, Token::is_word),
            Item::ClauseStart => keep(places, |place| {
                self.sentence[..self.start + place as usize].last().is_none_or(Token::is_punctuation)
            }),
            Item::ClauseEnd => keep(places, |place| self.token(place).is_none_or(Token::is_punctuation)),
            Item::Gap { bytes, crosses_clauses } => {
                each(places).fold(places, |ends, place| ends | self.gap(place, *bytes, *crosses_clauses))
            }
            Item::Choice(choice) => each(places).fold(0, |ends, place| ends | self.choice(choice, place)),
            Item::Optional(item) => places | self.step(item, places),
            Item::Repeated(item) => {
                let (mut ends, mut latest) = (0, places);
                while latest != 0 {
                    latest = self.step(item, latest) & !ends;
                    ends |= latest;
                }
                ends
            }
            Item::Not(item) => keep(places, |place| self.step(item, 1 << place) == 0),
            Item::Near(item) => keep(places, |place| {
                let here = self.start + place as usize;
                let mut starts = here.saturating_sub(NEARBY)..self.sentence.len().min(here + NEARBY);
                let index = if let Item::Choice(choice) = &**item { Some(choice.index()) } else { None };
                starts.any(|start| {
                    index.is_none_or(|index| index.may_match_from(&self.sentence[start]))
                        && Attempt { start, ..*self }.step(item, 1) != 0
                })
            }),
        }
    }

    fn take(&self, places: Places, fits: impl Fn(&Token) -> bool) -> Places {
        keep(places, |place| self.token(place).is_some_and(&fits)) << 1
    }

    fn gap(&self, from: u32, bytes: usize, crosses_clauses: bool) -> Places {
        let (mut ends, mut skipped) = (0, 0);
        for place in from..Places::BITS - 1 {
            let Some(token) = self.token(place) else { break };
            skipped += token.range.len();
            if skipped > bytes || (!crosses_clauses && token.ends_clause()) {
                break;
            }
            ends |= 2 << place;
        }
        ends
    }
}

fn keep(places: Places, test: impl Fn(u32) -> bool) -> Places {
    each(places).filter(|&place| test(place)).fold(0, |kept, place| kept | 1 << place)
}
