//! A linter for the system prompts inside codebases. See `docs/architecture.md`.

pub mod analysis;
pub mod catalog;
pub mod cli;
pub mod config;
pub mod error;
pub mod ir;
pub mod prompt;
pub mod report;
pub mod rules;
pub mod scan;
pub mod source;
pub mod syntax;
pub mod workspace;
