//! The stored form of a baseline. Every later release must open it, so fields are only ever added.

use std::path::Path;

use serde::Deserialize;

use super::{Baseline, Entry};
use crate::disk;
use crate::error::{Error, Result};

const VERSION: u64 = 1;
const MAX_MEGABYTES: u64 = 64;

#[derive(Deserialize)]
struct Header {
    version: u64,
}

#[derive(Deserialize)]
struct Stored {
    entries: Vec<Entry>,
}

impl Baseline {
    pub fn load(path: &Path) -> Result<Baseline> {
        let text = disk::read_text(path, MAX_MEGABYTES)?;
        if text.trim().is_empty() {
            return Ok(Baseline::default());
        }
        let invalid = |error| Error(format!("{} is not a promptsieve baseline: {error}", path.display()));
        let Header { version } = serde_json::from_str(&text).map_err(invalid)?;
        if version != VERSION {
            let path = path.display();
            return Err(Error(format!(
                "{path} has version {version}; this promptsieve reads version {VERSION}, so upgrade it"
            )));
        }
        let Stored { entries } = serde_json::from_str(&text).map_err(invalid)?;
        Ok(Baseline { entries })
    }

    /// Writes one entry a line, in order, so that a change reads well in review.
    pub fn save(&mut self, path: &Path) -> Result<()> {
        self.entries.sort();
        let lines: Vec<String> =
            self.entries.iter().map(|entry| format!("\n    {}", serde_json::json!(entry))).collect();
        disk::write(path, &format!("{{\n  \"version\": {VERSION},\n  \"entries\": [{}\n  ]\n}}\n", lines.join(",")))
    }
}
