//! Lowers the plain code that the parser was shown as a name.

use std::borrow::Cow;

use super::super::super::tree::Node;
use super::super::statements::tokens_at;
use super::super::tokens::{Kind, Token, span_of, tokens};
use super::super::{assign_name, call_of, is_name};
use super::{Item, Link, Reader, comparison_at, strings};
use crate::ir::{Entry, Expr, Id};
use crate::source::Span;
use crate::source::words::is_word_byte;
use crate::syntax::code::lower::Lower;

pub fn lower(l: &mut Lower, name: Node) -> Id {
    let span = l.span(name);
    if l.source(span).bytes().all(|byte| is_word_byte(byte) || byte == b'.') {
        return dotted_name(l, span);
    }
    let tokens = tokens_of(l, name);
    let first = Reader::ARGUMENTS.operand(&tokens);
    if first.is_some_and(|first| first.len() < tokens.len())
        && let Some([left, operator, right]) = comparison_at(l.code, &tokens)
    {
        let values = vec![operand(l, left), operand(l, right)];
        return l.operate(l.source(span_of(operator)), values, span, true);
    }
    first.map_or(Id::NOTHING, |first| operand(l, first))
}

/// The tokens that a name stands in for.
pub fn tokens_of<'a>(l: &Lower<'a>, name: Node) -> Cow<'a, [Token]> {
    let span = l.span(name);
    let read_again = || tokens(l.source(name), span.start, false).unwrap_or_default().into();
    tokens_at(l.lines, span).map_or_else(read_again, Cow::Borrowed)
}

pub fn statement(l: &mut Lower, item: Item) -> Id {
    if item.value.is_none() && item.annotation.is_none() {
        return operand(l, item.head);
    }
    let value = l.with_members(false, |l| item.value.map(|value| operand(l, value)));
    if is_name(l, span_of(item.head)) {
        assign_name(l, span_of(item.head), item.annotation.map(span_of), value);
    } else if let Some(value) = value {
        let target = operand(l, item.head);
        l.assign(target, value);
    }
    value.unwrap_or_default()
}

pub fn argument(l: &mut Lower, item: Item) -> Entry {
    let value = operand(l, item.value.unwrap_or(item.head));
    match item.whole[0].kind {
        _ if item.value.is_some() => l.keyed(span_of(item.head), value),
        Kind::Sign(b'*') => Entry::positional(l.emit(Expr::Spread(value), span_of(item.whole))),
        _ => Entry::positional(value),
    }
}

pub fn operand(l: &mut Lower, tokens: &[Token]) -> Id {
    let (first, mut length) = (tokens[0].span, 1);
    let mut value = match tokens[0].kind {
        Kind::Await => return operand(l, &tokens[1..]),
        Kind::Sign(opening) => {
            let row;
            (row, length) = Reader::ARGUMENTS.bracket(tokens).unwrap_or((&[], tokens.len()));
            collection(l, opening, row, span_of(&tokens[..length]))
        }
        Kind::Number => l.number(first),
        Kind::Text => {
            length = strings::row_at(tokens).len();
            strings::lower(l, &tokens[..length])
        }
        _ => dotted_name(l, first),
    };
    while let Some((link, more)) = Reader::ARGUMENTS.link(&tokens[length..]) {
        let (before, whole) = (span_of(&tokens[..length]), span_of(&tokens[..length + more]));
        length += more;
        value = match link {
            Link::Field => l.fields(value, whole, tokens[length - 1].span),
            Link::Subscript(key) => {
                let key = operand(l, key);
                l.index(value, key, whole)
            }
            Link::Call(row) => {
                let args = Reader::ARGUMENTS.items(row).map(|item| argument(l, item)).collect();
                call_of(l, whole, l.source(before), value, args)
            }
        };
    }
    value
}

/// A list, a set or a dictionary.
fn collection(l: &mut Lower, opening: u8, row: &[Token], span: Span) -> Id {
    let is_entry = |item: Item| item.value.is_some() || item.whole.len() == item.head.len() + "**".len();
    if opening == b'[' || !Reader::ENTRIES.items(row).take(1).all(is_entry) {
        let items = Reader::ARGUMENTS.items(row).map(|item| argument(l, item).value).collect();
        return l.emit(Expr::List(items), span);
    }
    let entry = |item: Item| {
        let Some(value) = item.value else { return argument(l, item) };
        let (key, value) = (operand(l, item.head), operand(l, value));
        l.entry(key, value)
    };
    let entries = Reader::ENTRIES.items(row).map(entry).collect();
    l.record(entries, span)
}

fn dotted_name(l: &mut Lower, span: Span) -> Id {
    match l.source(span) {
        "None" => Id::NOTHING,
        written @ ("True" | "False") => l.emit(Expr::Bool(written == "True"), span),
        _ => l.dotted_name(span, None),
    }
}
