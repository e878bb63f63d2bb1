//! Shortens code for the parser, which takes as long over a character as the lowering over a token.
//! The shape of the syntax stays the same, and the lowering reads every name and text from the original.

use std::ops::Range;

use super::{Language, python};
use crate::source::indent_of;
use crate::source::words::is_word_byte;
use crate::syntax::{COMMENT_MARKER, receivers};

/// Python's grammar aborts the program at about 500 levels of indentation.
const MAX_INDENTS: usize = 380;
/// No other keyword of any grammar is written like a compound name.
const COMPOUND_KEYWORDS: [&[u8]; 3] = [b"macro_rules", b"pat_param", b"expr_2021"];

/// A stretch of code, and what the parser is shown in its place.
pub type Cut = (Range<usize>, &'static str);

#[derive(Default)]
pub struct Abridged {
    pub bytes: Vec<u8>,
    /// Where in the original each byte starts, and then where the original ends.
    pub offsets: Vec<u32>,
}

/// `None` if the code is indented in more ways than the grammar can hold.
pub fn abridge(language: Language, code: &str) -> Option<Abridged> {
    let keeps_comments = code.contains(COMMENT_MARKER);
    let (cuts, widths) = match language {
        Language::Python => (python::cuts(code, keeps_comments), indent_widths(code)?),
        _ if keeps_comments => Default::default(),
        _ => (comment_lines(language, code), Vec::new()),
    };
    let mut short = Abridged { bytes: Vec::with_capacity(code.len()), offsets: Vec::with_capacity(code.len() + 1) };
    let (bytes, mut cuts, mut at) = (code.as_bytes(), cuts.into_iter().peekable(), 0);
    while let Some(&byte) = bytes.get(at) {
        if let Some((range, stand_in)) = cuts.next_if(|(range, _)| range.start <= at) {
            short.put(stand_in.as_bytes(), at);
            at = at.max(range.end);
        } else if matches!(byte, b' ' | b'\t') && (at == 0 || bytes[at - 1] == b'\n') {
            // Only the order of the widths matters.
            let level = widths.binary_search(&width_of(&code[at..])).unwrap_or(0);
            short.put(&[b' '; MAX_INDENTS][..level], at);
            at += indent_of(&code[at..]);
        } else {
            let word = bytes[at..].iter().take_while(|&&byte| is_word_byte(byte)).count();
            let end = at + word.max(1);
            if is_compound(&bytes[at..end]) && !bytes[..at].ends_with(b"\\") {
                short.put(b"x", at);
            } else {
                short.bytes.extend(&bytes[at..end]);
                short.offsets.extend(at as u32..end as u32);
            }
            at = end;
        }
    }
    short.offsets.push(code.len() as u32);
    Some(short)
}

impl Abridged {
    fn put(&mut self, stand_in: &[u8], at: usize) {
        self.bytes.extend(stand_in);
        self.offsets.resize(self.bytes.len(), at as u32);
    }
}

/// Whether a word is a name for certain, and no keyword, number or prefix of a string.
fn is_compound(word: &[u8]) -> bool {
    word.len() > 3
        && word[0].is_ascii_alphabetic()
        && word.is_ascii()
        && word[1..].iter().any(|&byte| byte == b'_' || byte.is_ascii_uppercase())
        && !COMPOUND_KEYWORDS.contains(&word)
}

fn width_of(line: &str) -> usize {
    line[..indent_of(line)].bytes().map(|byte| if byte == b'\t' { 8 } else { 1 }).sum()
}

fn indent_widths(code: &str) -> Option<Vec<usize>> {
    let mut widths = vec![0];
    for width in code.lines().map(width_of) {
        if let Err(at) = widths.binary_search(&width) {
            widths.insert(at, width);
        }
        if widths.len() > MAX_INDENTS {
            return None;
        }
    }
    Some(widths)
}

fn comment_lines(language: Language, code: &str) -> Vec<Cut> {
    let lines = receivers::prose_in(language, code).into_iter().map(|prose| prose.range);
    let is_plain = |line: &str| line.trim_start().starts_with("//") && !line.contains(['"', '*']);
    lines.filter(|line| is_plain(&code[line.clone()])).map(|line| (line, "\n")).collect()
}
