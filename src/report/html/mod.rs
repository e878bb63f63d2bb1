//! The inventory as one self-contained page. `script.js` draws it from JSON, so scanned text is never markup.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::escape::{html, printable_json, visible, visible_lines};
use super::{Inventory, ShownFinding, ShownPrompt, list, summary};
use crate::prompt::SignalKind;

const PAGE: &str = include_str!("page.html");
const STYLE: &str = include_str!("style.css");
const SCRIPT: &str = include_str!("script.js");

/// `max_chars` is where the chart draws the length limit.
pub fn render(inventory: &Inventory, max_chars: usize) -> String {
    let totals = inventory.totals();
    let data = json!({
        "maxChars": max_chars,
        "totals": totals,
        "prompts": inventory.prompts.iter().map(prompt).collect::<Vec<_>>(),
        "findings": inventory.findings.iter().map(finding).collect::<Vec<_>>(),
    });
    // A browser hashes the text after it has made every line end a line feed.
    let (style, script) = (STYLE.replace('\r', ""), SCRIPT.replace('\r', ""));
    let policy = format!("default-src 'none'; style-src {}; script-src {}", allowed(&style), allowed(&script));
    // The data goes in last, so that nothing in it is taken for a slot.
    PAGE.replace("{{policy}}", &policy)
        .replace("{{style}}", &style)
        .replace("{{script}}", &script)
        .replace("{{coverage}}", &html(&summary::coverage(&inventory.coverage)))
        .replace("{{totals}}", &html(&list::totals(&totals)))
        .replace("{{data}}", &printable_json(data.to_string()).replace('<', "\\u003c"))
}

fn allowed(source: &str) -> String {
    format!("'sha256-{}'", STANDARD.encode(Sha256::digest(source)))
}

fn prompt(prompt: &ShownPrompt) -> Value {
    json!({
        "place": prompt.start.to_string(),
        "chars": prompt.chars,
        "rules": prompt.signals.len(),
        "risk": prompt.risk,
        "guard": prompt.guard,
        "client": prompt.client,
        "model": prompt.model.as_deref().map(visible),
        "why": visible(&prompt.why),
        "runs": runs(prompt),
        "parts": prompt.parts.iter().map(|part| part.start.to_string()).collect::<Vec<_>>(),
        "uses": prompt.uses.iter().map(ToString::to_string).collect::<Vec<_>>(),
        "findings": prompt.findings,
    })
}

/// The text in stretches, each with the kind of signal that it is part of.
fn runs(prompt: &ShownPrompt) -> Vec<(String, Option<SignalKind>)> {
    let mut kinds = vec![None; prompt.every_form.len()];
    let mut signals: Vec<_> = prompt.signals.iter().collect();
    // A figure inside a conditional shows as a figure.
    signals.sort_by_key(|signal| signal.kind != SignalKind::Conditional);
    signals.into_iter().for_each(|signal| kinds[signal.range.clone()].fill(Some(signal.kind)));
    let mut rest = prompt.every_form.as_str();
    let run = |same: &[Option<SignalKind>]| {
        let text;
        (text, rest) = rest.split_at(same.len());
        (visible_lines(text), same[0])
    };
    kinds.chunk_by(PartialEq::eq).map(run).collect()
}

fn finding(finding: &ShownFinding) -> Value {
    json!({
        "rule": finding.rule,
        "severity": finding.severity,
        "message": visible(&finding.message),
        "help": visible(&finding.help),
        "place": finding.place.to_string(),
    })
}
