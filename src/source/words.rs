//! Identifiers, compared without regard to letter case or underscores, so that `system_prompt`,
//! `systemPrompt` and `SystemPrompt` are one word.

use std::ops::{BitOr, BitOrAssign, Range};

/// The hash of an identifier.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Word(u32);

pub fn is_word_byte(byte: u8) -> bool {
    STEPS[byte as usize].0 != 0
}

/// For each byte, whether it is one of these.
pub const fn byte_set(mut bytes: &[u8]) -> [bool; 256] {
    let mut table = [false; 256];
    while let [byte, rest @ ..] = bytes {
        (table[*byte as usize], bytes) = (true, rest);
    }
    table
}

/// What each byte multiplies a hash by and adds to it. An underscore leaves the hash alone, and a
/// byte that ends a word clears it, so that text is hashed with no branch.
static STEPS: [(u32, u32); 256] = {
    let mut table = [(0, 0); 256];
    let mut byte = 0;
    while byte < 256 {
        let scattered = ((byte as u8).to_ascii_lowercase() as u32).wrapping_mul(0x85EB_CA6B);
        if byte as u8 == b'_' {
            table[byte] = (1, 0);
        } else if (byte as u8).is_ascii_alphanumeric() || byte >= 0x80 {
            table[byte] = (0x9E37_79B1, (scattered ^ scattered >> 15).wrapping_mul(0xC2B2_AE35));
        }
        byte += 1;
    }
    table
};

impl Word {
    pub fn of(name: &str) -> Word {
        let steps = name.bytes().map(|byte| STEPS[byte as usize]).filter(|&(factor, _)| factor != 0);
        steps.fold(Word(0), Word::after)
    }

    fn after(self, (factor, term): (u32, u32)) -> Word {
        Word(self.0.wrapping_mul(factor).wrapping_add(term))
    }

    /// Two of `count` buckets, which is at most 65,536.
    pub fn buckets(self, count: usize) -> [usize; 2] {
        [(self.0 >> 16) as usize % count, (self.0 >> 3) as usize % count]
    }
}

/// Calls `visit` for each identifier in the text, in code, strings and comments alike.
pub fn each_word(text: &str, mut visit: impl FnMut(Word, Range<usize>)) {
    const BLOCK: usize = 255;
    // Where words start and end, in turn, each with the hash so far.
    let mut edges = [(Word(0), 0); BLOCK + 1];
    let (mut hash, mut in_word, mut count) = (Word(0), false, 0u8);
    for (block, offset) in text.as_bytes().chunks(BLOCK - 1).zip((0..).step_by(BLOCK - 1)) {
        for (&byte, at) in block.iter().zip(offset..) {
            let step = STEPS[byte as usize];
            edges[count as usize] = (hash, at);
            count += u8::from(in_word != (step.0 != 0));
            (hash, in_word) = (hash.after(step), step.0 != 0);
        }
        let (words, unfinished) = edges[..count as usize].as_chunks();
        words.iter().for_each(|&[(_, start), (word, end)]| visit(word, start as usize..end as usize));
        (edges[0], count) = unfinished.first().map_or((edges[0], 0), |&start: &(Word, u32)| (start, 1));
    }
    if in_word {
        visit(hash, edges[0].1 as usize..text.len());
    }
}

/// The ways in which a text may use a word, as far as its neighbours show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Uses(u8);

impl Uses {
    pub const ANY: Uses = Uses(0);
    /// It is called, constructed or used as an annotation.
    pub const CALLED: Uses = Uses(1);
    /// It is called as a member of something.
    pub const CALLED_ON: Uses = Uses(2);
    /// That something is not the caller's own object.
    pub const CALLED_ON_OTHER: Uses = Uses(4);
    /// It names a method where that is defined, or a text in a document.
    pub const DEFINED: Uses = Uses(8);
    pub const BASE_CLASS: Uses = Uses(16);
    pub const IMPORTED: Uses = Uses(32);

    pub const fn and(self, other: Uses) -> Uses {
        Uses(self.0 | other.0)
    }

