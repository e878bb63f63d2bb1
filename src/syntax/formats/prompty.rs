//! Prompty: a line such as `system:` begins each message, and text before the first one is system text.

use super::{PromptFile, body, trimmed};
use crate::syntax::front_matter::lines;

pub const COMMENTS: &[(&str, &str)] = &[("{#", "#}")];
const SYSTEM_ROLES: &[&str] = &["system", "developer"];
const OTHER_ROLES: &[&str] = &["user", "assistant", "function", "tool"];

pub fn read(text: &str, file: &mut PromptFile) {
    let body = body(text, COMMENTS, file);
    let mut pieces = Vec::new();
    let mut system_start = Some(0);
    for (start, line) in lines(body.text(), 0) {
        if let Some(is_system) = marker(line) {
            pieces.extend(system_start.map(|from| trimmed(&body, from..start)));
            system_start = is_system.then_some(start + line.len());
        }
    }
    pieces.extend(system_start.map(|from| trimmed(&body, from..body.text().len())));
    file.add(pieces);
}

/// If the line begins a message, whether that has the system role. A role that the template
/// fills in, as in `{{item.role}}:`, replays a conversation.
fn marker(line: &str) -> Option<bool> {
    let line = line.trim();
    let label = line.strip_prefix('#').unwrap_or(line).strip_suffix(':')?.trim();
    if label.starts_with("{{") && label.ends_with("}}") && label.contains("role") {
        return Some(false);
    }
    let role = label.split_once('[').filter(|_| label.ends_with(']')).map_or(label, |(role, _)| role.trim_end());
    let is_among = |roles: &[&str]| roles.iter().any(|name| role.eq_ignore_ascii_case(name));
    (is_among(SYSTEM_ROLES) || is_among(OTHER_ROLES)).then(|| is_among(SYSTEM_ROLES))
}
