//! Short secrets that merely stand near a finding: in no prompt, and with no telling name before them.
//!
//! An excerpt loses little when a value beside the finding is hidden, so a doubt is enough here.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::catalog::secrets::{is_secret_name, mask_ranges};
use crate::source::Span;

const LENGTHS: Range<usize> = 4..65;
const QUOTES: &[u8] = b"\"'`";
/// How far before a value the name of a model's setting is looked for.
const MODEL_REACH: usize = 24;

/// `masked` is the `text` with its known secrets hidden. Values that lie in the `prompts` are left as they are.
pub fn mask(text: &str, masked: &str, prompts: &[Span]) -> String {
    let mut prompts = prompts.to_vec();
    prompts.sort_unstable();
    prompts.dedup_by(|inner, outer| outer.contains(*inner));
    let in_prompt = |value: &Range<usize>| {
        let earlier = &prompts[..prompts.partition_point(|prompt| prompt.start as usize <= value.start)];
        earlier.last().is_some_and(|prompt| prompt.range().contains(&value.start))
    };
    let values: Vec<_> = values(text).collect();
    let is_hidden = |value: &Range<usize>| masked.as_bytes()[value.clone()].iter().all(|&byte| byte == b'*');
    let known: FxHashSet<&str> =
        values.iter().filter(|value| is_hidden(value)).map(|value| &text[value.clone()]).collect();
    let passed = passed_as_secrets(text);
    let is_stray = |value: &Range<usize>| {
        let (before, word) = (&text[..value.start], &text[value.clone()]);
        let near = &before[before.ceil_char_boundary(before.len().saturating_sub(MODEL_REACH))..];
        let name = before.strip_suffix(['"', '\'', '`']).and_then(assigned_name);
        known.contains(word)
            || name.is_some_and(|name| passed.contains(name))
            || (looks_like_password(word) && !near.rsplit([',', '\n']).take(1).any(names_model))
    };
    mask_ranges(masked, values.into_iter().filter(|value| !in_prompt(value) && is_stray(value))).into_owned()
}

fn names_model(text: &str) -> bool {
    text.to_ascii_lowercase().contains("model")
}

/// Single words in quotes, and those that end a line, as a value in YAML or a note in a comment does.
fn values(text: &str) -> impl Iterator<Item = Range<usize>> {
    let bytes = text.as_bytes();
    let mut start = 0;
    let words =
        bytes.split(|byte| !byte.is_ascii_graphic() || QUOTES.contains(byte) || *byte == b'=').map(move |word| {
            start += word.len() + 1;
            start - word.len() - 1..start - 1
        });
    words.filter(|word| LENGTHS.contains(&word.len())).filter(|word| {
        let (before, after) = (bytes[..word.start].last(), bytes.get(word.end));
        let is_quoted = before == after && after.is_some_and(|byte| QUOTES.contains(byte));
        is_quoted || (matches!(before, Some(b' ' | b'=' | 0x80..)) && matches!(after, None | Some(b'\n')))
    })
}

/// Unlike `gpt-4o`, `prompt_v2.txt` or `f(x1)`, it has a long piece that mixes letters with digits or symbols.
fn looks_like_password(word: &str) -> bool {
    let is_mixed = |piece: &str| {
        piece.contains(|c: char| c.is_ascii_alphabetic())
            && piece.trim_start_matches(['@', '#', '$', '*', '&', '!', '%']).trim_end_matches('!').contains(is_spice)
    };
    let is_capitalised_with_digits = || {
        word.starts_with(char::is_uppercase)
            && word.contains(char::is_lowercase)
            && word.trim_end_matches('!').ends_with(|c: char| c.is_ascii_digit())
    };
    let is_code = word.contains(['(', ')', '[', ']', '{', '}', '<', '>', '/', '\\']) || word.ends_with([',', ';', ':']);
    let has_mixed_piece = || word.split(['-', '_', '.']).any(|piece| piece.len() >= 6 && is_mixed(piece));
    !is_code && word.len() >= 6 && (has_mixed_piece() || is_capitalised_with_digits())
}

fn is_spice(character: char) -> bool {
    character.is_ascii_digit() || "!@#$%^&*+".contains(character)
}

/// The variables that the file gives to a secret's name, as `word` in `connect(password=word)`.
fn passed_as_secrets(text: &str) -> FxHashSet<&str> {
    let mut verdicts: FxHashMap<&str, bool> = FxHashMap::default();
    let given = memchr::memchr2_iter(b'=', b':', text.as_bytes()).filter_map(|sign| {
        let rest = text[sign + 1..].trim_start_matches(' ');
        let path = &rest[..rest.find(|c| !is_in_name(c) && c != '.').unwrap_or(rest.len())];
        let variable = path.rsplit('.').next().filter(|variable| !variable.is_empty())?;
        let name = assigned_name(&text[..=sign])?;
        verdicts.entry(name).or_insert_with(|| is_secret_name(name)).then_some(variable)
    });
    given.collect()
}

/// The name in a text that ends like `name = ` or `"name": `.
fn assigned_name(before: &str) -> Option<&str> {
    let before = before.trim_end_matches(' ').strip_suffix(['=', ':'])?.trim_end_matches([' ', ':', '"', '\'']);
    Some(&before[before.trim_end_matches(is_in_name).len()..]).filter(|name| !name.is_empty())
}

fn is_in_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}
