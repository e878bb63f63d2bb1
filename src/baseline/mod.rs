//! Findings that a team has accepted for now, known by rule, file and content.

mod file;
mod pairing;

use std::collections::BTreeSet;
use std::path::Path;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::digest::sha256;
use crate::rules::{Finding, Severity};
use crate::scan::Scan;
use crate::selection;
use crate::workspace::Request;

/// One accepted finding. Two copies of a finding take two entries.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
pub struct Entry {
    /// Relative to the project root.
    path: String,
    rule: String,
    severity: Severity,
    hash: String,
    /// The hash of each thing that the finding objects to, in order, if there are several.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    parts: Vec<String>,
}

impl Entry {
    fn of(finding: &Finding) -> Entry {
        let parts: BTreeSet<String> =
            finding.identity.lines().filter(|line| !line.trim().is_empty()).map(hash).collect();
        Entry {
            path: finding.primary.location.path().to_owned(),
            rule: finding.rule.to_owned(),
            severity: finding.severity,
            hash: hash(&finding.identity),
            parts: if parts.len() > 1 { parts.into_iter().collect() } else { Vec::new() },
        }
    }

    fn parts_or_whole(&self) -> &[String] {
        if self.parts.is_empty() { std::slice::from_ref(&self.hash) } else { &self.parts }
    }
}

fn hash(text: &str) -> String {
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    sha256(words, 16)
}

#[derive(Debug, Default)]
pub struct Baseline {
    entries: Vec<Entry>,
}

/// What a baseline took out of a scan.
#[derive(Debug, Default)]
pub struct Baselined {
    pub findings: Vec<Finding>,
    /// Entries whose finding was looked for and is gone.
    pub stale: usize,
}

impl Baseline {
    pub fn of(findings: &[Finding]) -> Baseline {
        Baseline { entries: findings.iter().map(Entry::of).collect() }
    }

    /// Takes the accepted findings out of the scan.
    pub fn apply(&self, scan: &mut Scan, request: &Request) -> Baselined {
        let scope = Scope::of(scan, request);
        let pairs = self.pair(&scan.findings, |entry| scope.may_have_moved(entry));
        let stale = self.unpaired(&pairs).filter(|entry| scope.would_find(entry)).count();
        let mut accepted = pairs.into_iter();
        Baselined { findings: scan.findings.extract_if(.., |_| accepted.next().flatten().is_some()).collect(), stale }
    }

    /// Accepts the scan's findings, and keeps the entries that the scan says nothing about.
    pub fn update(&mut self, scan: &Scan, request: &Request) {
        let scope = Scope::of(scan, request);
        let pairs = self.pair(&scan.findings, |entry| scope.may_have_moved(entry));
        let kept = self.unpaired(&pairs).filter(|entry| !scope.would_find(entry)).cloned();
        self.entries = kept.chain(scan.findings.iter().map(Entry::of)).collect();
    }

    pub fn size(&self) -> usize {
        self.entries.len()
    }

    /// For each finding, the index of the entry that accepts it. An entry accepts a finding in another file only if
    /// it `may_have_moved`.
    pub fn pair(&self, findings: &[Finding], may_have_moved: impl Fn(&Entry) -> bool) -> Vec<Option<usize>> {
        pairing::pair(&self.entries, &findings.iter().map(Entry::of).collect::<Vec<_>>(), may_have_moved)
    }

    fn unpaired(&self, pairs: &[Option<usize>]) -> impl Iterator<Item = &Entry> {
        let used: FxHashSet<usize> = pairs.iter().flatten().copied().collect();
        self.entries.iter().enumerate().filter(move |(index, _)| !used.contains(index)).map(|(_, entry)| entry)
    }
}

/// The rules and files that a scan looked at.
struct Scope<'a> {
    request: &'a Request,
    targets: FxHashSet<&'a Path>,
    skipped: FxHashSet<&'a Path>,
}

impl<'a> Scope<'a> {
    fn of(scan: &'a Scan, request: &'a Request) -> Scope<'a> {
        Scope {
            request,
            targets: request.targets.iter().filter_map(|target| target.strip_prefix(&request.root).ok()).collect(),
            skipped: scan.skipped.iter().map(|skipped| Path::new(&skipped.path)).collect(),
        }
    }

    fn would_find(&self, entry: &Entry) -> bool {
        let under = |paths: &FxHashSet<&Path>| Path::new(&entry.path).ancestors().any(|path| paths.contains(path));
        selection::selects(&self.request.config, &entry.rule)
            && under(&self.targets)
            && (!under(&self.skipped) || self.is_gone(entry))
    }

    fn may_have_moved(&self, entry: &Entry) -> bool {
        self.would_find(entry) || self.is_gone(entry)
    }

    fn is_gone(&self, entry: &Entry) -> bool {
        !self.request.root.join(&entry.path).exists()
    }
}
