//! Gives the parser one statement at a time, with `pass` in place of each block.
//! Once they are abridged, most statements have a shape that has been parsed before.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::super::abridge::{Abridged, Cut, width_of};
use super::super::lower::Lower;
use super::super::parser::parse_abridged;
use super::super::tree::Tree;
use super::cuts::Cutter;
use super::tokens::{Kind, Token, span_of, tokens};
use super::{imports, plain};
use crate::ir::{Builder, Id};
use crate::source::Span;
use crate::syntax::Language;

/// A longer shape seldom recurs.
const MAX_KEPT_BYTES: usize = 80;
/// About 1.5 MB for each thread.
const MAX_KEPT_TREES: usize = 2048;

/// A logical line.
pub struct Line<'t> {
    tokens: &'t [Token],
    span: Span,
    /// The first token, as written.
    opening: &'t str,
    width: usize,
}

impl Line<'_> {
    fn is_one_import(&self) -> bool {
        matches!(self.opening, "import" | "from") && self.tokens.iter().all(|token| token.kind != Kind::Sign(b';'))
    }
}

/// The tokens that make up just this span, if the lines have such.
pub fn tokens_at<'t>(lines: &[Line<'t>], span: Span) -> Option<&'t [Token]> {
    let tokens = lines.get(lines.partition_point(|line| line.span.end <= span.start))?.tokens;
    let tokens = &tokens[tokens.binary_search_by_key(&span.start, |token| token.span.start).ok()?..];
    Some(&tokens[..=tokens.binary_search_by_key(&span.end, |token| token.span.end).ok()?])
}

struct Kept {
    tree: Rc<Tree>,
    /// Since room was last made.
    has_recurred: bool,
}

/// `None` if the code is too unusual or too broken to be taken apart, so that it must be parsed whole.
pub fn lower_piece(builder: &mut Builder, text: &str, piece: Span, in_class_body: bool) -> Option<()> {
    let tokens = tokens(&text[piece.range()], piece.start, false)?;
    let line = |tokens| {
        let span = span_of(tokens);
        let start = memchr::memrchr(b'\n', &text.as_bytes()[..span.start as usize]).map_or(0, |at| at + 1);
        Line { tokens, span, opening: &text[tokens[0].span.range()], width: width_of(&text[start..]) }
    };
    let lines: Vec<Line> = tokens.chunk_by(|_, next| !next.is_first).map(line).collect();
    let mut l = Lower::new(builder, text, Vec::new(), 0, super::lower);
    (l.lines, l.in_class_body) = (&lines, in_class_body);
    lower_block(&mut l, piece);
    builder.unit.syntax_error.is_none().then_some(())
}

/// Lowers the statements that start within a span. The value is that of the last.
pub fn lower_block(l: &mut Lower, block: Span) -> Id {
    let [first, end] = [block.start, block.end].map(|at| l.lines.partition_point(|line| line.span.start < at));
    let (mut lines, mut value) = (&l.lines[first..end], Id::NOTHING);
    while let Some(line) = lines.first().filter(|_| l.unit.syntax_error.is_none()) {
        let taken;
        (value, taken) = match plain::as_statement(line.tokens) {
            Some(item) => (plain::statement(l, item), 1),
            None if line.is_one_import() => (imports::lower(l, line.span), 1),
            None => {
                let mut cutter = Cutter::for_statement(l.code);
                let taken = clauses(&mut cutter, lines, b"\n");
                (lower_parsed(l, line.span.cover(lines[taken - 1].span), cutter.cuts), taken)
            }
        };
        lines = &lines[taken..];
    }
    value
}

fn lower_parsed(l: &mut Lower, statement: Span, cuts: Vec<Cut>) -> Id {
    let Abridged { bytes, offsets } = Abridged::of(l.code, statement.range(), cuts);
    let Some(tree) = tree_of(bytes) else {
        l.unit.syntax_error = Some(statement);
        return Id::NOTHING;
    };
    l.with_offsets(offsets, |l| l.last(tree.root()))
}

/// `None` if the statement has a syntax error.
fn tree_of(shape: Vec<u8>) -> Option<Rc<Tree>> {
    thread_local! {
        static KEPT: RefCell<FxHashMap<Vec<u8>, Kept>> = RefCell::default();
    }
    KEPT.with_borrow_mut(|kept| {
        if let Some(known) = kept.get_mut(&shape) {
            known.has_recurred = true;
            return Some(Rc::clone(&known.tree));
        }
        let tree = Rc::new(parse_abridged(Language::Python, &shape).filter(|tree| !tree.root().has_error())?);
        if kept.len() >= MAX_KEPT_TREES {
            kept.retain(|_, known| std::mem::take(&mut known.has_recurred));
        }
        kept.extend(
            (shape.len() <= MAX_KEPT_BYTES).then(|| (shape, Kept { tree: Rc::clone(&tree), has_recurred: false })),
        );
        Some(tree)
    })
}

/// Abridges the statement that the lines start with, and returns how many of them it takes.
fn clauses(cutter: &mut Cutter, lines: &[Line], line_break: &'static [u8]) -> usize {
    let mut taken = 0;
    loop {
        let header = &lines[taken];
        let opens_block = header.tokens.last().is_some_and(|last| last.kind == Kind::Sign(b':'));
        let length = lines[taken + 1..].iter().take_while(|line| opens_block && line.width > header.width).count();
        cutter.line(header.tokens);
        block(cutter, header, &lines[taken + 1..][..length], line_break == b"\n");
        taken += 1 + length;
        let goes_on =
            |next: &&Line| header.opening == "@" || matches!(next.opening, "elif" | "else" | "except" | "finally");
        let Some(next) = lines.get(taken).filter(goes_on) else { return taken };
        cutter.cut_between(lines[taken - 1].span, next.span, line_break);
    }
}

fn block(cutter: &mut Cutter, header: &Line, lines: &[Line], is_outermost: bool) {
    let (Some(first), Some(last)) = (lines.first(), lines.last()) else { return };
    // The lowering looks for cases and docstrings in the tree of the statement that they belong to.
    if header.opening == "match" && is_outermost {
        let (mut before, mut rest) = (header, lines);
        while let Some(case) = rest.first() {
            cutter.cut_between(before.span, case.span, b"\n ");
            let taken = clauses(cutter, rest, b"\n ");
            (before, rest) = (&rest[taken - 1], &rest[taken..]);
        }
        return;
    }
    cutter.cut_between(header.span, first.span, b" ");
    let has_docstring = first.tokens.iter().all(|token| matches!(token.kind, Kind::Text | Kind::Piece));
    let mut rest = first;
    if has_docstring && matches!(header.opening, "class" | "def" | "async") {
        cutter.line(first.tokens);
        let Some(second) = lines.get(1) else { return };
        cutter.cut_between(first.span, second.span, b";");
        rest = second;
    }
    cutter.cuts.push((rest.span.cover(last.span).range(), b"pass"));
}
