//! Tests of the built binary. They share one executable, to keep link time down.

mod bad_input;
mod baseline;
mod config;
mod corpus;
mod diff;
mod extraction;
mod formats;
mod fuzz;
mod hostile_text;
mod injection;
mod leaks;
mod lsp;
mod masking;
mod pages;
mod readers;
mod samples;
mod sarif;
mod saved_files;
mod schemas;
mod secrets;
mod support;
mod suppression;
mod usage;
mod vet;
mod wording;
