//! The reasons that `--fail-on-skipped` takes.

use crate::error::nearest;

/// As the summary names them.
const REASONS: [&str; 15] = [
    "dependency or build folder",
    "excluded",
    "ignored by git",
    "lock file",
    "media",
    "minified",
    "not a regular file",
    "symbolic link",
    "test",
    "too large",
    "undecodable",
    "unparsable",
    "unreadable",
    "unsupported file type",
    "unsupported language",
];

/// Takes `too-large` for `too large` too, which needs no quotes in a shell.
pub fn reason(typed: &str) -> Result<&'static str, String> {
    let name = typed.trim().to_lowercase().replace(['-', '_'], " ");
    REASONS.into_iter().find(|reason| *reason == name).ok_or_else(|| match nearest(&name, REASONS) {
        Some(near) => format!("no path is skipped for this reason; did you mean `{near}`?"),
        None => format!("no path is skipped for this reason; the reasons are: {}", REASONS.join(", ")),
    })
}
