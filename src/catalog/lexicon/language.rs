//! The languages that have a lexicon file, and telling them apart.

use std::ops::RangeInclusive;
use std::sync::{LazyLock, OnceLock};

use rustc_hash::FxHashMap;

use super::data::{Header, Phrases};
use super::phrasebook::Phrasebook;
use super::tokens::{Kind, Spelling, Token, Variants, tokenize};
use crate::catalog::files_in;

/// The file whose patterns apply to text in any language.
const NEUTRAL: &str = "any";
/// The language that is assumed of a text which shows no other.
const FALLBACK: &str = "en";

pub static LANGUAGES: LazyLock<Languages> = LazyLock::new(Languages::load);

pub struct Languages {
    pub all: Vec<Language>,
    /// An index of `all`.
    pub fallback: usize,
    pub neutral: Tables,
    pub variants: Variants,
    /// The languages, by index, that each frequent word belongs to.
    common: FxHashMap<Spelling, Vec<usize>>,
}

pub struct Language {
    pub clause: String,
    pub tables: Tables,
    letters: Vec<RangeInclusive<char>>,
}

/// The tables of a lexicon file, read on first use.
#[derive(Default)]
pub struct Tables {
    toml: &'static str,
    phrasebook: OnceLock<Phrasebook>,
}

impl Tables {
    pub fn phrasebook(&self) -> &Phrasebook {
        self.phrasebook.get_or_init(|| {
            let data: Phrases = toml::from_str(self.toml).expect("built-in lexicon tables are valid");
            Phrasebook::new(&data, &LANGUAGES.variants).expect("built-in phrases are valid")
        })
    }
}

impl Languages {
    fn load() -> Languages {
        let (mut all, mut neutral, mut variants, mut words) =
            (Vec::new(), Tables::default(), Variants::default(), Vec::new());
        let mut fallback = 0;
        for (code, text) in files_in("lexicon") {
            let (head, toml) = text.split_at(text.find("\n[").unwrap_or(text.len()));
            let tables = Tables { toml, phrasebook: OnceLock::new() };
            if code == NEUTRAL {
                neutral = tables;
                continue;
            }
            if code == FALLBACK {
                fallback = all.len();
            }
            let header: Header = toml::from_str(head).expect("built-in lexicon headers are valid");
            let pairs = header.variants.split_whitespace().map(str::chars);
            variants.extend(pairs.filter_map(|mut pair| pair.next().zip(pair.next())));
            all.push(Language { clause: header.clause, tables, letters: letter_ranges(&header.letters) });
            words.push(header.common);
        }
        let mut common: FxHashMap<Spelling, Vec<usize>> = FxHashMap::default();
        for (index, words) in words.iter().enumerate() {
            for token in tokenize(words, &variants) {
                common.entry(as_written(words, &token)).or_default().push(index);
            }
        }
        Languages { all, fallback, neutral, variants, common }
    }

    /// The languages, by index, that the token is a frequent word of.
    pub fn claiming(&self, text: &str, token: &Token) -> &[usize] {
        self.common.get(&as_written(text, token)).map_or(&[], Vec::as_slice)
    }
}

impl Language {
    pub fn writes(&self, letter: char) -> bool {
        self.letters.iter().any(|range| range.contains(&letter))
    }
}

/// Variants are not folded here, since the form of a Han character is what tells Chinese from Japanese.
fn as_written(text: &str, token: &Token) -> Spelling {
    let character = text[token.range.clone()].chars().next().filter(|_| token.kind == Kind::Character);
    character.map_or(token.spelling, Spelling::of)
}

fn letter_ranges(letters: &str) -> Vec<RangeInclusive<char>> {
    let ends = |range: &str| Some(range.chars().next()?..=range.chars().next_back()?);
    letters.split_whitespace().filter_map(ends).collect()
}
