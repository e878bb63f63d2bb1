use super::{Facts, Finding, Severity, flow};
use crate::analysis::{Flow, Sink};
use crate::error::Result;

pub fn check(facts: &Facts) -> Result<Vec<Finding>> {
    let flows = facts.flows.iter().filter(|flow| advice(flow.sink).is_some());
    let describe = |flow: &Flow| {
        let (origin, sink) = (flow::origin_name(flow.origin), flow.sink.name());
        let message =
            format!("{origin} reaches {sink} unchecked, so whoever can influence the model's input controls it");
        (message, advice(flow.sink).unwrap_or_default())
    };
    Ok(flow::findings(flows, "output-to-sink", Severity::Error, describe))
}

fn advice(sink: Sink) -> Option<&'static str> {
    Some(match sink {
        Sink::Code => {
            "Let the model choose among fixed operations, run its code in a sandbox, or have a person approve it. A filter on the code is no barrier."
        }
        Sink::Shell => {
            "Pass a fixed argument vector with no shell, accept only commands from a set of constants, or have a person approve it."
        }
        Sink::Query => {
            "Write the query in code and bind the model's values as parameters, or have a person approve it. A filter on the query's text is no barrier."
        }
        Sink::Url => "Fix the host in code, or check it against an allow-list before the request.",
        Sink::Path => "Resolve the path and check that it stays inside one folder, or choose it from an allow-list.",
        Sink::Mail => "Take the recipient from the signed-in user or an allow-list, or have a person approve it.",
        Sink::Html => "Show it as text, or pass it through an HTML sanitiser first.",
        _ => return None,
    })
}
