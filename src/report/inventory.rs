//! The inventory of prompts and tools, as every format sees it.

use std::ops::Range;

use serde::Serialize;

use super::repeats::Shown;
use super::{Coverage, Place, ShownFinding, ShownLabel, View};
use crate::leaks::near_duplicates;
use crate::prompt::{Owners, Prompt, SignalKind};
use crate::scan::Scan;
use crate::source::Location;

#[derive(Clone, Debug, Serialize)]
pub struct Line {
    pub path: String,
    pub line: usize,
}

impl std::fmt::Display for Line {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", super::escape::visible(&self.path), self.line)
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct ShownPart {
    #[serde(flatten)]
    pub start: Line,
    pub end_line: usize,
    pub chars: usize,
}

#[derive(Clone, Debug, Serialize)]
pub struct ShownSignal {
    pub kind: SignalKind,
    pub text: String,
    #[serde(flatten)]
    pub start: Line,
    /// Bytes of [`ShownPrompt::every_form`].
    #[serde(skip)]
    pub range: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Risk {
    High,
    Low,
}

#[derive(Clone, Debug, Serialize)]
pub struct ShownPrompt {
    #[serde(flatten)]
    pub start: Line,
    pub end_line: usize,
    pub parts: Vec<ShownPart>,
    pub uses: Vec<Line>,
    /// The longest form.
    pub text: String,
    pub chars: usize,
    pub risk: Risk,
    pub guard: bool,
    pub client: bool,
    pub signals: Vec<ShownSignal>,
    pub why: String,
    pub model: Option<String>,
    #[serde(skip)]
    pub every_form: String,
    /// Indexes of [`Inventory::findings`].
    #[serde(skip)]
    pub findings: Vec<usize>,
}

impl ShownPrompt {
    pub fn count(&self, kind: SignalKind) -> usize {
        self.signals.iter().filter(|signal| signal.kind == kind).count()
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct ShownTool {
    pub name: String,
    #[serde(flatten)]
    pub place: Place,
    pub reaches: Vec<&'static str>,
    pub executor: bool,
}

impl View {
    pub(super) fn line(&mut self, location: &Location) -> Line {
        Line { path: self.path(location.path()), line: location.line() }
    }

    pub fn prompt(&mut self, prompt: &Prompt) -> ShownPrompt {
        let every_form = self.masked(prompt.text.all());
        let longest = prompt.text.longest();
        let parts = prompt.parts.iter().map(|part| ShownPart {
            start: self.line(&part.location),
            end_line: part.location.end_line(),
            chars: part.chars,
        });
        let parts = parts.collect();
        let signals = prompt.reading.signals.iter().map(|signal| ShownSignal {
            kind: signal.kind,
            text: every_form[signal.range.clone()].to_owned(),
            start: self.line(&prompt.text.locate(signal.range.clone())),
            range: signal.range.clone(),
        });
        let signals = signals.collect();
        ShownPrompt {
            start: self.line(prompt.location()),
            end_line: prompt.location().end_line(),
            parts,
            uses: prompt.uses.iter().map(|location| self.line(location)).collect(),
            text: if longest == prompt.text.all() { every_form.clone() } else { self.masked(&longest) },
            chars: prompt.text.chars(),
            risk: if prompt.reading.high_risk { Risk::High } else { Risk::Low },
            guard: prompt.reading.guard,
            client: prompt.client.is_some(),
            signals,
            why: self.masked(&prompt.why),
            model: prompt.model.as_deref().map(|model| self.masked(model)),
            every_form,
            findings: Vec::new(),
        }
    }
}

#[derive(Debug, Default)]
pub struct Inventory {
    pub prompts: Vec<ShownPrompt>,
    pub unresolved: Vec<ShownLabel>,
    pub tools: Vec<ShownTool>,
    /// Groups of prompts that are nearly the same.
    pub near_duplicates: Vec<Vec<Line>>,
    /// Empty unless the rules were run.
    pub findings: Vec<ShownFinding>,
    pub coverage: Coverage,
    shown: Shown,
}

#[derive(Debug, Serialize)]
pub struct Totals {
    pub prompts: usize,
    pub mean_chars: usize,
    pub conditionals: usize,
    /// Prompts that hold a business figure.
    pub with_thresholds: usize,
    pub high_risk: usize,
    pub guarded: usize,
    pub client_side: usize,
}

impl Inventory {
    pub fn add(&mut self, scan: &Scan, view: &mut View) {
        let fresh = self.shown.fresh(&scan.prompts, view, |prompt| (prompt.location(), ""));
        let first = self.prompts.len();
        self.prompts.extend(fresh.iter().map(|prompt| view.prompt(prompt)));
        let findings = self.shown.fresh(&scan.findings, view, |one| (&one.primary.location, &one.fingerprint));
        if !findings.is_empty() {
            let owners = Owners::new(fresh);
            for finding in findings {
                for owner in owners.of(finding.locations()) {
                    self.prompts[first + owner].findings.push(self.findings.len());
                }
                self.findings.push(view.finding(finding));
            }
        }
        let unresolved = self.shown.fresh(&scan.unresolved, view, |label| (&label.location, "unresolved"));
        self.unresolved.extend(unresolved.into_iter().map(|label| view.label(label)));
        let tools = self.shown.fresh(&scan.tools, view, |tool| (&tool.location, "tool"));
        self.tools.extend(tools.into_iter().map(|tool| ShownTool {
            name: view.masked(&tool.name),
            place: view.place(&tool.location),
            reaches: tool.reaches.clone(),
            executor: tool.executor,
        }));
        for group in near_duplicates(&scan.prompts) {
            self.near_duplicates.push(group.into_iter().map(|one| view.line(scan.prompts[one].location())).collect());
        }
        self.coverage.add(scan, view);
    }

    pub fn totals(&self) -> Totals {
        let prompts = self.prompts.len();
        let count = |test: fn(&ShownPrompt) -> bool| self.prompts.iter().filter(|prompt| test(prompt)).count();
        let chars: f64 = self.prompts.iter().map(|prompt| prompt.chars as f64).sum();
        Totals {
            prompts,
            mean_chars: (chars / prompts.max(1) as f64).round() as usize,
            conditionals: self.prompts.iter().map(|prompt| prompt.count(SignalKind::Conditional)).sum(),
            with_thresholds: count(|prompt| prompt.count(SignalKind::Threshold) > 0),
            high_risk: count(|prompt| prompt.risk == Risk::High),
            guarded: count(|prompt| prompt.guard),
            client_side: count(|prompt| prompt.client),
        }
    }
}
