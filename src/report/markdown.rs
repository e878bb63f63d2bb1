//! The changes since a revision in Markdown, as a comment for a pull request.

use super::changes::{self, Change};
use super::escape::{html, visible, without_log_commands};
use super::style::count;
use super::word_diff::{self, Op};
use super::{Report, ShownFinding, summary};
use crate::rules::Severity;

/// GitHub refuses a comment of more than 65,536 characters.
const MAX_BYTES: usize = 60_000;
const MAX_DIFF_BYTES: usize = 6_000;

pub fn render(changes: &[Change], report: &Report, revision: &str, with_notes: bool) -> String {
    let mut text =
        format!("## Prompt changes\n\n{}\n\n", prose(&changes::summary(changes, report, revision, with_notes)));
    let (hard, soft): (Vec<&Change>, Vec<&Change>) = changes.iter().partition(|change| change.is_hard());
    let findings = report.findings.iter().filter(|finding| with_notes || finding.severity != Severity::Note);
    let mut left_out = 0;
    for block in findings.map(finding).chain(hard.into_iter().chain(soft).map(change)) {
        if text.len() + block.len() <= MAX_BYTES {
            text += &block;
        } else {
            left_out += 1;
        }
    }
    if left_out > 0 {
        text += &format!("{} did not fit. `--format json` has them all.\n\n", count(left_out, "more item"));
    }
    without_log_commands(&format!("{text}{}\n", prose(&summary::coverage(&report.coverage))))
}

fn finding(finding: &ShownFinding) -> String {
    let ShownFinding { rule, severity, message, help, place, .. } = finding;
    format!(
        "- **New {}** `{rule}` at {}: {}. {}\n\n",
        severity.name(),
        code(&place.to_string()),
        prose(message.trim_end_matches('.')),
        prose(help)
    )
}

fn change(change: &Change) -> String {
    let from = change.old_path.as_deref().map(|path| format!(" (from {})", code(path))).unwrap_or_default();
    let mut text = format!("### {} {}{from}\n\n", code(&change.place.to_string()), change.kind.name());
    let remarks = change.signals.iter().map(|remark| match prose(&remark.message) {
        message if remark.hard => format!("**Worse: {message}**"),
        message => message,
    });
    let facts: Vec<String> = [change.size()].into_iter().filter(|size| !size.is_empty()).chain(remarks).collect();
    text += &format!("{}.\n\n", facts.join("; "));
    if change.diff.is_empty() {
        return text;
    }
    // Markdown is not read inside a `pre` block, whatever lines it holds.
    text += "<pre>\n";
    for (op, words) in word_diff::abridged(&change.diff) {
        if text.len() > MAX_DIFF_BYTES {
            text.push('…');
            break;
        }
        text += &match op {
            Op::Equal => html(&words),
            Op::Delete => format!("<del>{}</del>", html(&words)),
            Op::Insert => format!("<ins>{}</ins>", html(&words)),
        };
    }
    text + "\n</pre>\n\n"
}

pub(super) fn longest_backticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

pub(super) fn code(text: &str) -> String {
    let text = visible(text);
    let longest_run = longest_backticks(&text);
    let (fence, space) = ("`".repeat(longest_run + 1), if longest_run > 0 { " " } else { "" });
    format!("{fence}{space}{text}{space}{fence}")
}

/// A word with markup, a mention or an address in it is set as code, where none of them acts.
fn prose(text: &str) -> String {
    let acts =
        |word: &str| word.contains(|c| "\\`*_[]<>&#@~|$".contains(c)) || word.contains("://") || word.contains("www.");
    let text = visible(text);
    text.split(' ').map(|word| if acts(word) { code(word) } else { word.to_owned() }).collect::<Vec<_>>().join(" ")
}
