//! What is wrong with a value, in plain words. No text value is ever quoted: it may be a prompt or a secret.

use jsonschema::error::{TypeKind, ValidationErrorKind as Kind};
use serde_json::Value;

use super::instance::Place;
use crate::ir::DataValue;
use crate::source::Location;

const MAX_LISTED: usize = 8;
const MAX_CANDIDATES: usize = 500;

pub struct Violation {
    pub location: Location,
    pub message: String,
    /// A few words for the underline.
    pub label: &'static str,
}

#[derive(Clone)]
pub enum Problem {
    /// A key that the schema does not have, and the one that was probably meant.
    UnknownKey(Option<String>),
    /// One of these keys is required.
    Missing(Vec<String>),
    Type(Vec<&'static str>),
    Choice(Vec<Value>),
    /// The end of a sentence that begins with the value's name.
    Other(String),
}

#[derive(Clone)]
pub struct Fault<'a> {
    pub place: Place<'a>,
    pub problem: Problem,
}

impl Fault<'_> {
    pub fn violation(&self) -> Violation {
        let Fault { place, problem } = self;
        let name = if place.name.is_empty() { "The top level".to_owned() } else { format!("`{}`", place.name) };
        let (location, label, message) = match problem {
            Problem::UnknownKey(meant) => {
                (place.key_location(), "unknown key", format!("Unknown key {name}{}", hint(meant.as_deref())))
            }
            Problem::Missing(keys) => {
                let keys = listed(keys.iter().map(|key| format!("`{key}`")));
                (place.key_location(), "a key is missing", format!("{name} lacks the required key {keys}"))
            }
            Problem::Type(types) => {
                let (types, found) = (listed(types.iter().map(|&name| name.to_owned())), type_of(&place.data.value));
                (place.location(), "wrong type", format!("{name} must be {types}, not {found}"))
            }
            Problem::Choice(choices) => {
                let texts = choices.iter().filter_map(Value::as_str);
                let meant = place.data.text().map(|text| did_you_mean(text, texts)).unwrap_or_default();
                let shown = |choice: &Value| format!("`{}`", choice.as_str().map_or(choice.to_string(), String::from));
                let choices = listed(choices.iter().map(shown));
                (place.location(), "not allowed", format!("{name} must be {choices}{meant}"))
            }
            Problem::Other(demand) => (place.location(), "not allowed", format!("{name} {demand}")),
        };
        Violation { location, message, label }
    }
}

/// The problem that a keyword has with a value by itself.
pub fn problem_of(kind: &Kind) -> Problem {
    Problem::Other(match kind {
        Kind::Type { kind: TypeKind::Single(only) } => return Problem::Type(vec![type_name(*only)]),
        Kind::Type { kind: TypeKind::Multiple(all) } => return Problem::Type(all.iter().map(type_name).collect()),
        Kind::Constant { expected_value } => return Problem::Choice(vec![Value::clone(expected_value)]),
        Kind::Enum { options } => return Problem::Choice(options.as_array().cloned().unwrap_or_default()),
        Kind::Minimum { limit } => format!("must be at least {limit}"),
        Kind::Maximum { limit } => format!("must be at most {limit}"),
        Kind::ExclusiveMinimum { limit } => format!("must be more than {limit}"),
        Kind::ExclusiveMaximum { limit } => format!("must be less than {limit}"),
        Kind::MultipleOf { multiple_of } => format!("must be a multiple of {multiple_of}"),
        Kind::MinLength { limit: 1 } | Kind::MinItems { limit: 1 } | Kind::MinProperties { limit: 1 } => {
            "must not be empty".to_owned()
        }
        Kind::MinLength { limit } => format!("must have at least {limit} characters"),
        Kind::MaxLength { limit } => format!("is longer than the limit of {limit}"),
        Kind::MinItems { limit } => format!("must have at least {limit} items"),
        Kind::MaxItems { limit } => format!("has more items than the limit of {limit}"),
        Kind::MinProperties { limit } => format!("must have at least {limit} keys"),
        Kind::MaxProperties { limit } => format!("has more keys than the limit of {limit}"),
        Kind::AdditionalItems { .. } | Kind::UnevaluatedItems { .. } => "has more items than are allowed".to_owned(),
        Kind::Contains | Kind::MinContains { .. } => "lacks an item that the schema requires".to_owned(),
        Kind::MaxContains { limit } => format!("has more items of one kind than the limit of {limit}"),
        Kind::UniqueItems => "must not repeat an item".to_owned(),
        Kind::Pattern { pattern } => format!("must match the pattern `{pattern}`"),
        Kind::Format { format } => format!("must be in the format `{format}`"),
        Kind::BacktrackLimitExceeded { .. } => "cannot be checked: the schema's pattern backtracks too much".to_owned(),
        Kind::OneOfMultipleValid { .. } => "fits several of the schema's alternatives, and must fit one".to_owned(),
        Kind::FalseSchema | Kind::Not { .. } => "is not allowed here".to_owned(),
        other => format!("breaks the schema's `{}`", other.keyword()),
    })
}

