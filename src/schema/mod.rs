//! Checks values against JSON Schemas, offline, and says in plain words where they go wrong.

mod built_in;
mod check;
mod documents;
mod effort;
mod files;
mod instance;
mod load;
mod review;
mod violation;

use std::sync::Arc;

use crate::ir::Data;
use crate::source::Location;
use documents::Documents;

pub use built_in::check_format;
pub use files::{configured, local_reference};
pub use instance::{compact_size, heading, repeated_keys};
pub use review::Looseness;
pub use violation::{Violation, did_you_mean};

/// The most mistakes of one kind that are reported for one value.
pub const MAX_VIOLATIONS: usize = 1000;

/// A compiled schema, with the text of every file that it is written in.
pub struct Schema {
    validator: jsonschema::Validator,
    documents: Documents,
}

pub type Loaded = Result<Arc<Schema>, String>;

impl Schema {
    /// One violation for each mistake. Values that are known only at run time pass.
    pub fn check(&self, data: &Data) -> Vec<Violation> {
        check::check(self, data, check::Manner::Exact)
    }

    /// What the schema lets through that a context should not hold.
    pub fn review(&self) -> Vec<(Location, Looseness, String)> {
        review::review(&self.documents)
    }

    pub fn path(&self) -> &str {
        self.documents.root().location.path()
    }

    pub fn is_written_in(&self, path: &str) -> bool {
        self.documents.file(path).is_some()
    }
}
