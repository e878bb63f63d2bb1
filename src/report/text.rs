//! Findings with their source, drawn by miette.

use std::fmt;

use miette::{
    Diagnostic, GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents, SourceCode,
    SourceSpan, SpanContents, ThemeCharacters, ThemeStyles,
};
use rayon::prelude::*;

use super::escape::visible_lines;
use super::excerpt::{self, Mark, Window};
use super::style::count;
use super::{ShownFinding, concise};
use crate::rules::Severity;

const WIDTH: usize = 100;
const MAX_RELATED: usize = 24;

pub fn render<'a>(findings: impl IntoIterator<Item = &'a ShownFinding>) -> String {
    let theme = GraphicalTheme { characters: ThemeCharacters::unicode(), styles: ThemeStyles::ansi() };
    let handler = GraphicalReportHandler::new_themed(theme)
        .with_width(WIDTH)
        .with_break_words(false)
        .without_primary_span_start();
    let draw = |finding: &ShownFinding| {
        let mut text = concise::heading(finding) + "\n";
        handler.render_report(&mut text, &Drawing::of(finding)).expect("every mark lies in a window");
        text + "\n"
    };
    let findings = Vec::from_iter(findings);
    // Masking a file takes longer than drawing, and threads that draw from the same one would wait for each other.
    let mut files: Vec<_> = findings.iter().map(|finding| &finding.place).collect();
    files.dedup_by(|later, earlier| later.shares_text(earlier));
    files.into_par_iter().with_max_len(1).for_each(|place| _ = place.file.masked());
    findings.into_par_iter().with_max_len(1).map(draw).collect()
}

/// The marks of a finding, one for each distinct place.
fn marks(finding: &ShownFinding) -> Vec<Mark<'_>> {
    let mut marks = vec![Mark { place: &finding.place, message: finding.label.clone() }];
    let related = finding.related.iter().take(MAX_RELATED).map(|label| (&label.place, label.message.clone()));
    let steps =
        finding.trace.iter().zip(1..).map(|(step, number)| (&step.place, format!("({number}) {}", step.message)));
    for (place, message) in related.chain(steps) {
        match marks.iter_mut().find(|mark| mark.place.key() == place.key()) {
            Some(mark) if message.contains(&mark.message) => mark.message = message,
            Some(mark) => mark.message += &format!("; {message}"),
            None => marks.push(Mark { place, message }),
        }
    }
    marks
}

/// One finding as miette sees it: its windows laid end to end make up the source.
struct Drawing<'a> {
    finding: &'a ShownFinding,
    /// Each with its offset.
    windows: Vec<(usize, Window)>,
}

impl Drawing<'_> {
    fn of(finding: &ShownFinding) -> Drawing<'_> {
        let mut end = 0;
        let with_offset = |window: Window| {
            end += window.text.len();
            (end - window.text.len(), window)
        };
        Drawing {
            finding,
            windows: excerpt::windows(&finding.place, marks(finding)).into_iter().map(with_offset).collect(),
        }
    }
}

impl SourceCode for Drawing<'_> {
    /// Refusing a span that crosses windows keeps miette from merging them.
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let holds = |(start, window): &&(usize, Window)| {
            *start <= span.offset() && span.offset() + span.len() < start + window.text.len()
        };
        let (start, Window { title, first_line, text, .. }) =
            self.windows.iter().find(holds).ok_or(MietteError::OutOfBounds)?;
        let span = (*start, text.len()).into();
        Ok(Box::new(MietteSpanContents::new_named(title.clone(), text.as_bytes(), span, first_line - 1, 0, 0)))
    }
}

impl Diagnostic for Drawing<'_> {
    fn severity(&self) -> Option<miette::Severity> {
        Some(match self.finding.severity {
            Severity::Error => miette::Severity::Error,
            Severity::Warning => miette::Severity::Warning,
            Severity::Note => miette::Severity::Advice,
        })
    }

    fn help<'a>(&'a self) -> Option<Box<dyn fmt::Display + 'a>> {
        let mut help = visible_lines(&self.finding.help);
        if let unshown @ 1.. = self.finding.related.len().saturating_sub(MAX_RELATED) {
            help += &format!("\n--format json has {}.", count(unshown, "more place"));
        }
        Some(Box::new(help))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.windows.iter().flat_map(|(start, window)| {
            window.marks.iter().map(move |(range, message)| {
                LabeledSpan::new(
                    Some(message.clone()).filter(|text| !text.is_empty()),
                    start + range.start,
                    range.len(),
                )
            })
        })))
    }
}

impl fmt::Display for Drawing<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&visible_lines(&self.finding.message))
    }
}

impl fmt::Debug for Drawing<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Drawing<'_> {}