fn type_name(json_type: jsonschema::JsonType) -> &'static str {
    use jsonschema::JsonType;
    match json_type {
        JsonType::Array => "a list",
        JsonType::Boolean => "a boolean",
        JsonType::Integer => "an integer",
        JsonType::Null => "null",
        JsonType::Number => "a number",
        JsonType::Object => "an object",
        JsonType::String => "a string",
    }
}

fn type_of(value: &DataValue) -> &'static str {
    match value {
        DataValue::Null | DataValue::Unknown => "null",
        DataValue::Bool(_) => "a boolean",
        DataValue::Number(number) if number.is_f64() => "a fraction",
        DataValue::Number(_) => "a number",
        DataValue::Text(_) => "a string",
        DataValue::List(_) => "a list",
        DataValue::Map { .. } => "an object",
    }
}

/// `a, b or c`, without repeats.
fn listed(items: impl Iterator<Item = String>) -> String {
    let mut seen = rustc_hash::FxHashSet::default();
    let mut items: Vec<String> = items.filter(|item| seen.insert(item.clone())).collect();
    if items.len() > MAX_LISTED {
        let rest = items.len() - (MAX_LISTED - 1);
        items.splice(MAX_LISTED - 1.., [format!("one of {rest} others")]);
    }
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} or {last}", items.join(", ")) }
}

/// The end of a message that names what was probably meant, or nothing.
pub fn did_you_mean<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    hint(nearest(name, known))
}

fn hint(meant: Option<&str>) -> String {
    meant.map(|meant| format!("; did you mean `{meant}`?")).unwrap_or_default()
}

/// Stricter than a hint on the command line, since a match here makes two faults into one.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let name = Some(name).filter(|name| name.len() <= 100).map(letters)?;
    let allowed = (name.chars().count() / 3).clamp(1, 3);
    let scored = known
        .into_iter()
        .take(MAX_CANDIDATES)
        .map(|candidate| (strsim::osa_distance(&name, &letters(candidate)), candidate));
    scored.filter(|(distance, _)| *distance <= allowed).min_by_key(|(distance, _)| *distance).map(|(_, best)| best)
}

/// Whether a name can hardly be a word of its own, as `mode` beside `model` or `context` beside `content` can.
pub fn is_slip_for(name: &str, known: &str) -> bool {
    // Nearly every pair is told apart here, which keeps thousands of files quick.
    if name.len().abs_diff(known.len()) > 2 || name.bytes().filter(|byte| !known.as_bytes().contains(byte)).count() > 2
    {
        return false;
    }
    let (name, known) = (letters(name), letters(known));
    let sorted = |text: &str| {
        let mut letters: Vec<char> = text.chars().collect();
        letters.sort_unstable();
        letters
    };
    if name.starts_with(&known) || strsim::osa_distance(&name, &known) > 1 + known.len() / 11 {
        return false;
    }
    match known.strip_prefix(&name) {
        Some(rest) => rest == "s" || known.len() >= 7,
        None if name.len() == known.len() => sorted(&name) == sorted(&known) || known.len() >= 8,
        None => known.len() >= 5,
    }
}

fn letters(name: &str) -> String {
    name.to_lowercase().replace(['_', '-'], "")
}
