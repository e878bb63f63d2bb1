//! The system messages of logged requests, where a prompt is expected to be.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

/// What shows who speaks in JSON, in JSON inside a string, or in a printed Python or Node object.
static MARKER: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?x-u)
        (?:role|type|from) (?: \\*["']\s*:\s* | :\s+ | = ) \\*["'] (?i:system|developer|assistant|model|ai) \\*["']
      | [\[(] \\*["'] system \\*["'] ,
      | SystemMessage\(
      | ["'] (?: system(?:_?(?i:prompt|instruction|message))? | instructions | preamble
               | response | completion | output | answer | reply ) \\*["'] \s*:\s*
      | (?: system | system_prompt | system_instruction | instructions ) = \\*["']"#;
    Regex::new(pattern).expect("the pattern is valid")
});

/// What begins a turn, or a new record, in a plain transcript.
static TURN: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?mix-u)
        (?: ^ [\[\d:.,/TZ\]\x20+-]* (?: \[? (?:INFO|DEBUG|TRACE) \]? :? \x20+ )? [\[<\#*|\x20]* | role [:=] \x20? | <\|im_start\|> )
            (?: system | developer | user | human | assistant | ai | bot | model | agent | customer | tool
              | (?u: 系统 | 用户 | 助手 | 客服 | 客户 ) )
            (?: [\]>:*|] | (?u:：) | \r?$ | \x20 content )
      | ^ \[? \d{4}-\d\d-\d\d | ^\{""#;
    Regex::new(pattern).expect("the pattern is valid")
});

/// In order, and without overlaps.
pub fn system_messages(text: &str) -> Vec<Range<usize>> {
    let mut messages = structured(text.as_bytes());
    messages.extend(plain(text));
    messages.sort_by_key(|(range, _)| range.start);
    // The outer message wins: a reply that quotes a system message is still a reply.
    messages.dedup_by(|inner, outer| inner.0.start < outer.0.end);
    messages.into_iter().filter(|(_, is_system)| *is_system).map(|(range, _)| range).collect()
}

/// Messages, and whether each is a system message rather than a reply.
fn structured(text: &[u8]) -> Vec<(Range<usize>, bool)> {
    let mut messages = Vec::new();
    let mut at = 0;
    while let Some(marker) = MARKER.find_at(text, at) {
        let written = marker.as_bytes().to_ascii_lowercase();
        let names = |word: &str| memchr::memmem::find(&written, word.as_bytes()).is_some();
        let is_system = ["system", "developer", "instructions", "preamble"].into_iter().any(names);
        let range = if ["role", "type", "from"].iter().any(|key| written.starts_with(key.as_bytes())) {
            let quoted = marker.start() > 0 && is_quote(text[marker.start() - 1]);
            object_start(text, marker.start() - usize::from(quoted))..object_end(text, marker.end())
        } else if written.ends_with(b",") || written.ends_with(b"(") {
            marker.start()..object_end(text, marker.end())
        } else {
            let value = marker.end() - usize::from(is_quote(written[written.len() - 1]));
            let value = value + text[value..].iter().take_while(|&&byte| byte == b'\\').count();
            match text.get(value) {
                Some(&byte) if is_quote(byte) => {
                    value..string_edge(text, value, value + 1..text.len()).unwrap_or(text.len())
                }
                // A `response` object may hold the request that led to it.
                Some(b'[' | b'{') if is_system => value..object_end(text, value + 1),
                _ => value..value,
            }
        };
        at = marker.end().max(range.end);
        messages.push((range, is_system));
    }
    messages
}

fn is_quote(byte: u8) -> bool {
    byte == b'"' || byte == b'\''
}

/// The other quote of the string that has one at `quote`, or the line break that cuts it short.
fn string_edge(text: &[u8], quote: usize, mut along: impl Iterator<Item = usize>) -> Option<usize> {
    let backslashes = |at: usize| text[..at].iter().rev().take_while(|&&byte| byte == b'\\').count();
    // Each level of nesting doubles the backslashes and adds one.
    let depth = backslashes(quote);
    along.find(|&at| text[at] == b'\n' || (text[at] == text[quote] && backslashes(at) % (2 * depth + 2) == depth))
}

fn object_end(text: &[u8], from: usize) -> usize {
    object_edge(text, from..text.len(), b"{[(", b"}])").unwrap_or(text.len())
}

fn object_start(text: &[u8], from: usize) -> usize {
    object_edge(text, (0..from).rev(), b"}])", b"{[(").unwrap_or(0)
}

/// The bracket that encloses a place outside any string, or the end of its record if none does.
fn object_edge(text: &[u8], mut along: impl Iterator<Item = usize>, deeper: &[u8], out: &[u8]) -> Option<usize> {
    let mut depth = 0;
    while let Some(at) = along.next() {
        match text[at] {
            byte if is_quote(byte) => {
                let edge = string_edge(text, at, &mut along)?;
                if text[edge] == b'\n' {
                    return Some(edge);
                }
            }
            b'\n' if !is_inside_object(text, at) => return Some(at),
            byte if deeper.contains(&byte) => depth += 1,
            byte if out.contains(&byte) && depth == 0 => return Some(at),
            byte if out.contains(&byte) => depth -= 1,
            _ => {}
        }
    }
    None
}

/// Whether a line break is one that pretty-printing makes.
fn is_inside_object(text: &[u8], line_break: usize) -> bool {
    let before = text[..line_break].strip_suffix(b"\r").unwrap_or(&text[..line_break]).last();
    let after = text[line_break + 1..].iter().find(|byte| !b" \t".contains(byte));
    before.is_some_and(|byte| b",:{[(".contains(byte)) || after.is_some_and(|byte| b"}])".contains(byte))
}

/// Turns that begin with a label such as `System:`, and run to the next turn.
fn plain(text: &str) -> Vec<(Range<usize>, bool)> {
    let mut messages = Vec::new();
    let mut turns = TURN.find_iter(text.as_bytes()).peekable();
    while let Some(turn) = turns.next() {
        let label = text[turn.range()].to_ascii_lowercase();
        // After "here it is:", the label is part of a reply.
        let is_quoted = text[..turn.start()].trim_end().ends_with([':', '：', '`']) && !label.starts_with("role");
        if ["system", "developer", "系统"].iter().any(|name| label.contains(name)) && !is_quoted {
            let line_end = || text[turn.end()..].find('\n').map_or(text.len(), |end| turn.end() + end);
            messages.push((turn.start()..turns.peek().map_or_else(line_end, |next| next.start()), true));
        }
    }
    messages
}
