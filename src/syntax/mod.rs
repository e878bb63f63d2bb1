//! One lowering per language and config format.

pub mod data;
pub mod embedded;
pub mod formats;
pub mod front_matter;
mod tags;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    Python,
    JavaScript,
    TypeScript,
    Tsx,
    Rust,
    Go,
    Java,
    CSharp,
}
