//! Prints a report of findings in the chosen format and decides the outcome, for every command that has findings.

use super::{Console, Outcome};
use crate::config::FailOn;
use crate::error::{Error, Result};
use crate::report::{Report, ShownFinding, concise, github, gitlab, json, sarif, statistics, summary, text};
use crate::rules::Severity;
use crate::workspace::SkipReason;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[value(alias = "full")]
    Text,
    Concise,
    Json,
    Sarif,
    Github,
    Gitlab,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Report")]
pub struct Output {
    /// How to print the findings
    #[arg(long, alias = "output-format", default_value = "text")]
    pub format: Format,
    /// The lowest severity that gives exit code 1 [default: warning]
    #[arg(long, value_name = "SEVERITY")]
    pub fail_on: Option<FailOn>,
    /// Give exit code 1 if a path was skipped, for any reason or for one of those listed
    #[arg(long, value_name = "REASON", num_args = 0.., require_equals = true, value_delimiter = ',')]
    #[arg(value_parser = str::parse::<SkipReason>)]
    fail_on_skipped: Option<Vec<SkipReason>>,
    /// Print notes in the text format, which otherwise only counts them
    #[arg(long)]
    pub show_notes: bool,
    /// Count the findings, suppressions and baselined findings of each rule
    #[arg(long)]
    statistics: bool,
}

impl Output {
    /// `configured` is the config's `fail-on`, which the option overrides.
    pub fn print(&self, mut report: Report, configured: FailOn, console: &Console) -> Result<Outcome> {
        let fail_on = self.fail_on.unwrap_or(configured);
        console.tell_gaps(&report.coverage);
        if self.statistics {
            report.extra.insert("statistics".to_owned(), serde_json::json!(statistics::rows(&report)));
        }
        let closing = |hidden_notes| {
            format!("{}\n{}", summary::findings(&report, hidden_notes), summary::coverage(&report.coverage))
        };
        match self.format {
            Format::Text | Format::Concise if self.statistics => {
                console.print_with_summary(&statistics::render(&report), &closing(0))?;
            }
            Format::Text => {
                let with_notes = self.show_notes || fail_on == FailOn::Note;
                let shown = |finding: &&ShownFinding| with_notes || finding.severity != Severity::Note;
                let hidden_notes = if with_notes { 0 } else { report.count(Severity::Note) };
                console
                    .print_with_summary(&text::render(report.findings.iter().filter(shown)), &closing(hidden_notes))?;
            }
            _ => {
                self.print_without_summary(&report, console)?;
                console.inform(&closing(0));
            }
        }
        let skips_fail = self.skips_fail(&report, console);
        let findings_fail = report.findings.iter().any(|finding| fail_on.fails(finding.severity));
        Ok(if findings_fail || skips_fail { Outcome::Failed } else { Outcome::Passed })
    }

    fn print_without_summary(&self, report: &Report, console: &Console) -> Result<()> {
        if self.statistics && self.format != Format::Json {
            console.inform(statistics::render(report).trim_end());
        }
        match self.format {
            Format::Text | Format::Concise => console.print_text(&concise::render(&report.findings)),
            Format::Json => console.print_data(&json::findings(report)),
            Format::Github => console.print_data(&github::render(report)),
            Format::Gitlab => console.print_data(&gitlab::render(report)),
            Format::Sarif => {
                sarif::shortfall(report).inspect(|shortfall| console.warn(shortfall));
                console.print_data(&sarif::render(report))
            }
        }
    }

    fn skips_fail(&self, report: &Report, console: &Console) -> bool {
        let Some(reasons) = &self.fail_on_skipped else { return false };
        let skipped = report.coverage.skipped.iter();
        let failing: Vec<_> = skipped.filter(|one| reasons.is_empty() || reasons.contains(&one.reason)).collect();
        failing
            .iter()
            .for_each(|one| console.error(&Error(format!("{} was skipped ({})", one.path, one.reason.name()))));
        !failing.is_empty()
    }
}
