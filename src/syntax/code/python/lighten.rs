//! Spares the parser what the lowering reads from the text itself: imports, types and long strings.
//! Every byte keeps its place, so spans need no mapping.

use std::borrow::Cow;
use std::ops::Range;

use super::lexical::{LogicalLines, prose};

/// The parser searches its gaps at each token, so more would cost more than they save.
const MAX_GAPS: usize = 24;
const MAX_TYPE_BYTES: usize = 400;

/// The text with each plain import, and each generic type of an annotation, as one long name.
pub fn lightened(text: &str) -> Cow<'_, [u8]> {
    let (mut bytes, mut lines) = (Cow::Borrowed(text.as_bytes()), LogicalLines::of(text));
    while let Some((start, indent)) = lines.next() {
        let (start, statement) = (start + indent, text[start + indent..lines.at].trim_end());
        let mut mask = |range: Range<usize>| bytes.to_mut()[start + range.start..start + range.end].fill(b'x');
        if is_plain_import(statement) {
            mask(0..statement.len());
            bytes.to_mut()[start..][.."import ".len()].copy_from_slice(b"import ");
        } else if statement.starts_with("def ") || statement.starts_with("async def ") {
            let signs = memchr::memchr2_iter(b':', b'>', statement.as_bytes());
            signs
                .filter(|_| statement.ends_with(':'))
                .filter_map(|sign| generic_type_after(statement, sign))
                .for_each(mask);
        } else if let Some(sign) = statement.find(|c: char| !c.is_ascii_alphanumeric() && c != '_')
            && statement[sign..].starts_with(':')
            && !["else", "try", "except", "finally", "lambda"].contains(&&statement[..sign])
        {
            generic_type_after(statement, sign).into_iter().for_each(mask);
        }
    }
    bytes
}

fn is_plain_import(statement: &str) -> bool {
    (statement.starts_with("import ") || (statement.starts_with("from ") && statement.contains(" import ")))
        && statement.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.,() \n".contains(&byte))
        && statement.contains('(') == statement.ends_with(')')
}

/// As in `: Optional[List[str]]`.
fn generic_type_after(text: &str, sign: usize) -> Option<Range<usize>> {
    let start = sign + ": ".len();
    let rest = text.as_bytes().get(start..).filter(|rest| rest.first().is_some_and(u8::is_ascii_uppercase))?;
    let mut depth = 0;
    for (at, &byte) in rest.iter().enumerate().take(MAX_TYPE_BYTES) {
        match byte {
            b'[' => depth += 1,
            b']' if depth == 1 => return Some(start..start + at + 1),
            b']' | b',' | b' ' | b'\n' | b'|' if depth > 0 => depth -= usize::from(byte == b']'),
            _ if byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.') => {}
            _ => break,
        }
    }
    None
}

/// The insides of the long strings that have no placeholders.
pub fn descriptions(text: &str) -> Vec<Range<usize>> {
    let is_closed = |string: &Range<usize>| {
        let bytes = &text.as_bytes()[string.clone()];
        bytes[0] != b'#' && string.end < text.len() && bytes.ends_with(&bytes[..3])
    };
    let strings = prose(text).into_iter().filter(|prose| prose.is_remark).map(|prose| prose.range).filter(is_closed);
    strings.map(|string| string.start + 3..string.end - 3).take(MAX_GAPS).collect()
}
