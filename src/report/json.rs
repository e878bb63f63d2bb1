//! The two JSON forms: findings and the inventory.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::{Map, Value};

use super::inventory::{Line, ShownTool};
use super::model::ShownSkip;
use super::{Inventory, Report, ShownFinding, ShownLabel, ShownPrompt, Totals, escape};
use crate::rules::Severity;

const VERSION: u32 = 1;

/// Indented JSON that is safe to print.
pub fn printable(value: &impl Serialize) -> String {
    escape::printable_json(serde_json::to_string_pretty(value).expect("every key is a string")) + "\n"
}

#[derive(Serialize)]
struct Findings<'a> {
    version: u32,
    findings: &'a [ShownFinding],
    #[serde(flatten)]
    extra: &'a Map<String, Value>,
    skipped: &'a [ShownSkip],
    notices: &'a [ShownLabel],
    summary: Value,
}

pub fn findings(report: &Report) -> String {
    let coverage = &report.coverage;
    printable(&Findings {
        version: VERSION,
        findings: &report.findings,
        extra: &report.extra,
        skipped: &coverage.skipped,
        notices: &coverage.notices,
        summary: summary(report),
    })
}

pub(super) fn summary(report: &Report) -> Value {
    serde_json::json!({
        "files": report.coverage.files,
        "prompts": report.coverage.prompts.unwrap_or(0),
        "findings": report.findings.len(),
        "errors": report.count(Severity::Error),
        "warnings": report.count(Severity::Warning),
        "notes": report.count(Severity::Note),
        "suppressed": report.suppressed.len(),
        "baselined": report.baselined.len(),
        "stale_baseline_entries": report.stale_entries,
        "skipped": report.coverage.skipped_by_reason(),
    })
}

#[derive(Serialize)]
struct Prompts<'a> {
    version: u32,
    prompts: &'a [ShownPrompt],
    near_duplicates: &'a [Vec<Line>],
    unresolved: &'a [ShownLabel],
    tools: &'a [ShownTool],
    skipped: &'a [ShownSkip],
    notices: &'a [ShownLabel],
    summary: PromptsSummary,
}

#[derive(Serialize)]
struct PromptsSummary {
    files: usize,
    #[serde(flatten)]
    totals: Totals,
    unresolved: usize,
    tools: usize,
    skipped: BTreeMap<&'static str, usize>,
}

pub fn inventory(inventory: &Inventory) -> String {
    let Inventory { prompts, unresolved, tools, near_duplicates, coverage, .. } = inventory;
    let summary = PromptsSummary {
        files: coverage.files,
        totals: inventory.totals(),
        unresolved: unresolved.len(),
        tools: tools.len(),
        skipped: coverage.skipped_by_reason(),
    };
    let (skipped, notices) = (&coverage.skipped, &coverage.notices);
    printable(&Prompts { version: VERSION, prompts, near_duplicates, unresolved, tools, skipped, notices, summary })
}
