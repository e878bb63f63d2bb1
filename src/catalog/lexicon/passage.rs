//! A text in sentences, each with the languages to read it in.

use std::cell::{LazyCell, OnceCell};
use std::ops::Range;

use super::data::Topic;
use super::language::{LANGUAGES, Language};
use super::phrasebook::{Phrasebook, Side};
use super::tokens::{Kind, Token, sentences, tokenize};

/// A text is in a language if at least one word in this many is a frequent word of it.
const WORDS_PER_COMMON_WORD: usize = 14;
/// A text is partly in an unknown language if it has one strangely spelt word to this many frequent ones.
const COMMON_WORDS_PER_STRANGE_WORD: usize = 5;
/// How many characters of an unspaced script weigh as much as one strangely spelt word.
const CHARACTERS_PER_WORD: usize = 4;
/// The most bytes that a match is lengthened by to take in its clause.
const MAX_CLAUSE_BYTES: usize = 120;
/// How far back the opening of a list is looked for.
const MAX_LIST_BYTES: usize = 1000;

pub struct Passage<'a> {
    text: &'a str,
    tokens: Vec<Token>,
    sentences: Vec<Sentence>,
    /// How many frequent words of each language it has.
    counts: Vec<usize>,
    /// The language with the most.
    main: Option<usize>,
    project: &'a Phrasebook,
    /// Kept, because the search for every other signal asks for them too.
    stakes: OnceCell<Vec<Range<usize>>>,
    conditions: OnceCell<Vec<Range<usize>>>,
}

struct Sentence {
    tokens: Range<usize>,
    /// The languages that it has a frequent word of.
    languages: Vec<usize>,
}

