use super::{Facts, Finding, Label, Severity, flow};
use crate::analysis::Tool;
use crate::error::Result;

const MESSAGE: &str = "A model is handed a general executor with no sandbox or approval step, so an injected instruction runs with the application's rights";
const HELP: &str = "Give it narrow tools that do one thing each, use the framework's sandboxed executor, or have a person approve each call.";

pub fn check(facts: &Facts) -> Result<Vec<Finding>> {
    let finding = |tool: &Tool| {
        let label = Label::new(flow::first_line(&tool.location), "runs whatever the model asks for");
        Finding {
            identity: tool.name.clone(),
            ..Finding::new("overpowered-tool", Severity::Warning, label, MESSAGE, HELP)
        }
    };
    Ok(facts.tools.iter().filter(|tool| tool.unguarded).map(finding).collect())
}
