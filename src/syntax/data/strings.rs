//! The text of config strings, mapped to where it is written.

use std::ops::Range;

use crate::ir::DataValue;
use crate::source::Literal;
use crate::syntax::code::strings::escape as common_escape;

/// Which backslash escapes a string knows.
#[derive(Clone, Copy)]
pub struct Escapes {
    /// The characters that have a meaning after a backslash.
    known: &'static str,
    /// Before any other character the backslash is kept, not dropped.
    keeps_unknown: bool,
}

/// Those of JSON, YAML and TOML together. Their parsers have already refused the ones they lack.
pub const STRUCTURED: Escapes = Escapes { known: "0abtnvfreN_LPxuU\n", keeps_unknown: false };
pub const PROPERTIES: Escapes = Escapes { known: "tnfru\n", keeps_unknown: false };
pub const DOTENV: Escapes = Escapes { known: "tnr\\\"'$", keeps_unknown: true };

pub fn unescape(text: &str, range: Range<usize>, escapes: Escapes) -> Literal {
    let mut literal = Literal::default();
    let mut at = range.start;
    while let Some(found) = text[at..range.end].find('\\') {
        literal.push_verbatim(&text[at..at + found], at);
        at += found;
        let (character, length) = escape(&text[at..range.end], escapes);
        if let Some(character) = character {
            literal.push_decoded(character.encode_utf8(&mut [0; 4]), at..at + length);
        }
        at += length;
    }
    literal.push_verbatim(&text[at..range.end], at);
    literal
}

/// What the escape at the start of the text stands for, and its length.
fn escape(text: &str, escapes: Escapes) -> (Option<char>, usize) {
    let first = match text[1..].chars().next() {
        Some(first) if escapes.known.contains(first) => first,
        _ if escapes.keeps_unknown => return (Some('\\'), 1),
        other => return (other, 1 + other.map_or(0, char::len_utf8)),
    };
    let character = match first {
        '\n' => return (None, text.len() - text[2..].trim_start_matches([' ', '\t']).len()),
        '0' => '\0',
        'e' => '\x1B',
        'N' => '\u{85}',
        '_' => '\u{A0}',
        'L' => '\u{2028}',
        'P' => '\u{2029}',
        _ => return common_escape(text).map_or((Some(first), 2), |(character, length)| (Some(character), length)),
    };
    (Some(character), 2)
}

/// The text inside YAML's single quotes, where a quote is written twice.
pub fn undouble_quotes(text: &str, range: Range<usize>) -> Literal {
    let mut literal = Literal::default();
    let mut at = range.start;
    while let Some(found) = text[at..range.end].find("''") {
        literal.push_verbatim(&text[at..at + found], at);
        literal.push_decoded("'", at + found..at + found + 2);
        at += found + 2;
    }
    literal.push_verbatim(&text[at..range.end], at);
    literal
}

/// Maps a parser's `value` onto the `written` text, from which folding and indentation make it
/// differ in white space alone. Should they differ otherwise, the rest maps as a whole.
pub fn refolded(value: &str, written: Literal, start: usize) -> Literal {
    if value == written.text() {
        return written;
    }
    let (new, old) = (value.as_bytes(), written.text().as_bytes());
    let blanks = |bytes: &[u8]| bytes.iter().take_while(|byte| matches!(byte, b' ' | b'\t' | b'\n')).count();
    let mut literal = Literal::default();
    let (mut done, mut read) = (0, 0);
    while done < new.len() {
        let equal = new[done..].iter().zip(&old[read..]).take_while(|(a, b)| a == b).count();
        let equal = value.floor_char_boundary(done + equal) - done;
        literal.push_slice(&written, read..read + equal);
        (done, read) = (done + equal, read + equal);

        let (mut added, mut dropped) = (blanks(&new[done..]), blanks(&old[read..]));
        if added + dropped == 0 {
            (added, dropped) = (new.len() - done, old.len() - read);
        }
        let place = if old.is_empty() { (start..start).into() } else { written.source_span(read..read + dropped) };
        literal.push_decoded(&value[done..done + added], place);
        (done, read) = (done + added, read + dropped);
    }
    literal
}

/// A whole number in the given radix, or a decimal fraction. JSON cannot hold an infinite one.
pub fn number(digits: &str, radix: u32) -> Option<DataValue> {
    if let Ok(whole) = i128::from_str_radix(digits, radix)
        && let Some(number) = serde_json::Number::from_i128(whole)
    {
        return Some(DataValue::Number(number));
    }
    let fraction = digits.parse().ok().filter(|_| radix == 10)?;
    Some(serde_json::Number::from_f64(fraction).map_or(DataValue::Unknown, DataValue::Number))
}
