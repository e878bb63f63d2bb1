use super::evidence::{Evidence, gather, one_each};
use super::exposure::{Exposure, exposure};
use super::{Facts, Finding, Label, Severity};
use crate::error::Result;

pub fn check(facts: &Facts) -> Result<Vec<Finding>> {
    let shipped = facts.prompts.iter().filter(|prompt| prompt.client.is_some());
    Ok(one_each(gather(shipped, exposure)).iter().map(finding).collect())
}

fn finding(evidence: &Evidence<Exposure>) -> Finding {
    let exposed = if evidence.strongest() == Exposure::Opening { "it" } else { "its decision rules" };
    let message = format!("{} ships to the browser, where anyone can read and change {exposed}", evidence.subject());
    let help = "Move the prompt and the model call to a server route, and send that route only the user's message.";
    let severity = evidence.if_high_risk(Severity::Error);
    let mut finding =
        evidence.finding_with_labels("client-side-prompt", severity, Exposure::label, message, help.into());
    finding
        .related
        .extend(evidence.prompts[0].client.clone().map(|entry| Label::new(entry, "this makes it browser code")));
    finding
}
