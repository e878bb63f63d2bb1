//! Phrases: patterns over the tokens of a sentence. Unlike regexes, hundreds load in a millisecond.

use std::cell::Cell;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::tokens::{Spelling, Token};

/// The most alternatives that are tried from one token. Only a phrase built to stall comes near it.
const MAX_TRIES: u32 = 20_000;

#[derive(Clone, Debug)]
pub enum Item {
    Exact(Spelling),
    Stem(Spelling),
    AnyWord,
    ClauseStart,
    ClauseEnd,
    Gap { bytes: usize, crosses_clauses: bool },
    Choice(Arc<Choice>),
    Optional(Box<Item>),
    Repeated(Box<Item>),
    Not(Box<Item>),
}

/// Alternatives, indexed by the token that each can open with.
#[derive(Debug, Default)]
pub struct Choice {
    alternatives: Vec<Vec<Item>>,
    by_opening: FxHashMap<u32, Vec<usize>>,
    unindexed: Vec<usize>,
}

impl Choice {
    pub fn new(alternatives: Vec<Vec<Item>>) -> Choice {
        let mut choice = Choice::default();
        let mut keys = Vec::new();
        for (index, items) in alternatives.iter().enumerate() {
            keys.clear();
            if items.iter().find_map(|item| item.openings(&mut keys)) == Some(true) {
                keys.sort_unstable();
                keys.dedup();
                keys.iter().for_each(|&key| choice.by_opening.entry(key).or_default().push(index));
            } else {
                choice.unindexed.push(index);
            }
        }
        Choice { alternatives, ..choice }
    }

    /// How many tokens the longest match from `start` takes, if it takes any.
    pub fn longest(&self, sentence: &[Token], start: usize) -> Option<usize> {
        let ends = Attempt { sentence, start, tries: Cell::new(0) }.choice(self, 0);
        ends.checked_ilog2().map(|length| length as usize).filter(|&length| length > 0)
    }
}

impl Item {
    /// Adds the keys of the tokens that this can open with, and tells whether they are all known.
    /// `None` if it may take no token, so that the next item decides.
    fn openings(&self, keys: &mut Vec<u32>) -> Option<bool> {
        match self {
            Item::Exact(spelling) => keys.push(spelling.key()),
            Item::Stem(stem) if stem.bytes() >= Spelling::KEY_BYTES => keys.push(stem.key()),
            Item::Choice(choice) if choice.unindexed.is_empty() => keys.extend(choice.by_opening.keys()),
            Item::Repeated(item) => return item.openings(keys),
            Item::Optional(item) => return item.openings(keys).filter(|known| !known),
            Item::ClauseStart | Item::ClauseEnd | Item::Not(_) => return None,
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
    tries: Cell<u32>,
}

impl Attempt<'_> {
    fn token(&self, place: u32) -> Option<&Token> {
        self.sentence.get(self.start + place as usize)
    }

    fn choice(&self, choice: &Choice, place: u32) -> Places {
        let indexed = self.token(place).and_then(|token| choice.by_opening.get(&token.spelling.key()));
        let mut ends = 0;
        for &index in indexed.into_iter().flatten().chain(&choice.unindexed) {
            if self.tries.get() == MAX_TRIES {
                break;
            }
            self.tries.set(self.tries.get() + 1);
            let advance = |places, item| Some(self.step(item, places)).filter(|&places| places != 0);
            ends |= choice.alternatives[index].iter().try_fold(1 << place, advance).unwrap_or(0);
        }
        ends
    }

    /// Where the item can end if it starts at any of the places.
    fn step(&self, item: &Item, places: Places) -> Places {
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
