//! Dotprompt: `{{role "system"}}` begins system text, and unmarked text is the user's.

use super::{PromptFile, body, trimmed};
use crate::source::Span;
use crate::syntax::front_matter::{FrontMatter, lines};

pub const COMMENTS: &[(&str, &str)] = &[("{{!--", "--}}"), ("{{!", "}}")];

pub fn read(text: &str, file: &mut PromptFile) {
    let header = &text[..FrontMatter::of(text).inside.map_or(0, |inside| inside.start)];
    let comments = lines(header, 0).filter(|(_, line)| line.starts_with('#'));
    file.comments.extend(comments.map(|(start, line)| Span::from(start..start + line.trim_end().len())));

    let body = body(text, COMMENTS, file);
    let text = body.text();
    let mut pieces = Vec::new();
    let mut system_start = None;
    let mut at = 0;
    while let Some(open) = text[at..].find("{{").map(|found| at + found)
        && let Some(close) = text[open..].find("}}").map(|found| open + found)
    {
        at = close + 2;
        let mut words = text[open + 2..close].trim_matches(['~', '#', '/', ' ']).split_whitespace();
        if matches!(words.next(), Some("role" | "history")) && is_marker(&text[open + 2..close]) {
            pieces.extend(system_start.map(|from| trimmed(&body, from..open)));
            system_start = matches!(words.next(), Some("\"system\"" | "'system'")).then_some(at);
        }
    }
    pieces.extend(system_start.map(|from| trimmed(&body, from..text.len())));
    file.add(pieces);
}

/// A bare `{{role}}` is no call of the helper.
fn is_marker(tag: &str) -> bool {
    tag.trim_matches(['~', ' ']) != "role"
}
