//! One lowering per language and config format.

pub mod browser;
mod code;
mod content;
pub mod data;
pub mod edit;
pub mod embedded;
pub mod formats;
pub mod front_matter;
pub mod imports;
mod language;
mod module;
pub mod prose;
pub mod receivers;
mod tags;
pub mod uses;

pub use code::part_at;
pub use language::{Family, Language, SharedNames};
pub use module::{Kind, Module, Outline, Part};

/// The name under which a module's default export is bound.
pub const DEFAULT_EXPORT: &str = "default";
/// A module may give its default export to this, in place of that name.
pub const EXPORTS_OBJECT: &str = "exports";
/// Comments are collected only from code that has this word.
pub const COMMENT_MARKER: &str = "promptsieve";
