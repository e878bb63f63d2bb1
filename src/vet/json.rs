//! Splits JSON and JSON Lines into their strings, so that each is judged by itself.

use std::ops::Range;

use serde::de::IgnoredAny;

use super::escapes::unescape;
use crate::source::Literal;

/// How many times JSON inside a JSON string is taken apart.
const MAX_NESTING: usize = 3;

/// Gives each string of each JSON value that begins a line, and the text between such values.
pub fn for_each_text(text: &Literal, each: &mut impl FnMut(Literal)) {
    split(text, MAX_NESTING, each);
}

fn split(literal: &Literal, nesting: usize, each: &mut impl FnMut(Literal)) {
    let text = literal.text();
    let mut plain = 0;
    let mut at = 0;
    while at < text.len() && nesting > 0 {
        let line = text[at..].trim_start_matches([' ', '\t']);
        // JSON in an article's code block belongs with the words around it.
        if line.starts_with("```") {
            break;
        }
        if line.starts_with(['{', '[']) {
            let mut values = serde_json::Deserializer::from_str(line).into_iter::<IgnoredAny>();
            let start = text.len() - line.len();
            match values.next() {
                Some(Ok(_))
                    if line[..values.byte_offset()].contains('"') && ends_line(&line[values.byte_offset()..]) =>
                {
                    each(unescape(literal, plain..at));
                    at = start + values.byte_offset();
                    plain = at;
                    strings(text, start..at).for_each(|string| split(&unescape(literal, string), nesting - 1, each));
                }
                // Trying again within what was just read would take quadratic time.
                Some(Err(error)) => {
                    at += line.split_inclusive('\n').take(error.line().saturating_sub(2)).map(str::len).sum::<usize>()
                }
                _ => at = start + values.byte_offset(),
            }
        }
        at = text[at..].find('\n').map_or(text.len(), |end| at + end + 1);
    }
    each(unescape(literal, plain..text.len()));
}

fn ends_line(rest: &str) -> bool {
    rest.trim_start_matches([' ', '\t', '\r', ',']).chars().next().is_none_or(|next| next == '\n')
}

/// The insides of the strings of valid JSON.
fn strings(text: &str, value: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let mut at = value.start;
    std::iter::from_fn(move || {
        let start = at + text[at..value.end].find('"')? + 1;
        at = start;
        loop {
            at += memchr::memchr2(b'"', b'\\', &text.as_bytes()[at..value.end])? + 1;
            if text.as_bytes()[at - 1] == b'"' {
                return Some(start..at - 1);
            }
            at += 1;
        }
    })
}
