//! Phrases of each human language, from `rules/lexicon/`.

mod data;
mod language;
mod notation;
mod passage;
mod phrase;
mod phrasebook;
mod tokens;

use language::LANGUAGES;
use phrasebook::Phrasebook;

pub use data::{Phrases, Topic};
pub use passage::{Passage, merged, overlaps};

/// How much of a text shows whom it speaks to, in bytes.
const OPENING_BYTES: usize = 1500;
/// Labels, help texts and log messages are shorter than this, in bytes.
const MAX_INTERFACE_BYTES: usize = 400;
/// The fewest letters that make prose of a text with no known persona or instruction.
const MIN_PROSE_LETTERS: usize = 24;
/// The same in a language whose instructions would have been recognised.
const MIN_UNDERSTOOD_PROSE_LETTERS: usize = 100;
/// These may name a system prompt, as help text does, but are never said to a person.
const ONLY_SAID_TO_MODELS: [Topic; 4] = [Topic::Guard, Topic::Secrecy, Topic::CoverUp, Topic::ToolLimit];

#[derive(Debug)]
pub struct Lexicon {
    project: Phrasebook,
}

impl Lexicon {
    /// The built-in phrases together with the project's. The error names a bad pattern.
    pub fn new(extra: &Phrases) -> Result<Lexicon, String> {
        let project = Phrasebook::new(extra, &LANGUAGES.variants)?;
        project.check_regexes()?;
        Ok(Lexicon { project })
    }

    pub fn read<'a>(&'a self, text: &'a str) -> Passage<'a> {
        Passage::new(text, &self.project)
    }

    /// A non-override clause in the text's own language, or in English if that has no lexicon.
    pub fn guard_clause(&self, text: &str) -> &'static str {
        &self.read(text).language().unwrap_or(&LANGUAGES.all[LANGUAGES.fallback]).clause
    }

    /// Whether the text speaks to a model, as a persona or an instruction does, rather than being
    /// a label, help text, a path, a query or code.
    pub fn addresses_model(&self, text: &str) -> bool {
        self.speaks_to_model(text, MIN_UNDERSTOOD_PROSE_LETTERS)
    }

    /// The same for a text that is named as a prompt, where any prose will do.
    pub fn may_address_model(&self, text: &str) -> bool {
        self.speaks_to_model(text, MIN_PROSE_LETTERS)
    }

    fn speaks_to_model(&self, text: &str, min_understood_letters: usize) -> bool {
        let text = text.trim();
        let opening = &text[..text.floor_char_boundary(OPENING_BYTES)];
        if opening.is_ascii() && !opening.contains(char::is_whitespace) {
            return false;
        }
        let passage = self.read(opening);
        let first = |topic| passage.find(topic).first().map(|found| found.start);
        let (persona, interface) = (first(Topic::Persona), first(Topic::Interface));
        let is_short = text.len() < MAX_INTERFACE_BYTES;
        if persona.is_some_and(|persona| !is_short || interface.is_none_or(|interface| persona <= interface)) {
            return true;
        }
        if ONLY_SAID_TO_MODELS.into_iter().any(|topic| first(topic).is_some()) {
            return true;
        }
        let instructions = passage.find(Topic::Instruction);
        // Help text gives itself away sooner than after a run of orders.
        if instructions.get(1).is_some_and(|second| interface.is_none_or(|interface| second.start < interface)) {
            return true;
        }
        let instruction = instructions.first();
        if interface.is_some_and(|interface| is_short || (interface == 0 && instruction.is_none())) {
            return false;
        }
        instruction.is_some() || is_prose(opening, &passage, min_understood_letters)
    }
}

fn is_prose(text: &str, passage: &Passage, min_understood_letters: usize) -> bool {
    // A character of an unspaced script says as much as three letters, and takes three bytes.
    let letters: usize = passage.words().filter(|word| !word.contains('_')).map(str::len).sum();
    let visible: usize = text.split_whitespace().map(str::len).sum();
    let enough = if passage.is_understood() { min_understood_letters } else { MIN_PROSE_LETTERS };
    let code_marks = text.bytes().filter(|byte| b";=(){}[]/".contains(byte)).count();
    letters >= enough && passage.words().count() >= 5 && letters * 4 >= visible * 3 && code_marks * 12 <= letters
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_pattern_compiles() {
        for tables in LANGUAGES.all.iter().map(|language| &language.tables).chain([&LANGUAGES.neutral]) {
            tables.phrasebook().check_regexes().unwrap();
        }
    }
}
