use std::sync::Arc;

use jsonc_parser::ast::Value;
use jsonc_parser::common::{Range, Ranged};
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, CommentCollectionStrategy, ParseOptions, Scanner, ScannerOptions, parse_to_ast};

use super::strings::{STRUCTURED, number, refolded, unescape};
use super::{Document, MAX_DEPTH, MAX_VALUES, SyntaxError, plain_name};
use crate::ir::{Data, DataValue, Member};
use crate::source::{Source, Span};

/// Comments and trailing commas are allowed in every file, since many `.json` files have them.
pub fn parse(source: &Arc<Source>) -> Document {
    let text = &source.text;
    let json5 = plain_name(&source.path).ends_with(".json5");
    let strict = ParseOptions {
        allow_missing_commas: false,
        allow_loose_object_property_names: json5,
        allow_single_quoted_strings: json5,
        allow_hexadecimal_numbers: json5,
        allow_unary_plus_numbers: json5,
        allow_bare_decimal_point_numbers: json5,
        allow_extended_string_escapes: json5,
        ..ParseOptions::default()
    };
    let read = |json: &str, end: usize, options: &ParseOptions| {
        let collect = CollectOptions { comments: CommentCollectionStrategy::Off, tokens: false };
        let parsed = parse_to_ast(json, &collect, options)
            .map_err(|error| SyntaxError::at(text, error.range().start, error.kind().to_string()))?;
        parsed.value.map(|value| lower(source, value, end, 0)).transpose()
    };
    // A prompt is still found in a file with a slip in it, or before the place where it breaks off.
    let lenient = ParseOptions::default();
    let read_up_to = |limit: usize| {
        let (end, closers) = sound_start(text, limit);
        read(&(text[..end].to_owned() + &closers), end, &lenient)
    };
    let read_before = |error: &SyntaxError| read_up_to(error.span.start as usize).ok().flatten();
    let (root, error) = match excess(text) {
        Some(error) => (read_before(&error), Some(error)),
        None => match read(text, text.len(), &strict) {
            Ok(root) => (root, None),
            Err(error) => (read_up_to(text.len()).unwrap_or_else(|later| read_before(&later)), Some(error)),
        },
    };
    Document { roots: root.into_iter().collect(), comments: comments(text), error }
}

/// The tokens as far as they can be told, each with its bytes.
fn tokens(text: &str) -> impl Iterator<Item = (Token<'_>, std::ops::Range<usize>)> {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    std::iter::from_fn(move || Some((scanner.scan().ok()??, scanner.token_start()..scanner.token_end())))
}

fn is_comment(token: &Token) -> bool {
    matches!(token, Token::CommentLine(_) | Token::CommentBlock(_))
}

fn excess(text: &str) -> Option<SyntaxError> {
    let is_sign =
        |token: &Token| matches!(token, Token::Comma | Token::Colon | Token::CloseBrace | Token::CloseBracket);
    let mut values = tokens(Some(text).filter(|text| text.len() > MAX_VALUES)?).filter(|(token, _)| !is_sign(token));
    values.nth(MAX_VALUES).map(|(_, bytes)| SyntaxError::too_many(text, bytes.start))
}

/// Where the last whole value before `limit` ends, and the brackets that are still open there.
fn sound_start(text: &str, limit: usize) -> (usize, String) {
    let (mut end, mut closers, mut follows_colon) = (0, Vec::new(), false);
    for (token, bytes) in tokens(text).take_while(|(_, bytes)| bytes.start < limit) {
        match token {
            Token::OpenBrace | Token::OpenBracket if closers.len() == MAX_DEPTH => break,
            Token::OpenBrace => closers.push('}'),
            Token::OpenBracket => closers.push(']'),
            Token::CloseBrace | Token::CloseBracket => _ = closers.pop(),
            _ if is_comment(&token) => continue,
            Token::Colon => {
                follows_colon = true;
                continue;
            }
            _ if !follows_colon && closers.last() == Some(&'}') => continue,
            _ => {}
        }
        (end, follows_colon) = (bytes.end, false);
    }
    (end, closers.into_iter().rev().collect())
}

/// A comma before a closing bracket in a `.json` file, which a strict parser refuses.
pub fn trailing_comma(source: &Source) -> Option<SyntaxError> {
    let text = plain_name(&source.path).ends_with(".json").then_some(&source.text)?;
    let mut comma = None;
    for (token, bytes) in tokens(text).filter(|(token, _)| !is_comment(token)) {
        if let (Token::CloseBrace | Token::CloseBracket, Some(at)) = (&token, comma) {
            return Some(SyntaxError::at(text, at, "JSON allows no comma after the last item"));
        }
        comma = (token == Token::Comma).then_some(bytes.start);
    }
    None
}

fn comments(text: &str) -> Vec<Span> {
    if !text.contains("//") && !text.contains("/*") {
        return Vec::new();
    }
    tokens(text).filter(|(token, _)| is_comment(token)).map(|(_, bytes)| bytes.into()).collect()
}

/// Brackets past `end` are not in the source.
fn lower(source: &Arc<Source>, value: Value, end: usize, depth: usize) -> Result<Data, SyntaxError> {
    let locate = |range: Range| source.at(range.start..range.end.min(end));
    let range = value.range();
    if depth > MAX_DEPTH {
        return Err(SyntaxError::too_deep(&source.text, range.start));
    }
    let value = match value {
        Value::NullKeyword(_) => DataValue::Null,
        Value::BooleanLit(boolean) => DataValue::Bool(boolean.value),
        Value::NumberLit(written) => number(written.value, 10).unwrap_or(DataValue::Unknown),
        Value::StringLit(string) => {
            let written = unescape(&source.text, range.start + 1..range.end - 1, STRUCTURED);
            DataValue::Text(refolded(&string.value, written, range.start))
        }
        Value::Array(array) => DataValue::List(
            array.elements.into_iter().map(|item| lower(source, item, end, depth + 1)).collect::<Result<_, _>>()?,
        ),
        Value::Object(object) => {
            let members = object.properties.into_iter().map(|property| {
                Ok(Member {
                    key_location: locate(property.name.range()),
                    key: property.name.into_string(),
                    data: lower(source, property.value, end, depth + 1)?,
                })
            });
            DataValue::Map { members: members.collect::<Result<_, _>>()?, open: false }
        }
    };
    Ok(Data { location: locate(range), value })
}
