//! What the parser need not see, because the lowering reads it from the text or has no use for it.

use std::ops::Range;

use super::super::abridge::{Cut, Detail, MAX_INDENTS, NAME, width_of};
use super::plain::{self, Reader, type_at};
use super::tokens::{Kind, Token, inside, span_of, tokens};
use crate::source::words::is_word_byte;

static LINE_BREAK_AND_INDENT: [u8; MAX_INDENTS] = {
    let mut bytes = [b' '; MAX_INDENTS];
    bytes[0] = b'\n';
    bytes
};

/// What an open bracket holds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Holds {
    Arguments,
    Parameters,
    Other,
}

struct Cutter<'t> {
    text: &'t str,
    detail: Detail,
    cuts: Vec<Cut>,
    brackets: Vec<Holds>,
}

/// In order. `None` if the code is too unusual or too broken to leave anything out.
pub fn cuts(text: &str, detail: Detail) -> Option<Vec<Cut>> {
    let tokens = tokens(text, 0, detail == Detail::Full)?;
    let mut cutter = Cutter { text, detail, cuts: Vec::with_capacity(tokens.len() / 2), brackets: Vec::new() };
    let (mut widths, mut end, mut last) = (vec![0], 0, None);
    for statement in tokens.chunk_by(|_, next| !next.is_first) {
        let range = span_of(statement).range();
        let gap = std::mem::replace(&mut end, range.end)..range.start;
        if detail == Detail::Full {
            cutter.statement(statement);
            continue;
        }
        // Only the order of the widths matters.
        let width = width_of(
            &text[text.as_bytes()[..range.start].iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1)..],
        );
        widths.truncate(widths.partition_point(|&outer| outer < width));
        widths.push(width);
        let stand_in = stand_in_for(text, statement);
        // One stand-in does for all the statements of its kind that follow one another.
        if last.replace((width, stand_in)) == Some((width, stand_in)) && stand_in.is_some() {
            cutter.cuts.last_mut()?.0.end = range.end;
            continue;
        }
        cutter.cuts.push((gap, LINE_BREAK_AND_INDENT.get(..widths.len())?));
        match stand_in {
            Some(stand_in) => cutter.cuts.push((range, stand_in)),
            None => cutter.statement(statement),
        }
    }
    cutter.cuts.extend((detail != Detail::Full).then_some((end..text.len(), &b"\n"[..])));
    Some(cutter.cuts)
}

fn stand_in_for(text: &str, statement: &[Token]) -> Option<&'static [u8]> {
    let is_import = matches!(&text[statement[0].span.range()], "import" | "from")
        && statement.iter().all(|token| token.kind != Kind::Sign(b';'));
    if is_import { Some(b"import x") } else { plain::is_statement(statement).then_some(NAME) }
}

impl Cutter<'_> {
    fn statement(&mut self, tokens: &[Token]) {
        let text = self.text;
        let word_at = |at: usize| tokens.get(at).map_or("", |token| &text[token.span.range()]);
        let opening = word_at(usize::from(word_at(0) == "async"));
        let mut at = 0;
        while let Some(token) = tokens.get(at) {
            let before = &tokens[..at];
            let gap = before.last().map_or(0..0, |last| last.span.end as usize..token.span.start as usize);
            // The grammar takes a line that is indented less for the end of a block, even inside brackets.
            if before.last().is_some_and(|last| last.kind != Kind::Comment)
                && !matches!(text.as_bytes()[gap.clone()], [] | [b' '])
            {
                self.cuts.push((gap, b" "));
            }
            if let Some(taken) =
                self.as_one_name(before, &tokens[at..], opening).filter(|taken| touches_no_word(text, taken))
            {
                self.cuts.push((span_of(taken).range(), NAME));
                at += taken.len();
                continue;
            }
            match token.kind {
                Kind::Piece => self.piece(token.span.range()),
                Kind::Sign(b'(') if opening == "def" && self.brackets.is_empty() && before.len() < 4 => {
                    self.brackets.push(Holds::Parameters);
                }
                Kind::Sign(b'(') if opening != "class" && before.last().is_some_and(may_be_called) => {
                    self.brackets.push(Holds::Arguments);
                }
                Kind::Sign(b'(' | b'[' | b'{') => self.brackets.push(Holds::Other),
                Kind::Sign(b')' | b']' | b'}') => _ = self.brackets.pop(),
                // The commas that follow may be their own.
                Kind::Keyword if matches!(word_at(at), "for" | "lambda") => {
                    self.brackets.last_mut().into_iter().for_each(|holds| *holds = Holds::Other);
                }
                _ => {}
            }
            at += 1;
        }
    }

    /// The tokens from here on that a name can stand in for: a type, a row of items or an operand.
    fn as_one_name<'t>(&self, before: &[Token], rest: &'t [Token], opening: &str) -> Option<&'t [Token]> {
        let holds = self.brackets.last().copied();
        let several = match (before.last().map(|last| last.kind), holds) {
            (Some(Kind::Sign(b':')), Some(Holds::Parameters)) => type_at(rest),
            (Some(Kind::Sign(b':')), None) if before.len() == 2 && before[0].kind == Kind::Name => type_at(rest),
            (Some(Kind::Sign(b'>')), None) if opening == "def" && before[before.len() - 2].kind == Kind::Sign(b'-') => {
                type_at(rest)
            }
            _ if self.detail == Detail::Full => None,
            (Some(Kind::Sign(b'(' | b',')), Some(Holds::Arguments)) => Some(Reader::ARGUMENTS.row(rest)),
            (Some(Kind::Sign(b'(' | b',')), Some(Holds::Parameters)) => Some(Reader::DECLARATIONS.row(rest)),
            _ => None,
        };
        let last = before.last().map_or("", |last| &self.text[last.span.range()]);
        let stands_alone = self.detail == Detail::Full || opening == "class" || matches!(last, "." | "def");
        several.filter(|tokens| !tokens.is_empty()).or_else(|| match rest[0].kind {
            Kind::Name | Kind::Text if stands_alone => Some(&rest[..1]),
            // Elsewhere, a square bracket may be a subscript or a pattern.
            Kind::Sign(b'[') if last != "return" => None,
            Kind::Number => None,
            _ if stands_alone => None,
            _ => Reader::ARGUMENTS.operand(rest),
        })
    }

    /// Shortens a string's text before its first brace and after its last.
    fn piece(&mut self, string: Range<usize>) {
        let (bytes, Range { start, end }) = (self.text.as_bytes(), inside(self.text, string));
        let first = memchr::memchr2(b'{', b'}', &bytes[start..end]).map_or(end, |at| start + at);
        let last = memchr::memrchr2(b'{', b'}', &bytes[start..end]).map_or(end, |at| start + at + 1);
        // As in `\N{BULLET}`, a brace may be part of an escape.
        let may_go = |range: &Range<usize>| range.len() > 2 && !bytes[range.end - 2..range.end].contains(&b'\\');
        self.cuts.extend([start..first, last..end].into_iter().filter(may_go).map(|range| (range, NAME)));
    }
}

fn may_be_called(token: &Token) -> bool {
    matches!(token.kind, Kind::Name | Kind::Sign(b')' | b']'))
}

/// In `return{}` and `f(a)if b`, a name would run into its neighbour.
fn touches_no_word(text: &str, tokens: &[Token]) -> bool {
    let Range { start, end } = span_of(tokens).range();
    ![start.wrapping_sub(1), end].iter().any(|&at| text.as_bytes().get(at).is_some_and(|&byte| is_word_byte(byte)))
}
