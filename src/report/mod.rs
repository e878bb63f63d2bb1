//! One file per output format. Each reads a [`Report`] or an [`Inventory`], in which secrets are already masked.

pub mod catalogue;
pub mod changes;
pub mod concise;
pub mod escape;
mod excerpt;
pub mod github;
pub mod gitlab;
pub mod hover;
pub mod html;
mod inventory;
pub mod json;
mod line_hash;
pub mod list;
pub mod markdown;
mod model;
mod repeats;
pub mod sarif;
pub mod statistics;
mod strays;
pub mod style;
pub mod summary;
pub mod text;
mod view;
mod word_diff;

pub use inventory::{Inventory, ShownPrompt, Totals};
pub use model::{Coverage, Report, ShownFinding, ShownLabel};
pub use view::{Place, View};
