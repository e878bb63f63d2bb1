//! Shortens code for the parser, which takes far longer over a token than the lowering does.
//! The shape of the syntax stays the same, and the lowering reads every name and text from the original.

use std::ops::Range;

use super::{Language, javascript, python};
use crate::source::indent_of;
use crate::source::words::is_word_byte;
use crate::syntax::prose;

/// Python's grammar aborts the program at about 500 levels of indentation.
const MAX_INDENTS: usize = 380;
/// The rest of a longer chain of fields or calls is left to the parser, and so to its bounds.
pub const MAX_LINKS: usize = 8;
/// No other keyword of any grammar is written like a compound name.
const COMPOUND_KEYWORDS: [&[u8]; 3] = [b"macro_rules", b"pat_param", b"expr_2021"];
/// JavaScript has a syntax of its own for what starts so, as for `import.meta`.
const OWN_SYNTAX: [&[u8]; 3] = [b"import.", b"new.", b"super."];

pub const NAME: &[u8] = b"x";

/// A stretch of code, and what the parser is shown in its place.
pub type Cut = (Range<usize>, &'static [u8]);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// Each comment, statement and operand is a node, as suppression comments need.
    Full,
    /// Only what the lowering needs.
    Least,
}

pub struct Abridged {
    pub bytes: Vec<u8>,
    /// Where in the original each byte starts, and then where the original ends.
    pub offsets: Vec<u32>,
}

impl Abridged {
    pub fn of(code: &str, Range { start: mut at, end }: Range<usize>, cuts: Vec<Cut>) -> Abridged {
        let removed: usize = cuts.iter().map(|(range, _)| range.len()).sum();
        let room = end - at - removed + cuts.iter().map(|(_, stand_in)| stand_in.len()).sum::<usize>() + 1;
        let (mut bytes, mut offsets) = (Vec::with_capacity(room), Vec::with_capacity(room));
        for (range, stand_in) in cuts.into_iter().chain([(end..end, &[][..])]) {
            if at < range.start {
                bytes.extend(&code.as_bytes()[at..range.start]);
                offsets.extend(at as u32..range.start as u32);
            }
            for &byte in stand_in {
                bytes.push(byte);
                offsets.push(range.start as u32);
            }
            at = range.end;
        }
        offsets.push(end as u32);
        Abridged { bytes, offsets }
    }
}

/// `None` if the code is indented in more ways than the grammar can hold.
pub fn abridge(language: Language, code: &str, detail: Detail) -> Option<Abridged> {
    let cuts = match language {
        Language::Python if has_too_many_indents(code) => return None,
        Language::Python => python::cuts(code).unwrap_or_default(),
        _ => cuts_by_words(language, code, detail),
    };
    Some(Abridged::of(code, 0..code.len(), cuts))
}

/// Cuts that change no shape even inside a string: long names, indentation, lines of comment and imports.
fn cuts_by_words(language: Language, code: &str, detail: Detail) -> Vec<Cut> {
    let comments = if detail == Detail::Full { Vec::new() } else { comment_lines(language, code) };
    let (bytes, mut comments, mut cuts, mut at) = (code.as_bytes(), comments.into_iter().peekable(), Vec::new(), 0);
    let imports_at = |at: usize| {
        let may_be = language.runs_in_browser() && detail == Detail::Least && bytes[at..].starts_with(b"import ");
        (may_be && matches!(bytes[..at], [] | [.., b'\n'])).then(|| javascript::imports::length_at(&bytes[at..]))?
    };
    while let Some(&byte) = bytes.get(at) {
        let (end, stand_in): (usize, Option<&[u8]>) = match (comments.next_if(|line| line.start == at), byte) {
            (Some(comment), _) => (comment.end, Some(b"\n")),
            (None, b'i') if let Some(length) = imports_at(at) => (at + length, Some(javascript::imports::STAND_IN)),
            _ if is_word_byte(byte) => {
                let (end, is_name) = name_at(language, bytes, at);
                (end, is_name.then_some(NAME))
            }
            (None, b' ' | b'\t') if bytes[..at].ends_with(b"\n") => (at + indent_of(&code[at..]), Some(b"")),
            _ => (at + 1, None),
        };
        cuts.extend(stand_in.map(|stand_in| (at..end, stand_in)));
        at = end;
    }
    cuts
}

/// Where a word ends, and whether it is a name for certain. In JavaScript, the names that dots join are one.
fn name_at(language: Language, bytes: &[u8], start: usize) -> (usize, bool) {
    let (before, first) = (bytes[..start].last(), &bytes[start..end_of_word(bytes, start)]);
    let mut end = start + first.len();
    let may_be_name = first[0].is_ascii_alphabetic() && before != Some(&b'\\') && !bytes[..start].ends_with(b"\\u{");
    let is_own_syntax =
        || OWN_SYNTAX.iter().any(|own| bytes[start..].starts_with(own) || bytes[..start].ends_with(own));
    // After a slash, the word may be the flags of a regular expression.
    if bytes.get(end) == Some(&b'.')
        && may_be_name
        && language.runs_in_browser()
        && before != Some(&b'/')
        && !is_own_syntax()
    {
        end = end_of_dotted_name(bytes, end);
    }
    let word = &bytes[start..end];
    let is_compound = word.len() > 3 && word[1..].iter().any(|&byte| matches!(byte, b'_' | b'.' | b'A'..=b'Z'));
    (end, may_be_name && is_compound && word.is_ascii() && !COMPOUND_KEYWORDS.contains(&word))
}

pub fn end_of_word(bytes: &[u8], start: usize) -> usize {
    start + bytes[start..].iter().take_while(|&&byte| is_word_byte(byte)).count()
}

/// Moves the end of a name past the names that dots join to it.
pub fn end_of_dotted_name(bytes: &[u8], mut end: usize) -> usize {
    for _ in 0..MAX_LINKS {
        let [b'.', b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] = bytes[end..] else { break };
        end = end_of_word(bytes, end + 1);
    }
    end
}

pub fn width_of(line: &str) -> usize {
    line[..indent_of(line)].bytes().map(|byte| if byte == b'\t' { 8 } else { 1 }).sum()
}

fn has_too_many_indents(code: &str) -> bool {
    let mut widths: Vec<usize> = code.lines().map(width_of).collect();
    widths.sort_unstable();
    widths.dedup();
    widths.len() >= MAX_INDENTS
}

fn comment_lines(language: Language, code: &str) -> Vec<Range<usize>> {
    let lines = prose::prose_in(language, code).into_iter().map(|prose| prose.range);
    let is_plain = |line: &str| line.trim_start().starts_with("//") && !line.contains(['"', '*']);
    lines.filter(|line| is_plain(&code[line.clone()])).collect()
}
