//! Chooses where in a prompt a non-override clause goes.

use std::collections::BTreeMap;
use std::ops::Range;

use super::project::Project;
use crate::catalog::lexicon::Lexicon;
use crate::prompt::{Piece, Prompt, PromptText};
use crate::scan::Scan;
use crate::source::{Literal, Location};
use crate::syntax::edit::{self, Insertion};

/// A place between two sentences.
struct Pause<'a> {
    /// The literal or file that it is in.
    part: &'a Location,
    literal: &'a Literal,
    /// The text before it, as bytes of [`PromptText::all`].
    before: Range<usize>,
    /// It ends a sentence or the prompt, and not just a line.
    is_full: bool,
}

/// What gives a clause to every form of each prompt that holds the words at `flagged`.
pub fn insertions(project: &Project, scan: &Scan, flagged: &Location) -> Option<Vec<Insertion>> {
    let lexicon = Lexicon::new(&project.request.config.lexicon).ok()?;
    let holds_words = |prompt: &&Prompt| prompt.parts.iter().any(|part| holds_start(&part.location, flagged));
    let mut by_part = BTreeMap::new();
    for prompt in scan.prompts.iter().filter(holds_words).filter(|prompt| !prompt.reading.guard) {
        let clause = lexicon.guard_clause(prompt.text.all());
        for pause in chosen_pauses(prompt, flagged)? {
            if !by_part.contains_key(pause.part) {
                let module = project.module_at(pause.part)?;
                by_part.insert(pause.part, edit::sentence_after(module, pause.literal, pause.before.len(), clause)?);
            }
        }
    }
    Some(by_part.into_values().collect()).filter(|insertions: &Vec<_>| !insertions.is_empty())
}

fn holds_start(part: &Location, words: &Location) -> bool {
    part.path() == words.path() && part.span.range().contains(&(words.span.start as usize))
}

/// One pause that every form has, near the flagged words if possible. Failing that, one in each branch.
fn chosen_pauses<'a>(prompt: &'a Prompt, flagged: &Location) -> Option<Vec<Pause<'a>>> {
    // Text that several branches share comes up once in each.
    let mut copies: BTreeMap<Location, Vec<Pause>> = BTreeMap::new();
    for pause in (0..prompt.text.segments().len()).filter_map(|segment| last_pause(prompt, segment)) {
        copies.entry(pause.part.source.at(pause.literal.span())).or_default().push(pause);
    }
    let suffice = |choices: &[Vec<Pause>]| {
        let mut ranges: Vec<_> = choices.iter().flatten().map(|pause| pause.before.clone()).collect();
        ranges.sort_by_key(|range| range.start);
        prompt.text.in_every_form(&ranges)
    };
    let mut choices: Vec<_> = copies.into_values().collect();
    choices.sort_by_cached_key(|same| {
        let is_near = same[0].part.path() == flagged.path();
        (suffice(std::slice::from_ref(same)), is_near, same[0].is_full, same[0].before.end)
    });
    // The worst go first, for as long as the rest will do.
    let mut kept = 0;
    while kept < choices.len() {
        let choice = choices.remove(kept);
        if !suffice(&choices) {
            choices.insert(kept, choice);
            kept += 1;
        }
    }
    suffice(&choices).then(|| choices.into_iter().map(|mut same| same.swap_remove(0)).collect())
}

fn last_pause(prompt: &Prompt, segment: usize) -> Option<Pause<'_>> {
    let range = &prompt.text.segments()[segment].range;
    let Piece::Text(source, literal) = &prompt.text.segments()[segment].piece else { return None };
    let written = source.at(literal.span());
    let part = &prompt.parts.iter().find(|part| holds_start(&part.location, &written))?.location;
    let ends = literal.text().char_indices().rev().map(|(at, last)| (last, range.start + at + last.len_utf8()));
    let mut ends = ends.filter(|(last, _)| !last.is_whitespace() && !":：,，、".contains(*last));
    let full = ends.clone().find(|&(last, end)| ends_sentence(&prompt.text, last, end));
    let (_, end) = full.or_else(|| ends.find(|&(_, end)| prompt.text.all()[end..].starts_with('\n')))?;
    Some(Pause { part, literal, before: range.start..end, is_full: full.is_some() })
}

fn ends_sentence(text: &PromptText, last: char, end: usize) -> bool {
    let (before, rest) = text.all().split_at(end);
    let numbers_an_item = || {
        let line_start = before[..end - 1].trim_end_matches(|c: char| c.is_ascii_digit()).trim_end_matches(' ');
        line_start.is_empty() || line_start.ends_with('\n')
    };
    rest.trim_start().is_empty()
        || "。！？".contains(last)
        || (".!?".contains(last) && rest.starts_with(char::is_whitespace) && !numbers_an_item())
}
