//! Quick fixes: a non-override clause, and a suppression comment.

use std::path::Path;

use serde_json::{Map, Value, json};

use super::protocol::{CodeActionParams, Range};
use super::session::Session;
use super::{clause, diagnostics};
use crate::rules::Finding;
use crate::syntax::COMMENT_MARKER;
use crate::syntax::edit::{self, Insertion};

pub const KIND: &str = "quickfix";
/// Each fix is tried out on the file, so a selection of thousands of findings would take long.
const MAX_FINDINGS: usize = 20;

pub fn at(session: &Session, params: &CodeActionParams) -> Option<Value> {
    let is_wanted = params.context.only.as_ref().is_none_or(|kinds| kinds.iter().any(|kind| kind == KIND));
    let (project, path) = session.project_of(&params.text_document.uri).filter(|_| is_wanted)?;
    let (scan, root) = (project.scan()?, &project.request.root);
    let is_here = |finding: &&Finding| {
        finding.primary.location.path() == path && Range::of(&finding.primary.location).shares_a_line(params.range)
    };
    let (mut view, mut fixes, mut suppressions) = (None, Vec::new(), Vec::new());
    for finding in scan.findings.iter().filter(is_here).take(MAX_FINDINGS) {
        let diagnostic = diagnostics::of(finding, session, root, view.get_or_insert_with(|| project.view(scan)));
        let action = |title: &str, insertions: &[Insertion]| {
            let edit = json!({"changes": changes(session, root, insertions)});
            json!({"title": title, "kind": KIND, "diagnostics": [diagnostic], "edit": edit})
        };
        match finding.rule {
            "unused-suppression" => continue,
            "missing-override-guard" => {
                let insertions = clause::insertions(project, scan, &finding.primary.location);
                fixes.extend(insertions.map(|insertions| action("Add a non-override clause", &insertions)));
            }
            _ => {}
        }
        let words = format!("{COMMENT_MARKER}: ignore[{}]", finding.rule);
        let comment =
            finding.places.iter().find_map(|place| edit::comment_above(project.module_at(place)?, place.span, &words));
        if let Some(comment) = comment {
            let elsewhere =
                if comment.at.path() == path { String::new() } else { format!(" in {}", comment.at.path()) };
            suppressions.push(action(&format!("Suppress {} with a comment{elsewhere}", finding.rule), &[comment]));
        }
    }
    Some([fixes, suppressions].concat().into())
}

fn changes(session: &Session, root: &Path, insertions: &[Insertion]) -> Map<String, Value> {
    let mut by_uri = Map::new();
    for Insertion { at, text } in insertions {
        let has_crlf = session.document_at(root, at).is_some_and(|document| document.text.contains("\r\n"));
        let text = if has_crlf { text.replace('\n', "\r\n") } else { text.clone() };
        if let Value::Array(edits) = by_uri.entry(session.uri_at(root, at)).or_insert(json!([])) {
            edits.push(json!({"range": Range::of(at), "newText": text}));
        }
    }
    by_uri
}
