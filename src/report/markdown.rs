//! Markdown: the changes since a revision, as a comment for a pull request, and a prompt, for an editor's hover.

use super::changes::{self, Change};
use super::escape::{html, preview, visible, visible_lines, without_log_commands};
use super::inventory::Risk;
use super::style::count;
use super::word_diff::{self, Op};
use super::{Report, ShownFinding, ShownPrompt, summary};
use crate::rules::Severity;

/// GitHub refuses a comment of more than 65,536 characters.
const MAX_BYTES: usize = 60_000;
const MAX_DIFF_BYTES: usize = 6_000;
const MAX_PROMPT_BYTES: usize = 6_000;
const MAX_SIGNALS: usize = 8;
const MAX_SIGNAL_CHARS: usize = 80;

pub fn render(changes: &[Change], report: &Report, revision: &str) -> String {
    let mut text = format!("## Prompt changes\n\n{}\n\n", prose(&changes::summary(changes, report, revision)));
    let (hard, soft): (Vec<&Change>, Vec<&Change>) = changes.iter().partition(|change| change.is_hard());
    let findings = report.findings.iter().filter(|finding| finding.severity != Severity::Note);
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

pub fn prompt(prompt: &ShownPrompt) -> String {
    let risk = if prompt.risk == Risk::High { "High" } else { "Low" };
    let clause = if prompt.guard { "has a" } else { "no" };
    let (start, size) = (code(&prompt.start.to_string()), count(prompt.chars, "character"));
    let mut text = format!("**{risk}-risk system prompt** at {start}: {size}, {clause} non-override clause\n\n");
    for signal in prompt.signals.iter().take(MAX_SIGNALS) {
        text += &format!("- {}: {}\n", signal.kind.name(), code(&preview(&signal.text, MAX_SIGNAL_CHARS)));
    }
    if let unshown @ 1.. = prompt.signals.len().saturating_sub(MAX_SIGNALS) {
        text += &format!("- and {unshown} more\n");
    }
    let (shown, rest) = prompt.text.split_at(prompt.text.floor_char_boundary(MAX_PROMPT_BYTES));
    let fence = "`".repeat(longest_backticks(shown).max(2) + 1);
    format!("{text}\n{fence}text\n{}{}\n{fence}", visible_lines(shown), if rest.is_empty() { "" } else { "…" })
}

fn longest_backticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

fn code(text: &str) -> String {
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
