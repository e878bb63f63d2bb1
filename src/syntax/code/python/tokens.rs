//! Python's tokens, as far as it takes to tell what the parser need not see.

use std::ops::Range;

use super::super::abridge::{end_of_dotted_name, end_of_word};
use super::lexical::{end_of_string, past_open_placeholder};
use super::plain::placeholders;
use crate::source::Span;
use crate::source::words::is_word_byte;

/// Longer code is left to the parser, whose bounds then hold.
const MAX_TOKENS: usize = 500_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// With the names that dots join to it.
    Name,
    Number,
    /// A string whose placeholders are plain code, as are those of the strings beside it.
    Text,
    /// Any other string.
    Piece,
    Await,
    /// Any other word that the parser must see.
    Keyword,
    Comment,
    Sign(u8),
}

#[derive(Clone, Copy)]
pub struct Token {
    pub kind: Kind,
    pub span: Span,
    /// It begins a statement on a line of its own.
    pub is_first: bool,
}

/// The tokens must be at least one.
pub fn span_of(tokens: &[Token]) -> Span {
    Span { start: tokens[0].span.start, end: tokens[tokens.len() - 1].span.end }
}

/// For a text that starts at `offset`. `None` if a bracket or a string is left open, or if only a
/// parser can tell where a string ends. Code that is parsed whole keeps its comments, and only a
/// string that stands alone with no placeholder is a [`Kind::Text`] there.
pub fn tokens(text: &str, offset: u32, is_for_whole: bool) -> Option<Vec<Token>> {
    let (bytes, mut tokens) = (text.as_bytes(), Vec::with_capacity(text.len() / 6 + 4));
    let span = |start: usize, end: usize| Span { start: offset + start as u32, end: offset + end as u32 };
    let (mut at, mut depth, mut is_first, mut last_string) = (0, 0usize, true, None::<usize>);
    while let Some(&byte) = bytes.get(at) {
        let (mut kind, end) = match byte {
            _ if tokens.len() > MAX_TOKENS => return None,
            b' ' | b'\t' | b'\n' => {
                is_first |= byte == b'\n' && depth == 0;
                at += 1 + bytes[at + 1..].iter().take_while(|&&byte| byte == b' ').count();
                continue;
            }
            b'\\' if bytes.get(at + 1) == Some(&b'\n') => {
                at += 2;
                continue;
            }
            b'#' => {
                let end = memchr::memchr(b'\n', &bytes[at..]).map_or(bytes.len(), |length| at + length);
                tokens.extend(is_for_whole.then_some(Token { kind: Kind::Comment, span: span(at, end), is_first }));
                at = end;
                continue;
            }
            b'"' | b'\'' => string(bytes, at..at)?,
            b'0'..=b'9' => (Kind::Number, end_of_number(bytes, at)),
            _ if is_word_byte(byte) => word(bytes, at)?,
            b'`' | b'\x0C' => return None,
            _ => (Kind::Sign(byte), at + 1),
        };
        match byte {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.checked_sub(1)?,
            _ => {}
        }
        if kind == Kind::Piece && !is_for_whole && placeholders(&text[at..end], 0).is_some() {
            kind = Kind::Text;
        }
        let is_string = matches!(kind, Kind::Text | Kind::Piece);
        if let Some(last) = last_string.filter(|_| is_string && !is_first)
            && (is_for_whole || kind != tokens[last].kind)
        {
            let row = tokens[..=last].iter_mut().rev().take_while(|token| token.kind == Kind::Text);
            row.for_each(|token| token.kind = Kind::Piece);
            kind = Kind::Piece;
        }
        last_string = is_string.then_some(tokens.len());
        tokens.push(Token { kind, span: span(at, end), is_first });
        (at, is_first) = (end, false);
    }
    (depth == 0).then_some(tokens)
}

fn end_of_number(bytes: &[u8], start: usize) -> usize {
    start + bytes[start..].iter().take_while(|&&byte| is_word_byte(byte) || byte == b'.').count()
}

fn word(bytes: &[u8], start: usize) -> Option<(Kind, usize)> {
    let end = end_of_word(bytes, start);
    if matches!(bytes.get(end), Some(b'"' | b'\'')) {
        return string(bytes, start..end);
    }
    if is_keyword(&bytes[start..end], &bytes[end..]) {
        return Some((if bytes[start..end] == *b"await" { Kind::Await } else { Kind::Keyword }, end));
    }
    let end = end_of_dotted_name(bytes, end);
    // Past ASCII, only the grammar knows a letter from a space or a sign.
    Some((if bytes[start..end].is_ascii() { Kind::Name } else { Kind::Keyword }, end))
}

fn is_keyword(word: &[u8], after: &[u8]) -> bool {
    match word {
        b"and" | b"as" | b"assert" | b"async" | b"await" | b"break" | b"class" | b"continue" | b"def" | b"del" => true,
        b"elif" | b"else" | b"except" | b"finally" | b"for" | b"from" | b"global" | b"if" | b"import" | b"in" => true,
        b"is" | b"lambda" | b"nonlocal" | b"not" | b"or" | b"pass" | b"raise" | b"return" | b"try" | b"while" => true,
        b"with" | b"yield" => true,
        // The lowering reads this name together with what follows it.
        b"super" => true,
        b"exec" | b"print" | b"type" if after.starts_with(b"(") => false,
        b"case" | b"exec" | b"match" | b"print" | b"type" => {
            !matches!(after.trim_ascii_start(), [] | [b'=' | b':' | b',' | b'.' | b')', ..])
        }
        _ => false,
    }
}

fn string(bytes: &[u8], prefix: Range<usize>) -> Option<(Kind, usize)> {
    let (open, letters) = (prefix.end, &bytes[prefix]);
    let end = end_of_string(bytes, open + 1, bytes[open]);
    let quotes = &bytes[open..open + quotes_at(&bytes[open..])];
    let is_plain = letters.iter().all(|letter| b"rbuRBU".contains(letter));
    let is_whole = bytes[open + quotes.len()..end].ends_with(quotes)
        && !bytes.get(end).is_some_and(|&byte| is_word_byte(byte))
        && letters.iter().all(|letter| b"rbufRBUF".contains(letter))
        && (is_plain || past_open_placeholder(bytes, open..end) == end);
    is_whole.then_some((if is_plain { Kind::Text } else { Kind::Piece }, end))
}

fn quotes_at(string: &[u8]) -> usize {
    if string.first().is_some_and(|&quote| string.starts_with(&[quote; 3])) { 3 } else { 1 }
}

/// What lies between the quotes of a string.
pub fn inside(text: &str, string: Range<usize>) -> Range<usize> {
    let open = end_of_word(text.as_bytes(), string.start);
    let quotes = quotes_at(&text.as_bytes()[open..string.end]);
    open + quotes..(string.end - quotes).max(open + quotes)
}
