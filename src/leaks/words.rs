//! Text as the words that carry its meaning, whatever its case, wrapping or escaping.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;
use serde::Deserialize;

/// A word or one ideograph.
#[derive(Clone, Copy, Debug)]
pub struct Word {
    /// A hash, whose lowest bit is set for an ideograph.
    pub id: u32,
    pub start: u32,
    pub end: u32,
}

pub fn is_ideograph(id: u32) -> bool {
    id & 1 == 1
}

struct Vocabulary {
    ignored: FxHashSet<u32>,
    stock: FxHashSet<Vec<u32>>,
    longest_stock: usize,
}

static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
    #[derive(Deserialize)]
    struct File {
        ignored: String,
        stock: String,
    }
    let file: File = toml::from_str(include_str!("../../rules/leaks.toml")).expect("rules/leaks.toml is valid");
    let ids =
        |text: &str, ignored: &FxHashSet<u32>| split(text, ignored).iter().map(|word| word.id).collect::<Vec<_>>();
    let ignored = ids(&file.ignored, &FxHashSet::default()).into_iter().collect();
    let stock: FxHashSet<_> = file.stock.split_whitespace().map(|phrase| ids(phrase, &ignored)).collect();
    Vocabulary { ignored, longest_stock: stock.iter().map(Vec::len).max().unwrap_or(0), stock }
});

pub fn of(text: &str) -> Vec<Word> {
    split(text, &VOCABULARY.ignored)
}

/// For each word, whether it is in a stock phrase: two or more entries of the stock vocabulary in a row.
pub fn in_stock_phrases(words: &[Word]) -> Vec<bool> {
    let ids: Vec<u32> = words.iter().map(|word| word.id).collect();
    let mut in_phrase = vec![false; ids.len()];
    let (mut at, mut previous_entry) = (0, None);
    while at < ids.len() {
        let mut lengths = (1..=VOCABULARY.longest_stock.min(ids.len() - at)).rev();
        let entry = lengths.find(|&length| VOCABULARY.stock.contains(&ids[at..at + length]));
        if let Some((start, length)) = previous_entry.zip(entry) {
            in_phrase[start..at + length].fill(true);
        }
        previous_entry = entry.map(|_| at);
        at += entry.unwrap_or(1);
    }
    in_phrase
}

/// The lower case of each ASCII letter or digit, and 0 for any other byte.
const FOLDED: [u8; 256] = {
    let mut table = [0; 256];
    let mut byte = 0u8;
    while byte < 128 {
        if byte.is_ascii_alphanumeric() {
            table[byte as usize] = byte.to_ascii_lowercase();
        }
        byte += 1;
    }
    table
};

fn is_plain_break(byte: u8) -> bool {
    FOLDED[byte as usize] == 0 && !matches!(byte, b'\\' | b'%' | 0x80..)
}

fn split(text: &str, ignored: &FxHashSet<u32>) -> Vec<Word> {
    let bytes = text.as_bytes();
    let mut words = Vec::with_capacity(bytes.len() / 6);
    let mut push = |id: u32, start: usize, end: usize| {
        if start < end && !ignored.contains(&id) {
            words.push(Word { id, start: start as u32, end: end as u32 });
        }
    };
    let mix = |hash: u32, code: u32| (hash.rotate_left(13) ^ code).wrapping_mul(0x9E37_79B1);
    let (mut start, mut at, mut hash) = (0, 0, 0);
    while let Some(&byte) = bytes.get(at) {
        if FOLDED[byte as usize] != 0 {
            hash = mix(hash, FOLDED[byte as usize].into());
            at += 1;
            continue;
        }
        let (character, length) = match byte {
            b'\\' => escape(&text[at..]),
            b'%' => (
                ' ',
                if matches!(bytes[at..], [_, b'0' | b'2', digit, ..] if digit.is_ascii_hexdigit()) { 3 } else { 1 },
            ),
            0x80.. => text[at..].chars().next().map_or((' ', 1), |character| (character, character.len_utf8())),
            // Signs and spaces come in runs.
            _ => (' ', 1 + bytes[at + 1..].iter().take_while(|&&next| is_plain_break(next)).count()),
        };
        match read(character) {
            Reads::Letter(letter) => hash = mix(hash, letter.into()),
            Reads::Nothing if start < at => {}
            ending => {
                push(hash & !1, start, at);
                if ending == Reads::Ideograph {
                    push(u32::from(character) << 1 | 1, at, at + length);
                }
                (start, hash) = (at + length, 0);
            }
        }
        at += length;
    }
    push(hash & !1, start, at);
    words
}

#[derive(PartialEq, Eq)]
enum Reads {
    Letter(char),
    Ideograph,
    Break,
    Nothing,
}

#[inline]
fn read(character: char) -> Reads {
    match character {
        ' ' => Reads::Break,
        '\u{4E00}'..='\u{9FFF}' => Reads::Ideograph,
        '\u{AD}' | '\u{200B}'..='\u{200D}' | '\u{2060}' | '\u{FEFF}' => Reads::Nothing,
        '\u{FF01}'..='\u{FF5E}' => match FOLDED[character as usize - 0xFEE0] {
            0 => Reads::Break,
            letter => Reads::Letter(letter.into()),
        },
        _ if !character.is_alphanumeric() => Reads::Break,
        '\u{2E80}'.. => Reads::Ideograph,
        _ => Reads::Letter(character.to_lowercase().next().unwrap_or(character)),
    }
}

/// The character that an escape stands for, and its length. JSON inside JSON doubles the backslashes.
fn escape(text: &str) -> (char, usize) {
    let rest = text.trim_start_matches('\\');
    let backslashes = text.len() - rest.len();
    let hex = |digits: usize| {
        let code = u32::from_str_radix(rest.get(1..=digits)?, 16).ok()?;
        Some((char::from_u32(code).unwrap_or(' '), backslashes + 1 + digits))
    };
    let decoded = match rest.as_bytes().first() {
        Some(b'n' | b'r' | b't') => Some((' ', backslashes + 1)),
        Some(b'u') => hex(4),
        Some(b'x') => hex(2),
        _ => None,
    };
    decoded.unwrap_or((' ', backslashes))
}
