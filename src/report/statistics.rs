//! Counts by rule, to show which rule to tune or retire.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use super::Report;
use super::escape::preview;
use super::style::{BOLD, DIM, paint};

#[derive(Debug, Default, Serialize)]
pub struct Row {
    rule: &'static str,
    findings: usize,
    suppressed: usize,
    baselined: usize,
    /// The most frequent first.
    reasons: Vec<Reason>,
}

#[derive(Debug, Serialize)]
struct Reason {
    reason: String,
    count: usize,
}

/// The busiest rule first.
pub fn rows(report: &Report) -> Vec<Row> {
    let mut rows: BTreeMap<&str, Row> = BTreeMap::new();
    report.findings.iter().for_each(|finding| rows.entry(finding.rule).or_default().findings += 1);
    report.baselined.iter().for_each(|rule| rows.entry(rule).or_default().baselined += 1);
    let mut reasons: BTreeMap<(&str, String), Reason> = BTreeMap::new();
    for (rule, reason) in &report.suppressed {
        rows.entry(rule).or_default().suppressed += 1;
        let first_wording = || Reason { reason: reason.trim().to_owned(), count: 0 };
        reasons.entry((rule, gist(reason))).or_insert_with(first_wording).count += 1;
    }
    reasons.into_iter().for_each(|((rule, _), reason)| rows.entry(rule).or_default().reasons.push(reason));

    let mut rows: Vec<Row> = rows.into_iter().map(|(rule, row)| Row { rule, ..row }).collect();
    rows.iter_mut().for_each(|row| row.reasons.sort_by_key(|reason| Reverse(reason.count)));
    rows.sort_by_key(|row| Reverse(row.findings + row.suppressed + row.baselined));
    rows
}

/// Reasons that differ only in case, spacing or punctuation are the same reason.
fn gist(reason: &str) -> String {
    reason.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

pub fn render(report: &Report) -> String {
    let mut table = paint(BOLD, "findings  suppressed  baselined  rule") + "\n";
    for Row { rule, findings, suppressed, baselined, reasons } in rows(report) {
        table += &format!("{findings:>8}  {suppressed:>10}  {baselined:>9}  {rule}\n");
        for Reason { reason, count } in reasons {
            let reason = if reason.is_empty() { "(no reason given)".to_owned() } else { preview(&reason, 80) };
            table += &(paint(DIM, format_args!("{:33}  {count} × {reason}", "")) + "\n");
        }
    }
    table + "\n"
}
