//! Decodes the inside of string literals, keeping the map back to the source.

use crate::source::{Literal, indent_of};

/// The character that the escape at the start of a text stands for, and the escape's length.
pub type Escape = fn(&str) -> Option<(char, usize)>;

#[derive(Clone, Copy, Default)]
pub struct Quoting {
    pub backslashes: Backslashes,
    /// The escapes that a language adds to the common ones, or reads in its own way.
    pub own_escape: Option<Escape>,
    /// Characters that are written twice to stand for themselves.
    pub doubled: &'static str,
    /// Indentation that is not part of the text.
    pub margin: usize,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Backslashes {
    #[default]
    Plain,
    /// Before a character that makes no escape, the backslash is dropped.
    Escape,
    /// Before a character that makes no escape, the backslash is kept.
    EscapeOrKeep,
    /// An escaped line break takes the white space after it along.
    EscapeAndJoinLines,
}

impl Quoting {
    pub const RAW: Quoting = Quoting { backslashes: Backslashes::Plain, own_escape: None, doubled: "", margin: 0 };
    pub const ESCAPED: Quoting = Quoting { backslashes: Backslashes::Escape, ..Quoting::RAW };
}

/// Decodes `raw`, which starts at byte `at`. It may begin a line, whose margin is then dropped too.
pub fn decode(raw: &str, at: usize, quoting: Quoting, begins_line: bool) -> Literal {
    let escapes = quoting.backslashes != Backslashes::Plain;
    let is_special = |byte: u8| {
        (escapes && byte == b'\\')
            || (quoting.margin > 0 && byte == b'\n')
            || quoting.doubled.as_bytes().contains(&byte)
    };
    let after_margin = |from: usize| from + indent_of(&raw[from..]).min(quoting.margin);
    let mut literal = Literal::default();
    let mut done = if begins_line { after_margin(0) } else { 0 };
    while let Some(found) = raw.as_bytes()[done..].iter().position(|&byte| is_special(byte)) {
        let start = done + found;
        literal.push_verbatim(&raw[done..start], at + done);
        let rest = &raw[start..];
        if rest.starts_with("\\\n") {
            done = match quoting.backslashes {
                Backslashes::EscapeAndJoinLines => raw.len() - rest[1..].trim_start().len(),
                _ => after_margin(start + 2),
            };
        } else if let Some((character, length)) = quoting.own_escape.and_then(|own| own(rest)).or_else(|| escape(rest))
        {
            literal.push_decoded(character.encode_utf8(&mut [0; 4]), at + start..at + start + length);
            done = start + length;
        } else if rest.starts_with('\\') && quoting.backslashes != Backslashes::EscapeOrKeep {
            done = start + 1;
        } else if !rest.starts_with('\n') && rest[1..].starts_with(&rest[..1]) {
            literal.push_decoded(&rest[..1], at + start..at + start + 2);
            done = start + 2;
        } else {
            literal.push_verbatim(&rest[..1], at + start);
            done = if rest.starts_with('\n') { after_margin(start + 1) } else { start + 1 };
        }
    }
    literal.push_verbatim(&raw[done..], at + done);
    literal
}

/// The [`Escape`] that most languages share.
pub fn escape(text: &str) -> Option<(char, usize)> {
    let body = text.strip_prefix('\\')?;
    let hex = |digits: std::ops::Range<usize>| u32::from_str_radix(text.get(digits)?, 16).ok();
    let simple = match body.chars().next()? {
        'n' => '\n',
        't' => '\t',
        'r' => '\r',
        'a' => '\x07',
        'b' => '\x08',
        'f' => '\x0C',
        'v' => '\x0B',
        same @ ('\\' | '"' | '\'') => same,
        'x' => return Some((char::from_u32(hex(2..4)?)?, 4)),
        'U' => return Some((char::from_u32(hex(2..10)?)?, 10)),
        'u' if body.starts_with("u{") => {
            let close = text.bytes().take(12).position(|byte| byte == b'}')?;
            return Some((char::from_u32(hex(3..close)?)?, close + 1));
        }
        'u' => {
            let low = hex(8..12).filter(|_| text.get(6..8) == Some("\\u"));
            let units = [hex(2..6)? as u16, low.unwrap_or_default() as u16];
            let character = char::decode_utf16(units).next()?.unwrap_or(char::REPLACEMENT_CHARACTER);
            return Some((character, 6 * character.len_utf16()));
        }
        '0'..='7' => {
            let digits = body.bytes().take(3).take_while(|byte| (b'0'..=b'7').contains(byte)).count();
            return Some((char::from_u32(u32::from_str_radix(&body[..digits], 8).ok()?)?, digits + 1));
        }
        _ => return None,
    };
    Some((simple, 2))
}
