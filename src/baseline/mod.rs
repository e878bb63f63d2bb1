//! Findings that a team has accepted for now, known by rule, file and content.

mod file;

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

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
}

impl Entry {
    fn of(finding: &Finding) -> Entry {
        let content = finding.identity.split_whitespace().collect::<Vec<_>>().join(" ");
        Entry {
            path: finding.primary.location.path().to_owned(),
            rule: finding.rule.to_owned(),
            severity: finding.severity,
            hash: Sha256::digest(content)[..12].iter().map(|byte| format!("{byte:02x}")).collect(),
        }
    }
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
        let stale;
        let mut accepted = {
            let scope = Scope::of(scan, request);
            let pairs = self.pair(&scan.findings, |entry| scope.would_find(entry) || scope.is_gone(entry));
            stale = self.unpaired(&pairs).filter(|entry| scope.would_find(entry)).count();
            pairs.into_iter()
        };
        Baselined { findings: scan.findings.extract_if(.., |_| accepted.next().flatten().is_some()).collect(), stale }
    }

    /// Accepts the scan's findings, and keeps the entries that the scan says nothing about.
    pub fn update(&mut self, scan: &Scan, request: &Request) {
        let scope = Scope::of(scan, request);
        let pairs = self.pair(&scan.findings, |entry| scope.would_find(entry) || scope.is_gone(entry));
        let kept = self.unpaired(&pairs).filter(|entry| !scope.would_find(entry)).cloned();
        self.entries = kept.chain(scan.findings.iter().map(Entry::of)).collect();
    }

    pub fn size(&self) -> usize {
        self.entries.len()
    }

    /// For each finding, the index of the entry that accepts it. An entry accepts one finding, no more severe than
    /// itself: in its own file or, failing that and if it `may_have_moved`, in another.
    pub fn pair(&self, findings: &[Finding], may_have_moved: impl Fn(&Entry) -> bool) -> Vec<Option<usize>> {
        let wanted: Vec<Entry> = findings.iter().map(Entry::of).collect();
        let mut pairs = vec![None; wanted.len()];
        let mut used = vec![false; self.entries.len()];
        for same_file in [true, false] {
            let mut free: FxHashMap<_, Vec<usize>> = FxHashMap::default();
            for (index, entry) in self.entries.iter().enumerate().rev() {
                if !used[index] && (same_file || may_have_moved(entry)) {
                    free.entry(key(entry, same_file, entry.severity)).or_default().push(index);
                }
            }
            for (entry, pair) in wanted.iter().zip(&mut pairs).filter(|(_, pair)| pair.is_none()) {
                let severities = [Severity::Note, Severity::Warning, Severity::Error].into_iter();
                let mut severities = severities.filter(|severity| *severity >= entry.severity);
                *pair = severities.find_map(|severity| free.get_mut(&key(entry, same_file, severity))?.pop());
                pair.inspect(|&index| used[index] = true);
            }
        }
        pairs
    }

    fn unpaired(&self, pairs: &[Option<usize>]) -> impl Iterator<Item = &Entry> {
        let used: FxHashSet<usize> = pairs.iter().flatten().copied().collect();
        self.entries.iter().enumerate().filter(move |(index, _)| !used.contains(index)).map(|(_, entry)| entry)
    }
}

fn key(entry: &Entry, with_path: bool, severity: Severity) -> (Option<&str>, &str, &str, Severity) {
    (with_path.then_some(&entry.path), &entry.rule, &entry.hash, severity)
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

    fn is_gone(&self, entry: &Entry) -> bool {
        !self.request.root.join(&entry.path).exists()
    }
}
