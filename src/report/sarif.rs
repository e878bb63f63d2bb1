//! SARIF 2.1.0, within what GitHub code scanning accepts.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rustc_hash::FxHashSet;
use serde::{Serialize, Serializer};
use serde_json::json;
use serde_sarif::sarif::{
    self, ArtifactLocation, CodeFlow, Invocation, Location, Message, MultiformatMessageString, Notification,
    PhysicalLocation, PropertyBag, Region, ReportingConfiguration, ReportingDescriptor, ResultLevel, Run, ThreadFlow,
    ThreadFlowLocation, Tool, ToolComponent,
};

use super::escape::visible;
use super::{Place, Report, ShownFinding, ShownLabel, summary};
use crate::catalog::pages::{self, Page};
use crate::rules::Severity;

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
/// GitHub rejects a whole file with more.
const MAX_RESULTS: usize = 25_000;
/// GitHub keeps no more locations for a result.
const MAX_LOCATIONS_PER_RESULT: usize = 100;
/// Shared among the results, to keep the file under GitHub's 10 MB once compressed.
const MAX_LOCATIONS: usize = 100_000;
const MAX_TAGS: usize = 9;
const MAX_LINKS: usize = 5;
const MAX_NOTICES: usize = 100;
const RESERVED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.').remove(b'~');

pub fn render(report: &Report) -> String {
    let mut findings: Vec<&ShownFinding> = report.findings.iter().collect();
    if findings.len() > MAX_RESULTS {
        findings.sort_by_key(|finding| Reverse(finding.severity));
        findings.truncate(MAX_RESULTS);
    }
    let max_locations = (MAX_LOCATIONS / findings.len().max(1)).min(MAX_LOCATIONS_PER_RESULT);
    let driver = ToolComponent::builder()
        .name(env!("CARGO_PKG_NAME"))
        .semantic_version(env!("CARGO_PKG_VERSION"))
        .rules(pages::all().iter().map(rule).collect::<Vec<_>>())
        .build();
    let totals = BTreeMap::from([("summary".to_owned(), super::json::summary(report))]);
    let run = Run::builder()
        .tool(Tool::builder().driver(driver).build())
        .column_kind("utf16CodeUnits")
        .invocations([invocation(report)])
        .properties(PropertyBag::builder().additional_properties(totals).build())
        .build();
    let runs = [RunWithResults { run, results: Results { findings, max_locations } }];
    super::json::printable(&Log { schema: SCHEMA, version: "2.1.0", runs })
}

#[derive(Serialize)]
struct Log<'a> {
    #[serde(rename = "$schema")]
    schema: &'static str,
    version: &'static str,
    runs: [RunWithResults<'a>; 1],
}

#[derive(Serialize)]
struct RunWithResults<'a> {
    #[serde(flatten)]
    run: Run,
    results: Results<'a>,
}

/// A result takes about ten kilobytes in memory, so each is built only as it is written.
struct Results<'a> {
    findings: Vec<&'a ShownFinding>,
    max_locations: usize,
}

impl Serialize for Results<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.findings.iter().map(|finding| result(finding, self.max_locations)))
    }
}

/// Why the file holds fewer results than were found, if it does.
pub fn shortfall(report: &Report) -> Option<String> {
    let found = report.findings.len();
    (found > MAX_RESULTS)
        .then(|| format!("SARIF holds the {MAX_RESULTS} most severe of {found} findings, since GitHub accepts no more"))
}

fn rule(page: &Page) -> ReportingDescriptor {
    let plain = |text: String| MultiformatMessageString::builder().text(text).build();
    let problem_severity = if page.severity == Severity::Note { "recommendation" } else { page.severity.name() };
    let mut properties = BTreeMap::from([
        ("precision".to_owned(), json!(page.precision)),
        ("problem.severity".to_owned(), json!(problem_severity)),
    ]);
    let mut tags = Vec::new();
    if let Some(score) = &page.security_severity {
        properties.insert("security-severity".to_owned(), json!(score));
        tags.push("security".to_owned());
    }
    tags.extend(page.tags.iter().filter(|tag| *tag != "security").cloned());
    tags.truncate(MAX_TAGS);
    ReportingDescriptor::builder()
        .id(page.id)
        .name(page.id)
        .short_description(plain(page.summary.clone()))
        .full_description(plain(page.description()))
        .help(MultiformatMessageString::builder().text(&page.body).markdown(&page.body).build())
        .default_configuration(ReportingConfiguration::builder().level(page.severity.name()).build())
        .properties(PropertyBag::builder().tags(tags).additional_properties(properties).build())
        .build()
}

