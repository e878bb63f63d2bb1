//! Finds in unparsed text what may name the system role, for the sieve.

use super::{Names, SYSTEM_WORDS};
use crate::source::words;

impl Names {
    /// Where a text may name the system role or a system prompt.
    pub fn mentions_of_system<'t>(
        &'t self,
        text: &'t str,
        syntax: Quoted,
    ) -> impl Iterator<Item = (usize, Mention)> + 't {
        SYSTEM_WORDS.find_iter(text).filter_map(move |found| {
            let range = words::identifier_at(text, found.start());
            let (before, name, after) = (&text[..range.start], &text[range.clone()], &text[range.end..]);
            let (is_code, opens_string) = (syntax == Quoted::Code, before.ends_with(['"', '\'', '`']));
            let is_quoted = opens_string && after.starts_with(['"', '\'', '`', '\\']);
            if (syntax == Quoted::Json && is_idle_in_json(before, after))
                || (is_code && is_only_compared(before, after))
            {
                return None;
            }
            let is_name = self.says_system_prompt(name)
                || (name.contains('-') && name.split('-').any(|piece| self.says_system_prompt(piece)))
                || (self.is_role_constant(name, before.ends_with(['.', ':']))
                    && !after.starts_with('(')
                    && !after.starts_with("::"))
                || (is_code && opens_string && self.continues_label(after))
                || (is_code && self.ends_in_turn_mark(before))
                || ((syntax == Quoted::Optionally || is_quoted) && self.is_system_role(name));
            let is_key = is_code
                && self.is_system_key(name)
                && !after.starts_with("::")
                && after.trim_start().starts_with([':', '=', ',', '}', '(']);
            (is_name.then_some(Mention::Name).or(is_key.then_some(Mention::Key))).map(|mention| (range.start, mention))
        })
    }
}

/// Whether a name is a word of a sentence, or a key whose value is a number or a truth value.
fn is_idle_in_json(before: &str, after: &str) -> bool {
    let ahead = before[before.floor_char_boundary(before.len().saturating_sub(100))..]
        .rsplit(['"', '\'', '\n', '/'])
        .next()
        .unwrap_or_default();
    let value = after.strip_prefix('"').and_then(|after| after.trim_start().strip_prefix(':'));
    value.is_some_and(|value| value.trim_start().starts_with(char::is_alphanumeric))
        || before.ends_with("\\\"")
        || ahead.as_bytes().windows(2).any(|pair| pair[0].is_ascii_alphabetic() && pair[1] == b' ')
        || after.strip_prefix(' ').is_some_and(|after| after.starts_with(char::is_alphabetic))
}

/// As in `role == "system"` and `case Role.SYSTEM:`.
fn is_only_compared(before: &str, after: &str) -> bool {
    let operand = before[before.floor_char_boundary(before.len().saturating_sub(100))..]
        .trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "_.\"'".contains(c));
    ["== ", "!= ", "case "].iter().any(|sign| operand.ends_with(sign)) && !after.starts_with(['(', '.'])
}

/// How a file writes its texts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quoted {
    Code,
    Json,
    Optionally,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mention {
    Name,
    /// The bare word as a key, a keyword or a method. It counts only beside one of the request keys.
    Key,
}
