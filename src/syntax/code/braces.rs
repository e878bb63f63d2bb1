//! Splits code with braces into its outermost items, with no parser.

use std::ops::Range;

use super::Language;
use crate::source::words::{self, is_word_byte};

/// The bytes that bear on where a bracket or a string ends.
static IS_SIGN: [bool; 256] = words::byte_set(b"()[]{}\\/`\"'");

/// A declaration or statement, from the start of a line.
pub struct Item {
    pub range: Range<usize>,
    /// Its text without comments and without what brackets and quotes hold, as in `fn send() -> Reply {}`.
    pub outline: String,
    /// What each of its outermost brackets holds.
    pub groups: Vec<Range<usize>>,
}

/// `None` if the brackets do not pair up, as when a regex or markup has been misread.
pub fn items(language: Language, text: &str, within: Range<usize>) -> Option<Vec<Item>> {
    let (text, mut at) = (&text[..within.end], within.start);
    let (mut items, mut is_new_line) = (Vec::<Item>::new(), true);
    while let Some(&byte) = text.as_bytes().get(at) {
        let end = text.ceil_char_boundary(end_of_piece(language, text, at)?);
        let piece = &text[at..end];
        if byte.is_ascii_whitespace() || piece.starts_with("//") || piece.starts_with("/*") {
            is_new_line |= byte == b'\n';
            if let Some(item) = items.last_mut().filter(|item| !item.outline.ends_with(' ')) {
                item.outline.push(' ');
            }
        } else {
            if items.is_empty() || (is_new_line && (is_word_byte(byte) || matches!(byte, b'@' | b'#'))) {
                items.push(Item { range: at..end, outline: String::new(), groups: Vec::new() });
            }
            let item = items.last_mut()?;
            match byte {
                b'(' | b'[' | b'{' => {
                    item.outline.extend([&piece[..1], &piece[piece.len() - 1..]]);
                    item.groups.push(at + 1..end - 1);
                }
                b'"' | b'\'' | b'`' | b'/' => item.outline.push(byte.into()),
                _ => item.outline.push_str(piece),
            }
            (item.range.end, is_new_line) = (end, false);
        }
        at = end;
    }
    items.iter_mut().for_each(|item| item.outline.truncate(item.outline.trim_end().len()));
    Some(items)
}

/// Where the byte, string, comment or pair of brackets that starts at `at` ends.
fn end_of_piece(language: Language, text: &str, mut at: usize) -> Option<usize> {
    let (bytes, mut closers) = (text.as_bytes(), Vec::new());
    loop {
        let byte = *bytes.get(at)?;
        at += 1;
        match (closers.last(), byte) {
            (_, b'\\') => at += 1,
            (Some(b'`'), b'`') => _ = closers.pop(),
            (Some(b'`'), b'{') if bytes[at - 2] == b'$' && !bytes[..at].ends_with(b"\\${") => closers.push(b'}'),
            (Some(b'`'), _) => {}
            (_, b'(') => closers.push(b')'),
            (_, b'[') => closers.push(b']'),
            (_, b'{') => closers.push(b'}'),
            (_, b')' | b']' | b'}') => _ = closers.pop().filter(|&closer| closer == byte)?,
            (_, b'`') if language == Language::Go => at += text[at..].find('`')? + 1,
            (_, b'`') => closers.push(b'`'),
            (_, b'"' | b'\'') if language == Language::Rust => at = end_of_rust_literal(text, at)?,
            // An apostrophe in markup closes nothing.
            (_, b'"' | b'\'') => at = end_of_quoted(bytes, at, byte, b'\n').unwrap_or(at),
            (_, b'/') => at = end_of_slashed(language, text, at)?,
            _ => {}
        }
        if closers.is_empty() {
            return Some(at);
        }
        at += bytes.get(at..)?.iter().position(|&byte| IS_SIGN[byte as usize])?;
    }
}

/// Just past the first `quote` that is not escaped, unless `stop` comes first.
fn end_of_quoted(bytes: &[u8], mut at: usize, quote: u8, stop: u8) -> Option<usize> {
    loop {
        at += memchr::memchr3(quote, stop, b'\\', bytes.get(at..)?)?;
        match bytes[at] {
            b'\\' => at += 2,
            byte => return (byte == quote).then_some(at + 1),
        }
    }
}

/// `at` is just past the quote that opens a string, a character or a lifetime.
fn end_of_rust_literal(text: &str, at: usize) -> Option<usize> {
    let (bytes, before) = (text.as_bytes(), &text[..at - 1]);
    if bytes[at - 1] == b'\'' {
        let is_character = text[at..].starts_with('\\') || text[at..].chars().nth(1) == Some('\'');
        return if is_character { end_of_quoted(bytes, at, b'\'', b'\n') } else { Some(at) };
    }
    let prefix = before.trim_end_matches('#');
    if !prefix.ends_with('r') {
        return end_of_quoted(bytes, at, b'"', b'"');
    }
    let closer = format!("\"{}", &before[prefix.len()..]);
    Some(at + text[at..].find(&closer)? + closer.len())
}

/// `at` is just past the slash that opens a comment or a regex, or that divides.
fn end_of_slashed(language: Language, text: &str, at: usize) -> Option<usize> {
    let (bytes, rest) = (text.as_bytes(), &text[at..]);
    if rest.starts_with('/') {
        return Some(at + rest.find('\n').unwrap_or(rest.len()));
    }
    if let Some(comment) = rest.strip_prefix('*') {
        let comment = comment.split_once("*/")?.0;
        let is_nested = language == Language::Rust && comment.contains("/*");
        return (!is_nested).then_some(at + comment.len() + "**/".len());
    }
    let before = bytes[..at - 1].trim_ascii_end();
    let is_regex = language.runs_in_browser()
        && (before.last().is_some_and(|byte| b"(,=:[!&|?;{".contains(byte))
            || before.ends_with(b"return")
            || before.ends_with(b"=>"));
    if is_regex { end_of_regex(bytes, at) } else { Some(at) }
}

fn end_of_regex(bytes: &[u8], mut at: usize) -> Option<usize> {
    loop {
        at = match bytes.get(at)? {
            b'\n' => return None,
            b'/' => return Some(at + 1),
            b'[' => end_of_quoted(bytes, at + 1, b']', b'\n')?,
            b'\\' => at + 2,
            _ => at + 1,
        };
    }
}
