//! Values that the config and the command line share. Each is checked as it is read, so an error has a place.

use std::str::FromStr;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::catalog::pages;
use crate::error::Error;
use crate::rules::Severity;

/// The lowest severity that fails a run. The strictest sorts first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum FailOn {
    Note,
    #[default]
    Warning,
    Error,
    Never,
}

impl FailOn {
    pub fn fails(self, severity: Severity) -> bool {
        match self {
            FailOn::Error => severity == Severity::Error,
            FailOn::Warning => severity >= Severity::Warning,
            FailOn::Note => true,
            FailOn::Never => false,
        }
    }
}

/// A rule's id, or `ALL`.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub enum RuleSelector {
    All,
    Rule(String),
}

impl RuleSelector {
    pub fn matches(&self, rule: &str) -> bool {
        match self {
            RuleSelector::All => true,
            RuleSelector::Rule(id) => id == rule,
        }
    }
}

impl FromStr for RuleSelector {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name.trim() {
            "ALL" | "all" => Ok(RuleSelector::All),
            name => pages::named(name).map(|page| RuleSelector::Rule(page.id.to_owned())),
        }
    }
}

impl TryFrom<String> for RuleSelector {
    type Error = Error;

    fn try_from(name: String) -> Result<Self, Error> {
        name.parse()
    }
}
