//! Keeps scanned text from acting on a terminal, a CI log or a page.

use std::borrow::Cow;
use std::fmt::Write;

/// Controls, and the characters that hide or reorder text.
fn is_unsafe(c: char) -> bool {
    c.is_control()
        || matches!(c,
            '\u{AD}' | '\u{61C}' | '\u{180E}' | '\u{200B}'..='\u{200F}' | '\u{2028}'..='\u{202E}'
            | '\u{2060}'..='\u{206F}' | '\u{FEFF}' | '\u{FFF9}'..='\u{FFFB}' | '\u{E0000}'..='\u{E01EF}')
}

/// It has no early exit, so that it compiles to vector instructions.
fn is_plain_ascii(text: &str) -> bool {
    text.bytes().fold(true, |plain, byte| plain & matches!(byte, b' '..=b'~'))
}

/// The text on one line, with a tab as a space and each unsafe character as a visible sign.
pub fn visible(text: &str) -> Cow<'_, str> {
    if is_plain_ascii(text) || !text.contains(is_unsafe) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\t' => shown.push(' '),
            '\0'..='\x1F' => shown.extend(char::from_u32(0x2400 + c as u32)),
            _ if is_unsafe(c) => _ = write!(shown, "<U+{:04X}>", c as u32),
            _ => shown.push(c),
        }
    }
    Cow::Owned(shown)
}

/// As [`visible`], but line breaks stay.
pub fn visible_lines(text: &str) -> String {
    text.split('\n').map(visible).collect::<Vec<_>>().join("\n")
}

/// At most `max_chars` of the text, on one line.
pub fn preview(text: &str, max_chars: usize) -> String {
    let mut chars = text.split_whitespace().flat_map(|word| " ".chars().chain(word.chars())).skip(1);
    let start: String = chars.by_ref().take(max_chars).collect();
    format!("{}{}", visible(&start), if chars.next().is_some() { "…" } else { "" })
}

/// Text for the content of an HTML element.
pub fn html(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// CI runners obey these anywhere in a line.
const COMMAND_OPENERS: [&str; 3] = ["##[", "##vso[", "##teamcity["];

fn replace_openers(text: String, bracket: &str) -> String {
    COMMAND_OPENERS.iter().fold(text, |text, opener| {
        if text.contains(opener) { text.replace(opener, &opener.replace('[', bracket)) } else { text }
    })
}

pub fn without_inline_commands(text: String) -> String {
    replace_openers(text, "⟦")
}

/// Defuses the inline commands, and the `::command` that GitHub obeys at the start of a line.
pub fn without_log_commands(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        if line.trim_start().starts_with("::") {
            safe.push('\\');
        }
        safe.push_str(line);
    }
    without_inline_commands(safe)
}

/// The same JSON value, spelled so that it is safe to print.
pub fn printable_json(json: String) -> String {
    let mut safe = String::new();
    let mut copied = 0;
    // JSON has escaped the controls below a space. The other unsafe characters start with one of these bytes.
    let starts = (0..json.len()).filter(|&at| matches!(json.as_bytes()[at], 0x7F | 0xC0..=0xE2 | 0xEF..));
    for (at, found) in starts.filter_map(|at| Some((at, json[at..].chars().next().filter(|&c| is_unsafe(c))?))) {
        safe.push_str(&json[copied..at]);
        found.encode_utf16(&mut [0; 2]).iter().for_each(|unit| _ = write!(safe, "\\u{unit:04x}"));
        copied = at + found.len_utf8();
    }
    replace_openers(if copied == 0 { json } else { safe + &json[copied..] }, "\\u005b")
}
