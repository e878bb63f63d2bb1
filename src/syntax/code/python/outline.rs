//! Finds a file's functions and methods by indentation alone, many times faster than parsing it.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::super::Deferred;
use crate::source::Literal;
use crate::source::indent_of;

/// The grammar's scanner aborts the program at about 500 levels of indentation.
const MAX_INDENTS: usize = 380;
/// A shorter string may be a label or a key.
const MIN_DESCRIPTION_BYTES: usize = 100;

/// The text without these functions.
pub fn without(text: &str, functions: &[Deferred]) -> Literal {
    let (mut rest, mut kept) = (Literal::default(), 0);
    for function in functions {
        let Range { start, end } = function.span.range();
        rest.push_verbatim(&text[kept..start], kept);
        if let Some(indent) = function.opens_class {
            rest.push_decoded(&format!("{}pass\n", &text[indent.range()]), start..start);
        }
        kept = end;
    }
    rest.push_verbatim(&text[kept..], kept);
    rest
}

/// The file's functions, and the methods of its classes.
pub fn functions(text: &str) -> Vec<Deferred> {
    let mut deferred: Vec<Deferred> = Vec::new();
    let mut kept = 0;
    // The class at the margin that we are in, with the indentation of its body once that is seen.
    let mut class: Option<(&str, Option<usize>)> = None;
    let mut decorators_start = None;
    let mut lines = LogicalLines { text, at: 0 }.peekable();
    while let Some((start, indent)) = lines.next() {
        let line = &text[start + indent..];
        let first_in_class = indent > 0 && matches!(class, Some((_, None)));
        if indent == 0 {
            class = name_after("class", line).map(|name| (name, None));
        } else if class.as_mut().is_none_or(|(_, body)| *body.get_or_insert(indent) != indent) {
            continue;
        }
        if line.starts_with('@') {
            decorators_start.get_or_insert((start, first_in_class));
            continue;
        }
        let (start, first_in_class) = decorators_start.take().unwrap_or((start, first_in_class));
        let Some(name) = name_after("def", line.strip_prefix("async").map_or(line, str::trim_start)) else { continue };
        while lines.next_if(|&(_, inner)| inner > indent).is_some() {}
        let end = before_comments(text, start, lines.peek().map_or(text.len(), |&(next, _)| next));
        let start = before_comments(text, kept, start);
        kept = end;
        let class = class.filter(|_| indent > 0).map(|(class, _)| class.into());
        deferred.push(Deferred {
            name: name.into(),
            class,
            is_constructor: name == "__init__",
            span: (start..end).into(),
            opens_class: first_in_class.then(|| line_start(text, line)).map(|at| (at..at + indent).into()),
        });
    }
    deferred
}

pub fn nests_too_deeply(text: &str) -> bool {
    let width = |line: &str| line[..indent_of(line)].bytes().map(|byte| if byte == b'\t' { 8 } else { 1 }).sum();
    text.len() > MAX_INDENTS * MAX_INDENTS / 16
        && text.lines().map(width).collect::<FxHashSet<usize>>().len() > MAX_INDENTS
}

/// Comments, and long strings that start with a word and have no placeholders, as docstrings do.
pub fn prose(text: &str) -> Vec<Range<usize>> {
    let (bytes, mut found, mut at) = (text.as_bytes(), Vec::new(), 0);
    while let Some(start) =
        bytes.get(at..).and_then(|rest| memchr::memchr3(b'#', b'"', b'\'', rest)).map(|skipped| at + skipped)
    {
        at = match bytes[start] {
            b'#' => memchr::memchr(b'\n', &bytes[start..]).map_or(bytes.len(), |length| start + length),
            quote => end_of_string(bytes, start + 1, quote),
        };
        let is_description = || {
            let has_prefix = bytes[start.saturating_sub(2)..start].iter().any(|byte| b"fFtT".contains(byte));
            let opening =
                bytes[start..at].strip_prefix(&[bytes[start]; 3]).and_then(|inside| inside.trim_ascii_start().first());
            at - start > MIN_DESCRIPTION_BYTES && !has_prefix && opening.is_some_and(|first| !b"{[<\\".contains(first))
        };
        // In a formatted string, what looks like a comment may come after a nested quote.
        if if bytes[start] == b'#' { !bytes[start..at].contains(&b'{') } else { is_description() } {
            found.push(start..at);
        }
    }
    found
}

fn line_start(text: &str, tail: &str) -> usize {
    text[..text.len() - tail.len()].rfind('\n').map_or(0, |at| at + 1)
}

/// Moves `at` up over the comment lines just above it, which belong to what follows them.
fn before_comments(text: &str, floor: usize, mut at: usize) -> usize {
    while at > floor && at < text.len() {
        let above = line_start(text, &text[at - 1..]);
        let line = &text[above..at];
        // A quote may be the end of a string that this line is in.
        if above < floor || !line.trim_start().starts_with('#') || line.contains("\"\"\"") || line.contains("'''") {
            break;
        }
        at = above;
    }
    at
}

fn name_after<'a>(keyword: &str, line: &'a str) -> Option<&'a str> {
    let name = line.strip_prefix(keyword)?.strip_prefix([' ', '\t'])?.trim_start();
    name.split(|c: char| !c.is_alphanumeric() && c != '_').next()
}

/// The start and indentation of each line that begins a statement.
struct LogicalLines<'a> {
    text: &'a str,
    at: usize,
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

fn end_of_statement(bytes: &[u8], mut at: usize) -> usize {
    let mut depth = 0usize;
    while let Some(&byte) = bytes.get(at) {
        at += 1;
        match byte {
            // No bracket holds a definition, so one that is still open was never closed.
            b'\n' if depth == 0 || bytes[at..].starts_with(b"def ") || bytes[at..].starts_with(b"class ") => break,
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            b'\\' => at += 1,
            b'#' => at += memchr::memchr(b'\n', &bytes[at..]).unwrap_or(bytes.len() - at),
            b'"' | b'\'' => at = end_of_string(bytes, at, byte),
            _ => {}
        }
    }
    at.min(bytes.len())
}

fn end_of_string(bytes: &[u8], mut at: usize, quote: u8) -> usize {
    let is_triple = bytes[at..].starts_with(&[quote; 2]);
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
