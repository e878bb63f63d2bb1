//! The one library call behind every front end.

use crate::error::Result;
use crate::prompt::Prompt;
use crate::rules::{Finding, Label};
use crate::source::Location;
use crate::workspace::{Skipped, Workspace};

/// A tool that a model is given.
#[derive(Clone, Debug)]
pub struct Tool {
    pub name: String,
    pub location: Location,
    /// The kinds of dangerous call that its arguments can reach, such as `shell`.
    pub reaches: Vec<&'static str>,
    /// It runs whatever the model asks for.
    pub executor: bool,
}

/// A finding that a comment silences.
#[derive(Clone, Debug)]
pub struct Suppressed {
    pub finding: Finding,
    pub reason: String,
}

/// What is known about the named paths. Every list is in order of path and position.
#[derive(Debug, Default)]
pub struct Scan {
    pub prompts: Vec<Prompt>,
    /// Uses of the system role whose text could not be resolved.
    pub unresolved: Vec<Label>,
    pub tools: Vec<Tool>,
    /// Of every rule, with fingerprints. Selection and baselines are applied by the caller.
    pub findings: Vec<Finding>,
    pub suppressed: Vec<Suppressed>,
    pub skipped: Vec<Skipped>,
    /// Bounds that were hit, and files that parsed only in part.
    pub notices: Vec<Label>,
    /// How many files were scanned.
    pub files: usize,
}

/// The prompts and tools, without running the rules.
pub fn inventory(_workspace: &Workspace) -> Result<Scan> {
    Ok(Scan::default())
}

/// The inventory and the findings.
pub fn check(_workspace: &Workspace) -> Result<Scan> {
    Ok(Scan::default())
}
