//! The patterns of one lexicon file, ready to match.

use std::ops::Range;
use std::sync::OnceLock;

use regex::Regex;

use super::data::{Pattern, Phrases, Topic};
use super::notation::Parser;
use super::phrase::Choice;
use super::tokens::Variants;

#[derive(Debug)]
pub struct Phrasebook {
    topics: Vec<[Matcher; 3]>,
}

#[derive(Clone, Copy)]
pub enum Side {
    Match,
    Weak,
    Except,
}

#[derive(Debug)]
pub struct Matcher {
    pub phrases: Choice,
    pub regexes: Vec<LazyRegex>,
}

#[derive(Debug)]
pub struct LazyRegex {
    source: String,
    needs: Vec<String>,
    compiled: OnceLock<Result<Regex, regex::Error>>,
}

impl Phrasebook {
    /// The error names a bad phrase. Regexes are left until they are needed or checked.
    pub fn new(data: &Phrases, variants: &Variants) -> Result<Phrasebook, String> {
        let mut parser = Parser::new(&data.lists, variants);
        let mut topics = Vec::new();
        for (name, patterns) in data.topics() {
            let mut read = |patterns| {
                Matcher::new(patterns, &mut parser)
                    .map_err(|cause| format!("lexicon.{}: {cause}", name.replace('_', "-")))
            };
            topics.push([read(&patterns.matches)?, read(&patterns.weak)?, read(&patterns.except)?]);
        }
        Ok(Phrasebook { topics })
    }

    /// The error names a bad regex.
    pub fn check_regexes(&self) -> Result<(), String> {
        for regex in self.topics.iter().flatten().flat_map(|matcher| &matcher.regexes) {
            regex.compiled().as_ref().map_err(|cause| format!("lexicon: bad regex `{}`: {cause}", regex.source))?;
        }
        Ok(())
    }

    pub fn matcher(&self, topic: Topic, side: Side) -> &Matcher {
        &self.topics[topic as usize][side as usize]
    }
}

impl Matcher {
    fn new<'a>(patterns: &'a [Pattern], parser: &mut Parser<'a>) -> Result<Matcher, String> {
        let (mut alternatives, mut regexes) = (Vec::new(), Vec::new());
        for pattern in patterns {
            match pattern {
                Pattern::Phrase(phrase) => {
                    alternatives
                        .extend(parser.phrase(phrase).map_err(|cause| format!("bad phrase `{phrase}`: {cause}"))?);
                }
                Pattern::Regex { regex, needs } => {
                    regexes.push(LazyRegex { source: regex.clone(), needs: needs.clone(), compiled: OnceLock::new() });
                }
            }
        }
        Ok(Matcher { phrases: Choice::new(alternatives), regexes })
    }
}

impl LazyRegex {
    fn compiled(&self) -> &Result<Regex, regex::Error> {
        self.compiled.get_or_init(|| Regex::new(&self.source))
    }

    pub fn find_all(&self, text: &str) -> Vec<Range<usize>> {
        if !self.needs.is_empty() && !self.needs.iter().any(|needed| text.contains(needed)) {
            return Vec::new();
        }
        let matches = self.compiled().iter().flat_map(|regex| regex.captures_iter(text));
        let ranges = matches.map(|groups| groups.get(1).unwrap_or(groups.get_match()).range());
        ranges.filter(|range| !range.is_empty()).collect()
    }
}
