//! Files of `key=value` lines. Each is one map, and every value is text.

use std::ops::Range;
use std::sync::Arc;

use super::strings::{DOTENV, PROPERTIES, unescape};
use super::{Document, MAX_VALUES, SyntaxError};
use crate::ir::{Data, DataValue, Member};
use crate::source::{Literal, Source, Span};

const BLANKS: [char; 3] = [' ', '\t', '\x0C'];

/// Reads the entry that begins at an offset, if there is one, and says where reading goes on.
type ReadEntry = fn(&Arc<Source>, usize) -> (Option<Member>, usize);

pub fn parse_env(source: &Arc<Source>) -> Document {
    parse(source, &['#'], env_entry)
}

pub fn parse_properties(source: &Arc<Source>) -> Document {
    parse(source, &['#', '!'], property)
}

fn parse(source: &Arc<Source>, comment_marks: &[char], read_entry: ReadEntry) -> Document {
    let text = &source.text;
    let (mut members, mut comments) = (Vec::new(), Vec::<Span>::new());
    let mut at = 0;
    loop {
        at = text.len() - text[at..].trim_start().len();
        if at == text.len() || 2 * members.len() >= MAX_VALUES {
            break;
        }
        if text[at..].starts_with(comment_marks) {
            let end = line_end(text, at);
            comments.push((at..end).into());
            at = end;
        } else {
            let (member, next) = read_entry(source, at);
            members.extend(member);
            at = next;
        }
    }
    let root = Data { location: source.at(0..text.len()), value: DataValue::Map { members, open: false } };
    Document { roots: vec![root], comments, error: (at < text.len()).then(|| SyntaxError::too_many(text, at)) }
}

fn env_entry(source: &Arc<Source>, start: usize) -> (Option<Member>, usize) {
    let text = &source.text;
    let start = if text[start..].starts_with("export ") { after_blanks(text, start + "export".len()) } else { start };
    let is_key = |c: char| c.is_alphanumeric() || "_.-".contains(c);
    let key = start..text.len() - text[start..].trim_start_matches(is_key).len();
    let sign = after_blanks(text, key.end);
    if key.is_empty() || !text[sign..].starts_with(['=', ':']) {
        return (None, line_end(text, start));
    }
    let (written, value) = env_value(text, after_blanks(text, sign + 1));
    let end = written.end;
    (Some(member(source, text[key.clone()].to_owned(), key, written, value)), end)
}

/// A value in quotes may span lines. One without ends at its line's end or at a comment.
fn env_value(text: &str, start: usize) -> (Range<usize>, Literal) {
    let quote = ["\"\"\"", "\"", "'", "`"].into_iter().find(|quote| text[start..].starts_with(quote));
    if let Some(quote) = quote {
        let inner = start + quote.len();
        if let Some(end) = find_unescaped(text, inner, |rest| rest.starts_with(quote.as_bytes())) {
            let value = match quote {
                "'" | "`" => Literal::verbatim(&text[inner..end], inner),
                _ => unescape(text, inner..end, DOTENV),
            };
            return (start..end + quote.len(), value);
        }
    }
    let line = &text[start..line_end(text, start)];
    let comment = line.match_indices('#').find(|(at, _)| text[..start + at].ends_with(BLANKS));
    let value = line[..comment.map_or(line.len(), |(at, _)| at)].trim_end();
    (start..start + value.len(), Literal::verbatim(value, start))
}

/// As `java.util.Properties::load` reads it.
fn property(source: &Arc<Source>, start: usize) -> (Option<Member>, usize) {
    let text = &source.text;
    let key_end = find_unescaped(text, start, |rest| b"=: \t\x0C\n".contains(&rest[0])).unwrap_or(text.len());
    let mut value_start = after_blanks(text, key_end);
    if text[value_start..].starts_with(['=', ':']) {
        value_start = after_blanks(text, value_start + 1);
    }
    let end = find_unescaped(text, value_start, |rest| rest[0] == b'\n').unwrap_or(text.len());
    let key = unescape(text, start..key_end, PROPERTIES).text().to_owned();
    let value = unescape(text, value_start..end, PROPERTIES);
    (Some(member(source, key, start..key_end, value_start..end, value)), end)
}

fn member(source: &Arc<Source>, key: String, key_range: Range<usize>, written: Range<usize>, value: Literal) -> Member {
    let data = Data { location: source.at(written), value: DataValue::Text(value) };
    Member { key, key_location: source.at(key_range), data }
}

fn find_unescaped(text: &str, mut at: usize, is_wanted: impl Fn(&[u8]) -> bool) -> Option<usize> {
    let bytes = text.as_bytes();
    while at < bytes.len() {
        if is_wanted(&bytes[at..]) {
            return Some(at);
        }
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    None
}

fn after_blanks(text: &str, at: usize) -> usize {
    text.len() - text[at..].trim_start_matches(BLANKS).len()
}

fn line_end(text: &str, at: usize) -> usize {
    text[at..].find('\n').map_or(text.len(), |found| at + found)
}
