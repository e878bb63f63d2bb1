//! What the rules that check files against a schema share.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Finding, Label, Severity};
use crate::ir::{Data, DataValue};
use crate::schema::{MAX_VIOLATIONS, Schema, Violation, repeated_keys};
use crate::source::{Location, Source};
use crate::syntax::data::{Document, Format};
use crate::syntax::front_matter::FrontMatter;

/// Whether the file is config, or has front matter.
pub fn has_settings(source: &Source) -> bool {
    Format::of(&source.path).is_some() || FrontMatter::of(&source.text).inside.is_some()
}

pub struct Reporter {
    pub rule: &'static str,
}

impl Reporter {
    pub fn finding(&self, violation: Violation, help: &str) -> Finding {
        let label = Label::new(violation.location, violation.label);
        // An item's number changes when another is added above it.
        let is_index = |part: &&str| part.parse::<usize>().is_ok();
        let identity = violation.message.split(['[', ']']).filter(|part| !is_index(part)).collect();
        Finding { identity, ..Finding::new(self.rule, Severity::Error, label, violation.message, help) }
    }

    pub fn check_schema(&self, schema: &Schema, data: &Data) -> Vec<Finding> {
        let help = || format!("Correct it to fit {}, or change that schema.", schema.path());
        schema.check(data).into_iter().map(|violation| self.finding(violation, &help())).collect()
    }

    /// The syntax error if there is one. Otherwise the repeated keys, and what `check` finds in each value.
    pub fn check_document(
        &self,
        source: &Arc<Source>,
        document: &Document,
        check: impl Fn(&Data) -> Vec<Finding>,
    ) -> Vec<Finding> {
        if let Some(error) = &document.error {
            let message = format!("The file does not parse: {}", error.message);
            let violation = Violation { location: source.at(error.span), message, label: "here" };
            return vec![self.finding(violation, "Correct the syntax. Until then, no setting in the file is checked.")];
        }
        // An empty file lacks every key, while an empty document after a last `---` is nothing.
        let empty = Data { location: source.at(0..0), value: DataValue::Map { members: Vec::new(), open: false } };
        let mut roots: Vec<&Data> =
            document.roots.iter().filter(|root| !matches!(root.value, DataValue::Null)).collect();
        if roots.is_empty() {
            roots.push(&empty);
        }
        let mut findings: Vec<Finding> =
            roots.into_iter().flat_map(|root| [self.repeats(root), check(root)]).flatten().collect();
        // Aliases bring one mistake to several places.
        let mut seen = FxHashSet::default();
        findings.retain(|finding| {
            let last_words = finding.message.rsplit_once("` ").map_or(finding.message.as_str(), |(_, words)| words);
            seen.insert((finding.primary.location.span, last_words.to_owned()))
        });
        findings
    }

    fn repeats(&self, root: &Data) -> Vec<Finding> {
        let repeats = repeated_keys(root).into_iter().take(MAX_VIOLATIONS).map(|(repeat, earlier)| {
            let message = format!("Duplicate key `{}`", repeat.key);
            let violation = Violation { location: repeat.key_location.clone(), message, label: "set again" };
            let help = "Keep one of them. Most loaders drop the earlier value without a word.";
            Finding {
                related: vec![Label::new(earlier.key_location.clone(), "first set here")],
                ..self.finding(violation, help)
            }
        });
        repeats.collect()
    }

    pub fn unread(&self, path: &str, cause: &str) -> Finding {
        let message = format!("The file cannot be checked against its schema: {cause}");
        let violation = Violation { location: Location::of_file(path), message, label: "not read" };
        self.finding(violation, "Make the file readable, or take it out of `files` in the config.")
    }
}
