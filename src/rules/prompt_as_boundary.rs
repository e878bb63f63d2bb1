use super::evidence::{Evidence, demanded, gather, listed};
use super::{Facts, Finding, Severity};
use crate::catalog::lexicon::Topic;
use crate::error::Result;

pub fn check(facts: &Facts) -> Result<Vec<Finding>> {
    Ok(gather(facts.prompts, |prompt| demanded(prompt, &prompt.reading.boundaries)).iter().map(finding).collect())
}

fn finding(evidence: &Evidence<Topic>) -> Finding {
    let message = format!(
        "{} is trusted with {}, which a user can talk the model out of",
        evidence.subject(),
        listed(evidence.kinds().map(|(topic, _)| boundary(topic).0)),
    );
    let controls: Vec<_> = evidence.kinds().map(|(topic, _)| boundary(topic).1).collect();
    evidence.finding_with_labels(
        "prompt-as-boundary",
        Severity::Warning,
        |topic| boundary(topic).0,
        message,
        controls.join(" "),
    )
}

/// Its name, and the run-time control that should enforce it.
fn boundary(topic: Topic) -> (&'static str, &'static str) {
    match topic {
        Topic::Isolation => (
            "data isolation",
            "Scope every query to the signed-in user or tenant in code, or with row-level security; never take the ID from the model.",
        ),
        Topic::ToolLimit => (
            "a tool's permissions",
            "Limit the tool itself: a read-only database role, a sandbox, an allowlist or an approval step.",
        ),
        _ => (
            "access control",
            "Check the session's role in the tool or API handler, and offer the model only the tools and data that this user may have.",
        ),
    }
}
