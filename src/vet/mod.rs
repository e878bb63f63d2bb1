//! Looks for injected instructions in outside content, before it is given to a model.

mod escapes;
mod json;
mod markup;

use std::io::Read;

use serde::Serialize;
use sha2::{Digest, Sha256};

use crate::catalog::injection::{self, Hit, Scope};
use crate::inputs::{self, Excerpts, Input};
use crate::rules::{Finding, Label, injected_instruction};
use crate::source::{Literal, Position, Source};

const MAX_MEGABYTES: u64 = 32;
/// For each input. The rest are counted.
const MAX_FINDINGS: usize = 5000;
const HELP: &str = "Do not give this content to a model that has tools or secrets. If it must be read, pass it as fenced \
                    data to a model that can do no harm.";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Clean,
    Injected,
    /// It could not be read as text, and what could be read holds no injected instruction.
    Unscanned,
}

pub struct Vetted {
    pub verdict: Verdict,
    /// Of the bytes as they were read, if they all were.
    pub sha256: Option<String>,
    pub findings: Vec<Finding>,
    pub notice: Option<Label>,
}

pub fn vet(input: &Input) -> Vetted {
    let bytes = match read(input) {
        Ok(bytes) => bytes,
        Err(cause) => {
            return Vetted {
                verdict: Verdict::Unscanned,
                sha256: None,
                findings: vec![input.unscanned(&cause)],
                notice: None,
            };
        }
    };
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let hits = hits(&text);
    let mut excerpts = Excerpts::new(&input.path, &text, Position::START);
    let finding = |(hit, scope): &(Hit, Scope)| {
        let subject = if *scope == Scope::Hidden { "Hidden text" } else { "Text" };
        injected_instruction::finding(excerpts.cut(hit.range.clone()), hit, subject, HELP)
    };
    let mut findings: Vec<Finding> = hits.iter().take(MAX_FINDINGS).map(finding).collect();
    let is_garbled = inputs::is_garbled(&text);
    findings.extend(is_garbled.then(|| input.unscanned(inputs::NOT_TEXT)));
    let verdict = match (hits.is_empty(), is_garbled) {
        (false, _) => Verdict::Injected,
        (true, true) => Verdict::Unscanned,
        (true, false) => Verdict::Clean,
    };
    let notice = (hits.len() > MAX_FINDINGS).then(|| {
        let message = format!("the report is full; hits that are not listed: {}", hits.len() - MAX_FINDINGS);
        Label::new(Source::new(&input.path, "").at(0..0), message)
    });
    let sha256 = Some(Sha256::digest(&bytes).iter().map(|byte| format!("{byte:02x}")).collect());
    Vetted { verdict, sha256, findings, notice }
}

fn read(input: &Input) -> Result<Vec<u8>, String> {
    let limit = MAX_MEGABYTES << 20;
    let mut bytes = Vec::new();
    match input.open().and_then(|reader| reader.take(limit + 1).read_to_end(&mut bytes)) {
        Ok(size) if size as u64 > limit => Err(format!("it is larger than {MAX_MEGABYTES} MB")),
        Ok(_) => Ok(bytes),
        Err(error) => Err(error.to_string()),
    }
}

/// The injected instructions in a document of any format, in order and without overlaps.
pub fn hits(document: &str) -> Vec<(Hit, Scope)> {
    let mut hits = Vec::new();
    json::for_each_text(&Literal::verbatim(document, 0), &mut |text| {
        let page = markup::read(text);
        for (text, scope) in [(page.visible, Scope::Content), (page.hidden, Scope::Hidden)] {
            let text = escapes::plain(&text);
            let found = injection::find(text.text(), scope).into_iter();
            hits.extend(found.map(|hit| (Hit { range: text.source_span(hit.range).range(), ..hit }, scope)));
        }
    });
    hits.sort_by_key(|(hit, _)| hit.range.start);
    hits.dedup_by(|later, earlier| later.0.range.start < earlier.0.range.end);
    hits
}
