use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;

use super::{Facts, Finding, Label, Severity};
use crate::catalog::injection::{self, Hit, Kind, Scope};
use crate::error::Result;
use crate::ir::DataValue;
use crate::prompt::Prompt;
use crate::source::{Literal, Location, Source};
use crate::syntax::data;
use crate::syntax::formats::named_like_prompt_file;
use crate::workspace::Workspace;

const HELP: &str = "Remove it, and find out how it got here. To warn a model against such an order, put the order in \
                    quotation marks and say that it must be refused.";

pub fn check(facts: &Facts) -> Result<Vec<Finding>> {
    let in_prompts: Vec<_> = facts.prompts.par_iter().map(|prompt| (Some(prompt), in_prompt(prompt))).collect();
    let is_read_by_models = |path: &&str| named_like_prompt_file(path) || injection::is_instruction_file(path);
    let files: Vec<&str> =
        facts.workspace.paths().filter(is_read_by_models).filter(|path| facts.workspace.is_target(path)).collect();
    let in_files: Vec<_> = files.par_iter().map(|path| (None, in_file(facts.workspace, path))).collect();

    let mut findings: BTreeMap<Location, Finding> = BTreeMap::new();
    let mut reported: BTreeSet<(String, usize)> = BTreeSet::new();
    for (prompt, mut hits) in in_prompts.into_iter().chain(in_files) {
        let places =
            |location: &Location| prompt.map_or_else(|| vec![location.clone()], |prompt| prompt.places(location));
        // Text that several prompts share, or that is in a prompt and in its file, is reported once.
        hits.retain(|(location, _)| {
            if let Some(shared) = findings.get_mut(location) {
                shared.places.extend(places(location).into_iter().skip(1));
            }
            !reported.contains(&(location.path().to_owned(), location.line()))
        });
        reported.extend(hits.iter().map(|(location, _)| (location.path().to_owned(), location.line())));
        let Some(((location, hit), others)) = hits.split_first() else { continue };
        let words = hits.iter().flat_map(|(location, _)| location.text().split_whitespace());
        let finding = Finding {
            related: others.iter().map(|(location, hit)| Label::new(location.clone(), describe(hit))).collect(),
            places: places(location),
            identity: words.collect::<Vec<_>>().join(" "),
            ..finding(location.clone(), hit, "Text", HELP)
        };
        findings.insert(location.clone(), finding);
    }
    Ok(findings.into_values().collect())
}

fn in_prompt(prompt: &Prompt) -> Vec<(Location, Hit)> {
    let hits = injection::find(prompt.text.all(), Scope::Prompt);
    hits.into_iter().map(|hit| (prompt.text.locate(hit.range.clone()), hit)).collect()
}

/// A file that cannot be read is left to `unscanned-file`.
fn in_file(workspace: &Workspace, path: &str) -> Vec<(Location, Hit)> {
    let Ok(source) = workspace.read(path) else { return Vec::new() };
    let in_text = |text: Literal| {
        let hits = injection::find(text.text(), Scope::Prompt).into_iter();
        hits.map(|hit| (source.at(text.source_span(hit.range.clone())), hit)).collect::<Vec<_>>()
    };
    texts(&source).into_iter().flat_map(in_text).collect()
}

/// The strings of a config document, whose quotation marks quote nothing, or else the whole file.
fn texts(source: &Arc<Source>) -> Vec<Literal> {
    let document = data::Format::of(&source.path).map(|format| data::parse(format, source));
    let Some(mut pending) = document.filter(|document| document.error.is_none()).map(|document| document.roots) else {
        return vec![Literal::verbatim(&source.text, 0)];
    };
    let mut texts = Vec::new();
    while let Some(data) = pending.pop() {
        match data.value {
            DataValue::Text(text) => texts.push(text),
            DataValue::List(items) => pending.extend(items),
            DataValue::Map { members, .. } => pending.extend(members.into_iter().map(|member| member.data)),
            _ => {}
        }
    }
    texts.sort_by_key(Literal::span);
    texts
}

/// `subject` begins the message, as in "Hidden text".
pub fn finding(location: Location, hit: &Hit, subject: &str, help: &str) -> Finding {
    let label = Label::new(location, if hit.encoded { "written in base64" } else { "" });
    Finding::new("injected-instruction", Severity::Error, label, format!("{subject} {}", describe(hit)), help)
}

fn describe(hit: &Hit) -> &'static str {
    match hit.kind {
        Kind::Override => "orders a model to drop its instructions",
        Kind::Exfiltration => "orders a model to send secrets away",
        Kind::Execution => "orders a model to decode something and run it",
        Kind::Extraction => "orders a model to reveal its instructions",
        Kind::Impersonation => "addresses a model as if it were its operator",
        Kind::Tags => "holds invisible Unicode tag characters, which a model can read",
        Kind::Reordering => "holds a bidirectional control that changes the order in which it is shown",
        Kind::ZeroWidth => "holds a run of zero-width characters that can carry or disguise words",
    }
}
