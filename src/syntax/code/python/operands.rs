//! Lowers what the parser was shown as a name: an operand, or a row of arguments.

use std::ops::Range;

use tree_sitter::Node;

use super::super::lower::Lower;
use super::super::strings::{Backslashes, Quoting};
use super::items::{Item, row};
use super::tokens::{inside, tokens};
use crate::ir::{Entry, Expr, Id};

pub fn operand(l: &mut Lower, range: Range<usize>) -> Id {
    let (written, span) = (l.code.get(range.clone()).unwrap_or_default(), l.span_of(range.clone()));
    match written {
        "None" => Id::NOTHING,
        "True" | "False" => l.add(Expr::Bool(written == "True"), span),
        _ if written.starts_with(|c: char| c.is_ascii_digit()) => l.number_at(range),
        _ if is_string(written) => {
            let content = inside(l.code, range.clone());
            l.string_at(span, content.clone(), Vec::new(), quoting(&l.code[range.start..content.start]))
        }
        _ => l.dotted_name(range, None),
    }
}

/// Error recovery may take a type or a row of items for an operand, so both ends are looked at.
pub fn is_string(written: &str) -> bool {
    let string = written.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    ["\"", "'"].iter().any(|quote| string.strip_prefix(quote).is_some_and(|rest| rest.ends_with(quote)))
}

pub fn quoting(prefix: &str) -> Quoting {
    Quoting {
        backslashes: if prefix.contains(['r', 'R']) { Backslashes::Plain } else { Backslashes::EscapeOrKeep },
        doubled: if prefix.contains(['f', 'F', 't', 'T']) { "{}" } else { "" },
        margin: 0,
    }
}

/// The items that a name stands in for.
pub fn items_of(l: &Lower, name: Node) -> Vec<Item> {
    let whole = l.range(name);
    let mut tokens = tokens(l.source(name), false).unwrap_or_default();
    for token in &mut tokens {
        // The row lies inside brackets, where a line break ends nothing.
        (token.range, token.is_first) = (whole.start + token.range.start..whole.start + token.range.end, false);
    }
    let items: Vec<Item> = row(&tokens, true).map(|(item, _)| item).collect();
    if items.is_empty() {
        vec![Item { range: whole.clone(), head: whole, annotation: None, value: None }]
    } else {
        items
    }
}

pub fn argument(l: &mut Lower, item: Item) -> Entry {
    let value = operand(l, item.value.clone().unwrap_or(item.head.clone()));
    if item.value.is_some() {
        return Entry::keyed(&l.code[item.head.clone()], l.span_of(item.head), value);
    }
    let (is_spread, span) = (item.range.start < item.head.start, l.span_of(item.range));
    Entry::positional(if is_spread { l.add(Expr::Spread(value), span) } else { value })
}
