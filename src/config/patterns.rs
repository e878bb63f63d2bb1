//! The config's patterns of files.

use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Config;
use crate::error::Error;

/// A `.gitignore` pattern.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct FilePattern(String);

/// In a list, a later `!pattern` takes files out again.
fn matcher_of(patterns: &[FilePattern]) -> Result<Gitignore, ignore::Error> {
    let mut builder = GitignoreBuilder::new(".");
    builder.allow_unclosed_class(false);
    for FilePattern(pattern) in patterns {
        builder.add_line(None, pattern)?;
    }
    builder.build()
}

impl TryFrom<String> for FilePattern {
    type Error = ignore::Error;

    fn try_from(text: String) -> Result<Self, ignore::Error> {
        let pattern = FilePattern(text.strip_prefix("./").map_or(text.clone(), |rest| format!("/{rest}")));
        matcher_of(std::slice::from_ref(&pattern)).map(|_| pattern)
    }
}

pub fn checked<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    Ok(Vec::<FilePattern>::deserialize(deserializer)?.into_iter().map(|pattern| pattern.0).collect())
}

/// The files that some patterns of a config match.
pub struct Listed<'a> {
    matcher: Gitignore,
    root: &'a Path,
    config_folder: &'a Path,
}

impl<'a> Listed<'a> {
    pub fn new(root: &'a Path, config: &'a Config, patterns: &[FilePattern]) -> Result<Listed<'a>, Error> {
        let matcher = matcher_of(patterns).map_err(|error| Error(error.to_string()))?;
        Ok(Listed { matcher, root, config_folder: &config.folder })
    }

    /// The path is from the root.
    pub fn contains(&self, path: &str) -> bool {
        let matches = |path: &Path| self.matcher.matched_path_or_any_parents(path, false).is_ignore();
        !self.matcher.is_empty() && self.root.join(path).strip_prefix(self.config_folder).is_ok_and(matches)
    }
}
