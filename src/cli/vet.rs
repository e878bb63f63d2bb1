//! `promptsieve vet`.

use super::findings::Output;
use super::options::{Inputs, working_folder};
use super::{Console, Outcome};
use crate::catalog::secrets::mask;
use crate::config::FailOn;
use crate::error::Result;
use crate::project::{self, ConfigChoice};
use crate::report::{Report, View};
use crate::scan::{self, Scan};
use crate::vet::{self, Vetted};
use crate::workspace::Skipped;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// Where the content came from, such as a URL, to record in the JSON [default: its path]
    #[arg(long, value_name = "TEXT")]
    source: Option<String>,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args, console: &Console) -> Result<Outcome> {
    // No config is read: neither the content nor the project around it has a say in the verdict.
    let folder = working_folder()?;
    let root = project::requests(std::slice::from_ref(&folder), &folder, &ConfigChoice::Defaults)?.remove(0).root;
    let inputs = args.inputs.list(&root)?;
    let mut view = View::new(&root, &folder, &Scan::default());
    let mut scan = Scan::default();
    let mut records = Vec::new();
    for (input, vetted) in inputs.iter().zip(vet::vet(&inputs)) {
        let Vetted { verdict, sha256, findings, notice, skipped } = vetted;
        let path = view.path(&input.path);
        let source = args.source.as_deref().map_or(path.as_str().into(), mask);
        records.push(serde_json::json!({"source": source, "path": path, "sha256": sha256, "verdict": verdict}));
        scan.findings.extend(findings);
        scan.notices.extend(notice);
        scan.files += usize::from(skipped.is_none());
        scan.skipped.extend(skipped.map(|reason| Skipped { path: input.path.clone(), reason }));
    }
    scan::set_fingerprints(&mut scan.findings);
    let mut report = Report::default();
    report.add(&scan, &mut view);
    report.coverage.prompts = None;
    report.extra.insert("inputs".to_owned(), records.into());
    args.output.print(report, FailOn::default(), console)
}
