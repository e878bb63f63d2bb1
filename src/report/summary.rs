//! The closing lines.

use super::style::count;
use super::{Coverage, Report};
use crate::rules::Severity;

/// What was found. `hidden_notes` were counted but not printed.
pub fn findings(report: &Report, hidden_notes: usize) -> String {
    let severities = [Severity::Error, Severity::Warning, Severity::Note].map(|one| (report.count(one), one.name()));
    let found = severities.iter().filter(|(number, _)| *number > 0).map(|(number, name)| count(*number, name));
    let mut line = match found.collect::<Vec<_>>().join(", ") {
        found if found.is_empty() => "No findings".to_owned(),
        found if hidden_notes > 0 => format!("Found {found} (--show-notes prints notes)"),
        found => format!("Found {found}"),
    };
    for (number, what) in [(report.suppressed.len(), "suppressed"), (report.baselined.len(), "in the baseline")] {
        if number > 0 {
            line += &format!("; {number} {what}");
        }
    }
    if report.stale_entries > 0 {
        line += &format!("; {} (--write-baseline clears them)", count(report.stale_entries, "stale baseline entry"));
    }
    line + "."
}

/// What was looked at, and what was not.
pub fn coverage(coverage: &Coverage) -> String {
    let mut line = format!("Scanned {}", count(coverage.files, "file"));
    if let Some(prompts) = coverage.prompts {
        line += &format!(" and saw {}", count(prompts, "prompt"));
    }
    let reasons = coverage.skipped_by_reason().into_iter().map(|(reason, number)| format!("{reason}: {number}"));
    match reasons.collect::<Vec<_>>().join(", ") {
        reasons if reasons.is_empty() => line + "; skipped nothing.",
        reasons => format!("{line}; skipped {} ({reasons}).", count(coverage.skipped.len(), "path")),
    }
}
