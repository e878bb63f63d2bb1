//! What the parser need not see, because the lowering reads it from the text or has no use for it.

use std::ops::Range;

use super::super::abridge::Cut;
use super::lexical::{LogicalLines, prose};

const MAX_TYPE_BYTES: usize = 400;

/// Plain imports, generic types in annotations, the insides of strings, and comments. In order.
pub fn cuts(text: &str, keeps_comments: bool) -> Vec<Cut> {
    let (mut cuts, mut lines) = (Vec::new(), LogicalLines::of(text));
    while let Some((start, indent)) = lines.next() {
        let (start, statement) = (start + indent, text[start + indent..lines.at].trim_end());
        let as_name = |range: Range<usize>| (start + range.start..start + range.end, "x");
        if is_plain_import(statement) {
            cuts.push((start..start + statement.len(), "import x"));
        } else if (statement.starts_with("def ") || statement.starts_with("async def ")) && statement.ends_with(':') {
            let signs = memchr::memchr2_iter(b':', b'>', statement.as_bytes());
            cuts.extend(signs.filter_map(|sign| generic_type_after(statement, sign)).map(as_name));
        } else if let Some(sign) = statement.find(|c: char| !c.is_ascii_alphanumeric() && c != '_')
            && statement[sign..].starts_with(':')
            && !["else", "try", "except", "finally", "lambda"].contains(&&statement[..sign])
        {
            cuts.extend(generic_type_after(statement, sign).map(as_name));
        }
    }
    cuts.extend(prose(text).into_iter().filter_map(|prose| match text.as_bytes()[prose.range.start] {
        b'#' => (!keeps_comments).then_some((prose.range, "#")),
        _ => Some((inside_of(text.as_bytes(), prose.range)?, "x")),
    }));
    cuts.sort_by_key(|(range, _)| range.start);
    cuts.dedup_by(|(later, _), (earlier, _)| later.start < earlier.end);
    cuts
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

/// What lies between the quotes, if the stretch is a whole string.
fn inside_of(bytes: &[u8], string: Range<usize>) -> Option<Range<usize>> {
    let written = &bytes[string.clone()];
    let quotes = if written.starts_with(&[*written.first()?; 3]) { 3 } else { 1 };
    let inside = written.get(quotes..)?.strip_suffix(&written[..quotes])?;
    let is_whole = written[0] != b'}' && !matches!(bytes.get(string.end), None | Some(b'{' | b'}'));
    (is_whole && !inside.is_empty() && !inside.ends_with(b"\\")).then(|| string.start + quotes..string.end - quotes)
}
