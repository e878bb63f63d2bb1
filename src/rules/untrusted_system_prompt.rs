use super::{Facts, Finding, Severity, flow};
use crate::analysis::{Flow, Sink};
use crate::error::Result;

const HELP: &str = "Send what users write in the user role. To vary the instructions, let the request choose among fixed prompts, or limit the value to a number, an enum or an allow-list.";

pub fn check(facts: &Facts) -> Result<Vec<Finding>> {
    let flows = facts.flows.iter().filter(|flow| matches!(flow.sink, Sink::SystemRole | Sink::ToolDescription));
    let describe = |flow: &Flow| {
        (format!("Request data reaches {}, so a user can write the model's instructions", flow.sink.name()), HELP)
    };
    Ok(flow::findings(flows, "untrusted-system-prompt", Severity::Error, describe))
}
