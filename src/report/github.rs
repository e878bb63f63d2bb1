//! GitHub Actions workflow commands, which show as annotations.

use super::escape::{visible_lines, without_inline_commands};
use super::{Report, ShownFinding};
use crate::rules::Severity;

pub fn render(report: &Report) -> String {
    without_inline_commands(report.findings.iter().map(command).collect())
}

fn command(finding: &ShownFinding) -> String {
    let ShownFinding { place, rule, message, help, .. } = finding;
    let level = if finding.severity == Severity::Note { "notice" } else { finding.severity.name() };
    let file = property(place.path_from_root());
    // The runner drops the columns of an annotation that spans lines.
    let columns = if place.line == place.end_line {
        format!(",col={},endColumn={}", place.column, place.end_column)
    } else {
        String::new()
    };
    // The log shows only the message, so it repeats the place.
    let text = data(&format!("{}:{}:{}: {message}\n{help}", place.path_from_root(), place.line, place.column));
    format!(
        "::{level} file={file},line={},endLine={}{columns},title=promptsieve ({rule})::{text}\n",
        place.line, place.end_line
    )
}

fn data(text: &str) -> String {
    visible_lines(text).replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
