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
    /// The word where it may be called.
    pub fn called(self) -> Word {
        Word(mix(self.0, b'('))
    }

    /// The word where it may end the path of an import.
    pub fn ending_path(self) -> Word {
        Word(mix(self.0, b'/'))
    }

    /// The word after a keyword that defines a function.
    pub fn defined(self) -> Word {
        Word(mix(self.0, b'='))
    }

    /// The word where it may be called as a method.
    pub fn called_on(self) -> Word {
        Word(mix(self.0, b'.'))
    }

    pub fn bucket(self, buckets: usize) -> usize {
        (self.0 >> 8) as usize % buckets
    }

    pub fn of(name: &str) -> Word {
        Word(name.bytes().map(|byte| FOLDED[byte as usize]).filter(|&folded| folded != 0).fold(SEED, mix))
    }
}

/// Calls `visit` for each identifier in the text, in code, strings and comments alike, and again
/// with its other forms, such as [`Word::called`], where it may be used so.
pub fn each_word(text: &str, mut visit: impl FnMut(Word)) {
    let bytes = text.as_bytes();
    let mut at = 0;
    while let Some(skipped) = bytes[at..].iter().position(|&byte| FOLDED[byte as usize] != 0) {
        let (start, mut hash) = (at + skipped, SEED);
        at = start;
        while let Some(folded) = bytes.get(at).map(|&byte| FOLDED[byte as usize]).filter(|&folded| folded != 0) {
            hash = mix(hash, folded);
            at += 1;
        }
        let word = Word(hash);
        visit(word);
        if ends_path(&bytes[..start], &bytes[at..]) {
            visit(word.ending_path());
        }
        if bytes[..start].ends_with(b"def ") || bytes[..start].ends_with(b"fn ") {
            visit(word.defined());
        } else if may_be_called(&bytes[..start], &bytes[at..]) {
            visit(word.called());
            if matches!(bytes[..start].trim_ascii_end().last(), Some(b'.' | b':')) {
                visit(word.called_on());
            }
        }
    }
}

/// Whether, between these texts, a name may be the last in a quoted path, short of its extension.
fn ends_path(before: &[u8], after: &[u8]) -> bool {
    matches!(before.last(), Some(b'/' | b'-' | b'.' | b'@' | b'$' | b'#' | b'~'))
        && (matches!(after, [b'"' | b'\'' | b'?', ..])
            || [&b".js"[..], b".ts", b".mjs", b".vue", b".svelte", b"/index"].iter().any(|end| after.starts_with(end)))
}

/// Whether, between these texts, a name may be called, constructed, used as an annotation or renamed.
fn may_be_called(before: &[u8], after: &[u8]) -> bool {
    let before_qualifier = || {
        let qualifier = before.iter().rev().take(64).take_while(|&&byte| is_word_byte(byte) || byte == b'.').count();
        &before[..before.len() - qualifier]
    };
    let is_annotation = || before_qualifier().ends_with(b"@");
    // A function that is handed to a thread, or to an executor, is called with the arguments after it.
    let is_handed_over = || {
        let opening = before_qualifier().trim_ascii_end();
        [&b"thread("[..], b"threadpool(", b"partial(", b"submit(", b"None,", b"executor,", b"pool,"]
            .iter()
            .any(|sign| opening.ends_with(sign))
    };
    match after {
        [b'(' | b'<' | b'{' | b'!' | b'`' | b']', ..] | [b'?', b'.', b'(', ..] | [b':', b':', b'<', ..] => true,
        [b' ', b'(' | b'{', ..] | [b' ', b'a', b's', b' ', ..] => true,
        [b' ' | b'\n', ..] | [] => before.ends_with(b"<") || is_annotation(),
        [b',', ..] if is_handed_over() => true,
        _ => before.ends_with(b"<") || before.ends_with(b"["),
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
