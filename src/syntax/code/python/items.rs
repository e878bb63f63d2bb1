//! Plain arguments and parameters, such as `*rest`, `key=a.b` and `limit: int = 3`. The parser is shown a
//! row of them as one name.

use std::ops::Range;

use super::tokens::{Kind, Token};

pub struct Item {
    pub range: Range<usize>,
    /// The name or value that follows any stars.
    pub head: Range<usize>,
    pub annotation: Option<Range<usize>>,
    /// What follows `=`.
    pub value: Option<Range<usize>>,
}

/// The item that the tokens start with, and the tokens that follow it.
pub fn item(tokens: &[Token], may_be_annotated: bool) -> Option<(Item, &[Token])> {
    let is_operand = |token: &Token| matches!(token.kind, Kind::Name | Kind::Number | Kind::Text);
    let stars = tokens.iter().take_while(|token| token.kind == Kind::Sign(b'*')).count();
    let (head, mut rest) = tokens[stars..].split_first().filter(|(head, _)| is_operand(head))?;
    let (mut annotation, mut value) = (None, None);
    if let [Token { kind: Kind::Sign(b':'), .. }, after @ ..] = rest
        && may_be_annotated
    {
        let written = type_at(after)?;
        (annotation, rest) = (Some(range_of(written)), &after[written.len()..]);
    }
    if let [Token { kind: Kind::Sign(b'='), .. }, given, after @ ..] = rest
        && is_operand(given)
    {
        (value, rest) = (Some(given.range.clone()), after);
    }
    let range = range_of(&tokens[..tokens.len() - rest.len()]);
    let is_whole = rest.first().is_none_or(|next| matches!(next.kind, Kind::Sign(b',' | b')')));
    is_whole.then_some((Item { range, head: head.range.clone(), annotation, value }, rest))
}

/// The items that the tokens start with, each with the tokens that follow it.
pub fn row(tokens: &[Token], may_be_annotated: bool) -> impl Iterator<Item = (Item, &[Token])> {
    std::iter::successors(item(tokens, may_be_annotated), move |(_, rest)| match rest {
        [Token { kind: Kind::Sign(b','), .. }, after @ ..] => item(after, may_be_annotated),
        _ => None,
    })
}

/// The tokens of the type that an annotation starts with.
pub fn type_at(tokens: &[Token]) -> Option<&[Token]> {
    let mut depth = 0;
    for (at, token) in tokens.iter().enumerate() {
        match token.kind {
            _ if token.is_first => return Some(&tokens[..at]).filter(|_| at > 0),
            Kind::Sign(b',' | b'=' | b':' | b';' | b')' | b']' | b'}') if depth == 0 => {
                return Some(&tokens[..at]).filter(|_| at > 0);
            }
            Kind::Sign(b'(' | b'[' | b'{') => depth += 1,
            Kind::Sign(b')' | b']' | b'}') => depth -= 1,
            Kind::Comment => return None,
            Kind::Keyword if depth == 0 => return None,
            _ => {}
        }
    }
    Some(tokens).filter(|tokens| !tokens.is_empty())
}

/// The tokens must be at least one.
pub fn range_of(tokens: &[Token]) -> Range<usize> {
    tokens[0].range.start..tokens[tokens.len() - 1].range.end
}
