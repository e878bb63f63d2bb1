//! A linter for the system prompts inside codebases. See `docs/architecture.md`.

pub mod analysis;
pub mod baseline;
pub mod catalog;
pub mod cli;
pub mod config;
pub mod diff;
pub mod disk;
pub mod error;
pub mod inputs;
pub mod ir;
pub mod leaks;
pub mod lsp;
pub mod project;
pub mod prompt;
pub mod report;
pub mod rules;
pub mod scan;
pub mod schema;
pub mod selection;
pub mod source;
pub mod syntax;
pub mod vet;
pub mod workspace;
