//! `promptsieve diff`.

use std::path::{Path, PathBuf};

use super::options::{Rules, Settings};
use super::{Console, Outcome, scanning};
use crate::config::FailOn;
use crate::diff::{self, Repository};
use crate::error::{Error, Result};
use crate::report::changes::{self, Change};
use crate::report::{Report, json, markdown, summary, text};
use crate::rules::Severity;
use crate::scan;
use crate::workspace::Request;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Markdown,
}

#[derive(clap::Args)]
pub struct Args {
    /// The git revision to compare the working tree with
    #[arg(value_name = "REV", default_value = "HEAD")]
    revision: String,
    /// Files and folders to report on [default: .]
    paths: Vec<PathBuf>,
    /// Compare with the commit at which HEAD branched from REV, as for a pull request
    #[arg(long)]
    merge_base: bool,
    /// How to print the changes
    #[arg(long, alias = "output-format", default_value = "text")]
    format: Format,
    /// The lowest severity of a new finding that gives exit code 1. Other hard signals count as errors [default: warning]
    #[arg(long, value_name = "SEVERITY")]
    fail_on: Option<FailOn>,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    rules: Rules,
}

pub fn run(args: Args, console: &Console) -> Result<Outcome> {
    let mut requests = args.settings.requests(&args.paths)?;
    let mut report = Report::default();
    let mut changes = Vec::new();
    for request in &mut requests {
        args.rules.merge_into(&mut request.config);
        changes.extend(compare(&args, request, &mut report, console)?);
    }
    let fail_on = args.fail_on.unwrap_or_else(|| scanning::strictest_fail_on(&requests));
    let with_notes = fail_on == FailOn::Note;
    console.tell_gaps(&report.coverage);
    let closing = format!(
        "{}\n{}",
        changes::summary(&changes, &report, &args.revision, with_notes),
        summary::coverage(&report.coverage)
    );
    match args.format {
        Format::Text => {
            let shown = report.findings.iter().filter(|one| with_notes || one.severity != Severity::Note);
            console.print_with_summary(&(changes::text(&changes) + &text::render(shown)), &closing)?;
        }
        Format::Json => {
            report.extra.insert("changes".to_owned(), serde_json::json!(changes));
            console.print_data(&json::findings(&report))?;
            console.inform(&closing);
        }
        Format::Markdown => console.print_data(&markdown::render(&changes, &report, &args.revision, with_notes))?,
    }
    let worse = report.findings.iter().any(|finding| fail_on.fails(finding.severity))
        || (changes.iter().any(Change::is_hard) && fail_on.fails(Severity::Error));
    Ok(if worse { Outcome::Failed } else { Outcome::Passed })
}

/// Adds the new findings of one project to the report, and returns its changes.
fn compare(args: &Args, request: &Request, report: &mut Report, console: &Console) -> Result<Vec<Change>> {
    let repository = Repository::open(&request.root)?;
    let commit =
        if args.merge_base { repository.merge_base(&args.revision) } else { repository.commit(&args.revision) };
    let commit = commit.map_err(|error| match &args.revision {
        path if Path::new(path).exists() => Error(format!("{error}. To name a path, write `diff HEAD {path}`")),
        _ => error,
    })?;
    let (new, revision) = std::thread::scope(|scope| {
        let revision = scope.spawn(|| diff::read_commit(&repository, &commit, request));
        (scanning::run(request, scan::check, console), revision.join().expect("reading does not panic"))
    });
    let mut new = new?;
    let old = console.with_progress(&request.progress, || diff::scan_commit(revision?, request))?;

    let diff = diff::compare(&old, &new);
    let mut view = scanning::view(request, &new)?;
    let changes = changes::of(&diff, &mut scanning::view(request, &old)?, &mut view);
    new.findings = diff.new_findings.into_iter().cloned().collect();
    report.add(&new, &mut view);
    Ok(changes)
}
