//! Python's statements, strings and comments, found many times faster than by parsing.

use std::ops::Range;

use crate::source::indent_of;
use crate::source::words::byte_set;
use crate::syntax::prose::Prose;

/// A shorter string may be a label or a key.
const MIN_DESCRIPTION_BYTES: usize = 100;

/// The bytes that bear on where a statement ends.
static IS_SIGN: [bool; 256] = byte_set(b"\n()[]{}\\#\"'");

/// Comments, and the strings that have a space in them, short of their placeholders.
pub fn prose(text: &str) -> Vec<Prose> {
    let (bytes, mut found, mut at) = (text.as_bytes(), Vec::new(), 0);
    while let Some(skipped) = bytes.get(at..).and_then(|rest| memchr::memchr3(b'#', b'"', b'\'', rest)) {
        let start = at + skipped;
        if bytes[start] == b'#' {
            at = memchr::memchr(b'\n', &bytes[start..]).map_or(bytes.len(), |length| start + length);
            found.push(Prose { range: start..at, is_remark: true });
            continue;
        }
        at = end_of_string(bytes, start + 1, bytes[start]);
        // Past a string that was left open, code and strings have changed places, and there is no telling where.
        if bytes[start..at].strip_prefix(&[bytes[start]; 3]).is_some_and(|rest| !rest.ends_with(&[bytes[start]; 3])) {
            return Vec::new();
        }
        if matches!(bytes[..start], [.., b'f' | b'F' | b't' | b'T'] | [.., b'f' | b'F' | b't' | b'T', b'r' | b'R']) {
            found.extend(around_placeholders(bytes, start..at).map(|range| Prose { range, is_remark: false }));
            at = past_open_placeholder(bytes, start..at);
        } else if bytes[start..at].contains(&b' ') {
            let opening =
                bytes[start..at].strip_prefix(&[bytes[start]; 3]).and_then(|inside| inside.trim_ascii_start().first());
            let is_remark =
                at - start > MIN_DESCRIPTION_BYTES && opening.is_some_and(|first| !b"{[<\\".contains(first));
            found.push(Prose { range: start..at, is_remark });
        }
    }
    found
}

/// A placeholder may hold the string's own quote. The string then seems to end early, and all is code
/// up to the end of the line on which the placeholder closes.
pub fn past_open_placeholder(bytes: &[u8], string: Range<usize>) -> usize {
    let (mut depth, mut at) = (0usize, string.start);
    while let Some(&byte) = bytes.get(at) {
        match byte {
            _ if at == string.end && depth == 0 => break,
            b'\n' if at > string.end && depth == 0 => break,
            b'{' if depth == 0 && bytes.get(at + 1) == Some(&b'{') => at += 1,
            b'{' => depth += 1,
            b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        at += 1;
    }
    at
}

/// What comes before the first brace of a formatted string, and after the last if that closes.
fn around_placeholders(bytes: &[u8], string: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let inside = &bytes[string.clone()];
    let head = string.start..memchr::memchr2(b'{', b'}', inside).map_or(string.end, |at| string.start + at);
    let last = memchr::memrchr2(b'{', b'}', inside).filter(|&at| inside[at] == b'}');
    std::iter::once(head).chain(last.map(|at| string.start + at..string.end))
}

/// The start and indentation of each line that begins a statement.
pub struct LogicalLines<'a> {
    text: &'a str,
    at: usize,
}

impl LogicalLines<'_> {
    pub fn of(text: &str) -> LogicalLines<'_> {
        LogicalLines { text, at: 0 }
    }
}

impl Iterator for LogicalLines<'_> {
    type Item = (usize, usize);

    fn next(&mut self) -> Option<(usize, usize)> {
        loop {
            let start = self.at;
            let indent = indent_of(self.text.get(start..)?);
            let first = *self.text.as_bytes().get(start + indent)?;
            self.at = end_of_statement(self.text.as_bytes(), start + indent);
            if !matches!(first, b'\n' | b'#' | b'\x0C') {
                return Some((start, indent));
            }
        }
    }
}

pub fn end_of_statement(bytes: &[u8], mut at: usize) -> usize {
    let mut depth = 0usize;
    while let Some(skipped) = bytes.get(at..).and_then(|rest| rest.iter().position(|&byte| IS_SIGN[byte as usize])) {
        at += skipped + 1;
        match bytes[at - 1] {
            // No bracket holds a definition, so one that is still open was never closed.
            b'\n' if depth == 0 || bytes[at..].starts_with(b"def ") || bytes[at..].starts_with(b"class ") => return at,
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            b'\\' => at += 1,
            b'#' => at += memchr::memchr(b'\n', &bytes[at..]).unwrap_or(bytes.len() - at),
            quote @ (b'"' | b'\'') => at = end_of_string(bytes, at, quote),
            _ => {}
        }
    }
    bytes.len()
}

pub fn end_of_string(bytes: &[u8], mut at: usize, quote: u8) -> usize {
    let is_triple = matches!(bytes[at..], [first, second, ..] if first == quote && second == quote);
    let ends_early = if is_triple { quote } else { b'\n' };
    at += if is_triple { 2 } else { 0 };
    while let Some(found) = bytes.get(at..).and_then(|rest| memchr::memchr3(quote, b'\\', ends_early, rest)) {
        at += found;
        match bytes[at] {
            b'\\' => at += 2,
            b'\n' => return at,
            _ if !is_triple => return at + 1,
            _ if bytes[at..].starts_with(&[quote; 3]) => return at + 3,
            _ => at += 1,
        }
    }
    bytes.len()
}
