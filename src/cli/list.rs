//! `promptsieve list`.

use super::options::Targets;
use super::{Console, Outcome, scanning};
use crate::error::Result;
use crate::report::{Inventory, html, json, list, summary};
use crate::scan;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Html,
}

#[derive(clap::Args)]
pub struct Args {
    /// How to print the inventory
    #[arg(long, alias = "output-format", default_value = "text")]
    format: Format,
    /// Say why each text counts as a system prompt, and name its parts and uses
    #[arg(long)]
    why: bool,
    #[command(flatten)]
    targets: Targets,
}

pub fn run(args: Args, console: &Console) -> Result<Outcome> {
    let mut inventory = Inventory::default();
    let requests = args.targets.requests()?;
    for request in &requests {
        let job = if args.format == Format::Html { scan::check } else { scan::inventory };
        let scan = scanning::run(request, job, console)?;
        inventory.add(&scan, &mut scanning::view(request, &scan)?);
    }
    console.tell_gaps(&inventory.coverage);
    let closing = format!("{}\n{}", list::totals(&inventory.totals()), summary::coverage(&inventory.coverage));
    match args.format {
        Format::Text => console.print_with_summary(&list::render(&inventory, args.why), &closing)?,
        Format::Json => console.print_data(&json::inventory(&inventory))?,
        Format::Html => {
            console.print_data(&html::render(&inventory, requests[0].config.max_prompt_chars))?;
            console.inform(&closing);
        }
    }
    Ok(Outcome::Passed)
}
