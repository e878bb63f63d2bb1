//! A report of findings, as every format sees it.

use std::collections::BTreeMap;

use serde::Serialize;

use super::repeats::Shown;
use super::{Place, View};
use crate::baseline::Baselined;
use crate::rules::Severity;
use crate::scan::Scan;
use crate::workspace::SkipReason;

#[derive(Clone, Debug, Serialize)]
pub struct ShownLabel {
    #[serde(flatten)]
    pub place: Place,
    pub message: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct ShownFinding {
    pub rule: &'static str,
    pub severity: Severity,
    pub message: String,
    pub help: String,
    #[serde(flatten)]
    pub place: Place,
    /// What the words at `place` are.
    pub label: String,
    pub fingerprint: String,
    pub related: Vec<ShownLabel>,
    pub trace: Vec<ShownLabel>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct ShownSkip {
    pub path: String,
    pub reason: SkipReason,
}

/// What was and was not looked at.
#[derive(Debug, Default)]
pub struct Coverage {
    pub files: usize,
    /// `None` for a command that does not look for prompts.
    pub prompts: Option<usize>,
    pub skipped: Vec<ShownSkip>,
    pub notices: Vec<ShownLabel>,
    counted_prompts: Shown,
}

impl Coverage {
    pub fn add(&mut self, scan: &Scan, view: &mut View) {
        self.files += scan.files;
        let prompts = self.counted_prompts.fresh(&scan.prompts, view, |prompt| (prompt.location(), ""));
        *self.prompts.get_or_insert(0) += prompts.len();
        self.skipped
            .extend(scan.skipped.iter().map(|one| ShownSkip { path: view.path(&one.path), reason: one.reason }));
        self.skipped.sort();
        self.skipped.dedup();
        self.notices.extend(scan.notices.iter().map(|notice| view.label(notice)));
    }

    pub fn skipped_by_reason(&self) -> BTreeMap<&'static str, usize> {
        let mut counts = BTreeMap::new();
        self.skipped.iter().for_each(|skipped| *counts.entry(skipped.reason.name()).or_default() += 1);
        counts
    }
}

#[derive(Debug, Default)]
pub struct Report {
    /// In order of path and position.
    pub findings: Vec<ShownFinding>,
    /// The rule of each suppressed finding, and the reason given.
    pub suppressed: Vec<(&'static str, String)>,
    /// The rule of each finding that the baseline accepts.
    pub baselined: Vec<&'static str>,
    pub stale_entries: usize,
    pub coverage: Coverage,
    /// What a command adds to the JSON form, such as `inputs` or `changes`.
    pub extra: serde_json::Map<String, serde_json::Value>,
    shown: Shown,
    counted_suppressed: Shown,
}

impl Report {
    pub fn add(&mut self, scan: &Scan, view: &mut View) {
        let findings = self.shown.fresh(&scan.findings, view, |one| (&one.primary.location, &one.fingerprint));
        self.findings.extend(findings.into_iter().map(|finding| view.finding(finding)));
        self.findings.sort_by(|left, right| left.place.key().cmp(&right.place.key()));
        let suppressed = self
            .counted_suppressed
            .fresh(&scan.suppressed, view, |one| (&one.finding.primary.location, one.finding.rule));
        self.suppressed.extend(suppressed.into_iter().map(|one| (one.finding.rule, view.masked(&one.reason))));
        self.coverage.add(scan, view);
    }

    pub fn add_baselined(&mut self, baselined: &Baselined) {
        self.baselined.extend(baselined.findings.iter().map(|finding| finding.rule));
        self.stale_entries += baselined.stale;
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }
}