fn result(finding: &ShownFinding, max_locations: usize) -> sarif::Result {
    let mut seen = FxHashSet::default();
    let related = finding.related.iter().filter(|label| seen.insert((label.place.key(), &label.message)));
    let related: Vec<&ShownLabel> = related.take(max_locations).collect();
    let mut fingerprints = BTreeMap::from([("promptsieve/v1".to_owned(), finding.fingerprint.clone())]);
    let line_hash = finding.place.file.line_hash(finding.place.line);
    fingerprints.extend(line_hash.map(|hash| ("primaryLocationLineHash".to_owned(), hash)));
    let mut result = sarif::Result::builder()
        .rule_id(finding.rule)
        .level(match finding.severity {
            Severity::Error => ResultLevel::Error,
            Severity::Warning => ResultLevel::Warning,
            Severity::Note => ResultLevel::Note,
        })
        .message(message_with_links(finding, &related))
        .locations([location(&finding.place, &finding.label)])
        .partial_fingerprints(fingerprints)
        .build();
    result.rule_index = pages::all().iter().position(|page| page.id == finding.rule).map(|index| index as i64);
    let numbered = related.iter().zip(1..).map(|(label, id)| Location { id: Some(id), ..labelled(label) });
    result.related_locations = (!related.is_empty()).then(|| numbered.collect());
    result.code_flows = code_flow(&finding.trace, max_locations).map(|flow| vec![flow]);
    result
}

/// GitHub shows a related location only where the message links to it.
fn message_with_links(finding: &ShownFinding, related: &[&ShownLabel]) -> Message {
    let mut seen = FxHashSet::default();
    let distinct =
        related.iter().zip(1..).filter(|(label, _)| !label.message.is_empty() && seen.insert(&label.message));
    let links: Vec<String> =
        distinct.take(MAX_LINKS).map(|(label, id)| format!("[{}]({id})", literal(&label.message))).collect();
    let mut text = format!("{}\n{}", literal(&finding.message), literal(&finding.help));
    if !links.is_empty() {
        text += &format!("\nSee also: {}.", links.join(", "));
    }
    Message::builder().text(text).build()
}

/// A trace that is too long loses its middle, never its sink.
fn code_flow(trace: &[ShownLabel], max_locations: usize) -> Option<CodeFlow> {
    let (sink, steps) = trace.split_last()?;
    let steps = steps.iter().take(max_locations - 1).chain([sink]);
    let steps = steps.map(|step| ThreadFlowLocation::builder().location(labelled(step)).build());
    Some(CodeFlow::builder().thread_flows([ThreadFlow::builder().locations(steps.collect::<Vec<_>>()).build()]).build())
}

fn labelled(label: &ShownLabel) -> Location {
    location(&label.place, &label.message)
}

fn location(place: &Place, label: &str) -> Location {
    let uri = utf8_percent_encode(place.path_from_root(), RESERVED_IN_PATHS).to_string();
    let region = Region::builder()
        .start_line(place.line as i64)
        .start_column(place.utf16_columns.start as i64)
        .end_line(place.end_line as i64)
        .end_column(place.utf16_columns.end as i64)
        .build();
    let physical =
        PhysicalLocation::builder().artifact_location(ArtifactLocation::builder().uri(uri).build()).region(region);
    let location = Location::builder().physical_location(physical.build()).build();
    Location { message: (!label.is_empty()).then(|| message(label)), ..location }
}

fn invocation(report: &Report) -> Invocation {
    let notification = |level: &str, text: &str| Notification::builder().level(level).message(message(text)).build();
    let coverage = &report.coverage;
    let mut notifications = vec![notification("note", &summary::coverage(coverage))];
    notifications.extend(shortfall(report).map(|text| notification("warning", &text)));
    notifications.extend(coverage.notices.iter().take(MAX_NOTICES).map(|notice| Notification {
        locations: Some(vec![location(&notice.place, "")]),
        ..notification("warning", &notice.message)
    }));
    let nothing_could_be_read = coverage.files == 0 && coverage.skipped.iter().any(|one| one.reason.is_failure());
    Invocation::builder()
        .execution_successful(!nothing_could_be_read)
        .tool_execution_notifications(notifications)
        .build()
}

fn message(text: &str) -> Message {
    Message::builder().text(literal(text)).build()
}

/// In a message, braces mark placeholders and brackets mark links.
fn literal(text: &str) -> String {
    visible(text).replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]").replace('{', "{{").replace('}', "}}")
}
