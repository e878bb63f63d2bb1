//! One line for each finding.

use super::ShownFinding;
use super::escape::visible;
use super::style::{self, BOLD, paint};

pub fn render(findings: &[ShownFinding]) -> String {
    findings.iter().map(|finding| line(finding) + "\n").collect()
}

fn line(finding: &ShownFinding) -> String {
    format!("{}: {} {}", paint(BOLD, &finding.place), heading(finding), visible(&finding.message))
}

/// `error[rule-id]`.
pub(super) fn heading(finding: &ShownFinding) -> String {
    paint(style::of(finding.severity), format_args!("{}[{}]", finding.severity.name(), finding.rule))
}