    pub fn include(self, wanted: Uses) -> bool {
        self.0 & wanted.0 == wanted.0
    }
}

impl BitOr for Uses {
    type Output = Uses;

    fn bitor(self, other: Uses) -> Uses {
        self.and(other)
    }
}

impl BitOrAssign for Uses {
    fn bitor_assign(&mut self, other: Uses) {
        *self = self.and(other);
    }
}

/// The words of a text, each with its uses.
#[derive(Debug, Default)]
pub struct Words {
    sorted: Box<[Word]>,
    uses: Box<[Uses]>,
}

/// Words on their way into [`Words`], each packed with its uses.
pub struct Gathering {
    found: Vec<u64>,
    /// The last one in each bucket. That turns most repeats away, and unlike a set it needs no branch.
    recent: Box<[u64]>,
}

impl Gathering {
    pub fn for_bytes(bytes: usize) -> Gathering {
        let buckets = (bytes / 16).clamp(64, 1 << 14).next_power_of_two();
        Gathering { found: Vec::with_capacity(buckets), recent: vec![u64::MAX; buckets].into() }
    }

    #[inline]
    pub fn add(&mut self, word: Word, uses: Uses) {
        let packed = u64::from(word.0) << 8 | u64::from(uses.0);
        let bucket = ((packed >> 24) ^ packed) as usize & (self.recent.len() - 1);
        let is_repeat = std::mem::replace(&mut self.recent[bucket], packed) == packed;
        self.found.push(packed);
        self.found.truncate(self.found.len() - usize::from(is_repeat));
    }

    pub fn finish(self) -> Words {
        let mut found = self.found;
        found.sort_unstable();
        found.dedup_by(|later, earlier| {
            let is_same = *later >> 8 == *earlier >> 8;
            *earlier |= if is_same { *later } else { 0 };
            is_same
        });
        Words {
            sorted: found.iter().map(|&both| Word((both >> 8) as u32)).collect(),
            uses: found.iter().map(|&both| Uses(both as u8)).collect(),
        }
    }
}

impl Words {
    pub fn contains(&self, word: &Word) -> bool {
        self.sorted.binary_search(word).is_ok()
    }

    pub fn has(&self, word: Word, wanted: Uses) -> bool {
        self.sorted.binary_search(&word).is_ok_and(|at| self.uses[at].include(wanted))
    }

    pub fn iter(&self) -> impl Iterator<Item = (Word, Uses)> {
        self.sorted.iter().copied().zip(self.uses.iter().copied())
    }
}

/// Where the text has exactly this name as a whole identifier.
pub fn occurrences<'t>(text: &'t str, name: &'t str) -> impl Iterator<Item = Range<usize>> + 't {
    let is_inside = |at: usize| text.as_bytes().get(at).is_some_and(|&byte| is_word_byte(byte));
    let starts = memchr::memmem::find_iter(text.as_bytes(), name).filter(|_| !name.is_empty());
    starts
        .map(|at| at..at + name.len())
        .filter(move |found| !is_inside(found.start.wrapping_sub(1)) && !is_inside(found.end))
}

/// The whole identifier that the byte at `offset` is in.
pub fn identifier_at(text: &str, offset: usize) -> Range<usize> {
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
    pieces(name).map(str::to_ascii_lowercase).collect()
}

/// The same as they are written.
pub fn pieces(mut name: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        name = name.trim_start_matches(|character: char| !character.is_alphabetic());
        let mut previous = name.chars().next()?;
        let ends_piece = |&(at, character): &(usize, char)| {
            let previous = std::mem::replace(&mut previous, character);
            let ends_acronym = || {
                previous.is_uppercase()
                    && name[at + character.len_utf8()..].starts_with(|c: char| c.is_ascii_lowercase())
            };
            !character.is_alphabetic() || (character.is_uppercase() && (previous.is_lowercase() || ends_acronym()))
        };
        let end = name.char_indices().skip(1).find(ends_piece).map_or(name.len(), |(at, _)| at);
        let piece;
        (piece, name) = name.split_at(end);
        Some(piece)
    })
}
