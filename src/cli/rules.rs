//! `promptsieve rules` and `promptsieve explain`.

use super::{Console, Outcome};
use crate::catalog::pages;
use crate::error::Result;
use crate::report::{catalogue, json};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Markdown,
}

#[derive(clap::Args)]
pub struct ListArgs {
    /// JSON and Markdown hold each rule's whole page
    #[arg(long, alias = "output-format", default_value = "text")]
    format: Format,
}

#[derive(clap::Args)]
pub struct ExplainArgs {
    /// A rule's id, such as high-risk-prompt
    rule: String,
}

pub fn list(args: ListArgs, console: &Console) -> Result<Outcome> {
    match args.format {
        Format::Text => {
            console.print_with_summary(&catalogue::text(), "`promptsieve explain RULE` prints a rule's page.")?
        }
        Format::Json => {
            console.print_data(&json::printable(&serde_json::json!({"version": 1, "rules": pages::all()})))?
        }
        Format::Markdown => console.print_data(&catalogue::markdown())?,
    }
    Ok(Outcome::Passed)
}

pub fn explain(args: ExplainArgs, console: &Console) -> Result<Outcome> {
    console.print_data(&pages::named(&args.rule)?.markdown())?;
    Ok(Outcome::Passed)
}
