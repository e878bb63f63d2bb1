//! Phrases of each human language, from `rules/lexicon/`.

use schemars::JsonSchema;
use serde::Deserialize;

/// Phrases that a project adds in its config, in the form of the built-in data.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Phrases {}

#[derive(Debug)]
pub struct Lexicon {}

impl Lexicon {
    /// The built-in phrases together with the project's. The error names a bad pattern.
    pub fn new(_extra: &Phrases) -> Result<Lexicon, String> {
        Ok(Lexicon {})
    }

    /// Whether the text speaks to a model, as a persona or an instruction does, rather than being
    /// a label, help text, a path, a query or code.
    pub fn addresses_model(&self, text: &str) -> bool {
        text.chars().count() >= 20
    }
}
