//! Identifiers, compared without regard to letter case or underscores, so that `system_prompt`,
//! `systemPrompt` and `SystemPrompt` are one word.

use rustc_hash::FxHashSet;

/// The hash of an identifier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Word(u32);

const SEED: u32 = 0x811C_9DC5;

const fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte >= 0x80
}

/// Each byte as it is hashed, or 0 where it ends a word.
static FOLDED: [u8; 256] = {
    let mut table = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        let character = byte as u8;
        if is_word_byte(character) {
            table[byte] = character.to_ascii_lowercase();
        }
        byte += 1;
    }
    table
};

fn mix(hash: u32, folded: u8) -> u32 {
    if folded == b'_' { hash } else { (hash ^ u32::from(folded)).wrapping_mul(0x0100_0193) }
}

impl Word {
    pub fn bucket(self, buckets: usize) -> usize {
        (self.0 >> 8) as usize % buckets
    }

    pub fn of(name: &str) -> Word {
        Word(name.bytes().map(|byte| FOLDED[byte as usize]).filter(|&folded| folded != 0).fold(SEED, mix))
    }
}

/// Calls `visit` for each identifier in the text, in code, strings and comments alike.
pub fn each_word(text: &str, mut visit: impl FnMut(Word)) {
    let mut bytes = text.bytes().map(|byte| FOLDED[byte as usize]);
    while let Some(first) = bytes.find(|&folded| folded != 0) {
        visit(Word(bytes.by_ref().take_while(|&folded| folded != 0).fold(mix(SEED, first), mix)));
    }
}

pub type Words = FxHashSet<Word>;

pub fn words_in(text: &str) -> Words {
    let mut words = Words::with_capacity_and_hasher((text.len() / 32).min(512), Default::default());
    each_word(text, |word| _ = words.insert(word));
    words
}

/// The whole identifier that the byte at `offset` is in.
pub fn identifier_at(text: &str, offset: usize) -> std::ops::Range<usize> {
    let is_inside = |byte: &&u8| is_word_byte(**byte) || **byte == b'-';
    let before = text.as_bytes()[..offset].iter().rev().take(100).take_while(is_inside).count();
    let after = text.as_bytes()[offset..].iter().take(100).take_while(is_inside).count();
    text.ceil_char_boundary(offset - before)..text.floor_char_boundary(offset + after)
}

/// A name in lower case, without separators.
pub fn fold(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase()).collect()
}

/// The lower-case words that a name is made of, in any naming style. Digits separate them too.
pub fn split(name: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut characters = name.chars().peekable();
    let mut previous = '_';
    while let Some(character) = characters.next() {
        let ends_acronym = previous.is_uppercase() && characters.peek().is_some_and(char::is_ascii_lowercase);
        if !character.is_alphabetic() || (character.is_uppercase() && (previous.is_lowercase() || ends_acronym)) {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| character.is_alphabetic()) {
            word.push(character.to_ascii_lowercase());
        }
        previous = character;
    }
    words.retain(|word| !word.is_empty());
    words
}
