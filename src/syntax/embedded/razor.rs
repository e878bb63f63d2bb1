//! The `@code` and `@functions` blocks of a Razor file, as the class that they become.

use super::Script;
use crate::source::{Literal, Source, paths};
use crate::syntax::Language;

pub fn extract(source: &Source) -> Option<Script> {
    let text = &source.text;
    let mut class = Literal::default();
    let mut at = 0;
    while let Some(found) = text[at..].find('@') {
        at += found + 1;
        if text[at..].starts_with('*') {
            at = text[at..].find("*@").map_or(text.len(), |end| at + end + 2);
        } else if let Some(block) = ["code", "functions"].iter().find_map(|word| text[at..].strip_prefix(word))
            && let Some(members) = block.trim_start().strip_prefix('{')
        {
            let start = text.len() - members.len();
            if class.text().is_empty() {
                class.push_decoded(&format!("partial class {} {{", class_name(&source.path)), start..start);
            }
            at = start + block_length(members);
            class.push_verbatim(&text[start..at], start);
            class.push_decoded("\n", at..at);
        }
    }
    if class.text().is_empty() {
        return None;
    }
    class.push_decoded("}", at..at);
    let in_browser = text.lines().any(|line| {
        line.starts_with("@rendermode") && (line.contains("InteractiveWebAssembly") || line.contains("InteractiveAuto"))
    });
    let mut script = Script::new(Language::CSharp, in_browser);
    script.push_cell(&class);
    Some(script)
}

fn class_name(path: &str) -> String {
    let stem = paths::name_of(path).split('.').next().unwrap_or_default();
    let name = stem.replace(|c: char| !c.is_alphanumeric(), "_");
    if name.starts_with(char::is_alphabetic) { name } else { format!("_{name}") }
}

/// How far it is to the brace that closes a block of C#.
fn block_length(code: &str) -> usize {
    let bytes = code.as_bytes();
    let (mut at, mut depth) = (0, 0);
    while at < bytes.len() {
        let rest = &bytes[at..];
        at += match rest {
            [b'}', ..] if depth == 0 => return at,
            [b'{' | b'}', ..] => {
                depth += if rest[0] == b'{' { 1 } else { -1 };
                1
            }
            [b'/', b'/', ..] => past(rest, 2, b"\n"),
            [b'/', b'*', ..] => past(rest, 2, b"*/"),
            [b'\'', b'\\', _, b'\'', ..] => 4,
            [b'\'', _, b'\'', ..] => 3,
            [b'@', b'"', ..] => verbatim_length(rest, 2),
            [b'@', b'$', b'"', ..] => verbatim_length(rest, 3),
            [b'"', b'"', b'"', ..] => {
                let quotes = rest.iter().take_while(|&&byte| byte == b'"').count();
                past(rest, quotes, &rest[..quotes])
            }
            [b'"', ..] => string_length(rest),
            _ => 1,
        };
    }
    code.len()
}

fn past(bytes: &[u8], from: usize, end: &[u8]) -> usize {
    memchr::memmem::find(&bytes[from..], end).map_or(bytes.len(), |found| from + found + end.len())
}

fn verbatim_length(bytes: &[u8], opening: usize) -> usize {
    let mut at = past(bytes, opening, b"\"");
    while bytes.get(at) == Some(&b'"') {
        at = past(bytes, at + 1, b"\"");
    }
    at
}

fn string_length(bytes: &[u8]) -> usize {
    let mut at = 1;
    while at < bytes.len() && !matches!(bytes[at], b'"' | b'\n') {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    at + 1
}
