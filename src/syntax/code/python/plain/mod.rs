//! Plain code: names, strings and numbers, their fields, subscripts and calls, and assignments of those.
//! It is most of a program and needs no grammar, so the parser is shown each stretch of it as one name.

mod lowering;

use super::tokens::{Kind, Token};

pub use lowering::{argument, lower, operand, tokens_of};

/// Deeper brackets are left to the parser, so that no stretch is looked through again and again.
const MAX_DEPTH: usize = 6;

/// An argument, a parameter or a statement, such as `*rest`, `key=a.b(c)` or `limit: int = 3`.
pub struct Item<'t> {
    pub whole: &'t [Token],
    /// The operand that follows any stars.
    pub head: &'t [Token],
    pub annotation: Option<&'t [Token]>,
    /// The operand that follows `=`.
    pub value: Option<&'t [Token]>,
}

/// What follows an operand to make a longer one.
enum Link<'t> {
    Field,
    Subscript(&'t [Token]),
    Call(&'t [Token]),
}

#[derive(Clone, Copy)]
pub struct Reader {
    depth: usize,
    takes_annotations: bool,
}

impl Reader {
    pub const ARGUMENTS: Reader = Reader { depth: 0, takes_annotations: false };
    pub const DECLARATIONS: Reader = Reader { depth: 0, takes_annotations: true };

    /// The longest operand that the tokens start with.
    pub fn operand(self, tokens: &[Token]) -> Option<&[Token]> {
        let mut length = 1;
        match tokens.first()?.kind {
            Kind::Name | Kind::Text => {}
            Kind::Number => return Some(&tokens[..1]),
            _ => return None,
        }
        while let Some((_, more)) = self.link(&tokens[length..]) {
            length += more;
        }
        Some(&tokens[..length])
    }

    /// With the number of its tokens.
    fn link(self, tokens: &[Token]) -> Option<(Link<'_>, usize)> {
        let (first, rest) = tokens.split_first()?;
        let inner = Reader { depth: self.depth + 1, takes_annotations: false };
        match first.kind {
            Kind::Sign(b'.') => (rest.first()?.kind == Kind::Name).then_some((Link::Field, 2)),
            Kind::Sign(b'[') if self.depth < MAX_DEPTH => {
                let key = inner.operand(rest)?;
                is_sign(rest, key.len(), b']').then_some((Link::Subscript(key), key.len() + 2))
            }
            Kind::Sign(b'(') if self.depth < MAX_DEPTH => {
                let row = inner.row(rest);
                let length = row.len() + usize::from(is_sign(rest, row.len(), b','));
                is_sign(rest, length, b')').then_some((Link::Call(row), length + 2))
            }
            _ => None,
        }
    }

    /// The item that the tokens start with, whatever follows it.
    pub fn item(self, tokens: &[Token]) -> Option<Item<'_>> {
        let stars = tokens.iter().take(2).take_while(|token| token.kind == Kind::Sign(b'*')).count();
        let head = self.operand(&tokens[stars..])?;
        let mut length = stars + head.len();
        let is_annotated = self.takes_annotations && is_sign(tokens, length, b':');
        let annotation = is_annotated.then(|| type_at(&tokens[length + 1..])).flatten();
        length += annotation.map_or(0, |annotation| annotation.len() + 1);
        let value = is_sign(tokens, length, b'=').then(|| self.operand(&tokens[length + 1..])).flatten();
        length += value.map_or(0, |value| value.len() + 1);
        Some(Item { whole: &tokens[..length], head, annotation, value })
    }

    /// The whole items that the tokens start with, with commas between them.
    pub fn items(self, mut tokens: &[Token]) -> impl Iterator<Item = Item<'_>> {
        std::iter::from_fn(move || {
            let item = self.item(tokens)?;
            tokens = match &tokens[item.whole.len()..] {
                [Token { kind: Kind::Sign(b','), .. }, rest @ ..] => rest,
                [] | [Token { kind: Kind::Sign(b')'), .. }, ..] => &[],
                _ => return None,
            };
            Some(item)
        })
    }

    /// The tokens of those items.
    pub fn row(self, tokens: &[Token]) -> &[Token] {
        &tokens[..self.items(tokens).map(|item| item.whole.len() + 1).sum::<usize>().saturating_sub(1)]
    }
}

pub fn is_statement(tokens: &[Token]) -> bool {
    tokens[0].kind == Kind::Name
        && Reader::DECLARATIONS.item(tokens).is_some_and(|item| item.whole.len() == tokens.len())
}

fn is_sign(tokens: &[Token], at: usize, sign: u8) -> bool {
    tokens.get(at).is_some_and(|token| token.kind == Kind::Sign(sign))
}

/// The type that an annotation starts with. Only its text is of use, so it need not be plain.
pub fn type_at(tokens: &[Token]) -> Option<&[Token]> {
    let (mut depth, mut length) = (0, 0);
    for token in tokens {
        match token.kind {
            _ if token.is_first => break,
            Kind::Sign(b',' | b'=' | b':' | b';' | b')' | b']' | b'}') if depth == 0 => break,
            Kind::Sign(b'(' | b'[' | b'{') => depth += 1,
            Kind::Sign(b')' | b']' | b'}') => depth -= 1,
            Kind::Comment => return None,
            Kind::Keyword if depth == 0 => return None,
            _ => {}
        }
        length += 1;
    }
    (length > 0).then(|| &tokens[..length])
}
