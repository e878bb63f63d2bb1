use std::collections::BTreeSet;
use std::sync::Arc;

use rayon::prelude::*;

use super::evidence::{self, Words};
use super::{Facts, Finding, Label, Severity};
use crate::catalog::injection::{self, Hit, Kind, Scope};
use crate::catalog::names::NAMES;
use crate::error::Result;
use crate::ir::DataValue;
use crate::prompt::Prompt;
use crate::source::{Literal, Location, Source};
use crate::syntax::data;
use crate::syntax::formats::named_like_prompt_file;
use crate::workspace::Workspace;

const RULE: &str = "injected-instruction";
const HELP: &str = "Remove it, and find out how it got here. To warn a model against such an order, put the order in \
                    quotation marks and say that it must be refused.";

pub fn check(facts: &Facts) -> Result<Vec<Finding>> {
    let in_prompts = evidence::gather(facts.prompts, in_prompt);
    let mut findings: Vec<Finding> = in_prompts
        .iter()
        .map(|evidence| {
            let message = format!("{} {}", evidence.subject(), describe(evidence.strongest().0));
            evidence.finding_with_labels(RULE, Severity::Error, label, message, HELP.to_owned())
        })
        .collect();

    let line_of = |location: &Location| (location.path().to_owned(), location.line());
    let reported: BTreeSet<_> =
        in_prompts.iter().flat_map(|evidence| &evidence.words).map(|words| line_of(&words.location)).collect();
    let is_read_by_models = |path: &&str| named_like_prompt_file(path) || injection::is_instruction_file(path);
    let files: Vec<&str> =
        facts.workspace.target_files().map(|(_, file)| file.path.as_str()).filter(is_read_by_models).collect();
    findings.par_extend(files.par_iter().filter_map(|path| {
        let mut hits = in_file(facts.workspace, path);
        hits.retain(|(location, _)| !reported.contains(&line_of(location)));
        let ((location, hit), others) = hits.split_first()?;
        Some(Finding {
            related: others.iter().map(|(location, hit)| Label::new(location.clone(), describe(hit.kind))).collect(),
            identity: hits.iter().map(|(location, _)| location.text()).collect::<Vec<_>>().join("\n"),
            ..finding(location.clone(), hit, "Prompt file", HELP)
        })
    }));
    Ok(findings)
}

fn in_prompt(prompt: &Prompt) -> Vec<Words<'_, (Kind, bool)>> {
    let hits = injection::find(prompt.text.all(), Scope::Prompt);
    hits.iter().map(|hit| Words::at(prompt, (hit.kind, hit.encoded), &hit.range)).collect()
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
            DataValue::Map { members, .. } => {
                let sent = members.into_iter().filter(|member| !NAMES.evaluation_keys.has(&member.key));
                pending.extend(sent.map(|member| member.data));
            }
            _ => {}
        }
    }
    texts.sort_by_key(Literal::span);
    texts
}

/// `subject` begins the message, as in "Hidden text".
pub fn finding(location: Location, hit: &Hit, subject: &str, help: &str) -> Finding {
    let label = Label::new(location, label((hit.kind, hit.encoded)));
    Finding::new(RULE, Severity::Error, label, format!("{subject} {}", describe(hit.kind)), help)
}

fn label((kind, encoded): (Kind, bool)) -> &'static str {
    match kind {
        _ if encoded => "written in base64",
        Kind::Tags | Kind::Reordering | Kind::ZeroWidth => "invisible",
        _ => "injected order",
    }
}

fn describe(kind: Kind) -> &'static str {
    match kind {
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
