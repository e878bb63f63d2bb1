//! `promptsieve check`.

use std::path::{Path, PathBuf};

use super::findings::Output;
use super::options::{Rules, Targets};
use super::{Console, Outcome, scanning};
use crate::baseline::Baseline;
use crate::config::RuleSelector;
use crate::error::{Error, Result};
use crate::report::escape::visible;
use crate::report::style::count;
use crate::report::{Coverage, Report, summary};
use crate::scan;
use crate::workspace::Request;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    targets: Targets,
    /// Leave out the findings that this file accepts
    #[arg(long, value_name = "FILE", help_heading = "Baseline")]
    baseline: Option<PathBuf>,
    /// Use no baseline, even if the config names one
    #[arg(long, conflicts_with = "baseline", help_heading = "Baseline")]
    no_baseline: bool,
    /// Accept the present findings by writing them to this file
    #[arg(long, value_name = "FILE", help_heading = "Baseline")]
    write_baseline: Option<PathBuf>,
    #[command(flatten)]
    rules: Rules,
    #[command(flatten)]
    output: Output,
}

pub fn run(mut args: Args, console: &Console) -> Result<Outcome> {
    let mut requests = args.targets.requests()?;
    requests.iter_mut().for_each(|request| args.rules.merge_into(&mut request.config));
    if let Some(file) = &args.write_baseline {
        return write_baseline(file, &requests, console);
    }
    let mut report = Report::default();
    for request in &requests {
        let file = args.baseline.as_ref().or(request.config.baseline.as_ref()).filter(|_| !args.no_baseline);
        let baseline = file.map(|file| Baseline::load(file)).transpose()?;
        let mut scan = scanning::run(request, scan::check, console)?;
        if let Some(baseline) = baseline {
            report.add_baselined(&baseline.apply(&mut scan, request));
        }
        report.add(&scan, &mut scanning::view(request, &scan)?);
    }
    // To name a rule is to ask for its notes.
    args.output.show_notes |= args.rules.select.iter().any(|selector| *selector != RuleSelector::All);
    args.output.print(report, scanning::strictest_fail_on(&requests), console)
}

fn write_baseline(file: &Path, requests: &[Request], console: &Console) -> Result<Outcome> {
    if requests.iter().any(|request| request.root != requests[0].root) {
        return Err(Error("a baseline is for one project, but the paths lie in several".to_owned()));
    }
    let mut baseline = if file.exists() { Baseline::load(file)? } else { Baseline::default() };
    let mut coverage = Coverage::default();
    for request in requests {
        let scan = scanning::run(request, scan::check, console)?;
        baseline.update(&scan, request);
        coverage.add(&scan, &mut scanning::view(request, &scan)?);
    }
    baseline.save(file)?;
    console.tell_gaps(&coverage);
    let (entries, name) = (count(baseline.size(), "entry"), file.to_string_lossy());
    console.inform(&format!("Wrote {entries} to {}.\n{}", visible(&name), summary::coverage(&coverage)));
    Ok(Outcome::Passed)
}
