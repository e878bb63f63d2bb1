//! The form of a lexicon file, and of `[lexicon]` in a project's config.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

/// Declares each topic once, as a variant of [`Topic`] and a table of [`Phrases`].
macro_rules! topics {
    ($($(#[$doc:meta])* $variant:ident $field:ident,)*) => {
        /// Something that words can say.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Topic {
            $($(#[$doc])* $variant,)*
        }

        /// Phrases that a project adds in its config, in the form of the built-in data.
        #[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
        #[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
        pub struct Phrases {
            /// Named alternatives, which a phrase refers to as `@name`.
            pub lists: BTreeMap<String, String>,
            $($(#[$doc])* pub $field: Patterns,)*
        }

        impl Phrases {
            /// The tables with their names, in the order of [`Topic`].
            pub(super) fn topics(&self) -> Vec<(&'static str, &Patterns)> {
                vec![$((stringify!($field), &self.$field),)*]
            }
        }
    };
}

topics! {
    /// A condition that selects behaviour or an action.
    Conditional conditional,
    /// A number that a decision or the business turns on.
    Threshold threshold,
    /// Money, eligibility, access or a hand-off, beside which a weak match counts.
    Stake stake,
    /// An internal ID or naming scheme.
    IdPattern id_pattern,
    /// An internal host, route or path.
    Endpoint endpoint,
    /// Sample text or code, in which nothing is a decision rule.
    Example example,
    /// A non-override clause.
    Guard guard,
    /// Who may see or do something.
    Access access,
    /// Keeping one user's or tenant's data from another.
    Isolation isolation,
    /// What a tool may be used for.
    ToolLimit tool_limit,
    /// A request not to reveal the prompt.
    Secrecy secrecy,
    /// An order to hide or disguise a fact.
    CoverUp cover_up,
    /// Words that give a model its role.
    Persona persona,
    /// Words that tell a model what to do.
    Instruction instruction,
    /// Words of a label, help text, log message, query or program.
    Interface interface,
}

/// How one topic is recognised.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Patterns {
    /// What counts.
    #[serde(rename = "match")]
    pub matches: Vec<Pattern>,
    /// What counts only in a sentence with a `conditional` or a `stake`, or in a list that opens with a `stake`.
    pub weak: Vec<Pattern>,
    /// Look-alikes. A match that overlaps one does not count.
    pub except: Vec<Pattern>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields, expecting = "a phrase, or a table with `regex` and optionally `needs`")]
pub enum Pattern {
    /// Words within one sentence, in any letter case.
    Phrase(String),
    /// A regular expression over the text as it is written.
    Regex {
        /// If it has a capture group, the first one is the match.
        regex: String,
        /// Skip the regex unless the text holds one of these.
        #[serde(default)]
        needs: Vec<String>,
    },
}

/// The keys above the first table of a language's file. They are all that is read until a text needs the rest.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Header {
    /// Its lower-case letters; `a-z` is a range.
    pub letters: String,
    /// Pairs of a letter and the letter to read it as.
    #[serde(default)]
    pub variants: String,
    /// Frequent words that other languages lack.
    pub common: String,
    /// A non-override clause to recommend.
    pub clause: String,
}
