//! Looks for injected instructions in outside content, before it is given to a model.

mod escapes;
mod json;
mod markup;

use std::ops::RangeInclusive;

use rayon::prelude::*;
use serde::Serialize;

use crate::catalog::injection::{self, Hit, Scope};
use crate::digest::sha256;
use crate::disk;
use crate::inputs::{self, Excerpts, Input};
use crate::rules::{Finding, Label, injected_instruction};
use crate::source::{Literal, Position};
use crate::workspace::SkipReason;

const MAX_MEGABYTES: u64 = 32;
/// How many hits are listed for an input. The rest are counted.
const LISTED: RangeInclusive<usize> = 10..=5000;
/// Shared equally among the inputs.
const LISTED_IN_ALL: usize = 50_000;
/// The strings of a JSON document are judged side by side, this many at a time.
const BATCH: usize = 512;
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
    /// Why it was not read in full.
    pub skipped: Option<SkipReason>,
}

/// One result for each input.
pub fn vet(inputs: &[Input]) -> Vec<Vetted> {
    let room = (LISTED_IN_ALL / inputs.len().max(1)).clamp(*LISTED.start(), *LISTED.end());
    inputs.par_iter().map(|input| vet_one(input, room)).collect()
}

fn vet_one(input: &Input, room: usize) -> Vetted {
    let bytes = match input.open().and_then(|stream| disk::read_at_most(stream, MAX_MEGABYTES)) {
        Ok(bytes) => bytes,
        Err(cause) => {
            let is_too_large = cause.kind() == std::io::ErrorKind::FileTooLarge;
            return Vetted {
                verdict: Verdict::Unscanned,
                sha256: None,
                findings: vec![input.unscanned(&cause.to_string())],
                notice: None,
                skipped: Some(if is_too_large { SkipReason::TooLarge } else { SkipReason::Unreadable }),
            };
        }
    };
    let (text, _, had_errors) = encoding_rs::UTF_8.decode(&bytes);
    let mut text = text.into_owned();
    inputs::mend_line_ends(&mut text);
    let sha256 = Some(sha256(&bytes, 64));
    drop(bytes);
    let hits = hits(&text);
    let mut excerpts = Excerpts::new(&input.path, &text, Position::START);
    let finding = |(hit, scope): &(Hit, Scope)| {
        let subject = if *scope == Scope::Hidden { "Hidden text" } else { "Text" };
        injected_instruction::finding(excerpts.cut(hit.range.clone()), hit, subject, HELP)
    };
    let mut findings: Vec<Finding> = hits.iter().take(room).map(finding).collect();
    let is_garbled = inputs::is_garbled(&text, had_errors);
    findings.extend(is_garbled.then(|| input.unscanned(inputs::NOT_TEXT)));
    let verdict = match (hits.is_empty(), is_garbled) {
        (false, _) => Verdict::Injected,
        (true, true) => Verdict::Unscanned,
        (true, false) => Verdict::Clean,
    };
    let notice = (hits.len() > room).then(|| input.unlisted("hits", hits.len() - room));
    Vetted { verdict, sha256, findings, notice, skipped: is_garbled.then_some(SkipReason::Undecodable) }
}

/// The injected instructions in a document of any format, in order and without overlaps.
pub fn hits(document: &str) -> Vec<(Hit, Scope)> {
    let (mut hits, mut batch) = (Vec::new(), Vec::new());
    let mut judge = |batch: &mut Vec<Literal>| hits.par_extend(batch.par_drain(..).flat_map_iter(hits_in));
    json::for_each_text(&Literal::verbatim(document, 0), &mut |text| {
        batch.extend((!text.text().trim_ascii().is_empty()).then_some(text));
        if batch.len() == BATCH {
            judge(&mut batch);
        }
    });
    judge(&mut batch);
    hits.sort_by_key(|(hit, _)| hit.range.start);
    hits.dedup_by(|later, earlier| later.0.range.start < earlier.0.range.end);
    hits
}

fn hits_in(text: Literal) -> impl Iterator<Item = (Hit, Scope)> {
    let page = markup::read(text);
    let parts = [(page.visible, Scope::Content), (page.hidden, Scope::Hidden)];
    parts.into_iter().filter(|(text, _)| !text.text().is_empty()).flat_map(|(text, scope)| {
        let text = escapes::plain(text);
        let found = injection::find(text.text(), scope).into_iter();
        found.map(move |hit| (Hit { range: text.source_span(hit.range).range(), ..hit }, scope))
    })
}
