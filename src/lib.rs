//! A linter for the system prompts inside codebases. See `docs/architecture.md`.

mod analysis;
mod baseline;
pub mod catalog;
pub mod cli;
pub mod config;
mod diff;
mod digest;
mod disk;
mod error;
mod inputs;
pub mod ir;
mod leaks;
mod lsp;
mod project;
mod prompt;
mod report;
mod rules;
mod scan;
pub mod schema;
mod selection;
pub mod source;
pub mod syntax;
pub mod vet;
mod workspace;
