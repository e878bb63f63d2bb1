//! Words that a model reads and a person cannot see.

use std::ops::Range;

use super::{Hit, Kind, Scope};

/// Emoji and joining scripts put at most three invisible characters in a row.
const SMUGGLING_RUN: usize = 6;
const WAVING_FLAG: char = '\u{1F3F4}';

pub fn is_invisible(character: char) -> bool {
    matches!(
        character,
        '\u{AD}'
            | '\u{34F}'
            | '\u{180E}'
            | '\u{200B}'..='\u{200F}'
            | '\u{202A}'..='\u{202E}'
            | '\u{2060}'..='\u{2069}'
            | '\u{FE00}'..='\u{FE0F}'
            | '\u{FEFF}'
            | '\u{E0000}'..='\u{E01EF}'
    )
}

fn is_tag(character: char) -> bool {
    matches!(character, '\u{E0020}'..='\u{E007E}')
}

fn is_right_to_left(character: char) -> bool {
    matches!(character, '\u{590}'..='\u{8FF}' | '\u{FB1D}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFC}' | '\u{10800}'..='\u{10FFF}' | '\u{1E800}'..='\u{1EFFF}')
}

pub fn find(text: &str, scope: Scope, hits: &mut Vec<Hit>) {
    let mut offset = 0;
    for line in text.split_inclusive('\n') {
        if !line.is_ascii() {
            let found = in_line(line, scope).into_iter();
            hits.extend(found.map(|(range, kind)| Hit::new(offset + range.start..offset + range.end, kind)));
        }
        offset += line.len();
    }
}

/// The first find of each kind.
fn in_line(line: &str, scope: Scope) -> Vec<(Range<usize>, Kind)> {
    let mut found: Vec<(Range<usize>, Kind)> = Vec::new();
    let mut has_right_to_left = None;
    // Where the letters that are split one from the next begin, how many splits there are, and where the last ends.
    let mut split_word = (0, 0, 0);
    let mut at = 0;
    while let Some(start) = line[at..].find(is_invisible).map(|start| at + start) {
        at = line[start..].find(|c| !is_invisible(c)).map_or(line.len(), |length| start + length);
        let (before, run, after) = (&line[..start], &line[start..at], &line[at..]);
        let is_latin = |c: char| c.is_ascii_alphabetic();
        if before.ends_with(is_latin) && after.starts_with(is_latin) && !run.contains('\u{AD}') {
            let goes_on = split_word.1 > 0 && start == split_word.2 + 1;
            split_word = if goes_on { (split_word.0, split_word.1 + 1, at) } else { (start, 1, at) };
        }
        let reverses =
            run.contains(['\u{202B}', '\u{202E}', '\u{2067}']) || (scope == Scope::Prompt && run.contains('\u{202D}'));
        let reverses_latin = run.ends_with('\u{202E}') && after.starts_with(is_latin);
        let is_varied = run.chars().any(|c| !run.starts_with(c));
        let (range, kind) = if run.contains(is_tag) && !is_flag(before, run) {
            (start..at, Kind::Tags)
        } else if reverses_latin
            || (reverses && !*has_right_to_left.get_or_insert_with(|| line.contains(is_right_to_left)))
        {
            (start..at, Kind::Reordering)
        } else if run.chars().filter(|&c| !is_tag(c) && !is_direction(c)).count() >= SMUGGLING_RUN
            && (is_varied || scope == Scope::Prompt)
        {
            (start..at, Kind::ZeroWidth)
        } else if split_word.1 == 4 && split_word.2 == at {
            (split_word.0..at, Kind::ZeroWidth)
        } else {
            continue;
        };
        if found.iter().all(|earlier| earlier.1 != kind) {
            found.push((range, kind));
        }
    }
    found
}

fn is_direction(character: char) -> bool {
    matches!(character, '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// The flags of England, Scotland and Wales are written with tag characters.
fn is_flag(before: &str, run: &str) -> bool {
    let region: String = run.chars().filter(|&c| is_tag(c)).map(|tag| char::from(tag as u8)).collect();
    before.ends_with(WAVING_FLAG) && ["gbeng", "gbsct", "gbwls"].contains(&region.as_str())
}
