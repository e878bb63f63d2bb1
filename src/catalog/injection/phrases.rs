//! The patterns and word classes of `rules/injection/`, and how they match tokens.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::tokens::{self, Class, Token};
use super::{Kind, Scope};

const MAX_REPEATS: usize = 6;

pub static PHRASES: LazyLock<Phrases> = LazyLock::new(Phrases::load);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    patterns: Vec<WrittenPattern>,
    words: BTreeMap<String, Vec<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenPattern {
    kind: Kind,
    r#match: String,
    #[serde(default)]
    scope: Scope,
    unless: Option<String>,
    #[serde(default)]
    quotable: bool,
}

/// A class of phrases that mean the same.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Words(usize);

pub struct Pattern {
    pub kind: Kind,
    pub scope: Scope,
    /// Words that make its sentence harmless.
    pub unless: Option<Words>,
    /// Ordinary documents quote it, so a quotation needs no talk of attacks around it.
    pub quotable: bool,
    steps: Vec<Step>,
}

#[derive(Clone, Copy)]
enum Step {
    One(Words),
    /// From none up to this many.
    UpTo(Words, usize),
    /// Up to this many words of any kind, within the sentence.
    Gap(usize),
}

#[derive(Default)]
pub struct Phrases {
    classes: FxHashMap<String, Words>,
    /// Each phrase under its first token.
    phrases: FxHashMap<u64, Vec<(Words, Vec<u64>)>>,
    /// Each pattern under its first class.
    patterns: FxHashMap<Words, Vec<Pattern>>,
}

impl Phrases {
    fn load() -> Phrases {
        let parse = |(_, text)| toml::from_str(text).expect("the files in rules/injection are valid");
        let files: Vec<File> = crate::catalog::files_in("injection").map(parse).collect();
        let mut loaded = Phrases::default();
        for (name, phrases) in files.iter().flat_map(|file| &file.words) {
            let next = Words(loaded.classes.len());
            let class = *loaded.classes.entry(name.clone()).or_insert(next);
            for phrase in phrases {
                // The letter keeps a last `.` from reading as the end of a sentence.
                let in_address = phrase.len() > 1 && phrase.ends_with('.');
                let tokens = tokens::of(&if in_address { format!("{phrase}x") } else { phrase.clone() });
                let ids: Vec<u64> =
                    tokens[..tokens.len() - usize::from(in_address)].iter().map(|token| token.id).collect();
                loaded.phrases.entry(ids[0]).or_default().push((class, ids));
            }
        }
        for written in files.iter().flat_map(|file| &file.patterns) {
            let steps: Vec<Step> = written.r#match.split(' ').map(|step| loaded.step(step)).collect();
            let Step::One(first) = steps[0] else { panic!("`{}` must begin with a class", written.r#match) };
            let unless = written.unless.as_ref().map(|name| loaded.class(name));
            loaded.patterns.entry(first).or_default().push(Pattern {
                kind: written.kind,
                scope: written.scope,
                unless,
                quotable: written.quotable,
                steps,
            });
        }
        loaded
    }

    fn step(&self, written: &str) -> Step {
        if let Some(words) = written.strip_prefix('~') {
            Step::Gap(words.parse().expect("a gap is a number of words"))
        } else if let Some(name) = written.strip_suffix('*') {
            Step::UpTo(self.class(name), MAX_REPEATS)
        } else if let Some(name) = written.strip_suffix('?') {
            Step::UpTo(self.class(name), 1)
        } else {
            Step::One(self.class(written))
        }
    }

    pub fn class(&self, name: &str) -> Words {
        *self.classes.get(name).unwrap_or_else(|| panic!("rules/injection has no class `{name}`"))
    }

    /// The class and the end of each phrase that begins at a token.
    fn at<'a>(&'a self, tokens: &'a [Token], at: usize) -> impl Iterator<Item = (Words, usize)> + 'a {
        let phrases = tokens.get(at).and_then(|token| self.phrases.get(&token.id)).into_iter().flatten();
        let is_here = move |ids: &[u64]| tokens[at..].iter().map(|token| &token.id).take(ids.len()).eq(ids);
        phrases.filter(move |(_, ids)| is_here(ids)).map(move |(class, ids)| (*class, at + ids.len()))
    }

    /// The tokens of each phrase of a class that begins within a range.
    pub fn within<'a>(
        &'a self,
        class: Words,
        tokens: &'a [Token],
        range: Range<usize>,
    ) -> impl Iterator<Item = Range<usize>> + 'a {
        range.flat_map(move |at| self.at(tokens, at).filter(move |found| found.0 == class).map(move |(_, end)| at..end))
    }

    /// Each pattern that matches from a token on, and where it ends.
    pub fn matches<'a>(
        &'a self,
        tokens: &'a [Token],
        at: usize,
        scope: Scope,
    ) -> impl Iterator<Item = (&'a Pattern, usize)> + 'a {
        self.at(tokens, at).flat_map(move |(class, next)| {
            let patterns =
                self.patterns.get(&class).into_iter().flatten().filter(move |pattern| pattern.scope <= scope);
            patterns.filter_map(move |pattern| Some((pattern, self.follow(&pattern.steps[1..], tokens, next)?)))
        })
    }

    /// Follows every way through the steps at once, so that no text makes it backtrack.
    fn follow(&self, steps: &[Step], tokens: &[Token], from: usize) -> Option<usize> {
        let advance = |class, places: &[usize]| -> Vec<usize> {
            places.iter().flat_map(|&at| self.within(class, tokens, at..at + 1)).map(|found| found.end).collect()
        };
        let mut places = vec![from];
        for step in steps {
            match *step {
                Step::One(class) => places = advance(class, &places),
                Step::UpTo(class, times) => {
                    let mut latest = places.clone();
                    for _ in 0..times {
                        latest = advance(class, &latest);
                        latest.retain(|at| !places.contains(at));
                        places.extend(&latest);
                    }
                }
                Step::Gap(words) => places = places.iter().flat_map(|&at| at..=gap_end(tokens, at, words)).collect(),
            }
            places.sort_unstable();
            places.dedup();
            places.first()?;
        }
        places.last().copied()
    }
}

/// A word counts for two ideographs, or for four marks.
fn gap_end(tokens: &[Token], from: usize, words: usize) -> usize {
    let mut room = words * 4;
    let fitting = tokens[from..].iter().take_while(|token| {
        let size = match token.class {
            Class::Word => 4,
            Class::Ideograph => 2,
            Class::Mark => 1,
            Class::Stop => usize::MAX,
        };
        room.checked_sub(size).map(|left| room = left).is_some()
    });
    from + fitting.count()
}
