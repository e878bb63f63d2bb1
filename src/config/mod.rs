//! `promptsieve.toml`.

mod load;
mod patterns;
pub mod schemas;
mod values;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::catalog::lexicon::Phrases;
use crate::catalog::models::Model;

pub use patterns::{FilePattern, Listed};
pub use values::{FailOn, RuleSelector};

pub const FILE_NAME: &str = "promptsieve.toml";

/// The settings of a scan, after command-line options are merged in.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Config {
    /// The rules to report.
    pub select: Vec<RuleSelector>,
    /// Rules to leave out of those selected.
    pub ignore: Vec<RuleSelector>,
    /// Rules to leave out for the files that match a `.gitignore` pattern.
    pub per_file_ignores: BTreeMap<FilePattern, Vec<RuleSelector>>,
    /// The lowest severity that fails a run.
    pub fail_on: FailOn,
    /// The file of accepted findings.
    pub baseline: Option<std::path::PathBuf>,
    /// The longest prompt, in characters, that counts as thin.
    pub max_prompt_chars: usize,
    /// Files and folders to leave out, as `.gitignore` patterns.
    #[serde(deserialize_with = "patterns::checked")]
    pub exclude: Vec<String>,
    /// Apply the skips to files named on the command line too.
    pub force_exclude: bool,
    /// Scan tests too.
    pub include_tests: bool,
    /// The project's own wrappers, sources, sinks and barriers.
    pub sdk: Model,
    /// The project's own ID patterns and phrases.
    pub lexicon: Phrases,
    /// JSON Schemas for the project's own prompt config.
    pub schemas: Vec<schemas::SchemaEntry>,
    /// The structured context that is passed to models.
    pub context: Option<schemas::ContextConfig>,
    /// The folder that the config's paths and patterns are relative to.
    #[serde(skip)]
    pub folder: std::path::PathBuf,
}

impl Default for Config {
    fn default() -> Self {
        Config {
            select: vec![RuleSelector::All],
            ignore: Vec::new(),
            per_file_ignores: BTreeMap::new(),
            fail_on: FailOn::default(),
            baseline: None,
            max_prompt_chars: 120,
            exclude: Vec::new(),
            force_exclude: false,
            include_tests: false,
            sdk: Model::default(),
            lexicon: Phrases::default(),
            schemas: Vec::new(),
            context: None,
            folder: std::path::PathBuf::new(),
        }
    }
}
