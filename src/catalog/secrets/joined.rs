//! Source text as it reads once its literals are joined and its escapes decoded.

use super::run_length;
use crate::source::Literal;
use crate::source::words::byte_set;

static MAY_BE_SEAM: [bool; 256] = byte_set(b"\"'`\\\n");

/// `None` if there is nothing to join or decode.
pub fn view(text: &str) -> Option<Literal> {
    let mut joined = Literal::default();
    let mut copied = 0;
    for (at, mark) in text.bytes().enumerate().filter(|&(_, byte)| MAY_BE_SEAM[byte as usize]) {
        if at < copied {
            continue;
        }
        let seam = match mark {
            b'\\' => escape(&text[at..]),
            b'\n' => wrapped_token(&text[..at], &text[at..]).map(|length| (length, None)),
            _ => joint(&text[at..]).map(|length| (length, None)),
        };
        if let Some((length, character)) = seam {
            joined.push_verbatim(&text[copied..at], copied);
            copied = at + length;
            joined.push_decoded(&String::from_iter(character), at..copied);
        }
    }
    (copied > 0).then(|| {
        joined.push_verbatim(&text[copied..], copied);
        joined
    })
}

/// The length of an escape, and the character that it stands for.
fn escape(text: &str) -> Option<(usize, Option<char>)> {
    let hex = |digits: &str| u32::from_str_radix(digits, 16).ok().and_then(char::from_u32);
    match text.as_bytes().get(1)? {
        b'\n' => Some((1 + run_length(&text[1..], |byte| byte.is_ascii_whitespace()), None)),
        b'n' | b't' => Some((2, Some('\n'))),
        b'/' => Some((2, Some('/'))),
        b'x' => Some((4, Some(hex(text.get(2..4)?)?))),
        b'u' if text[2..].starts_with('{') => {
            let digits = run_length(&text[3..], |byte| byte.is_ascii_hexdigit());
            text[3 + digits..].starts_with('}').then_some((4 + digits, Some(hex(&text[3..3 + digits])?)))
        }
        b'u' => Some((6, Some(hex(text.get(2..6)?)?))),
        _ => None,
    }
}

/// The length of what ends one literal and begins the next, as in `" + "`.
fn joint(text: &str) -> Option<usize> {
    let gap = 1 + run_length(&text[1..], |byte| byte.is_ascii_whitespace() || b"+\\".contains(&byte));
    let prefix = usize::from(text[gap..].starts_with(['f', 'r', 'b', '$', '@']));
    (gap > 1 && text[gap + prefix..].starts_with(['"', '\'', '`'])).then_some(gap + prefix + 1)
}

/// The length of a line break, with its indent, that falls inside a run of letters and digits.
fn wrapped_token(before: &str, text: &str) -> Option<usize> {
    let in_token = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-".contains(byte);
    let is_token = |run: &[u8]| run.iter().any(u8::is_ascii_digit) && run.iter().any(u8::is_ascii_alphabetic);
    let gap = 1 + run_length(&text[1..], |byte| byte == b' ' || byte == b'\t');
    let first = before.as_bytes().rsplit(|byte| !in_token(byte)).next()?;
    let second = text.as_bytes()[gap..].split(|byte| !in_token(byte)).next()?;
    let is_name = text[gap + second.len()..].trim_start_matches(' ').starts_with(['=', ':', '(']);
    (first.len() >= 8 && is_token(first) && is_token(second) && !is_name).then_some(gap)
}
