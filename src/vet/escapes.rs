//! The ways in which files and pages write one character as several.

use std::ops::Range;

use crate::source::Literal;

const ENTITIES: [(&str, char); 16] = [
    ("amp", '&'),
    ("lt", '<'),
    ("gt", '>'),
    ("quot", '"'),
    ("apos", '\''),
    ("nbsp", ' '),
    ("ensp", ' '),
    ("emsp", ' '),
    ("thinsp", ' '),
    ("shy", '\u{AD}'),
    ("zwj", '\u{200D}'),
    ("zwnj", '\u{200C}'),
    ("ldquo", '“'),
    ("rdquo", '”'),
    ("lsquo", '‘'),
    ("rsquo", '’'),
];

/// The character that an escape stands for, if any, and the length of the escape.
type Decoded = Option<(Option<char>, usize)>;

/// Decodes the backslash escapes of JSON and JavaScript.
pub fn unescape(literal: &Literal, range: Range<usize>) -> Literal {
    let marks = memchr::memchr_iter(b'\\', &literal.text().as_bytes()[range.clone()]);
    decode(literal, range.clone(), marks, backslash).unwrap_or_else(|| literal.slice(range))
}

/// Decodes HTML entities, percent-encoding and the soft line breaks of mail, and drops the `\r` of CRLF.
pub fn plain(literal: Literal) -> Literal {
    let bytes = literal.text().as_bytes();
    let marks = (0..bytes.len()).filter(|&at| matches!(bytes[at], b'&' | b'%' | b'=' | b'\r'));
    let decoded = decode(&literal, 0..bytes.len(), marks, |text| match text.as_bytes() {
        [b'&', ..] => entity(text),
        [b'%', ..] => percent(text),
        [b'=', b'\n', ..] => Some((None, 2)),
        [b'=', b'\r', b'\n', ..] => Some((None, 3)),
        [b'\r', b'\n', ..] => Some((None, 1)),
        _ => None,
    });
    decoded.unwrap_or(literal)
}

/// `marks` are where an escape may begin, counted from the start of the range. `None` if none does.
fn decode(
    literal: &Literal,
    range: Range<usize>,
    marks: impl Iterator<Item = usize>,
    read: impl Fn(&str) -> Decoded,
) -> Option<Literal> {
    let text = &literal.text()[..range.end];
    let mut decoded = Literal::default();
    let mut copied = range.start;
    for at in marks.map(|at| range.start + at) {
        if let Some((character, length)) = read(&text[at..]).filter(|_| at >= copied) {
            decoded.push_slice(literal, copied..at);
            copied = at + length;
            if let Some(character) = character {
                decoded.push_decoded(character.encode_utf8(&mut [0; 4]), literal.source_span(at..copied));
            }
        }
    }
    (copied > range.start).then(|| {
        decoded.push_slice(literal, copied..range.end);
        decoded
    })
}

fn backslash(text: &str) -> Decoded {
    let unit = |at: usize| u16::from_str_radix(text.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let character = match text.as_bytes().get(1)? {
        b'u' => {
            let character = char::decode_utf16([unit(0)?].into_iter().chain(unit(6))).next()?.ok()?;
            return Some((Some(character), 6 * character.len_utf16()));
        }
        b'n' => '\n',
        b'r' | b't' => ' ',
        &byte @ (b'"' | b'\\' | b'/') => byte.into(),
        _ => return None,
    };
    Some((Some(character), 2))
}

fn entity(text: &str) -> Decoded {
    let length = text.bytes().take(12).position(|byte| byte == b';')?;
    let name = &text[1..length];
    let character = match name.strip_prefix('#') {
        Some(number) => char::from_u32(match number.strip_prefix(['x', 'X']) {
            Some(digits) => u32::from_str_radix(digits, 16).ok()?,
            None => number.parse().ok()?,
        })?,
        None => ENTITIES.iter().find(|entity| entity.0 == name)?.1,
    };
    Some((Some(character), length + 1))
}

fn percent(text: &str) -> Decoded {
    let bytes: Vec<u8> = percent_encoding::percent_decode(&text.as_bytes()[..text.len().min(12)]).collect();
    let character = bytes.utf8_chunks().next()?.valid().chars().next().filter(|&character| character != '%')?;
    let length = 3 * character.len_utf8();
    text.get(..length)?.bytes().step_by(3).all(|byte| byte == b'%').then_some((Some(character), length))
}
