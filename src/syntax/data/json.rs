use std::sync::Arc;

use jsonc_parser::ast::Value;
use jsonc_parser::common::{Range, Ranged};
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, CommentCollectionStrategy, ParseOptions, Scanner, ScannerOptions, parse_to_ast};

use super::strings::{STRUCTURED, number, refolded, unescape};
use super::{Document, MAX_DEPTH, SyntaxError, plain_name};
use crate::ir::{Data, DataValue, Member};
use crate::source::{Source, Span};

/// Comments and trailing commas are allowed in every file, since many `.json` files have them.
pub fn parse(source: &Arc<Source>) -> Document {
    let json5 = plain_name(&source.path).ends_with(".json5");
    let options = ParseOptions {
        allow_missing_commas: false,
        allow_loose_object_property_names: json5,
        allow_single_quoted_strings: json5,
        allow_hexadecimal_numbers: json5,
        allow_unary_plus_numbers: json5,
        allow_bare_decimal_point_numbers: json5,
        allow_extended_string_escapes: json5,
        ..ParseOptions::default()
    };
    let collect = CollectOptions { comments: CommentCollectionStrategy::Off, tokens: false };
    let root = parse_to_ast(&source.text, &collect, &options)
        .map_err(|error| SyntaxError::at(&source.text, error.range().start, error.kind().to_string()))
        .and_then(|parsed| parsed.value.map(|value| lower(source, value, 0)).transpose());
    let comments = comments(&source.text);
    match root {
        Ok(root) => Document { roots: root.into_iter().collect(), comments, error: None },
        Err(error) => Document { roots: Vec::new(), comments, error: Some(error) },
    }
}

/// A comma before a closing bracket in a `.json` file, which a strict parser refuses.
pub fn trailing_comma(source: &Source) -> Option<SyntaxError> {
    let text = plain_name(&source.path).ends_with(".json").then_some(&source.text)?;
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    let mut comma = None;
    loop {
        match scanner.scan().ok()?? {
            Token::CloseBrace | Token::CloseBracket if comma.is_some() => {
                return comma.map(|at| SyntaxError::at(text, at, "JSON allows no comma after the last item"));
            }
            Token::CommentLine(_) | Token::CommentBlock(_) => {}
            token => comma = matches!(token, Token::Comma).then(|| scanner.token_start()),
        }
    }
}

fn comments(text: &str) -> Vec<Span> {
    let mut comments = Vec::new();
    if text.contains("//") || text.contains("/*") {
        let mut scanner = Scanner::new(text, &ScannerOptions::default());
        while let Ok(Some(_)) = scanner.scan() {
            if text[scanner.token_start()..].starts_with('/') {
                comments.push((scanner.token_start()..scanner.token_end()).into());
            }
        }
    }
    comments
}

fn lower(source: &Arc<Source>, value: Value, depth: usize) -> Result<Data, SyntaxError> {
    let locate = |range: Range| source.at(range.start..range.end);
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
            array.elements.into_iter().map(|item| lower(source, item, depth + 1)).collect::<Result<_, _>>()?,
        ),
        Value::Object(object) => {
            let members = object.properties.into_iter().map(|property| {
                Ok(Member {
                    key_location: locate(property.name.range()),
                    key: property.name.into_string(),
                    data: lower(source, property.value, depth + 1)?,
                })
            });
            DataValue::Map { members: members.collect::<Result<_, _>>()?, open: false }
        }
    };
    Ok(Data { location: locate(range), value })
}
