//! Tells writes from reads by the text around a name, so that code that only reads need not be parsed.

use super::METHODS;

/// How much of a line is looked at. A longer target is taken to be written.
const MAX_BYTES: usize = 400;

/// Whether the variable or field between these texts, or something inside it, may be written.
pub fn writes(before: &str, rest: &str) -> bool {
    let rest = &rest[..rest.floor_char_boundary(MAX_BYTES)];
    let mut line = rest.split('\n').next().unwrap_or_default();
    while let Some(member) = line.strip_prefix('.') {
        let name = member.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
        if METHODS.grows(name) {
            return true;
        }
        line = &member[name.len()..];
    }
    let before = before[before.floor_char_boundary(before.len().saturating_sub(MAX_BYTES))..]
        .trim_end_matches(|c: char| c.is_alphanumeric() || matches!(c, '_' | '.'));
    before.ends_with(" as ")
        || match line.trim_start().as_bytes() {
            [b'=', b'=', ..] => false,
            [b'=', ..] | [b'+', b'=', ..] => true,
            // An annotation, a subscript or one of several targets comes before the sign.
            [b':' | b'[', ..] if line.ends_with(['[', '(', ',']) => true,
            [b'[', ..] if line.contains("].") => true,
            [b':', ..] => line.len() > 1,
            [b'[', ..] => line.contains('='),
            [b',' | b')' | b']', ..] => {
                line.replace("==", "").split('(').next().is_some_and(|head| head.contains(" ="))
            }
            _ => false,
        }
}
