//! The text of config strings, mapped to where it is written.

use std::ops::Range;

use crate::ir::DataValue;
use crate::source::Literal;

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
        let (character, length) = escape(&text[at + 1..range.end], escapes);
        if let Some(character) = character {
            literal.push_decoded(character.encode_utf8(&mut [0; 4]), at..at + 1 + length);
        }
        at += 1 + length;
    }
    literal.push_verbatim(&text[at..range.end], at);
    literal
}

/// What the text after a backslash stands for, and how many of its bytes belong to the escape.
fn escape(rest: &str, escapes: Escapes) -> (Option<char>, usize) {
    let first = match rest.chars().next() {
        Some(first) if escapes.known.contains(first) => first,
        _ if escapes.keeps_unknown => return (Some('\\'), 0),
        other => return (other, other.map_or(0, char::len_utf8)),
    };
    let character = match first {
        '\n' => return (None, rest.len() - rest[1..].trim_start_matches([' ', '\t']).len()),
        'x' | 'u' | 'U' => return code_point(rest).map_or((Some(first), 1), |(found, length)| (Some(found), length)),
        '0' => '\0',
        'a' => '\x07',
        'b' => '\x08',
        't' => '\t',
        'n' => '\n',
        'v' => '\x0B',
        'f' => '\x0C',
        'r' => '\r',
        'e' => '\x1B',
        'N' => '\u{85}',
        '_' => '\u{A0}',
        'L' => '\u{2028}',
        'P' => '\u{2029}',
        other => other,
    };
    (Some(character), 1)
}

fn code_point(rest: &str) -> Option<(char, usize)> {
    let hex = |range: Range<usize>| u32::from_str_radix(rest.get(range)?, 16).ok();
    let length = match rest.as_bytes()[0] {
        b'x' => 3,
        b'u' => 5,
        _ => 9,
    };
    let code = hex(1..length)?;
    if (0xD800..0xDC00).contains(&code)
        && rest[length..].starts_with("\\u")
        && let Some(low @ 0xDC00..0xE000) = hex(length + 2..length + 6)
    {
        return Some((char::from_u32(0x10000 + ((code - 0xD800) << 10) + (low - 0xDC00))?, length + 6));
    }
    Some((char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER), length))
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
