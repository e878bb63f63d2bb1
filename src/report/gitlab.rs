//! A GitLab Code Quality report.

use serde_json::{Value, json};

use super::{Report, ShownFinding};
use crate::rules::Severity;

pub fn render(report: &Report) -> String {
    super::json::printable(&report.findings.iter().map(issue).collect::<Vec<_>>())
}

fn issue(finding: &ShownFinding) -> Value {
    let place = &finding.place;
    json!({
        "description": finding.message,
        "check_name": finding.rule,
        "fingerprint": finding.fingerprint,
        "severity": match finding.severity {
            Severity::Error => "critical",
            Severity::Warning => "major",
            Severity::Note => "info",
        },
        "location": {"path": place.path_from_root(), "lines": {"begin": place.line, "end": place.end_line}},
    })
}