impl<'a> Passage<'a> {
    pub(super) fn new(text: &'a str, project: &'a Phrasebook) -> Passage<'a> {
        let tokens: Vec<_> = tokenize(text, &LANGUAGES.variants).collect();
        let mut counts = vec![0; LANGUAGES.all.len()];
        let read = |range: Range<usize>| {
            let mut languages = Vec::new();
            for &language in tokens[range.clone()].iter().flat_map(|token| LANGUAGES.claiming(text, token)) {
                counts[language] += 1;
                if !languages.contains(&language) {
                    languages.push(language);
                }
            }
            Sentence { tokens: range, languages }
        };
        let sentences = sentences(text, &tokens).into_iter().map(read).collect();
        let main = (0..counts.len()).filter(|&index| counts[index] > 0).min_by_key(|&index| usize::MAX - counts[index]);
        Passage { text, tokens, sentences, counts, main, project, stakes: OnceCell::new(), conditions: OnceCell::new() }
    }

    /// Its main language, unless much of it is in a language that has no lexicon.
    pub(super) fn language(&self) -> Option<&'static Language> {
        let main = self.main?;
        let present: Vec<_> = LANGUAGES.all.iter().zip(&self.counts).filter(|(_, count)| **count > 0).collect();
        let is_strange = |letter: char| {
            let letter = letter.to_lowercase().next().unwrap_or(letter);
            !letter.is_ascii() && letter.is_alphabetic() && !present.iter().any(|(language, _)| language.writes(letter))
        };
        let strange =
            self.tokens.iter().filter(|it| it.is_word() && self.text[it.range.clone()].chars().any(is_strange));
        let (characters, words): (Vec<_>, Vec<_>) = strange.partition(|token| token.kind == Kind::Character);
        let strange = words.len() + characters.len() / CHARACTERS_PER_WORD;
        let common: usize = self.counts.iter().sum();
        let known =
            common * WORDS_PER_COMMON_WORD >= self.words().count() && strange * COMMON_WORDS_PER_STRANGE_WORD <= common;
        known.then(|| &LANGUAGES.all[main])
    }

    /// Whether a clause in this text would be recognised.
    pub fn is_understood(&self) -> bool {
        self.language().is_some()
    }

    /// Its words as written. Each character of an unspaced script is one.
    pub(super) fn words(&self) -> impl Iterator<Item = &'a str> {
        self.tokens.iter().filter(|token| token.is_word()).map(|token| &self.text[token.range.clone()])
    }

    /// The bytes that say it, in order and without overlaps.
    pub fn find(&self, topic: Topic) -> Vec<Range<usize>> {
        match topic {
            Topic::Stake => self.stakes.get_or_init(|| self.work_out(topic)).clone(),
            Topic::Conditional => self.conditions.get_or_init(|| self.work_out(topic)).clone(),
            _ => self.work_out(topic),
        }
    }

    fn work_out(&self, topic: Topic) -> Vec<Range<usize>> {
        let mut found = self.search(topic, Side::Match, |_| true);
        found.extend(self.with_stake(topic, self.search(topic, Side::Weak, |_| true)));
        if !found.is_empty() {
            let candidates = merged(found.clone());
            let look_alikes = merged(self.search(topic, Side::Except, |sentence| overlaps(&candidates, sentence)));
            found.retain(|range| !overlaps(&look_alikes, range));
        }
        merged(found)
    }

    fn with_stake(&self, own: Topic, mut weak: Vec<Range<usize>>) -> Vec<Range<usize>> {
        // Nothing vouches for itself, even by way of the other.
        let find = |topic| if own == topic || own == Topic::Stake { Vec::new() } else { self.find(topic) };
        let [stakes, conditions] = [Topic::Stake, Topic::Conditional].map(|topic| LazyCell::new(move || find(topic)));
        weak.retain(|found| {
            let sentence = self.sentence(found);
            overlaps(&stakes, &sentence)
                || self.lead_in(found).is_some_and(|line| overlaps(&stakes, &line))
                || overlaps(&conditions, &sentence)
        });
        weak
    }

    /// The line that opens the list which a match is in.
    fn lead_in(&self, found: &Range<usize>) -> Option<Range<usize>> {
        let is_item = |line: &str| {
            line.trim_start()
                .trim_start_matches(|c: char| c.is_ascii_digit())
                .starts_with(['-', '*', '•', '.', ')', '、'])
                && !line.trim_start().starts_with("**")
        };
        let mut end = self.text.ceil_char_boundary(found.start + 1);
        let mut lines = self.text[self.text.floor_char_boundary(end.saturating_sub(MAX_LIST_BYTES))..end].rsplit('\n');
        end -= lines.next().filter(|own| is_item(own))?.len();
        lines.find_map(|line| {
            end -= line.len() + 1;
            (!is_item(line) && !line.trim().is_empty()).then_some(end..end + line.len())
        })
    }

    fn search(&self, topic: Topic, side: Side, wanted: impl Fn(&Range<usize>) -> bool) -> Vec<Range<usize>> {
        let everywhere = [self.project, LANGUAGES.neutral.phrasebook()];
        let phrasebook = |language: usize| LANGUAGES.all[language].tables.phrasebook();
        let mut found = Vec::new();
        for sentence in self.sentences.iter().filter(|sentence| wanted(&self.bytes(sentence.tokens.clone()))) {
            let tokens = &self.tokens[sentence.tokens.clone()];
            let main = Some(self.main.unwrap_or(LANGUAGES.fallback)).filter(|main| !sentence.languages.contains(main));
            for book in sentence.languages.iter().copied().chain(main).map(phrasebook).chain(everywhere) {
                book.matcher(topic, side).phrases.find_all(tokens, &mut found);
            }
        }
        let present = (0..self.counts.len()).filter(|&language| self.counts[language] > 0);
        for book in present.map(phrasebook).chain(everywhere) {
            found.extend(book.matcher(topic, side).regexes.iter().flat_map(|regex| regex.find_all(self.text)));
        }
        found
    }

    fn bytes(&self, tokens: Range<usize>) -> Range<usize> {
        self.tokens[tokens.start].range.start..self.tokens[tokens.end - 1].range.end
    }

    fn sentence_holding(&self, byte: usize) -> Option<&Sentence> {
        let after = self.sentences.partition_point(|sentence| self.tokens[sentence.tokens.start].range.start <= byte);
        self.sentences[..after].last()
    }

    /// The match together with the rest of its sentence.
    pub fn sentence(&self, found: &Range<usize>) -> Range<usize> {
        let Some(sentence) = self.sentence_holding(found.start) else { return found.clone() };
        let bytes = self.bytes(sentence.tokens.clone());
        bytes.start..bytes.end.max(found.end)
    }

    /// The match together with the rest of its clause.
    pub fn clause(&self, found: &Range<usize>) -> Range<usize> {
        let Some(sentence) = self.sentence_holding(found.start) else { return found.clone() };
        let tokens = &self.tokens[sentence.tokens.clone()];
        let before = tokens[..tokens.partition_point(|token| token.range.start < found.start)].iter().rev();
        let after = tokens[tokens.partition_point(|token| token.range.start < found.end)..].iter();
        let first = farthest_word(before);
        first.map_or(found.start, |first| first.range.start)
            ..farthest_word(after).map_or(found.end, |last| last.range.end)
    }
}

/// The last token that is not punctuation before the clause ends or grows too long.
fn farthest_word<'t>(tokens: impl Iterator<Item = &'t Token>) -> Option<&'t Token> {
    let mut bytes = 0;
    let within = tokens.take_while(|token| {
        bytes += token.range.len();
        bytes <= MAX_CLAUSE_BYTES && !token.ends_clause()
    });
    within.filter(|token| !token.is_punctuation()).last()
}

/// The ranges in order, with those that overlap joined.
pub fn merged(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.sort_unstable_by_key(|range| range.start);
    ranges.dedup_by(|next, kept| {
        let joins = next.start < kept.end;
        if joins {
            kept.end = kept.end.max(next.end);
        }
        joins
    });
    ranges
}

/// Whether the range overlaps any of `ranges`, which must be [`merged`].
pub fn overlaps(ranges: &[Range<usize>], range: &Range<usize>) -> bool {
    let next = ranges.partition_point(|other| other.end <= range.start);
    ranges.get(next).is_some_and(|other| other.start < range.end)
}
