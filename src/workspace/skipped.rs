//! A path that was left out, and why.

use std::str::FromStr;

use clap::ValueEnum;

use crate::error::{Error, nearest};

#[derive(Clone, Debug)]
pub struct Skipped {
    /// Root-relative. A folder ends in `/`.
    pub path: String,
    pub reason: SkipReason,
}

/// In order of name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum, serde::Serialize)]
#[serde(into = "&str")]
pub enum SkipReason {
    Dependency,
    Excluded,
    IgnoredByGit,
    LockFile,
    Media,
    Minified,
    Special,
    Link,
    Test,
    TooLarge,
    Undecodable,
    Unparsable,
    Unreadable,
    UnsupportedType,
    UnsupportedLanguage,
}

impl SkipReason {
    pub fn name(self) -> &'static str {
        match self {
            SkipReason::Dependency => "dependency or build folder",
            SkipReason::Excluded => "excluded",
            SkipReason::IgnoredByGit => "ignored by git",
            SkipReason::LockFile => "lock file",
            SkipReason::Media => "media",
            SkipReason::Minified => "minified",
            SkipReason::Special => "not a regular file",
            SkipReason::Link => "symbolic link",
            SkipReason::Test => "test",
            SkipReason::TooLarge => "too large",
            SkipReason::Undecodable => "undecodable",
            SkipReason::Unparsable => "unparsable",
            SkipReason::Unreadable => "unreadable",
            SkipReason::UnsupportedType => "unsupported file type",
            SkipReason::UnsupportedLanguage => "unsupported language",
        }
    }

    /// Whether the path was meant to be scanned.
    pub fn is_failure(self) -> bool {
        matches!(self, SkipReason::TooLarge | SkipReason::Undecodable | SkipReason::Unparsable | SkipReason::Unreadable)
    }
}

impl From<SkipReason> for &str {
    fn from(reason: SkipReason) -> Self {
        reason.name()
    }
}

impl FromStr for SkipReason {
    type Err = Error;

    /// Takes `too-large` for `too large` too, which needs no quotes in a shell.
    fn from_str(typed: &str) -> Result<SkipReason, Error> {
        let (name, all) = (typed.trim().to_lowercase().replace(['-', '_'], " "), SkipReason::value_variants());
        all.iter().copied().find(|reason| reason.name() == name).ok_or_else(|| {
            let names: Vec<&str> = all.iter().map(|reason| reason.name()).collect();
            Error(match nearest(&name, names.iter().copied()) {
                Some(near) => format!("no path is skipped for this reason; did you mean `{near}`?"),
                None => format!("no path is skipped for this reason; the reasons are: {}", names.join(", ")),
            })
        })
    }
}
