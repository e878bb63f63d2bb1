//! What the rules about data flow share.

use super::{Finding, Label, Severity};
use crate::analysis::{Flow, Origin};
use crate::source::Location;

pub fn origin_name(origin: Origin) -> &'static str {
    match origin {
        Origin::Request => "Request data",
        Origin::Retrieval => "Retrieved or fetched text",
        Origin::ModelOutput => "Model output",
        Origin::ToolArgument => "A tool call's argument",
    }
}

/// One finding for each flow, since a comment may silence a single source. `describe` gives its message and help.
pub fn findings<'a>(
    flows: impl Iterator<Item = &'a Flow>,
    rule: &'static str,
    severity: Severity,
    describe: impl Fn(&Flow) -> (String, &'static str),
) -> Vec<Finding> {
    let finding = |flow: &Flow| {
        let (message, help) = describe(flow);
        let last = flow.steps.len() - 1;
        let step = |(index, location): (usize, &Location)| match index {
            0 => Label::new(location.clone(), format!("{} comes in here", origin_name(flow.origin).to_lowercase())),
            _ if index == last => Label::new(location.clone(), format!("it reaches {}", flow.sink.name())),
            _ => Label::new(location.clone(), "it is passed on"),
        };
        let label = Label::new(first_line(&flow.place), format!("reaches {}", flow.sink.name()));
        let mut finding = Finding::new(rule, severity, label, message, help);
        finding.trace = flow.steps.iter().map(first_line).collect::<Vec<_>>().iter().enumerate().map(step).collect();
        finding.places.push(flow.steps[0].clone());
        finding.identity =
            format!("{}: {}", flow.sink.name(), flow.place.text().split_whitespace().collect::<String>());
        finding
    };
    flows.map(finding).collect()
}

/// A call may run over many lines, and a review shows a finding only if all its lines changed.
pub fn first_line(location: &Location) -> Location {
    let end = location.source.line_span(location.line()).end.min(location.span.end);
    location.source.at(location.span.start as usize..end as usize)
}
