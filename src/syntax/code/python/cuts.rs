//! What the parser need not see, because the lowering reads it from the text or has no use for it.

use std::ops::Range;

use super::super::abridge::{Cut, Detail, NAME, end_of_dotted_name, end_of_word};
use super::plain::{Reader, comparison_at, type_at};
use super::tokens::{Kind, Token, inside, span_of, tokens};
use crate::source::Span;
use crate::source::words::is_word_byte;

/// What an open bracket holds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Holds {
    Arguments,
    Parameters,
    Other,
}

pub struct Cutter<'t> {
    text: &'t str,
    detail: Detail,
    pub cuts: Vec<Cut>,
    brackets: Vec<Holds>,
}

/// For code that is parsed whole, in order. `None` if the code is too unusual or too broken to leave anything out.
pub fn cuts(text: &str) -> Option<Vec<Cut>> {
    let mut cutter = Cutter { detail: Detail::Full, ..Cutter::for_statement(text) };
    tokens(text, 0, true)?.chunk_by(|_, next| !next.is_first).for_each(|line| cutter.line(line));
    Some(cutter.cuts)
}

impl Cutter<'_> {
    pub fn for_statement(text: &str) -> Cutter<'_> {
        Cutter { text, detail: Detail::Least, cuts: Vec::with_capacity(16), brackets: Vec::new() }
    }

    pub fn cut_between(&mut self, before: Span, after: Span, stand_in: &'static [u8]) {
        self.cuts.push((before.end as usize..after.start as usize, stand_in));
    }

    pub fn line(&mut self, tokens: &[Token]) {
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

    /// The tokens from here on that a name can stand in for: a type, a row of items, a comparison or an operand.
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
            (Some(Kind::Keyword | Kind::Sign(b'(')), _) => self.whole_comparison(before, rest),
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

    /// A comparison whose neighbours bind less tightly than it does.
    fn whole_comparison<'t>(&self, before: &[Token], rest: &'t [Token]) -> Option<&'t [Token]> {
        let written = |token: &Token| &self.text[token.span.range()];
        let leads = |last: &&Token| matches!(written(last), "if" | "elif" | "while" | "and" | "or");
        before.iter().rev().take(2).find(|token| token.kind != Kind::Sign(b'(')).filter(leads)?;
        let length = comparison_at(self.text, rest)?.iter().map(|tokens| tokens.len()).sum();
        let ends = |next: &Token| matches!(written(next), ":" | "and" | "or" | "else" | ")" | "]" | "}");
        rest.get(length).is_none_or(ends).then(|| &rest[..length])
    }

    /// Shortens a string's text, and its placeholders as far as they are only names.
    fn piece(&mut self, string: Range<usize>) {
        let (bytes, Range { mut start, end }) = (self.text.as_bytes(), inside(self.text, string.clone()));
        let is_formatted = bytes[string.start..start].iter().any(|letter| letter.eq_ignore_ascii_case(&b'f'));
        let mut cut = |range: Range<usize>| self.cuts.extend((!range.is_empty()).then_some((range, NAME)));
        while let Some(brace) = memchr::memchr2(b'{', b'}', &bytes[start..end]).filter(|_| is_formatted) {
            let brace = start + brace;
            let name = brace + 1..end_of_dotted_name(bytes, end_of_word(bytes, brace + 1));
            // As in `\N{BULLET}`, a brace may be part of an escape.
            let may_be_escape = matches!(bytes[..brace], [.., b'\\'] | [.., b'\\', b'N']);
            if !may_be_escape {
                cut(start..brace);
            }
            if may_be_escape || !matches!(bytes[brace..=name.end], [b'{', b'a'..=b'z' | b'A'..=b'Z' | b'_', .., b'}']) {
                start = memchr::memrchr2(b'{', b'}', &bytes[..end]).map_or(end, |last| last + 1);
                break;
            }
            start = name.end + 1;
            cut(name);
        }
        cut(start..end);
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
