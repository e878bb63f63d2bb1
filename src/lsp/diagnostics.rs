//! Findings as an editor shows them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::protocol::Range;
use super::session::Session;
use crate::catalog::secrets::mask;
use crate::error::Error;
use crate::report::View;
use crate::rules::{Finding, Severity};

const SOURCE: &str = env!("CARGO_PKG_NAME");

/// The parameters of `publishDiagnostics` for each open document, and each other file that has a finding to show.
pub fn by_uri(session: &Session) -> BTreeMap<String, Value> {
    let mut lists: BTreeMap<String, Vec<Value>> = BTreeMap::new();
    let mut failures: Vec<(&PathBuf, &Error)> = session.failures.iter().map(|(path, error)| (path, error)).collect();
    // Documents with different configs are scanned apart, and may reach the same finding.
    let mut seen = rustc_hash::FxHashSet::default();
    for project in &session.projects {
        let root = &project.request.root;
        match &project.outcome {
            Some(Ok(scan)) => {
                let mut view = project.view(scan);
                for finding in scan.findings.iter().filter(|finding| seen.insert((root, &finding.fingerprint))) {
                    let list = lists.entry(session.uri_at(root, &finding.primary.location)).or_default();
                    list.push(of(finding, session, root, &mut view));
                }
            }
            Some(Err(error)) => failures.extend(project.request.targets.iter().map(|path| (path, error))),
            None => {}
        }
    }
    for (path, error) in failures {
        lists.entry(session.documents[path].uri.clone()).or_default().push(not_scanned(error));
    }
    let mut all = BTreeMap::new();
    for document in session.documents.values() {
        let list = lists.remove(&document.uri).unwrap_or_default();
        all.insert(
            document.uri.clone(),
            json!({"uri": document.uri, "version": document.version, "diagnostics": list}),
        );
    }
    all.extend(lists.into_iter().map(|(uri, list)| (uri.clone(), json!({"uri": uri, "diagnostics": list}))));
    all
}

pub fn of(finding: &Finding, session: &Session, root: &Path, view: &mut View) -> Value {
    let shown = view.finding(finding);
    let labels = finding.trace.iter().chain(&finding.related).zip(shown.trace.iter().chain(&shown.related));
    let related = labels.map(|(label, shown)| {
        let location = json!({"uri": session.uri_at(root, &label.location), "range": Range::of(&label.location)});
        json!({"location": location, "message": shown.message})
    });
    json!({
        "range": Range::of(&finding.primary.location),
        "severity": level(finding.severity),
        "source": SOURCE,
        "code": finding.rule,
        "message": format!("{}\n{}", shown.message, shown.help),
        "relatedInformation": related.collect::<Vec<_>>(),
    })
}

/// A file that could not be scanned must not look clean.
fn not_scanned(error: &Error) -> Value {
    json!({
        "range": {"start": {"line": 0, "character": 0}, "end": {"line": 1, "character": 0}},
        "severity": level(Severity::Error),
        "source": SOURCE,
        "message": format!("This file was not scanned: {}", mask(&error.0)),
    })
}

fn level(severity: Severity) -> u8 {
    match severity {
        Severity::Error => 1,
        Severity::Warning => 2,
        Severity::Note => 3,
    }
}
