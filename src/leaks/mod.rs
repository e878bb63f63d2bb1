//! Finds the project's prompts in transcripts, logs and built bundles.

mod align;
mod duplicates;
mod index;
mod places;
mod requests;
mod windows;
mod words;

use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::inputs::{self, Excerpts, Input};
use crate::prompt::Prompt;
use crate::rules::{Finding, prompt_leak};
use crate::scan::{Scan, set_fingerprints};
use crate::workspace::{SkipReason, Skipped};

pub use duplicates::near_duplicates;
use index::Index;
use windows::{Window, Windows};

/// Further places are only counted, so that memory does not grow with the input.
const MAX_FINDINGS: usize = 5000;
const MAX_EXCERPT_BYTES: usize = 16 << 20;
const WINDOWS_PER_THREAD: usize = 2;
/// In these, a system message is not a logged request but the leak itself.
const BUNDLES: [&str; 9] = ["js", "mjs", "cjs", "jsx", "map", "html", "htm", "wasm", "bundle"];
/// These are searched too, but it is no surprise that they are not text.
const MEDIA: [&str; 17] = [
    "png", "jpg", "jpeg", "gif", "webp", "avif", "ico", "bmp", "woff", "woff2", "ttf", "otf", "eot", "mp3", "mp4",
    "webm", "wav",
];

/// What one window of an input came to.
#[derive(Default)]
struct Searched {
    findings: Vec<Finding>,
    /// Places for which the report has no room.
    unlisted: usize,
    /// Why the input could not be searched in full.
    problem: Option<String>,
}

/// The places in the inputs that repeat one of the prompts.
pub fn search(prompts: &[Prompt], inputs: &[Input]) -> Scan {
    // An input may lie in the project and hold a copy of a prompt. The original should be named.
    let is_input =
        |prompt: &&Prompt| inputs.binary_search_by(|input| input.path.as_str().cmp(prompt.location().path())).is_ok();
    let (copies, originals): (Vec<&Prompt>, Vec<&Prompt>) = prompts.iter().partition(is_input);
    let index = Index::new(originals.into_iter().chain(copies));

    let mut windows = inputs.iter().enumerate().flat_map(|(number, input)| {
        let (windows, unopened) = match input.open() {
            Ok(reader) => (Some(Windows::new(reader)), None),
            Err(error) => (None, Some(Err(error))),
        };
        windows.into_iter().flatten().chain(unopened).map(move |window| (number, window))
    });
    let mut read_batch =
        || windows.by_ref().take(WINDOWS_PER_THREAD * rayon::current_num_threads()).collect::<Vec<_>>();

    let mut results = Results::default();
    let mut batch = read_batch();
    while !batch.is_empty() {
        let room = results.room();
        let search_one = |(number, window): (usize, std::io::Result<Window>)| match window {
            Ok(window) => (number, search_window(&index, &inputs[number], &window, room)),
            Err(error) => (number, Searched { problem: Some(error.to_string()), ..Searched::default() }),
        };
        let (next, searched) =
            rayon::join(&mut read_batch, || batch.into_par_iter().map(search_one).collect::<Vec<_>>());
        searched.into_iter().for_each(|(number, searched)| results.add(number, searched));
        batch = next;
    }
    results.into_scan(inputs)
}

fn search_window(index: &Index, input: &Input, window: &Window, room: usize) -> Searched {
    let is_log = !BUNDLES.contains(&input.extension().as_str());
    let mut excerpts = Excerpts::new(&input.path, &window.text, window.start);
    let mut places = places::find(index, &window.text, is_log);
    places.retain(|place| window.own.contains(&place.bytes.start));
    let findings = places.iter().take(room).map(|place| {
        let signals: Vec<_> = place.signals().collect();
        prompt_leak::finding(excerpts.cut(place.bytes.clone()), place.entry.prompt, place.percent(), &signals)
    });
    Searched {
        findings: findings.collect(),
        unlisted: places.len().saturating_sub(room),
        problem: inputs::is_garbled(&window.text, window.had_errors).then(|| inputs::NOT_TEXT.to_owned()),
    }
}

#[derive(Default)]
struct Results {
    findings: Vec<Finding>,
    excerpt_bytes: usize,
    /// By the number of the input.
    unlisted: BTreeMap<usize, usize>,
    problems: BTreeMap<usize, String>,
}

impl Results {
    /// How many more findings may be listed, at most.
    fn room(&self) -> usize {
        if self.excerpt_bytes < MAX_EXCERPT_BYTES { MAX_FINDINGS - self.findings.len() } else { 0 }
    }

    fn add(&mut self, input: usize, mut searched: Searched) {
        for finding in searched.findings {
            if self.room() > 0 {
                self.excerpt_bytes += finding.primary.location.source.text.len();
                self.findings.push(finding);
            } else {
                searched.unlisted += 1;
            }
        }
        if searched.unlisted > 0 {
            *self.unlisted.entry(input).or_default() += searched.unlisted;
        }
        if let Some(problem) = searched.problem {
            self.problems.entry(input).or_insert(problem);
        }
    }

    fn into_scan(self, inputs: &[Input]) -> Scan {
        let mut scan = Scan { findings: self.findings, files: inputs.len(), ..Scan::default() };
        for (number, problem) in self.problems {
            let input = &inputs[number];
            if problem == inputs::NOT_TEXT && MEDIA.contains(&input.extension().as_str()) {
                scan.skipped.push(Skipped { path: input.path.clone(), reason: SkipReason::Media });
                scan.files -= 1;
            } else {
                scan.findings.push(input.unscanned(&problem));
            }
        }
        scan.notices.extend(self.unlisted.into_iter().map(|(number, places)| inputs[number].unlisted("leaks", places)));
        set_fingerprints(&mut scan.findings);
        scan
    }
}
