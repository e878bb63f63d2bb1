//! Plain code: names, strings, numbers and collections, with their fields, subscripts, calls,
//! comparisons and assignments. It is most of a program, and the parser is shown each stretch of it as one name.

mod lowering;
mod strings;

use super::super::abridge::MAX_LINKS;
use super::tokens::{Kind, Token, span_of};

pub use lowering::{argument, lower, operand, statement, tokens_of};
pub use strings::placeholders;

/// Deeper brackets are left to the parser, so that no stretch is looked through again and again.
const MAX_DEPTH: usize = 6;

/// An argument, parameter, entry or statement, such as `*rest`, `key=a.b(c)` or `limit: int = 3`.
pub struct Item<'t> {
    pub whole: &'t [Token],
    /// The operand that follows any stars.
    pub head: &'t [Token],
    pub annotation: Option<&'t [Token]>,
    /// The operand that follows `=`, or the colon of an entry.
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
    before_value: u8,
}

impl Reader {
    pub const ARGUMENTS: Reader = Reader { depth: 0, takes_annotations: false, before_value: b'=' };
    pub const DECLARATIONS: Reader = Reader { takes_annotations: true, ..Reader::ARGUMENTS };
    const ENTRIES: Reader = Reader { before_value: b':', ..Reader::ARGUMENTS };

    /// The longest operand that the tokens start with.
    pub fn operand(self, tokens: &[Token]) -> Option<&[Token]> {
        let start = usize::from(tokens.first()?.kind == Kind::Await);
        let mut length = match tokens.get(start)?.kind {
            Kind::Name => start + 1,
            Kind::Text => start + strings::row_at(&tokens[start..]).len(),
            Kind::Number if start == 0 => return Some(&tokens[..1]),
            Kind::Sign(b'[' | b'{') if start == 0 => self.bracket(tokens)?.1,
            _ => return None,
        };
        for _ in 0..MAX_LINKS {
            let Some((_, more)) = self.link(&tokens[length..]) else { break };
            length += more;
        }
        // What is awaited is the whole chain, so a part of it is no operand.
        let goes_on = b"([.".iter().any(|&sign| is_sign(tokens, length, sign));
        (start == 0 || !goes_on).then(|| &tokens[..length])
    }

    /// With the number of its tokens.
    fn link(self, tokens: &[Token]) -> Option<(Link<'_>, usize)> {
        match tokens.first()?.kind {
            Kind::Sign(b'.') => (tokens.get(1)?.kind == Kind::Name).then_some((Link::Field, 2)),
            Kind::Sign(b'[') => {
                let key = self.inside(Reader::ARGUMENTS)?.operand(&tokens[1..])?;
                is_sign(tokens, key.len() + 1, b']').then_some((Link::Subscript(key), key.len() + 2))
            }
            Kind::Sign(b'(') => self.bracket(tokens).map(|(row, length)| (Link::Call(row), length)),
            _ => None,
        }
    }

    /// The row of items that a bracket holds, and the number of all the bracket's tokens.
    fn bracket(self, tokens: &[Token]) -> Option<(&[Token], usize)> {
        let reader = if is_sign(tokens, 0, b'{') { Reader::ENTRIES } else { Reader::ARGUMENTS };
        let row = self.inside(reader)?.row(&tokens[1..]);
        let end = row.len() + 1 + usize::from(is_sign(tokens, row.len() + 1, b','));
        matches!(tokens.get(end)?.kind, Kind::Sign(b')' | b']' | b'}')).then_some((row, end + 1))
    }

    fn inside(self, inner: Reader) -> Option<Reader> {
        (self.depth < MAX_DEPTH).then_some(Reader { depth: self.depth + 1, ..inner })
    }

    /// The item that the tokens start with, whatever follows it.
    pub fn item(self, tokens: &[Token]) -> Option<Item<'_>> {
        let stars = tokens.iter().take(2).take_while(|token| token.kind == Kind::Sign(b'*')).count();
        let head = self.operand(&tokens[stars..])?;
        let mut length = stars + head.len();
        let is_annotated = self.takes_annotations && is_sign(tokens, length, b':');
        let annotation = is_annotated.then(|| type_at(&tokens[length + 1..])).flatten();
        length += annotation.map_or(0, |annotation| annotation.len() + 1);
        let value = is_sign(tokens, length, self.before_value).then(|| self.operand(&tokens[length + 1..])).flatten();
        length += value.map_or(0, |value| value.len() + 1);
        Some(Item { whole: &tokens[..length], head, annotation, value })
    }

    /// The whole items that the tokens start with, with commas between them.
    pub fn items(self, mut tokens: &[Token]) -> impl Iterator<Item = Item<'_>> {
        std::iter::from_fn(move || {
            let item = self.item(tokens)?;
            tokens = match &tokens[item.whole.len()..] {
                [Token { kind: Kind::Sign(b','), .. }, rest @ ..] => rest,
                [] | [Token { kind: Kind::Sign(b')' | b']' | b'}'), .. }, ..] => &[],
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

pub fn as_statement(line: &[Token]) -> Option<Item<'_>> {
    let item = matches!(line[0].kind, Kind::Name | Kind::Await).then(|| Reader::DECLARATIONS.item(line))?;
    item.filter(|item| item.whole.len() == line.len())
}

/// The comparison of two operands that the tokens start with: each operand, and the operator between them.
pub fn comparison_at<'t>(text: &str, tokens: &'t [Token]) -> Option<[&'t [Token]; 3]> {
    let left = Reader::ARGUMENTS.operand(tokens)?;
    let rest = &tokens[left.len()..];
    let is_operator = |tokens: &&[Token]| {
        let written = &text[span_of(tokens).range()];
        matches!(written, "==" | "!=" | "<" | "<=" | ">" | ">=" | "in" | "not in" | "is" | "is not")
    };
    let operator = [2, 1].into_iter().filter_map(|length| rest.get(..length)).find(is_operator)?;
    Some([left, operator, Reader::ARGUMENTS.operand(&rest[operator.len()..])?])
}

fn is_sign(tokens: &[Token], at: usize, sign: u8) -> bool {
    tokens.get(at).is_some_and(|token| token.kind == Kind::Sign(sign))
}

/// The type that an annotation starts with. Only its text is of use, so it need not be plain.
pub fn type_at(tokens: &[Token]) -> Option<&[Token]> {
    let (mut depth, mut length) = (0, 0);
    for token in tokens {
        match token.kind {
            Kind::Sign(b',' | b'=' | b':' | b';' | b')' | b']' | b'}') if depth == 0 => break,
            Kind::Sign(b'(' | b'[' | b'{') => depth += 1,
            Kind::Sign(b')' | b']' | b'}') => depth -= 1,
            Kind::Comment => return None,
            Kind::Keyword | Kind::Await if depth == 0 => return None,
            _ => {}
        }
        length += 1;
    }
    (length > 0).then(|| &tokens[..length])
}
