//! `promptsieve leaks`.

use std::path::PathBuf;

use super::findings::Output;
use super::options::{Inputs, Settings};
use super::{Console, Outcome, scanning};
use crate::config::FailOn;
use crate::error::Result;
use crate::report::Report;
use crate::{leaks, scan};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// The project whose prompts to look for
    #[arg(long, value_name = "DIR", default_value = ".")]
    project: PathBuf,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args, console: &Console) -> Result<Outcome> {
    let request = args.settings.requests(&[args.project])?.remove(0);
    let inputs = args.inputs.list(&request.root)?;
    let inventory = scanning::run(&request, scan::inventory, console)?;
    if inventory.prompts.is_empty() {
        console.warn("the project has no system prompt to look for; name its folder with --project");
    }
    let mut found = leaks::search(&inventory.prompts, &inputs);
    (found.prompts, found.other_prompts) = (inventory.prompts, inventory.other_prompts);
    // A prompt in such a file was not looked for.
    found.skipped.extend(inventory.skipped.into_iter().filter(|skipped| skipped.reason.is_failure()));
    let mut report = Report::default();
    report.add(&found, &mut scanning::view(&request, &found)?);
    args.output.print(report, FailOn::default(), console)
}
