//! Plain strings: those whose every placeholder holds one plain operand.

use super::super::quoting;
use super::super::tokens::{Kind, Token, inside, span_of, tokens};
use super::{Reader, operand};
use crate::ir::Id;
use crate::source::Span;
use crate::syntax::code::lower::Lower;

/// The strings that the tokens start with, which make one text.
pub fn row_at(tokens: &[Token]) -> &[Token] {
    &tokens[..tokens.iter().take_while(|token| token.kind == Kind::Text).count()]
}

/// For a formatted string that starts at `offset`: each placeholder, with the tokens between its braces.
/// `None` unless all of them are plain.
pub fn placeholders(string: &str, offset: u32) -> Option<Vec<(Span, Vec<Token>)>> {
    let (mut found, mut end) = (Vec::new(), 0);
    while let Some(skipped) = string[end..].find('{') {
        let start = end + skipped;
        end = start + string[start..].find('}')? + 1;
        let span = Span { start: offset + start as u32, end: offset + end as u32 };
        let code = tokens(&string[start + 1..end - 1], span.start + 1, false)?;
        // As in `\N{BULLET}`, a brace may be part of an escape.
        let may_be_escape = matches!(string.as_bytes()[..start], [.., b'\\'] | [.., b'\\', b'N']);
        if may_be_escape || Reader::ARGUMENTS.operand(&code)?.len() < code.len() {
            return None;
        }
        found.push((span, code));
    }
    Some(found)
}

pub fn lower(l: &mut Lower, row: &[Token]) -> Id {
    if let [only] = row {
        return string(l, only.span);
    }
    let pieces = row.iter().map(|token| string(l, token.span)).collect();
    l.concat(pieces, span_of(row))
}

fn string(l: &mut Lower, span: Span) -> Id {
    let content = inside(l.code, l.range(span));
    let quoting = quoting(&l.code[l.range(span).start..content.start]);
    let is_formatted = !quoting.doubled.is_empty();
    let found = is_formatted.then(|| placeholders(l.source(span), span.start)).flatten().unwrap_or_default();
    let holes = found.into_iter().map(|(hole, code)| (l.range(hole), operand(l, &code))).collect();
    l.string(span, content, holes, quoting)
}
